//! Computing the points of a sweep.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use super::grid::{Point, of_rules};
use super::plan::Sweep;
use super::result::SweepResult;
use super::row::{Heading, Outcome, Row};
use crate::claims::Claim;
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::interrupt;
use crate::study::{Settings, Study, analyze};

/// Up to this many states, rows run side by side. The rules of each already do, and together they hold much memory.
const PARALLEL_STATES: usize = 1024;

impl Sweep {
    /// Computes the points of this shard that lack a row among those that are `finished`, on all cores.
    /// `record` gets the rows of each point as soon as they are known, in any order.
    ///
    /// A point that fails gives rows with the reason. Only an error of `record` or an interrupt ends the sweep.
    pub fn run(&self, finished: Vec<Row>, record: impl FnMut(&[Row]) -> Result<()> + Send) -> Result<SweepResult> {
        let rows: BTreeMap<usize, Row> = finished.into_iter().map(|row| (row.index, row)).collect();
        let open = self.points().filter(|&point| !self.rows_of(point).all(|row| rows.contains_key(&row)));
        let (small, large): (Vec<usize>, Vec<usize>) =
            open.partition(|&point| self.grid.point(point).profiles() <= PARALLEL_STATES as f64);
        let ledger = Mutex::new((rows, record));
        let compute = |&point: &usize| {
            let found = self.compute(point)?;
            let (rows, record) = &mut *ledger.lock().unwrap_or_else(PoisonError::into_inner);
            record(&found).map(|()| rows.extend(found.into_iter().map(|row| (row.index, row))))
        };
        // Each thread takes the next point when it has finished its own. Under a parallel iterator, a thread
        // that waits within one point would start another, and leave the first unrecorded meanwhile.
        let (next, stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = |_: rayon::BroadcastContext<'_>| {
            let take = || small.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !stopped.load(Ordering::Relaxed));
            std::iter::from_fn(take).try_for_each(compute).inspect_err(|_| stopped.store(true, Ordering::Relaxed))
        };
        rayon::broadcast(work).into_iter().collect::<Result<()>>()?;
        large.iter().try_for_each(compute)?;
        let (rows, _) = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(SweepResult::new(self.clone(), rows.into_values().collect()))
    }

    fn compute(&self, index: usize) -> Result<Vec<Row>> {
        interrupt::checkpoint()?;
        let point = self.grid.point(index);
        log::info!("{}", point.label());
        let outcomes = match self.outcomes(&point, &self.rules) {
            Ok(all) => all.into_iter().map(Ok).collect(),
            Err(error) if self.rules.len() == 1 || error == Error::Interrupted => vec![Err(error)],
            // The fault may be one rule's alone.
            Err(_) => self.rules.iter().map(|&rule| Ok(self.outcomes(&point, &[rule])?.remove(0))).collect(),
        };
        if outcomes.iter().any(|outcome| matches!(outcome, Err(Error::Interrupted))) {
            return Err(Error::Interrupted);
        }
        let identity = point.identity();
        let row = |((index, &rule), outcome)| {
            let id = self.id(&identity, rule);
            let entry = |heading: &Heading| heading.entry(&id, &point, rule, outcome);
            Row { index, entries: self.headings.iter().map(entry).collect() }
        };
        Ok(self.rows_of(index).zip(&self.rules).zip(&outcomes).map(row).collect())
    }

    fn outcomes(&self, point: &Point<'_>, rules: &[&'static RuleSpec]) -> Result<Vec<Outcome>> {
        let study = Study::new(point.subject()?, Settings { values: of_rules(&point.values), ..self.shared.clone() })?
            .into_part();
        let mut all = analyze(&study, rules, &self.only)?;
        let claims = self.bounds.claims();
        if !claims.is_empty() {
            for analysis in &mut all.rules {
                let rule = analysis.parameters.rule;
                let claims = claims.iter().copied().filter(|claim| claim.concerns(rule));
                analysis.claims = Some(study.findings(rule, &claims.collect::<Vec<_>>(), Claim::check_quickly)?);
            }
        }
        let outcomes = all.rules.into_iter().map(|analysis| {
            let has_gaps = analysis.values.values().any(Option::is_none);
            let notes = if has_gaps { all.notes.clone() } else { study.notes() };
            let (incomplete, reason) = (notes.is_incomplete(), notes.lines().join(" | "));
            Outcome { game: all.context.game.clone(), analysis, incomplete, reason }
        });
        Ok(outcomes.collect())
    }
}
