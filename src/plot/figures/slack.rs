//! The slack of each claim.

use crate::claims::{Finding, Verdict};
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::plot::{Axis, Figure, Mark, Panel, Series, number_text};
use crate::study::Check;

/// A bar that is shorter than this on the axis gets a dot, so that it shows.
const SHORTEST_BAR: f64 = 0.05;

/// A bar from 1 to the slack of each claim that has been measured, coloured by its verdict.
pub fn slack(check: &Check) -> Result<Figure> {
    let findings: Vec<&Finding> =
        check.claims.iter().filter(|row| row.concerns_rule && row.measured.is_some()).collect();
    let Some(first) = findings.first() else {
        return Err(Error::Undefined("none of these claims applies, so there is no slack to draw".into()));
    };
    let one_rule = findings.iter().all(|finding| finding.rule == first.rule);
    let name = |row: &&Finding| if one_rule { row.id.clone() } else { format!("{}, {}", row.id, row.rule) };
    let rows =
        Axis::names("", findings.iter().map(name).collect()).notes(findings.iter().map(|row| note(row)).collect());
    let axis = Axis::ratio("slack: at least 1 where the claim holds");
    let mut panel = Panel::new(axis.clone(), rows).title(if one_rule { first.rule.name() } else { "" });
    for (verdict, colour) in [(Verdict::Holds, 0), (Verdict::Violated, 1), (Verdict::Undecided, 4)] {
        let own = findings.iter().enumerate().filter(|(_, finding)| finding.verdict == verdict);
        let end = |(row, finding): (usize, &&Finding)| Some([axis.coordinate(finding.slack.as_ref()?), row as f64]);
        let ends: Vec<_> = own.filter_map(end).collect();
        if !ends.is_empty() {
            let bars = Series::new(Mark::Bars { ends: ends.clone(), from_edge: false }).label(verdict.to_string());
            let too_short = ends.into_iter().filter(|[x, _]| x.abs() < SHORTEST_BAR).collect();
            panel.extend([bars, Series::new(Mark::Dots(too_short))].map(|series| series.colour(colour)));
        }
    }
    Ok(panel.with(Series::new(Mark::Vertical(0.0)).grey().thin()).into())
}

fn note(finding: &Finding) -> String {
    let value = finding.slack.as_ref().map_or("∞".into(), |slack| match number_text(slack) {
        rounded if rounded == "1" && *slack < Real::one() => format!("1 − {}", number_text(&(Real::one() - slack))),
        rounded => rounded,
    });
    match finding.verdict {
        Verdict::Holds if finding.vacuous => format!("{value}, vacuous"),
        Verdict::Holds => value,
        verdict => format!("{value}, {verdict}"),
    }
}
