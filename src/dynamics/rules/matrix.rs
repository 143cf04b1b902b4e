//! The stand-in for a rule where there is none.

use crate::dynamics::spec::{RuleSpec, Space};
use crate::error::Error;

/// What results call a chain that was given as a matrix.
pub static MATRIX: &RuleSpec = &RuleSpec {
    space: Space::Matrix,
    is_scheduled: false,
    ..RuleSpec::built_in("matrix", &[], |_, _| Err(Error::Undefined("a matrix has no learning rule".into())))
};
