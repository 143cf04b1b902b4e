//! Every claim's two sides and threshold, written again in plain doubles from the transition matrix.

use std::f64::consts::{E, PI};

use logitchain::chain::Reversal::{Additive, Multiplicative};
use logitchain::claims::{Claim, Finding, Verdict};
use logitchain::dynamics::rules::{BINARY, FIXED_SHARE, LOG_LINEAR, MODIFIED, NOISY};
use logitchain::dynamics::{RuleSpec, rules};
use logitchain::number::parse_exact;
use logitchain::study::Study;
use logitchain::{Chain, Precision, Real};
use nalgebra::DMatrix;

use super::{finding, inline, settings, study};

/// Three players, so that no N is mistaken for a 2, with five actions. Φ has the range R = 0.9, with
/// m* = 2, m(ε/2) = 3, m(ε) = 4 and Δ = 0.05 at ε = 0.3.
fn potential() -> Vec<f64> {
    let mut values: Vec<f64> = (0..125).map(|state| f64::from(10 + state * 37 % 41) / 100.0).collect();
    for (state, value) in [(0, 1.0), (124, 1.0), (31, 0.95), (62, 0.8)] {
        values[state] = value;
    }
    values
}

const N: f64 = 3.0;
const A: f64 = 5.0;
const SIZE: f64 = 125.0;
const EPSILON: f64 = 0.3;
const XI: f64 = 0.02;
const NOISE: f64 = 0.001;
const C0: f64 = 16.0 * PI * PI / 25.0;

fn game(beta: Option<&str>) -> Study {
    let table: Vec<Vec<Vec<f64>>> =
        potential().chunks(25).map(|block| block.chunks(5).map(Vec::from).collect()).collect();
    let (xi, noise_bound) = (parse_exact("0.02").unwrap(), parse_exact("0.001").unwrap());
    study(
        inline(&format!("{{\"potential\": {table:?}}}")),
        settings("0.3", beta).with(&rules::XI, xi).with(&rules::NOISE_BOUND, noise_bound),
    )
}

/// What the formulas need of one chain.
struct Plain {
    chain: Chain,
    matrix: DMatrix<f64>,
    mu_min: f64,
    mu_max: f64,
    regret: f64,
    p: f64,
    h: f64,
    /// The solver's bracket on ρ(PP*), which at these β is better than the closed forms.
    rho: [f64; 2],
}

impl Plain {
    fn new(study: &Study, rule: &'static RuleSpec) -> Self {
        let chain = study.model(rule).unwrap().full().unwrap().chain.clone();
        let entries = chain.transition_matrix().unwrap();
        let matrix = DMatrix::from_fn(125, 125, |a, b| entries[[a, b]]);
        let law: Vec<f64> = chain.stationary().unwrap().iter().map(Real::to_f64).collect();
        let rho = chain.log_sobolev(Multiplicative).unwrap().bracket;
        Self {
            mu_min: law.iter().copied().fold(1.0, f64::min),
            mu_max: law.iter().copied().fold(0.0, f64::max),
            regret: law.iter().zip(potential()).map(|(mass, value)| mass * (1.0 - value)).sum(),
            p: N * matrix.iter().copied().filter(|&entry| entry > 0.0).fold(1.0, f64::min),
            h: matrix.diagonal().min(),
            rho: [rho.lower().to_f64(), rho.upper().to_f64()],
            matrix,
            chain,
        }
    }

    fn lipschitz(&self) -> f64 {
        2.0 * SIZE / self.rho[1] * ((1.0 / self.mu_min).ln().ln() + (8.0 * SIZE).ln())
    }

    fn mixing(&self) -> f64 {
        self.chain.mixing_time().unwrap().to_f64()
    }
}

fn t9(p: f64) -> f64 {
    let inner = 4.0 * SIZE / EPSILON.powi(2) * (E.powf(N) / (p.powf(N) * (2.0 * PI * N).sqrt())).ln();
    25.0 * N.powf(1.5) * E.powf(N) / ((2.0 * PI).powf(2.5) * SIZE * p.powf(N + 3.0)) * inner.ln()
}

