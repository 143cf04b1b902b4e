//! The spectral gaps.

use crate::chain::{Answer, Reversal, question};
use crate::error::Result;
use crate::formula::no_identity;
use crate::number::{Real, Residue, Scalar};
use crate::quantity::meter::{Lumping, Meter, Modular, Quantity};

/// 1 − the second eigenvalue of (P + P*)/2.
pub static GAP: Quantity = Quantity {
    lumping: Lumping::BoundsAbove,
    residue: |modular, _| gap_of_two_states(modular),
    ..Quantity::new("gap", "1 − the second eigenvalue of (P + P*)/2", |meter, _| gap(meter, Reversal::Additive))
};

/// 1 − the second eigenvalue of PP*.
pub static GAP_PP_STAR: Quantity = Quantity {
    lumping: Lumping::BoundsAbove,
    residue: |modular, _| gap_of_two_states(modular).map(|gap| (modular.fraction(2) - &gap) * gap),
    ..Quantity::new("gap_pp_star", "1 − the second eigenvalue of PP*", |meter, _| {
        gap(meter, Reversal::Multiplicative)
    })
};

fn gap(meter: &Meter<'_>, of: Reversal) -> Result<Answer<Real>> {
    meter.solver(meter.full()?)?.solve(question::Gap(of))
}

/// P₁₂ + P₂₁. On more states an eigenvalue is no rational function of the moves.
fn gap_of_two_states(modular: &Modular<'_>) -> Result<Residue> {
    let space = modular.meter.full()?;
    if space.chain.states() != 2 {
        return Err(no_identity());
    }
    let moves = modular.identity(space, 1)?.moves(modular.bits)?;
    let leaving = (0..2).flat_map(|from| moves.row(from).filter(move |(to, _)| *to != from));
    Ok(leaving.fold(Residue::zero(), |total, (_, chance)| total + chance))
}
