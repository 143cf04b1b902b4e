//! The evidence of paths against P: the mean of likelihood ratios for many ways of being wrong.
//!
//! Under P each ratio is a supermartingale along a path, whichever states it visits and however often. So their
//! mean E has an expectation of at most 1, and 1/E bounds the p-value. All values here are logarithms.

use super::tally::{Sum, Tally};

/// The mean of e^x over the `values` x.
fn mean(values: &[f64]) -> f64 {
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    most + (values.iter().map(|value| (value - most).exp()).sum::<f64>() / values.len() as f64).ln()
}

/// The evidence of a `tally` of so many `steps`.
pub(super) fn evidence(tally: &Tally<'_>, steps: f64) -> f64 {
    let features: Vec<f64> = tally.features().iter().map(|(_, sum)| of_drift(sum, steps)).collect();
    let [all_rows, one_row] = of_wrong_rows(tally, steps);
    mean(&[mean(&features), all_rows, one_row, of_rare_moves(tally, steps)])
}

/// For a `sum` that drifts from its mean by S: exp(θS − (e^|θ| − 1 − |θ|)·variance), as in Bennett's inequality,
/// over θ = ±4, ±2, ±1, … down to what so many `steps` can show.
pub(super) fn of_drift(sum: &Sum, steps: f64) -> f64 {
    let sizes = std::iter::successors(Some(4.0), |size| Some(size / 2.0)).take_while(|size| size * steps.sqrt() >= 2.0);
    let ratios = |size: f64| {
        let cost = (size.exp_m1() - size) * sum.variance;
        [size, -size].map(|theta| theta * (sum.seen - sum.mean) - cost)
    };
    mean(&sizes.flat_map(ratios).collect::<Vec<_>>())
}

/// For rows drawn from Dirichlet(κ·P): every row, and one row alone. The κ are 2, 16, 128, …, since a small error
/// shows at a large κ.
fn of_wrong_rows(tally: &Tally<'_>, steps: f64) -> [f64; 2] {
    // A row that was used once has the ratio 1.
    let telling: Vec<usize> = tally.visited.iter().copied().filter(|&state| tally.visits[state] > 1).collect();
    let (states, mut all_rows, mut one_row) = (tally.rows.states() as f64, Vec::new(), Vec::new());
    for kappa in std::iter::successors(Some(2.0), |kappa| Some(kappa * 8.0)).take_while(|&kappa| kappa <= 8.0 * steps) {
        let mut ratios: Vec<f64> = telling.iter().map(|&state| of_row(tally, state, kappa)).collect();
        all_rows.push(ratios.iter().sum());
        ratios.push((states - telling.len() as f64).ln());
        one_row.push(mean(&ratios) + (ratios.len() as f64 / states).ln());
    }
    [mean(&all_rows), mean(&one_row)]
}

/// The chance of the counts out of `state` under Pólya's urn with the weights κ·P, over their chance under P.
fn of_row(tally: &Tally<'_>, state: usize, kappa: f64) -> f64 {
    let (mut ratio, mut distinct) = (-rising(kappa, tally.visits[state] - 1), 0.0);
    for number in tally.rows.row(state).filter(|&number| tally.counts[number] > 0) {
        let (one, repeats) = (&tally.rows.moves[number], tally.counts[number] - 1);
        ratio += rising(kappa * one.chance, repeats) - repeats as f64 * one.log_chance;
        distinct += 1.0;
    }
    ratio + (distinct - 1.0) * kappa.ln()
}

/// log (x + 1)(x + 2)…(x + `terms`).
fn rising(x: f64, terms: u64) -> f64 {
    match terms {
        0 => 0.0,
        1..=12 => (1..=terms).map(|term| x + term as f64).product::<f64>().ln(),
        _ => libm::lgamma(x + terms as f64 + 1.0) - libm::lgamma(x + 1.0),
    }
}

/// For 1, 10 or 100 of the steps being drawn uniformly from their rows. One move that is far too rare shows here.
fn of_rare_moves(tally: &Tally<'_>, steps: f64) -> f64 {
    let (shares, mut ratios) = ([1.0, 10.0, 100.0].map(|slips| (slips / steps).min(0.5)), [0.0; 3]);
    for row in tally.visited.iter().map(|&state| tally.rows.row(state)) {
        let uniform = 1.0 / row.len() as f64;
        for number in row.filter(|&number| tally.counts[number] > 0) {
            let (one, count) = (&tally.rows.moves[number], tally.counts[number] as f64);
            for (ratio, share) in ratios.iter_mut().zip(shares) {
                *ratio += count * (((1.0 - share) * one.chance + share * uniform).ln() - one.log_chance);
            }
        }
    }
    mean(&ratios)
}
