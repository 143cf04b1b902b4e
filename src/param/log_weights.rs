//! A user's function as the value of an option.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use crate::error::Result;

type Call = dyn Fn(&[f64], usize, f64) -> Result<Vec<f64>> + Send + Sync;

/// A function from a player's utilities, the place of her present action and her β to a log-weight for each action.
#[derive(Clone)]
pub struct LogWeights {
    /// What results and errors call it.
    pub(crate) name: String,
    pub(crate) reads_beta: bool,
    pub(crate) reads_current: bool,
    /// A random number that stands for it, since two functions of one name may differ.
    pub(crate) id: u64,
    pub(crate) call: Arc<Call>,
}

impl LogWeights {
    /// The function `call`. Unless it `reads_current`, it is asked once for all of a player's present actions.
    pub fn new(
        name: impl Into<String>,
        [reads_current, reads_beta]: [bool; 2],
        call: impl Fn(&[f64], usize, f64) -> Result<Vec<f64>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), reads_beta, reads_current, id: RandomState::new().hash_one(()), call: Arc::new(call) }
    }
}

impl PartialEq for LogWeights {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Debug for LogWeights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.name, self.id)
    }
}
