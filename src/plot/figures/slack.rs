//! The slack of each claim.

use crate::claims::{Finding, Verdict};
use crate::error::{Error, Result};
use crate::number::{Real, Scalar};
use crate::plot::{Axis, Figure, Mark, Panel, Series, number_text};
use crate::study::Check;

/// A bar that is shorter than this on the axis gets a dot, so that it shows.
const SHORTEST_BAR: f64 = 0.05;

/// The most bars on a page.
const BARS: usize = 20;

/// A bar from 1 to the slack of each claim, coloured by its verdict. Where they are too many for a page, it has those
/// that are violated or undecided, and the tightest of the rest.
pub fn slack(check: &Check) -> Result<Figure> {
    let all = measured(check.ranked());
    if all.len() <= BARS {
        return bars(&all, "");
    }
    let mut shown = measured(check.leading(usize::MAX, BARS));
    if shown.iter().filter(|finding| finding.verdict != Verdict::Holds).count() > BARS {
        shown = measured(check.leading(BARS, BARS));
    }
    shown.truncate(BARS);
    bars(&shown, &format!("{} of {} verdicts, the tightest first", shown.len(), all.len()))
}

/// The same for every claim and rule, however many they are.
pub fn every_slack(check: &Check) -> Result<Figure> {
    bars(&measured(check.concerned()), "")
}

fn measured(findings: Vec<&Finding>) -> Vec<&Finding> {
    findings.into_iter().filter(|finding| finding.measured.is_some()).collect()
}

fn bars(findings: &[&Finding], title: &str) -> Result<Figure> {
    let Some(first) = findings.first() else {
        return Err(Error::Undefined("none of these claims applies, so there is no slack to draw".into()));
    };
    let one_rule = findings.iter().all(|finding| finding.rule == first.rule);
    let name = |row: &&Finding| if one_rule { row.id.clone() } else { format!("{}, {}", row.id, row.rule) };
    let rows =
        Axis::names("", findings.iter().map(name).collect()).notes(findings.iter().map(|row| note(row)).collect());
    let axis = Axis::ratio("slack: at least 1 where the claim holds");
    let mut title = vec![if one_rule { first.rule.name() } else { "" }, title];
    title.retain(|part| !part.is_empty());
    let mut panel = Panel::new(axis.clone(), rows).title(title.join(": "));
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
