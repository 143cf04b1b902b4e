//! The log-Sobolev constant of a game's chain: the solver's bracket, with the bounds that need the game.

use super::entries::{LEAST_HOLDING, P_MIN};
use super::law::{MU_MAX, MU_MIN};
use super::protocol::require_uniform_reviser;
use crate::chain::{Reversal, question};
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::Interval;
use crate::quantity::meter::{Kind, Lumping, Meter, Quantity};

/// Bounds on the log-Sobolev constant of PP*. A comparison with uniform play raises the solver's lower one near β = 0.
pub static LOG_SOBOLEV: Quantity = Quantity {
    kind: Kind::Bracket,
    lumping: Lumping::Lost,
    ..Quantity::new("log_sobolev", "Bounds on the log-Sobolev constant of PP*", |meter, _| {
        let of = Reversal::Multiplicative;
        let bounds =
            |meter: &Meter<'_>| Ok(solved_rho(meter, of)?.max(&closed_form_rho(meter, of)?.lower().clone().into()));
        meter.within(meter.on(&meter.without_many_profiles(), bounds)?)
    })
};

/// The solver's bracket. Test functions of the counts are test functions of the profiles, so lumping keeps the
/// upper end only.
pub fn solved_rho(meter: &Meter<'_>, of: Reversal) -> Result<Interval> {
    let answer = meter.solver(meter.largest()?)?.solve(question::LogSobolevBounds(of))?;
    meter.rest_on(&answer);
    let bracket = answer.value.bracket;
    Ok(if meter.is_on_counts() { bracket.hull(&0.into()) } else { bracket })
}

/// The best lower bound that needs no eigenvalue, or zero.
pub fn closed_form_rho(meter: &Meter<'_>, of: Reversal) -> Result<Interval> {
    let known = |bound: Result<Interval>| match bound {
        Err(Error::Undefined(_) | Error::Limit(_) | Error::Accuracy(_)) => Ok(0.into()),
        bound => bound,
    };
    Ok(known(rho_of_gibbs_rule(meter))?.max(&known(rho_by_comparison(meter, of))?))
}

/// ρ̂: the log-Sobolev constant of a uniform draw among `actions` ≥ 2, over N. That constant is (1 − 2/A)/log(A − 1),
/// or ½ for two (Diaconis and Saloff-Coste 1996, Theorem A.1).
pub fn uniform_rho(meter: &Meter<'_>, actions: usize) -> Result<Interval> {
    let count = |count: usize| meter.fraction(count);
    let alone = if actions <= 2 {
        count(1) / count(2)
    } else {
        count(actions - 2) / (count(actions) * count(actions - 1).ln())
    };
    Ok(alone / count(meter.action_counts()?.len()))
}

/// ρ(PP*) ≥ ρ(P) ≥ e^{−βR} ρ̂ for log-linear learning, and half of that for binary. With unequal
/// action counts ρ̂ is that of the largest.
pub fn rho_of_gibbs_rule(meter: &Meter<'_>) -> Result<Interval> {
    require_uniform_reviser(meter)?;
    let share = match meter.parameters().rule {
        rule if rule == rules::LOG_LINEAR => 1,
        rule if rule == rules::BINARY => 2,
        _ => return Err(Error::Undefined("the rule is neither log-linear nor binary".into())),
    };
    let (potential, most) = (meter.potential()?, meter.action_counts()?.into_iter().max().unwrap_or(1));
    let spread = meter.fraction(meter.beta()? * (potential.min() - potential.max())).exp();
    Ok(spread * uniform_rho(meter, most)? / meter.fraction(share))
}

/// ρ(P) ≥ A p (μ_min/μ_max) ρ̂, and ρ(PP*) is at least 2h times that, if every player can take every action.
/// With unequal action counts A is the smallest that leaves a choice.
pub fn rho_by_comparison(meter: &Meter<'_>, of: Reversal) -> Result<Interval> {
    require_uniform_reviser(meter)?;
    let choices = meter.action_counts()?.into_iter().filter(|&count| count > 1);
    let fewest = choices.min().ok_or_else(|| Error::Undefined("there is one profile".into()))?;
    if !meter.largest()?.chain.facts().ergodic {
        return Err(Error::Undefined("the rule does not give every action a positive chance".into()));
    }
    let plain = meter.get(&P_MIN)? * meter.fraction(fewest) * meter.get(&MU_MIN)? / meter.get(&MU_MAX)?;
    let plain = plain * uniform_rho(meter, fewest)?;
    Ok(if of == Reversal::Additive { plain } else { meter.fraction(2) * meter.get(&LEAST_HOLDING)? * plain })
}
