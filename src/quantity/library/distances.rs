//! How far a chain is from log-linear learning at the same β, or from the second of a pair.

use crate::chain::question;
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::quantity::meter::{Lumping, Meter, Quantity};
use crate::quantity::model::Model;

/// ‖μ − μ_ℓ‖₂, against log-linear learning at the same β.
pub static STATIONARY_DISTANCE: Quantity = Quantity::new(
    "stationary_distance_l2",
    "‖μ − μ_ℓ‖₂, against log-linear learning at the same β",
    |meter, _| {
        let Some(other) = other(meter)? else { return meter.exactly(0) };
        let (own, theirs) = match meter.lumped().zip(other.lumped()) {
            // Subtracting could show only slowly what a theorem says at once.
            _ if !meter.is_paired() && meter.has_gibbs_law()? && other.has_gibbs_law()? => return meter.exactly(0),
            Some(both) if !meter.is_paired() => both,
            _ => (meter.full()?, other.full()?),
        };
        let sizes = meter.multiplicities(own);
        meter.solver(own)?.solve(question::StationaryDistance { other: &other.solver(theirs)?, sizes })
    },
);

/// ‖P − P_ℓ‖₂, the spectral norm.
pub static MATRIX_DISTANCE: Quantity = Quantity {
    lumping: Lumping::Lost,
    ..Quantity::new("matrix_distance_l2", "‖P − P_ℓ‖₂, the spectral norm", |meter, _| {
        let Some(other) = other(meter)? else { return meter.exactly(0) };
        meter.solver(meter.full()?)?.solve(question::MatrixDistance(&other.solver(other.full()?)?))
    })
};

/// The model to compare with, unless it is this one.
fn other(meter: &Meter<'_>) -> Result<Option<Model>> {
    match meter.parameters().rule {
        _ if meter.is_paired() => meter.reference().map(Some),
        rule if rule == rules::LOG_LINEAR => Ok(None),
        rule if rule.is_matrix() => Err(Error::Undefined("a matrix has no log-linear rule to be compared with".into())),
        _ => meter.reference().map(Some),
    }
}
