//! Modified log-linear learning, in continuous time.

use super::log_linear::LogLinear;
use crate::dynamics::count_chain::Clock;
use crate::dynamics::spec::Space;
use crate::dynamics::{Protocol, RuleSpec};
use crate::param::{Domain, Fallback, Param, Range};

/// Modified log-linear learning in a symmetric game: a player on action j revises at the rate αN/v_j.
/// On count vectors, for v_j ≥ 1 and k ≠ j,
///
/// Q(v, v − e_j + e_k) = αN · e^{βΦ(v − e_j + e_k)} / Σ_l e^{βΦ(v − e_j + e_l)},
///
/// which is reversible with the law ∝ e^{βΦ(v)}.
pub static MODIFIED: &RuleSpec = &RuleSpec {
    space: Space::Counts,
    is_scheduled: false,
    ..RuleSpec::built_in("modified", &[&ALPHA], |beta, values| {
        Ok(Protocol::clocked(LogLinear::new(beta)?, Clock::Rate(values.number(&ALPHA)?)).trusted())
    })
};

/// The clock rate α of [`MODIFIED`].
pub const ALPHA: Param = Param {
    key: "alpha",
    symbol: "α",
    doc: "Clock rate",
    domain: Domain::Number(Range::Positive),
    default: Fallback::Value("1"),
};
