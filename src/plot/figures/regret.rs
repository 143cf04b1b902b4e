//! Regret curves.

use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::study::{NoRegret, RegretPoint};

/// A relative difference that no picture shows.
const UNSEEN: f64 = 1e-6;

/// Each learner's regret per round against t, under her bound. A bound above 1 says nothing, and is left out.
pub fn regrets(result: &NoRegret) -> Figure {
    let line = |value: &dyn Fn(&RegretPoint) -> f64| {
        let points = result.curve.iter().map(|point| [(point.t as f64).log10(), value(point)]);
        Series::new(Mark::Line(points.filter(|[_, value]| *value <= 1.0).collect()))
    };
    let mut panel = Panel::new(Axis::log("rounds"), Axis::linear("regret per round")).title(result.method);
    let bounds_agree = result.players.iter().all(|player| player.bound == result.players[0].bound);
    for (player, label) in distinct_players(result) {
        panel = panel.with(line(&|point| point.regret[player]).colour(player).label(label));
        if !bounds_agree {
            panel = panel.with(
                line(&|point| point.bound[player]).colour(player).dashed().label(format!("bound {}", player + 1)),
            );
        }
    }
    if bounds_agree { panel.with(line(&|point| point.bound[0]).grey().dashed().label("bound")) } else { panel }.into()
}

/// One player for each curve, with its label. Players with the same curve, as in a symmetric game, share one line,
/// since the last would hide the others.
fn distinct_players(result: &NoRegret) -> Vec<(usize, String)> {
    let is_alike = |one: usize, other: usize| {
        let is_near = |values: &[f64]| (values[one] - values[other]).abs() <= UNSEEN * values[one].abs();
        result.curve.iter().all(|point| is_near(&point.regret) && is_near(&point.bound))
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for player in 0..result.players.len() {
        match groups.iter_mut().find(|group| is_alike(group[0], player)) {
            Some(group) => group.push(player),
            None => groups.push(vec![player]),
        }
    }
    let label = |group: &[usize]| {
        let numbers: Vec<String> = group.iter().map(|player| (player + 1).to_string()).collect();
        match group.len() {
            1 => format!("player {}", numbers[0]),
            all if all == result.players.len() => "every player".into(),
            _ => format!("players {}", numbers.join(", ")),
        }
    };
    groups.iter().map(|group| (group[0], label(group))).collect()
}
