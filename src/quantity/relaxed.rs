//! Times that move continuously with the chain, which give a search a slope between whole numbers.

use super::library::{ALL, CONVERGENCE_TIME, MIXING_TIME, WORST_CONVERGENCE_TIME};
use super::meter::{Kind, Meter};
use crate::error::Result;
use crate::formula::{Formula, Values};
use crate::number::{Exact, Interval, Precision, Real};

/// Past this time, one step changes too little to hide a slope.
const LONGEST: f64 = 200.0;

/// The values of a meter, but each time is where its curve, drawn straight between the steps, meets the level. Half a
/// step is added, so that on average it is the time itself.
pub(crate) struct Relaxed<'a>(pub &'a Meter<'a>);

impl Relaxed<'_> {
    /// Whether `formula` may have another value here than on the meter itself.
    pub fn changes(formula: &Formula) -> bool {
        formula.rounds() || ALL.iter().any(|quantity| quantity.kind == Kind::Time && formula.uses(quantity.name))
    }

    /// By how much the curve of the time `name` is above its level at `t`, if it has such a curve.
    fn excess(&self, name: &str, arguments: &[Interval], t: usize) -> Result<Option<f64>> {
        let meter = self.0;
        let (height, level) = if name == "t_mix" || name == MIXING_TIME.name {
            (meter.value("d", &[t.into()])?.midpoint(), arguments.first().map_or(0.25.into(), Interval::midpoint))
        } else if name == CONVERGENCE_TIME.name || name == WORST_CONVERGENCE_TIME.name {
            let (space, t) = (meter.smallest()?, &Exact::from(t));
            let (chain, objective) = (meter.powers(space)?, space.objective()?);
            let regret = match name == CONVERGENCE_TIME.name {
                true => objective.regret(&chain.law_at(&space.start, t)?),
                false => chain.worst_regret(objective, t)?.1,
            };
            (regret, Precision::Double.real(&meter.allowed_regret()?))
        } else {
            return Ok(None);
        };
        Ok(Some((height - level).to_f64()))
    }
}

impl Values for Relaxed<'_> {
    fn value(&self, name: &str, arguments: &[Interval]) -> Result<Interval> {
        let value = self.0.value(name, arguments)?;
        let time = value.midpoint().to_f64();
        if !(1.0..=LONGEST).contains(&time) || self.0.parameters().rule.is_continuous() {
            return Ok(value);
        }
        let excess = |t| self.excess(name, arguments, t);
        Ok(match excess(time as usize - 1)?.zip(excess(time as usize)?) {
            Some((before, after)) if before > after => Real::from(time - 0.5 + before / (before - after)).into(),
            _ => value,
        })
    }

    fn strict(&self) -> Option<&dyn Values> {
        Some(self.0)
    }
}
