//! The transition matrices of Eq 4, 18, 24 and 30 and the hypothesis of Eq 7, read to the letter.

use super::prelude::*;
use crate::number::{largest, sum};

const ROWS: Claim = Claim {
    id: "eq-4",
    status: Status::Misprint,
    statement: "the printed matrix is stochastic, though its diagonal is only one player's term",
    scope: Scope::LOG_LINEAR,
    hypotheses: &[Actions(2)],
    test: |case| least_row_sum(case, largest_term),
};

pub(super) const CLAIMS: &[Claim] = &[
    ROWS,
    Claim {
        id: "eq-18",
        test: |case| {
            let Symbols { players, actions, .. } = case.symbols()?;
            Ok(sums_to_one((&players * (&actions - Real::one()) + Real::one()) / (players * actions)))
        },
        ..ROWS
    },
    Claim {
        id: "eq-24",
        statement: "the printed matrix is stochastic, though its diagonal leaves out rejected trials",
        scope: Scope::BINARY,
        test: |case| {
            let Symbols { players, actions, .. } = case.symbols()?;
            let diagonal = Real::one() / (case.count(2) * players * actions);
            least_row_sum(case, |_| diagonal.clone())
        },
        ..ROWS
    },
    Claim { id: "eq-30", scope: Scope::FIXED_SHARE, ..ROWS },
    Claim {
        id: "hyp-7",
        status: Status::Misprint,
        statement: "the rule meets the upper half of Eq 7 and 8: P_aa ≤ 1/N",
        scope: Scope::AnyRule,
        hypotheses: &[],
        test: |case| {
            let share = Real::one() / case.count(case.players()?);
            Ok(Inequality::at_most("largest P_aa", largest(case.holding()?), share))
        },
    },
];

/// The paper does not say whose term stands on the diagonal, so this takes the largest. `leaving` is
/// each player's probability of moving.
fn largest_term(leaving: &[Real]) -> Real {
    let share = Real::one() / leaving[0].precision().count(leaving.len());
    largest(leaving.iter().map(|moves| &share - moves))
}

fn least_row_sum(case: &Case, diagonal: impl Fn(&[Real]) -> Real) -> Result<Inequality> {
    let (shape, moves) = (case.table()?.shape(), case.moves()?);
    let row_sum = |a: usize| {
        let by = |player| moves.row(a).filter(move |(b, _)| shape.action(*b, player) != shape.action(a, player));
        let leaving: Vec<Real> = (0..shape.players()).map(|player| sum(by(player).map(|(_, p)| p.clone()))).collect();
        diagonal(&leaving) + sum(leaving)
    };
    Ok(sums_to_one((0..moves.rows()).map(row_sum).fold(Real::one(), smaller)))
}

fn sums_to_one(row_sum: Real) -> Inequality {
    Inequality::at_least("least row sum", row_sum, Real::one())
}
