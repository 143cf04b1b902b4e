//! Regret curves.

use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::study::{NoRegret, RegretPoint};

/// Each learner's regret per round against t, under her bound. A bound above 1 says nothing, and is left out.
pub fn regrets(result: &NoRegret) -> Figure {
    let line = |value: &dyn Fn(&RegretPoint) -> f64| {
        let points = result.curve.iter().map(|point| [(point.t as f64).log10(), value(point)]);
        Series::new(Mark::Line(points.filter(|[_, value]| *value <= 1.0).collect()))
    };
    let mut panel = Panel::new(Axis::log("rounds"), Axis::linear("regret per round")).title(result.method);
    let bounds_agree = result.players.iter().all(|player| player.bound == result.players[0].bound);
    for player in 0..result.players.len() {
        panel = panel.with(line(&|point| point.regret[player]).colour(player).label(format!("player {}", player + 1)));
        if !bounds_agree {
            panel = panel.with(
                line(&|point| point.bound[player]).colour(player).dashed().label(format!("bound {}", player + 1)),
            );
        }
    }
    if bounds_agree { panel.with(line(&|point| point.bound[0]).grey().dashed().label("bound")) } else { panel }.into()
}
