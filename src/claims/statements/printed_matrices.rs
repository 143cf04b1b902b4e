//! The transition matrices of Eq 4, 18, 24 and 30 and the hypothesis of Eq 7, read to the letter.

use super::prelude::*;
use crate::number::{position_of_least, sum};
use crate::quantity::moves;

const ONE_TERM: &str = "the printed matrix is stochastic, though its diagonal is only one player's term";

pub(super) fn claims() -> Vec<Claim> {
    let rows = |id, statement, comparison| Claim::bound(id, Status::Misprint, statement, "least row sum", comparison);
    let without_rejections = "the printed matrix is stochastic, though its diagonal leaves out rejected trials";
    let matrices = [
        Claim::native("eq-4", Status::Misprint, ONE_TERM, least_row_sum).about(&[LOG_LINEAR]),
        rows("eq-18", ONE_TERM, "(N*(A - 1) + 1)/(N*A) >= 1").about(&[LOG_LINEAR]),
        rows("eq-24", without_rejections, "1/(2*N*A) + 1 - most_holding >= 1").about(&[BINARY]),
        Claim::native("eq-30", Status::Misprint, ONE_TERM, least_row_sum).about(&[FIXED_SHARE]),
    ];
    let upper_half = "the rule meets the upper half of Eq 7 and 8: P_aa ≤ 1/N";
    let hypothesis =
        Claim::bound("hyp-7", Status::Misprint, upper_half, "largest P_aa", "most_holding <= 1/N").about_any_rule();
    matrices.into_iter().map(|claim| claim.given([Actions(2)])).chain([hypothesis]).collect()
}

/// The paper does not say whose term stands on the diagonal, so this takes the largest: that of the player who is
/// least likely to move. With her moves it makes 1/N, and the others' moves come on top.
fn least_row_sum(meter: &Meter<'_>) -> Result<Inequality> {
    meter.full()?;
    let (shape, (moves, error)) = (meter.input().tables()?.shape(), moves(meter)?);
    let others = |a: usize| {
        let by = |player| moves.row(a).filter(move |(b, _)| shape.action(*b, player) != shape.action(a, player));
        let mut leaving: Vec<Real> =
            (0..shape.players()).map(|player| sum(by(player).map(|(_, p)| p.clone()))).collect();
        leaving.swap_remove(position_of_least(&leaving));
        sum(leaving)
    };
    let others: Vec<Real> = (0..moves.rows()).map(others).collect();
    let spread = meter.spread(&error) * meter.rounding(moves.stored() / moves.rows());
    let least = value(meter, "1/N")? + Interval::point(others[position_of_least(&others)].clone()) * spread;
    Ok(Inequality::at_least("least row sum", least, Interval::from(1)))
}
