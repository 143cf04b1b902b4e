//! A stationary law, as a heat map or as bars.

use super::shared::caption;
use crate::game::Game;
use crate::number::{Real, Scalar};
use crate::plot::{Axis, Figure, Mark, Panel, Series, number_text};
use crate::study::{States, Stationary};

/// The most states that get a bar.
const BARS: usize = 32;
/// Masses that span more decades than this are drawn on a log axis.
const LINEAR_DECADES: f64 = 2.0;
const QUANTITY: &str = "stationary probability";

/// A heat map for a game of two players, and otherwise bars. Each closed class has its own colour.
pub fn stationary(result: &Stationary) -> Figure {
    let panel = match (&result.states, &result.stationary) {
        (States::Profiles(game), Some(law)) if game.shape().players() == 2 => heat_map(game, law),
        (states, Some(law)) => bars(QUANTITY, states, vec![law.iter().cloned().enumerate().collect()]),
        (states, None) => {
            let laws = result.classes.iter().map(|class| class.members.iter().copied().zip(class.stationary.to_vec()));
            bars("stationary probability within the class", states, laws.map(Iterator::collect).collect())
        }
    };
    panel.title(caption(&result.parameters)).into()
}

/// Whether `masses` call for a log axis.
fn are_spread<'a>(masses: impl Iterator<Item = &'a Real> + Clone) -> bool {
    let logarithms = masses.filter(|mass| !mass.is_zero()).map(Real::log10);
    logarithms.clone().fold(f64::MIN, f64::max) - logarithms.fold(f64::MAX, f64::min) > LINEAR_DECADES
}

fn heat_map(game: &Game, law: &[Real]) -> Panel {
    let counts = game.shape().counts();
    let player = |player: usize| {
        let names = (0..counts[player]).map(|action| game.action_name(player, action));
        Axis::names(format!("player {}", player + 1), names.collect())
    };
    let axis = if are_spread(law.iter()) { Axis::log(QUANTITY) } else { Axis::linear(QUANTITY) };
    let rows = law.chunks(counts[1]).map(|row| row.iter().map(|mass| axis.coordinate(mass)).collect()).collect();
    Panel::new(player(1), player(0)).with(Series::new(Mark::Cells { rows, axis }))
}

/// Bars for the `(state, value)` pairs of each of the `groups`; if there are many, for the largest.
pub(super) fn bars(quantity: &str, states: &States, groups: Vec<Vec<(usize, Real)>>) -> Panel {
    let group_count = groups.len();
    let tagged = |(group, pairs): (usize, Vec<_>)| pairs.into_iter().map(move |(state, value)| (group, state, value));
    let mut rows: Vec<(usize, usize, Real)> = groups.into_iter().enumerate().flat_map(tagged).collect();
    let total = rows.len();
    if total > BARS {
        rows.sort_by(|a, b| b.2.partial_cmp(&a.2).unwrap_or(std::cmp::Ordering::Equal));
        rows.truncate(BARS);
    }
    let from_edge = are_spread(rows.iter().map(|row| &row.2));
    let caption = if total > BARS { format!("{quantity}: the top {BARS} of {total}") } else { quantity.into() };
    let axis = if from_edge { Axis::log(caption) } else { Axis::linear(caption) };
    let names = Axis::names("", rows.iter().map(|row| states.label(row.1)).collect());
    let mut panel = Panel::new(axis.clone(), names.notes(rows.iter().map(|row| number_text(&row.2)).collect()));
    for group in (0..group_count).filter(|&group| rows.iter().any(|row| row.0 == group)) {
        let own = rows.iter().enumerate().filter(|(_, row)| row.0 == group);
        let ends = own.map(|(index, row)| [axis.coordinate(&row.2), index as f64]).collect();
        let series = Series::new(Mark::Bars { ends, from_edge }).colour(group);
        panel = panel.with(if group_count > 1 { series.label(format!("class {}", group + 1)) } else { series });
    }
    panel
}
