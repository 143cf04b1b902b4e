//! The default times of a curve.

use crate::chain::Chain;
use crate::error::Result;
use crate::number::{Exact, Precision};

/// log10 of the first time after 0: one step, or a tenth of the shortest mean stay in continuous time.
pub(super) fn first_decade(chain: &Chain) -> Result<f64> {
    if !chain.facts().continuous {
        return Ok(0.0);
    }
    let rates = chain.moves()?;
    let leaving = |state| rates.row(state).filter(move |(to, _)| *to == state).map(|(_, rate)| (-rate.clone()).log10());
    let fastest = (0..rates.rows()).flat_map(leaving).filter(|decade| decade.is_finite()).reduce(f64::max);
    Ok(-fastest.unwrap_or(0.0).ceil() - 1.0)
}

/// 0, then up to `points` − 1 round times from 10^`first` to at least `end`, evenly spaced in log t.
pub(super) fn log_grid(first: f64, end: &Exact, points: usize, whole: bool) -> Vec<Exact> {
    let last = Precision::Double.real(end).log10().max(first);
    let steps = points.saturating_sub(2);
    // Enough significant digits to keep neighbours apart.
    let digits = (1.0 - ((last - first) / steps.max(1) as f64).log10()).floor().clamp(2.0, 8.0);
    let mut times = vec![Exact::ZERO];
    for step in 0..=steps {
        let decade = if step == steps { last } else { first + (last - first) * step as f64 / steps as f64 };
        let place = (decade.floor() + 1.0 - digits).max(if whole { 0.0 } else { f64::MIN });
        let unit = Exact::from(10).pow(place as isize);
        let time = Exact::from(10f64.powf(decade - place).round() as u64) * &unit;
        times.push(if step == steps && time < *end { time + unit } else { time });
    }
    times.dedup();
    times
}