/// The claim's own threshold on β, or `None` if it has none.
fn threshold(id: &str) -> Option<f64> {
    let (odds, gap): (f64, f64) = match id {
        "lemma-4" => (121.0 * (1.0 - EPSILON) / (EPSILON * 4.0), EPSILON),
        "lemma-4-corrected" => (121.0 * (1.0 - EPSILON) / (EPSILON * 2.0), EPSILON),
        "theorem-3-sharper" | "theorem-7-sharper" => (122.0 * (2.0 / EPSILON - 1.0) / 2.0, EPSILON / 2.0),
        "theorem-9" | "cor-10" | "cor-11" => (122.0 * (8.0 / EPSILON - 1.0) / 3.0, EPSILON / 2.0),
        "theorem-9-omega" => (1.0 / EPSILON, EPSILON),
        _ if id.starts_with("theorem-3") || id.starts_with("theorem-7") || id == "theorem-9-corrected" => {
            (122.0 * (4.0 / EPSILON - 1.0) / 3.0, EPSILON / 2.0)
        }
        _ => return None,
    };
    Some(odds.ln() / gap)
}

/// The measured value and the bound, and the time where there is one beside them.
fn expected(found: &Finding, beta: f64, study: &Study) -> (Option<f64>, f64, Option<f64>) {
    let (own, plain) = (Plain::new(study, found.rule), Plain::new(study, LOG_LINEAR));
    let Plain { mu_min, mu_max, regret, p, h, rho, ref chain, .. } = own;
    let additive = chain.log_sobolev(Additive).unwrap().bracket;
    let (rho_hat, eta) = ((1.0 - 2.0 / A) / (N * (A - 1.0).ln()), EPSILON / (5.0 * (4.0 * SIZE / EPSILON).ln()));
    let [eight, two] = if found.rule == BINARY { [8.0, 2.0] } else { [1.0, 1.0] };
    let (norm, delta) = ((&own.matrix - &plain.matrix).singular_values().max(), SIZE * 6.0 * (p / N).powf(N));
    let front = eight * N * N * A.powi(5) / C0 * (4.0 * beta).exp();
    let perturbed = |norm: f64, time| (Some(regret), EPSILON + plain.lipschitz() * SIZE.sqrt() * norm, Some(time));
    let needed = || {
        let model = study.model(found.rule).unwrap();
        chain
            .worst_convergence_time(model.full().unwrap().objective().unwrap(), &study.settings().epsilon())
            .unwrap()
            .to_f64()
    };
    let laws = || chain.stationary_distance(&plain.chain).unwrap().to_f64();
    let (measured, bound) = match &*found.id {
        "eq-5" | "eq-25" => (1.0, 1.0),
        "lemma-2" | "lemma-2-corrected" => (
            chain.mixing_time_to(&study.settings().epsilon()).unwrap().to_f64(),
            ((1.0 / mu_min).ln().ln() + 2.0 * (1.0 / EPSILON).ln()) / rho[1],
        ),
        "eq-13" | "eq-14" | "eq-14-corrected" => return decay(found, &own),
        "rho-gap" => (
            2.0 * chain.log_sobolev(Multiplicative).unwrap().tested_upper.to_f64(),
            chain.gap_pp_star().unwrap().to_f64(),
        ),
        "variance" => return (None, chain.gap_pp_star().unwrap().to_f64() / 2.0, None),
        "lemma-4" | "lemma-4-corrected" => (regret, EPSILON),
        "theorem-3-stationary" => (regret, EPSILON / 2.0),
        "theorem-3-stationary-corrected" => (regret, EPSILON - eta),
        "lemma-5" => (rho[0], C0 * A.powf(N - 2.0) * mu_min * p.powi(3) / (N * N)),
        "lemma-5-corrected" => (rho[0], 2.0 * h * A * p * mu_min / mu_max * rho_hat),
        "lemma-13" => (rho_hat, 4.0 * PI * PI / (25.0 * N * A)),
        "eq-20" => (rho[0], p * p / N * additive.upper().to_f64()),
        "eq-20-corrected" => return (None, 2.0 * h, None),
        "eq-21" => (additive.lower().to_f64(), C0 * A.powf(N - 2.0) * mu_min * p / N),
        "eq-21-corrected" => (additive.lower().to_f64(), A * p * mu_min / mu_max * rho_hat),
        "eq-16" | "eq-26" => (rho[0], 1.0 / front),
        "eq-16-corrected" | "eq-26-corrected" => (rho[0], (-0.9 * beta).exp() * rho_hat / two),
        "theorem-3" | "theorem-7" => (needed(), front * (SIZE.ln().ln() + beta.ln() + 2.0 * (4.0 / EPSILON).ln())),
        "theorem-3-corrected" | "theorem-7-corrected" => {
            (needed(), front * ((SIZE.ln() + beta).ln() + 2.0 * (4.0 / EPSILON).ln()))
        }
        "theorem-3-sharper" | "theorem-7-sharper" => (
            needed(),
            two * (0.9 * beta).exp() / rho_hat * (((SIZE.ln() + beta) / 2.0).ln() + 2.0 * (2.0 / EPSILON).ln()),
        ),
        "lemma-8" => (laws(), own.lipschitz().min(plain.lipschitz()) * norm),
        "lemma-8-corrected" => (laws(), (2.0 * SIZE).sqrt() * own.mixing().min(plain.mixing()) * norm),
        "theorem-9" | "theorem-9-omega" => return perturbed(norm, t9(p)),
        "theorem-9-corrected" => return perturbed(norm / 2.0, N * ((1.0 / eta).ln() / delta).ceil()),
        "cor-10" => return perturbed(3.5 * SIZE * beta * NOISE / N, t9((-beta * (1.0 + 2.0 * NOISE)).exp() / A)),
        "cor-11" => return perturbed(XI * (SIZE / N).sqrt(), t9((XI + (1.0 - XI) * (-beta).exp()) / A)),
        "theorem-9-mu-min" => (mu_min, delta / SIZE),
        "theorem-9-rho" => (rho[0], (2.0 * PI).powf(2.5) * SIZE * p.powf(N + 3.0) / (25.0 * N.powf(1.5) * E.powf(N))),
        "theorem-9-rho-corrected" => {
            let (q, step) = (p / N, (A - 1.0) * p / N);
            let s = (1.0 + 3.0 * q + 6.0 * q * q).sqrt() + (step * (1.0 + 6.0 * q)).sqrt() + 2f64.sqrt() * step;
            (rho[0], (A - 2.0 + 2.0 / N) * q * delta / ((1.0 + A * q) * s * s * (1.0 + SIZE.ln())))
        }
        "cor-10-norm" => (norm, 7.0 * SIZE * beta * NOISE / (2.0 * N)),
        "cor-10-norm-corrected" => (norm, beta * NOISE * (A / 2.0).sqrt()),
        "cor-11-norm" => (norm, XI * (SIZE / N).sqrt()),
        "cor-11-norm-corrected" => (norm, XI * (A - 1.0).sqrt()),
        "cor-11-frobenius" => ((&own.matrix - &plain.matrix).norm(), XI * (SIZE / N).sqrt()),
        "mixing-relaxation" => (own.mixing(), (1.0 / chain.gap().unwrap().to_f64() - 1.0) * 2f64.ln()),
        // The slowest set to leave is one of the two maximisers alone.
        "mixing-bottleneck" => (own.mixing(), 0.25 / (1.0 - own.matrix[(0, 0)].max(own.matrix[(124, 124)]))),
        "mixing-barrier" => (own.mixing(), (beta * found.details["largest_barrier"].to_f64()).exp() / (4.0 * SIZE)),
        "hyp-7" => (own.matrix.diagonal().max(), 1.0 / N),
        "eq-18" => ((N * (A - 1.0) + 1.0) / (N * A), 1.0),
        "eq-24" => (1.0 - own.matrix.diagonal().max() + 1.0 / (2.0 * N * A), 1.0),
        "eq-4" | "eq-30" => (least_printed_row(&own.matrix), 1.0),
        other => panic!("{other} has no formula here"),
    };
    (Some(measured), bound, None)
}

