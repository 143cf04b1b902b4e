//! How far a chain is from refuting a claim: one evaluation, with no tie decided and nothing certified.

use super::claim::Claim;
use super::hypothesis::Hypothesis;
use super::inequality::Inequality;
use super::symbols::KNOWN;
use crate::chain::Goal;
use crate::error::Result;
use crate::formula::{Formula, Link};
use crate::number::Real;
use crate::quantity::{Meter, Model, Relaxed, Ties};

/// The most that the far end of a bracket adds to the margin of one of the paper's claims.
const LEAD: f64 = 2e-3;
/// What each hypothesis after an unmet one adds to the distance; more than any one margin.
const UNTESTED: f64 = 200.0;

#[derive(Clone, Debug)]
pub(crate) struct Strain {
    /// How far the hypotheses are from being met; 0 where they are.
    unmet: f64,
    /// Whether the conclusion holds, if the intervals tell.
    pub holds: Option<bool>,
    /// The [margin](crate::formula::Relation::margin) of the conclusion, which is negative only for a violation.
    pub margin: f64,
    /// The same with whole numbers [relaxed](Relaxed).
    smooth: f64,
    pub slack: Option<Real>,
}

/// The lesser, the nearer to a violation.
pub(crate) type Rank = (i64, bool, i64);

impl Strain {
    pub fn applies(&self) -> bool {
        self.unmet == 0.0
    }

    pub fn is_violated(&self) -> bool {
        self.holds == Some(false)
    }

    /// By the margin, and where that is level by the slope beneath it.
    pub fn rank(&self) -> Rank {
        self.ranked_by(self.margin + 0.01 * self.smooth)
    }

    /// By that slope alone.
    pub fn smooth_rank(&self) -> Rank {
        self.ranked_by(self.smooth)
    }

    /// Whether it is nearer to a violation than `other` by more than this `step`.
    pub fn is_below(&self, other: &Self, step: f64) -> bool {
        let changes = [other.unmet - self.unmet, other.margin - self.margin, other.smooth - self.smooth];
        changes.into_iter().any(|change| change > step)
    }

    /// Differences that may be rounding do not count.
    fn ranked_by(&self, margin: f64) -> Rank {
        ((self.unmet * 1e10) as i64, !self.is_violated(), (margin * 1e10) as i64)
    }

    fn new(holds: Option<bool>, margin: f64) -> Self {
        let margin = if holds == Some(false) { margin.min(0.0) } else { margin.max(0.0) };
        Self { unmet: 0.0, holds, margin, smooth: margin, slack: None }
    }

    /// A bracket shows a violation only by the end that favours the claim, so that end leads the search. For one of the
    /// paper's claims, whose slack is the aim, it leads only once the safe end has none left.
    fn of(inequality: &Inequality, is_formula: bool) -> Self {
        let (holds, relation) = (inequality.truth(), inequality.relation);
        let [(measured, _), (bound, _)] = inequality.reported();
        let mut margin = relation.margin(&measured, &bound);
        let (left, right) = (&inequality.measured, &inequality.bound);
        if holds != Some(false) && (left.is_bracket || right.is_bracket) {
            let (left, right) = (&left.interval, &right.interval);
            let far = relation.margin(left.lower(), right.upper()).max(relation.margin(left.upper(), right.lower()));
            margin = if is_formula { far } else { margin.max(LEAD * far / (1.0 + far.abs())) };
        }
        Self { slack: inequality.slack(), ..Self::new(holds, margin) }
    }
}

impl Claim {
    /// The number of comparisons that must all hold, if it is a formula that consists of such.
    pub(crate) fn links(&self) -> usize {
        self.condition().and_then(Formula::links).map_or(0, |links| links.len())
    }

    /// The strain on the comparison numbered `link`, at the value of each variable that `point` numbers.
    pub(crate) fn strain(&self, model: &Model, point: &[usize], link: usize) -> Result<Strain> {
        if !self.variables().is_empty() {
            let values = self.variables().iter().zip(point).map(|(own, &place)| (&*own.name, &own.values[place]));
            return self.at(&values.collect::<Vec<_>>()).strain(model, &[], link);
        }
        let model = &self.view(model);
        let meter = Meter::new(model, KNOWN);
        meter.ties.set(Ties::Ignored);
        let mut is_in_doubt = false;
        for (place, hypothesis) in self.hypotheses().iter().enumerate() {
            let Hypothesis::Given(condition) = hypothesis else {
                hypothesis.require(&meter)?;
                continue;
            };
            match condition.truth(&meter, meter.bits())? {
                Some(false) => {
                    let later = (self.hypotheses().len() - place - 1) as f64;
                    let unmet = 1.0 + condition.margin(&meter, meter.bits())?.abs() + UNTESTED * later;
                    return Ok(Strain { unmet, ..Strain::new(None, 0.0) });
                }
                truth => is_in_doubt |= truth.is_none(),
            }
        }
        let strain = match self.condition() {
            Some(condition) => of_condition(&meter, condition, link)?,
            None => {
                self.require_scope(&meter).and_then(|()| self.evaluate(&meter)).map(|own| Strain::of(&own, false))?
            }
        };
        // A tied hypothesis is mostly an equality, so it is decided only where that matters.
        if is_in_doubt && strain.is_violated() {
            let model = &model.with_goal(Goal { keeps_precision: false, ..model.goal() });
            self.require_hypotheses(&Meter::new(model, KNOWN))?;
        }
        Ok(strain)
    }
}

fn of_condition(meter: &Meter<'_>, condition: &Formula, link: usize) -> Result<Strain> {
    let (bits, relaxed) = (meter.bits(), Relaxed(meter));
    let (strain, smooth) = match condition.links().as_ref().and_then(|links| links.get(link)) {
        Some(link @ Link { left, relation, right }) => {
            let side = |side: &Formula| side.enclose(&relaxed, bits).ok().map(|value| value.midpoint());
            let strain = Strain::of(&Inequality::of_link(meter, link)?, true);
            let has_steps = Relaxed::changes(left) || Relaxed::changes(right);
            (strain, has_steps.then(|| Some(relation.margin(&side(left)?, &side(right)?))).flatten())
        }
        None => {
            let strain = Strain::new(condition.truth(meter, bits)?, condition.margin(meter, bits)?);
            (strain, Relaxed::changes(condition).then(|| condition.margin(&relaxed, bits).ok()).flatten())
        }
    };
    Ok(Strain { smooth: smooth.unwrap_or(strain.margin), ..strain })
}
