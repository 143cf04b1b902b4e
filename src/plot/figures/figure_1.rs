//! The paper's Figure 1.

use super::shared::real;
use crate::number::{Exact, exact_text};
use crate::plot::{Axis, Figure, Mark, Panel, Series};
use crate::study::{Experiment, Reproduction, Spread};

/// Mean curves with bands of one standard deviation, and a star where each reaches 1 − ε.
pub(crate) fn figure_1(reproduction: &Reproduction) -> Figure {
    Figure::of(reproduction.settings.chunk_by(|a, b| a.panel == b.panel).map(panel).collect())
}

fn panel(settings: &[Experiment]) -> Panel {
    let varies_delta = settings.iter().any(|setting| setting.delta != settings[0].delta);
    let name = |setting: &Experiment, delta: bool| {
        if delta {
            format!("Δ = {}", exact_text(&setting.delta))
        } else {
            format!("ε = {}", exact_text(&setting.epsilon))
        }
    };
    let x = |point: &Spread| real(&point.t).log10();
    let band = |setting: &Experiment| {
        let row = |point: &Spread| Some([x(point), point.mean - point.std?, point.mean + point.std?]);
        Series::new(Mark::Band(setting.curve.iter().filter_map(row).collect()))
    };
    let line = |setting: &Experiment| {
        let points = setting.curve.iter().map(|point| [x(point), point.mean]).collect();
        Series::new(Mark::Line(points)).label(name(setting, varies_delta))
    };
    let star = |setting: &Experiment| {
        Series::new(Mark::Stars(vec![[setting.star.log10(), real(&(Exact::ONE - &setting.epsilon)).to_f64()]]))
    };
    let mut panel =
        Panel::new(Axis::log("time t"), Axis::linear("expected potential")).title(name(&settings[0], !varies_delta));
    let layers: [&dyn Fn(&Experiment) -> Series; 3] = [&band, &line, &star];
    for layer in layers {
        panel.extend(settings.iter().enumerate().map(|(number, setting)| layer(setting).colour(number)));
    }
    panel.with(Series::new(Mark::Stars(Vec::new())).grey().label("the mean reaches 1 − ε").heading())
}
