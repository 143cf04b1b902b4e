//! The paper's symbols, in which its claims are written. `docs/claims.md` explains them.

use std::convert::Infallible;
use std::sync::LazyLock;

use super::bottleneck::ESCAPE;
use crate::chain::{Answer, Reversal};
use crate::error::{Error, Result};
use crate::formula::{Definitions, Formula, Meaning};
use crate::memo::MemoMap;
use crate::number::{Interval, Real, Scalar};
use crate::quantity::{self, Kind, Meter, Quantities, Quantity};

/// Claims apply to Φ/s at the rationality βs, which is `b` here.
const DEFINITIONS: &[&str] = &[
    "N = players",
    "A = actions",
    "n = states",
    "b = beta*scale",
    "R = range/scale",
    "reg = regret/scale",
    "p = p_min",
    "h = least_holding",
    "c0 = 16*pi^2/25",
    "eta = epsilon/(5*log(4*n/epsilon))",
    "L = 2*n*inverse_rho*(log(log(1/mu_min)) + log(8*n))",
    "B = inverse_rho*(log(log(1/mu_min)) + 2*log(1/epsilon))",
    // N steps from anywhere put at least delta/n on every profile.
    "delta = n*factorial(N)*(p/N)^N",
    "rho_16 = c0*exp(-4*b)/(N^2*A^5)",
    "rho_21 = c0*A^(N - 2)*mu_min*p/N",
    "rho_9(p) = (2*pi)^(5/2)*n*p^(N + 3)/(25*N^(3/2)*exp(N))",
    "T_9(p) = log(4*n/epsilon^2*log(exp(N)/(p^N*sqrt(2*pi*N))))/rho_9(p)",
];

/// What only the paper's claims measure.
static OWN: &[&Quantity] = &[
    &RHO,
    &RHO_OF_P,
    &Quantity {
        kind: Kind::Bracket,
        ..Quantity::new("inverse_rho", "1/ρ, which is infinite if ρ is 0", |meter, _| {
            let rho = meter.get(&RHO)?;
            meter.within(if rho.upper().is_zero() { Real::from(f64::INFINITY).into() } else { meter.fraction(1) / rho })
        })
    },
    &Quantity::new("log_b", "log βs, which is −∞ at β = 0", |meter, _| meter.within(value(meter, "b")?.ln())),
    &Quantity::new("rho_hat", "ρ̂", |meter, _| {
        meter.within(quantity::uniform_rho(meter, meter.action_counts()?[0])?)
    }),
    &Quantity::new("rho_gibbs", "e^{−βR} ρ̂, halved for binary learning", |meter, _| {
        meter.within(quantity::rho_of_gibbs_rule(meter)?)
    }),
    &Quantity::new("congestion", "S of `theorem-9-rho-corrected`", |meter, _| {
        let counts = meter.action_counts()?;
        meter.within(congestion(counts.len(), counts[0], &value(meter, "p")?))
    }),
    &Quantity {
        kind: Kind::Bracket,
        ..Quantity::new("L_other", "L of the other chain", |meter, _| of_other(meter, "L"))
    },
    &Quantity::new("mixing_time_other", "t_mix(¼) of the other chain", |meter, _| of_other(meter, "mixing_time")),
    &ESCAPE,
];

/// Every quantity that a claim may read.
pub(super) static KNOWN: &[&[&Quantity]] = &[quantity::ALL, OWN];

pub(super) static RHO: Quantity = Quantity {
    kind: Kind::Bracket,
    ..Quantity::new("rho", "ρ(PP*)", |meter, _| rho(meter, Reversal::Multiplicative))
};

pub(super) static RHO_OF_P: Quantity =
    Quantity { kind: Kind::Bracket, ..Quantity::new("rho_of_p", "ρ(P)", |meter, _| rho(meter, Reversal::Additive)) };

/// A formula in the paper's symbols, which is parsed once.
pub(super) fn formula(text: &'static str) -> Formula {
    static SYMBOLS: LazyLock<Definitions<Quantities>> = LazyLock::new(|| {
        let mut symbols = Definitions::new(Quantities);
        OWN.iter().for_each(|own| symbols.declare(own.name, Meaning::Number(0)).expect("it is a name"));
        DEFINITIONS.iter().for_each(|text| _ = symbols.define(text).expect("the definitions are well formed"));
        symbols
    });
    static PARSED: LazyLock<MemoMap<&str, Formula>> = LazyLock::new(MemoMap::default);
    let parse = || Ok::<_, Infallible>(Formula::parse(text, &*SYMBOLS).expect("the claims are well formed"));
    let Ok(formula) = PARSED.get(text, parse);
    formula
}

/// Where the value of such a formula lies.
pub(super) fn value(meter: &Meter<'_>, text: &'static str) -> Result<Interval> {
    meter.enclose(&formula(text))
}

fn of_other(meter: &Meter<'_>, text: &'static str) -> Result<Answer<Real>> {
    meter.within(meter.on(&meter.reference()?, |other| value(other, text))?)
}

/// Where the solver refuses the chain, the closed forms stand alone.
fn rho(meter: &Meter<'_>, of: Reversal) -> Result<Answer<Real>> {
    let solved = match quantity::solved_rho(meter, of) {
        Err(Error::Limit(_) | Error::Accuracy(_)) if !meter.is_refined() => {
            Interval::new(Real::zero(), if of == Reversal::Additive { 1.0 } else { 0.5 }.into())
        }
        solved => solved?,
    };
    meter.within(solved.max(&quantity::closed_form_rho(meter, of)?.lower().clone().into()))
}

/// S = Σ_{j<N} √r_j, with r_j = ((A−1)q)^j Σ_{k<N−j} (j+k)!/k! · N!/(N−k)! · q^k and q = p/N.
/// A move carries r_j times its own weight in shortest paths that have j steps left after it.
fn congestion(players: usize, actions: usize, p: &Interval) -> Interval {
    let count = |count: usize| Interval::point(Real::count(count));
    let q = p / count(players);
    let (mut first, mut total) = (count(1), count(0));
    for j in 0..players {
        let (mut term, mut load) = (first.clone(), count(0));
        for k in 0..players - j {
            load += &term;
            term = term * count((j + k + 1) * (players - k)) * &q / count(k + 1);
        }
        total += load.sqrt();
        first = first * count((j + 1) * (actions - 1)) * &q;
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The finite part of the proof in `docs/claims.md` that our bound on ρ implies the printed one.
    #[test]
    fn the_corrected_bound_on_rho_is_above_the_printed_one() {
        let ratio = |players: usize, actions: usize, p: f64| {
            let s = congestion(players, actions, &Real::from(p).into()).upper().to_f64();
            let (n, a) = (players as f64, actions as f64);
            (0.4 * std::f64::consts::PI * p * s).powi(2) * (1.0 + a * p / n) * (1.0 / n + a.ln()) / (a - 2.0 + 2.0 / n)
        };
        let four = (1..100).map(|players| ratio(players, 4, 1.0 / (3.0 + 1.0 / players as f64))).fold(0.0, f64::max);
        let more = (1..100).map(|players| ratio(players, 5, 0.25)).fold(0.0, f64::max);
        assert_eq!(format!("{four:.2} {more:.2}"), "0.91 0.46");
    }
}