fn least_printed_row(matrix: &DMatrix<f64>) -> f64 {
    let leaving = |a: usize, stride: usize| -> f64 {
        (0..5)
            .map(|action| a - a / stride % 5 * stride + action * stride)
            .filter(|&b| b != a)
            .map(|b| matrix[(a, b)])
            .sum()
    };
    let row = |a| {
        1.0 - matrix[(a, a)] + [1, 5, 25].map(|stride| 1.0 / N - leaving(a, stride)).into_iter().fold(0.0, f64::max)
    };
    (0..125).map(row).fold(1.0, f64::min)
}

/// The two sides at the reported time, from the start that comes closest to the reported values.
fn decay(found: &Finding, own: &Plain) -> (Option<f64>, f64, Option<f64>) {
    let (t, law) = (found.details["time"].to_f64(), own.chain.stationary().unwrap());
    let power = own.matrix.pow(t as u32);
    let sides = |start: usize| {
        let pairs = || (0..125).map(|b| (power[(start, b)], law[b].to_f64()));
        let decayed = (1.0 - own.rho[1]).powf(t) * (1.0 / law[start].to_f64()).ln();
        let tv = pairs().map(|(now, limit)| (now - limit).abs()).sum::<f64>() / 2.0;
        match &*found.id {
            "eq-13" => {
                (pairs().filter(|(now, _)| *now > 0.0).map(|(now, limit)| now * (now / limit).ln()).sum(), decayed)
            }
            "eq-14" => (tv, decayed.sqrt()),
            _ => (tv, (0.5 * (-own.rho[1] * t).exp() * (1.0 / own.mu_min).ln()).sqrt()),
        }
    };
    let miss = |sides: &(f64, f64)| (sides.0 - found.measured.as_ref().unwrap().to_f64()).abs();
    let (measured, bound) = (0..125).map(sides).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap();
    (Some(measured), bound, Some(t))
}

