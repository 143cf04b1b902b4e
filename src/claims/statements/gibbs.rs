//! The Gibbs laws: Eq 5, Eq 25 and the law of the modified rule.

use super::prelude::*;
use crate::claims::Effort;
use crate::claims::moves::{imbalance, worst_imbalance};
use crate::dynamics::Rule;
use crate::dynamics::rules::{Binary, LogLinear};
use crate::number::Exact;

const STATEMENT: &str = "μ ∝ e^{βΦ} is in detailed balance: μ_a P_ab = μ_b P_ba";

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "eq-5",
        status: Status::True,
        statement: STATEMENT,
        scope: Scope::LOG_LINEAR,
        hypotheses: &[Potential],
        test: |case| balance_on_profiles(case, &LogLinear::new(&case.play()?.beta)?),
    },
    Claim {
        id: "eq-25",
        status: Status::True,
        statement: STATEMENT,
        scope: Scope::BINARY,
        hypotheses: &[Potential],
        test: |case| balance_on_profiles(case, &Binary::new(&case.play()?.beta)?),
    },
    Claim {
        id: "modified-law",
        status: Status::True,
        statement: "μ(v) ∝ e^{βΦ(v)} on count vectors is in detailed balance, if α/z is the clock's rate",
        scope: Scope::MODIFIED,
        hypotheses: &[Potential],
        test: detailed_balance,
    },
];

/// The largest μ_a P_ab / (μ_b P_ba), with μ from the formula and P from the rule. No solver takes part.
fn detailed_balance(case: &Case) -> Result<Inequality> {
    let moves = case.moves()?;
    let weights: Vec<Real> = (0..moves.rows()).map(|state| weight(case, state)).collect::<Result<_>>()?;
    let Some((worst, witness)) = worst_imbalance(&moves, &weights) else { return balances(case, Real::one()) };
    case.kept().witness.get_or_init(|| witness);
    balances(case, worst)
}

/// The same, but a tie is computed again only for the two profiles that were furthest from balance.
fn balance_on_profiles(case: &Case, rule: &impl Rule) -> Result<Inequality> {
    let (Effort::Tie, Some(&[a, b]), Ok(game)) = (case.effort(), case.kept().witness.get(), case.table()) else {
        return detailed_balance(case);
    };
    let (shape, bits) = (game.shape(), case.precision().bits());
    let mover = (0..shape.players()).find(|&player| shape.action(a, player) != shape.action(b, player));
    let mover = mover.expect("a move changes an action");
    let utilities: Vec<Exact> = shape.line(a, mover).profiles().map(|p| game.utilities(mover)[p].clone()).collect();
    let on_line: Vec<Real> = rule.beta().weights(&utilities, bits);
    // The chance that she is drawn is the same both ways.
    let chance = |from, to| rule.choose(&on_line, shape.action(from, mover), bits).swap_remove(shape.action(to, mover));
    balances(case, imbalance(&(weight(case, a)? * chance(a, b)), &(weight(case, b)? * chance(b, a))))
}

/// e^{β(Φ − max Φ)}, for all the profiles that `state` stands for.
fn weight(case: &Case, state: usize) -> Result<Real> {
    let objective = case.objective()?;
    Ok(case.exp_beta_times(&(&objective.values()[state] - objective.max()))? * case.profiles_in(state))
}

/// Payoffs that miss their potential by a rounding defect d may move the `imbalance` by a factor e^{2βd}.
fn balances(case: &Case, imbalance: Real) -> Result<Inequality> {
    let allowed = case.exp_beta_times(&(case.play()?.defect() * Exact::from(2)))?;
    Ok(Inequality::at_most("flow imbalance", imbalance, allowed))
}
