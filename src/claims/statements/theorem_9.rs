//! Theorem 9 and the steps of its proof: any rule that is close to log-linear learning.

use super::lemma_4::margin;
use super::lemma_8::lipschitz_constant;
use super::prelude::*;

pub(super) const CLAIMS: &[Claim] = &[
    Claim {
        id: "theorem-9",
        status: Status::True,
        statement: "reg(μ^t) ≤ ε + L√n ‖P−P_ℓ‖₂ for all t ≥ T₉(p)",
        scope: Scope::AnyRule,
        hypotheses: &[Potential, Actions(4), Beta(Threshold::Theorem9)],
        test: as_printed,
    },
    Claim {
        id: "theorem-9-corrected",
        status: Status::Ours,
        statement: "reg(μ^t) ≤ ε + ½L√n ‖P−P_ℓ‖₂ for all t ≥ N⌈log(1/η)/δ⌉, with δ = n N! (p/N)^N",
        scope: Scope::AnyRule,
        hypotheses: &[Potential, Actions(4), Beta(Threshold::Eq6)],
        test: |case| {
            let rounds = first_step(&(ln_inverse(&margin(case)) / doeblin_mass(case)?));
            let distance = case.distance_from_log_linear()? / case.count(2);
            perturbed(case, &distance, case.symbols()?.players * rounds)
        },
    },
    Claim {
        id: "theorem-9-omega",
        status: Status::Misprint,
        statement: "Theorem 9 for β ≥ log(1/ε)/max(ε,Δ), its printed Ω with the constant 1",
        scope: Scope::AnyRule,
        hypotheses: &[Potential, Actions(4), Beta(Threshold::Omega)],
        test: as_printed,
    },
    Claim {
        id: "theorem-9-mu-min",
        status: Status::True,
        statement: "μ_min ≥ N! (p/N)^N",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(4)],
        test: |case| Ok(Inequality::at_least("μ_min", case.mu_min()?, doeblin_mass(case)? / case.size())),
    },
    Claim {
        id: "theorem-9-rho",
        status: Status::True,
        statement: "ρ ≥ (2π)^{5/2} n p^{N+3}/(25 N^{3/2} e^N)",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(4)],
        test: |case| case.rho_at_least(Multiplicative, printed_rho(case, &case.p_min()?)?),
    },
    Claim {
        id: "theorem-9-rho-corrected",
        status: Status::Ours,
        statement: "ρ ≥ (A − 2 + 2/N) p δ/((N + Ap) S² (1 + log n)), with S the congestion of the shortest paths",
        scope: Scope::AnyRule,
        hypotheses: &[Actions(2)],
        test: |case| {
            let (Symbols { players, actions, profiles }, p) = (case.symbols()?, case.p_min()?);
            let congestion = congestion(case.players()?, case.actions()?, &p);
            let top = (&actions - case.count(2) + case.count(2) / &players) * &p * doeblin_mass(case)?;
            let bottom = (players + actions * p) * power(&congestion, 2) * (Real::one() + profiles.ln());
            case.rho_at_least(Multiplicative, top / bottom)
        },
    },
];

/// S = Σ_{j<N} √r_j, with r_j = ((A−1)q)^j Σ_{k<N−j} (j+k)!/k! · N!/(N−k)! · q^k and q = p/N.
/// A move carries r_j times its own weight in shortest paths that have j steps left after it.
fn congestion(players: usize, actions: usize, p: &Real) -> Real {
    let count = |count: usize| p.precision().count(count);
    let q = p / count(players);
    let (mut first, mut total) = (count(1), Real::zero());
    for j in 0..players {
        let (mut term, mut load) = (first.clone(), Real::zero());
        for k in 0..players - j {
            load += &term;
            term = term * count((j + k + 1) * (players - k)) * &q / count(k + 1);
        }
        total += load.sqrt();
        first = first * count((j + 1) * (actions - 1)) * &q;
    }
    total
}

/// δ = n N! (p/N)^N: N steps from anywhere put at least δ/n on every profile.
fn doeblin_mass(case: &Case) -> Result<Real> {
    let step = case.p_min()? / case.symbols()?.players;
    Ok((1..=case.players()?).fold(case.size(), |mass, factor| mass * case.count(factor) * &step))
}

/// e^N/(p^N √(2πN)), which is at least 1/μ_min by Stirling's formula.
fn inverse_mu_min(case: &Case, p: &Real) -> Result<Real> {
    let players = case.symbols()?.players;
    let stirling = (case.count(2) * pi(case.precision()) * &players).sqrt();
    Ok(players.exp() / (power(p, case.players()?) * stirling))
}

/// (2π)^{5/2} n p^{N+3}/(25 N^{3/2} e^N).
fn printed_rho(case: &Case, p: &Real) -> Result<Real> {
    let Symbols { players, profiles, .. } = case.symbols()?;
    let top = power(&(case.count(2) * pi(case.precision())).sqrt(), 5) * profiles * power(p, case.players()? + 3);
    Ok(top / (case.count(25) * power(&players.sqrt(), 3) * players.exp()))
}

/// T₉(p) = 25 N^{3/2} e^N/((2π)^{5/2} n p^{N+3}) · log((4n/ε²) log(e^N/(p^N √(2πN)))).
pub(super) fn printed_time(case: &Case, p: &Real) -> Result<Real> {
    let inner = case.count(4) * case.size() / power(&case.epsilon(), 2) * inverse_mu_min(case, p)?.ln();
    Ok(inner.ln() / printed_rho(case, p)?)
}

fn as_printed(case: &Case) -> Result<Inequality> {
    perturbed(case, &case.distance_from_log_linear()?, printed_time(case, &case.p_min()?)?)
}

/// reg(μ^t) ≤ ε + L√n·`distance` for all t ≥ `time`, with L = L(P_ℓ) of Lemma 8.
pub(super) fn perturbed(case: &Case, distance: &Real, time: Real) -> Result<Inequality> {
    let allowed = if distance.is_zero() {
        case.epsilon().into()
    } else {
        over(&lipschitz_constant(case.other()?)?, |constant| case.epsilon() + constant * case.size().sqrt() * distance)
    };
    regret_from(case, time, allowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The finite part of the proof in `docs/claims.md` that our bound on ρ implies the printed one.
    #[test]
    fn the_corrected_bound_on_rho_is_above_the_printed_one() {
        let ratio = |players: usize, actions: usize, p: f64| {
            let (n, a, s) = (players as f64, actions as f64, congestion(players, actions, &p.into()).to_f64());
            (0.4 * std::f64::consts::PI * p * s).powi(2) * (1.0 + a * p / n) * (1.0 / n + a.ln()) / (a - 2.0 + 2.0 / n)
        };
        let four = (1..100).map(|players| ratio(players, 4, 1.0 / (3.0 + 1.0 / players as f64))).fold(0.0, f64::max);
        let more = (1..100).map(|players| ratio(players, 5, 0.25)).fold(0.0, f64::max);
        assert_eq!(format!("{four:.2} {more:.2}"), "0.91 0.46");
    }
}
