//! Cutting a mark off where its axis ends.

use super::figure::Mark;

const ROUNDING: f64 = 1e-13;

/// Keeps what lies within `bounds` along x (`side` 0) or y (1). It is false for a rule or stars of which nothing is left.
pub(super) fn clip(mark: &mut Mark, side: usize, bounds: [f64; 2]) -> bool {
    let [low, high] = bounds;
    // A value at an end may have moved a little on its way through a logarithm.
    let holds = |at: f64| at >= low - ROUNDING * low.abs() && at <= high + ROUNDING * high.abs();
    match mark {
        Mark::Line(points) => {
            *points = with_crossings(points, side, bounds);
            points.iter_mut().filter(|point| !holds(point[side])).for_each(|point| *point = [f64::NAN; 2]);
        }
        Mark::Band(rows) if side == 0 => {
            *rows = with_crossings(rows, 0, bounds);
            rows.retain(|row| holds(row[0]));
        }
        Mark::Band(rows) => {
            *rows = with_crossings(&with_crossings(rows, 1, bounds), 2, bounds);
            rows.iter_mut().flat_map(|row| &mut row[1..]).for_each(|edge| *edge = edge.clamp(low, high));
        }
        Mark::Dots(points) => points.retain(|point| holds(point[side])),
        Mark::Stars(points) if !points.is_empty() => {
            points.retain(|point| holds(point[side]));
            return !points.is_empty();
        }
        Mark::Bars { ends, .. } => ends.iter_mut().for_each(|end| end[side] = end[side].clamp(low, high)),
        Mark::Vertical(x) if side == 0 => return holds(*x),
        Mark::Horizontal(y) if side == 1 => return holds(*y),
        Mark::Stars(_) | Mark::Vertical(_) | Mark::Horizontal(_) | Mark::Cells { .. } => {}
    }
    true
}

/// The same line with a point wherever its coordinate `index` crosses one of the `bounds`.
fn with_crossings<const N: usize>(points: &[[f64; N]], index: usize, [low, high]: [f64; 2]) -> Vec<[f64; N]> {
    let mut line: Vec<[f64; N]> = points.first().copied().into_iter().collect();
    for [from, to] in points.array_windows() {
        for bound in if from[index] < to[index] { [low, high] } else { [high, low] } {
            let part = (bound - from[index]) / (to[index] - from[index]);
            if part > 0.0 && part < 1.0 {
                line.push(std::array::from_fn(|i| if i == index { bound } else { from[i] + part * (to[i] - from[i]) }));
            }
        }
        line.push(*to);
    }
    line
}