#[track_caller]
fn assert_close(id: &str, name: &str, found: Option<&Real>, expected: f64) {
    let found = found.unwrap_or_else(|| panic!("{id} has no {name}")).to_f64();
    assert!((found / expected - 1.0).abs() < 1e-7, "the {name} of {id} is {found}, not {expected}");
}

#[test]
fn every_claim_on_profiles_has_its_formula() {
    for claim in Claim::all().filter(|claim| !claim.concerns(MODIFIED)) {
        let order = [FIXED_SHARE, NOISY, BINARY, LOG_LINEAR];
        let rule = if claim.id == "mixing-relaxation" {
            BINARY
        } else {
            order.into_iter().find(|&rule| claim.concerns(rule)).unwrap()
        };
        let unset = game(threshold(&claim.id).is_none().then_some("15"));
        let found = finding(&unset, &claim.id, rule);
        let beta = Precision::Double.real(found.beta.as_ref().unwrap());
        assert_close(&claim.id, "β", Some(&beta), threshold(&claim.id).unwrap_or(15.0));
        let (measured, bound, time) = expected(&found, beta.to_f64(), &unset.with_beta(found.beta.clone().unwrap()));
        assert_close(&claim.id, "bound", found.bound.as_ref(), bound);
        measured.inspect(|&measured| assert_close(&claim.id, "measured value", found.measured.as_ref(), measured));
        time.inspect(|&time| assert_close(&claim.id, "time", found.details.get("time"), time));
    }
}

/// Three players with three actions have ten count vectors: one maximiser, one more within ε/2 = 0.15
/// and a third within ε.
#[test]
fn every_claim_on_counts_has_its_formula() {
    let values = [1.0, 0.9, 0.75, 0.2, 0.1, 0.3, 0.0, 0.1, 0.2, 0.5];
    let counts = logitchain::game::Counts::new(3, 3).unwrap();
    let exact = values.map(|value| parse_exact(&value.to_string()).unwrap());
    let game = logitchain::AnyGame::Symmetric(logitchain::game::SymmetricGame::new(counts, exact.into()).unwrap());
    let game = study(game, settings("0.3", None).with(&rules::ALPHA, 7));
    for claim in Claim::all().filter(|claim| claim.concerns(MODIFIED)) {
        let found = finding(&game, &claim.id, MODIFIED);
        assert_eq!(found.verdict, Verdict::Holds, "{found:?}");
        let model = game.with_beta(found.beta.clone().unwrap()).model(MODIFIED).unwrap();
        let (instance, beta) = (model.full().unwrap(), Precision::Double.real(found.beta.as_ref().unwrap()).to_f64());
        let needed =
            || instance.chain.worst_convergence_time(instance.objective().unwrap(), &game.settings().epsilon());
        let total: f64 = values.iter().map(|value| (beta * value).exp()).sum();
        let regret = values.iter().map(|value| (1.0 - value) * (beta * value).exp() / total).sum();
        let (threshold, measured, bound) = match &*claim.id {
            "modified-law" => (beta, 1.0, 1.0),
            "eq-23" | "cor-6" | "cor-15" => ((16.0f64 * 0.7 / (0.3 * 3.0)).ln() / 0.3, regret, 0.3),
            "eq-23-corrected" => ((16.0f64 * 0.7 / 0.3).ln() / 0.3, regret, 0.3),
            _ => {
                let time = (total.sqrt() / 0.3).ln() / instance.chain.gap().unwrap().to_f64();
                ((8.0f64 * 0.85 / 0.15).ln() / 0.15, needed().unwrap().to_f64(), time)
            }
        };
        assert_close(&claim.id, "β", Some(&beta.into()), threshold);
        assert_close(&claim.id, "measured value", found.measured.as_ref(), measured);
        assert_close(&claim.id, "bound", found.bound.as_ref(), bound);
        if ["cor-6", "cor-15"].contains(&&*claim.id) {
            let logarithms = (2.0 * 4f64.ln()).ln() + beta.ln() + 2.0 * (4.0f64 / 0.3).ln();
            let largest = 3.0 / 7.0 * (3.0 * beta).exp() * logarithms / needed().unwrap().to_f64();
            assert_close(&claim.id, "largest c", found.details.get("largest_c"), largest);
        }
    }
}
