//! `analyze` over a grid of games and parameters, with one row for each rule at each point.

mod grid;
mod result;
mod row;
mod values;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

pub use grid::GameSource;
pub(crate) use grid::digest;
pub use result::SweepResult;
pub use row::{Entry, Heading, Row};
pub use values::{Shard, parse_values};

use super::analyze::PARALLEL_STATES;
use super::{Bench, Field, Settings, StartAt, Study, analyze};
use super::{Family, Notes, Uses};
use crate::chain::{Method, Options};
use crate::claims::Claim;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::number::{Exact, Precision};
use crate::param::{BETA, Domain, Fallback, Param, SEED, Value, Values, distinct};
use crate::spelling::option;
use crate::{interrupt, limits};
use grid::{Grid, Point, column_order, is_of_a_family};
use row::Outcome;

/// What a [`Sweep`] goes over, and what it computes at each point.
#[derive(Clone, Default)]
pub struct SweepOptions {
    /// The games.
    pub games: Vec<GameSource>,
    /// The numbers that each option goes over. One that is left out has its default.
    pub axes: Vec<(&'static Param, Vec<Exact>)>,
    /// The options that are the same at every point, such as words and switches.
    pub values: Values,
    /// The rules; by default the paper's four.
    pub rules: Vec<&'static RuleSpec>,
    /// The fields; by default all.
    pub only: Vec<Field>,
    /// The claims, in place of the main theorems.
    pub claims: Vec<&'static Claim>,
    /// The profile that the chains start from; by default the uniform law.
    pub start: Option<String>,
    /// The states that a hitting time is measured to; by default the maximisers of Φ.
    pub targets: Vec<String>,
    /// The digits and the method.
    pub options: Options,
    /// The points that are computed here; by default all.
    pub shard: Shard,
}

/// A sweep whose options have been checked.
///
/// ```
/// use logitchain::param::{BETA, SEED};
/// use logitchain::study::{Field, GameSource, Sweep, SweepOptions, parse_values};
///
/// let sweep = Sweep::new(SweepOptions {
///     games: vec![GameSource::Family("planted".parse()?)],
///     axes: vec![(&SEED, parse_values("1..3")?), (&BETA, parse_values("1,10")?)],
///     only: vec![Field::Gap],
///     ..SweepOptions::default()
/// })?;
/// assert_eq!(sweep.run(Vec::new(), |_| Ok(()))?.rows.len(), 3 * 2 * 4);
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Sweep {
    grid: Grid,
    rules: Vec<&'static RuleSpec>,
    only: Vec<Field>,
    claims: Vec<&'static Claim>,
    shared: Settings,
    /// All that determines a row besides its point and its rule.
    identity: String,
    shard: Shard,
    headings: Vec<Heading>,
    /// The options that have no effect.
    notes: Notes,
}

impl Sweep {
    /// Refuses a parameter outside its range, and a grid past its limit.
    pub fn new(options: SweepOptions) -> Result<Self> {
        let SweepOptions { games, axes, values, rules: asked, only, claims, start, targets, options, shard } = options;
        let rules = distinct(if asked.is_empty() { rules::MAIN.into() } else { asked });
        let given = axes.iter().filter_map(|(param, list)| Some((*param, list.first()?.clone().into())));
        let given: Values = given.chain(values.iter().map(|(param, value)| (param, value.clone()))).collect();
        let (fixed, grid) = (fixed_identity(&values), Grid::new(games, axes, values, &rules)?);
        require_room(grid.lengths().map(|length| length as f64).product(), rules.len(), shard)?;

        let is_derived =
            |param: &&Param| matches!((param.domain, param.default), (Domain::Number(_), Fallback::Derived(_)));
        let derived = rules.iter().flat_map(|rule| rule.params()).copied().filter(is_derived);
        let mut parameters = distinct(grid.axes.iter().map(|(param, _)| *param).chain([&BETA]).chain(derived));
        let order = column_order(&rules);
        parameters.sort_by_key(|param| order(param));
        let fields = if only.is_empty() { Field::ALL } else { &only };
        let is_listed = |claim: &&Claim| match claims[..] {
            [] => fields.contains(&Field::Claims) && rules.iter().any(|&rule| Bench::is_theorem(claim, rule)),
            _ => claims.iter().any(|named| named.id == claim.id),
        };
        let headings = Heading::all(parameters, fields, &Claim::all().filter(is_listed).collect::<Vec<_>>());
        // Claims that are named take the place of the theorems. β, which costs nothing, keeps the list from being empty.
        let others = fields.iter().copied().filter(|&field| field != Field::Claims).chain([Field::Beta]);
        let only = if claims.is_empty() { only.clone() } else { others.collect() };

        let start = start.filter(|start| !start.eq_ignore_ascii_case("uniform"));
        let identity =
            format!("{start:?} {targets:?} {} {}{fixed}", options.precision.bits(), options.method == Method::Dense);
        let uses = Field::uses(&only);
        let mut uses = Uses { epsilon: uses.epsilon || !claims.is_empty() || given.given(&BETA).is_none(), ..uses };
        let mut notes = Notes::default();
        uses.seed = grid.families().any(|family| family.takes(&SEED));
        for (param, _) in given.iter().filter(|(param, _)| is_of_a_family(param)) {
            if !grid.families().any(|family| family.takes(param)) {
                Family::note_idle(param, &mut notes);
            }
        }
        uses.note_idle(&of_rules(&given), &rules, &mut notes);
        uses.note_idle_states(start.is_some(), !targets.is_empty(), &mut notes);
        let start = start.map_or(StartAt::Uniform, StartAt::State);
        let shared = Settings { start, targets, options, ..Settings::default() };
        Ok(Self { grid, rules, only, claims, shared, identity, shard, headings, notes })
    }

    /// The columns.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The indices of the rows of this shard, ascending.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.points().flat_map(|point| self.rows_of(point))
    }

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

    /// The id of each row of the whole sweep, in order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = String> {
        (0..self.grid.lengths().product()).flat_map(move |point| {
            let point = self.grid.point(point).identity();
            self.rules.iter().map(move |&rule| self.id(&point, rule))
        })
    }

    /// `game`, the parameters and `rule`, each with its number of values. The first varies slowest.
    pub(crate) fn axes(&self) -> Vec<(Heading, usize)> {
        let parameters = self.grid.axes.iter().map(|(param, _)| Heading::Parameter(param));
        let headings = std::iter::once(Heading::Game).chain(parameters);
        headings.zip(self.grid.lengths()).chain([(Heading::Rule, self.rules.len())]).collect()
    }

    pub(crate) fn precision(&self) -> Precision {
        self.shared.options.precision
    }

    /// What stands in `row` under `heading`.
    pub fn entry<'a>(&self, row: &'a Row, heading: Heading) -> &'a Entry {
        self.headings.iter().position(|&other| other == heading).map_or(&Entry::Missing, |column| &row.entries[column])
    }

    /// Whether `row` holds a reason in place of results.
    pub fn has_failed(&self, row: &Row) -> bool {
        matches!(self.entry(row, Heading::Status), Entry::Text(status) if status == Heading::FAILED)
    }

    fn points(&self) -> impl Iterator<Item = usize> {
        (self.shard.first..self.grid.lengths().product()).step_by(self.shard.count)
    }

    fn rows_of(&self, point: usize) -> std::ops::Range<usize> {
        point * self.rules.len()..(point + 1) * self.rules.len()
    }

    /// It starts with a letter, so that no reader takes it for a number.
    fn id(&self, point: &str, rule: &'static RuleSpec) -> String {
        format!("r{:016x}", digest(format!("{} {point} {rule}", self.identity).as_bytes()))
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
        if !self.claims.is_empty() {
            let bench = Bench::new(&study)?;
            for analysis in &mut all.rules {
                let rule = analysis.parameters.rule;
                let claims = self.claims.iter().filter(|claim| claim.concerns(rule));
                analysis.claims = Some(bench.findings(claims.map(|&claim| (claim, rule)))?);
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

/// Those of `values` that do not describe a generated game.
fn of_rules(values: &Values) -> Values {
    values.iter().filter(|(param, _)| !is_of_a_family(param)).map(|(param, value)| (param, value.clone())).collect()
}

/// The fixed options as a text, whatever their order; empty if there are none.
fn fixed_identity(values: &Values) -> String {
    let text = |(param, value): (&Param, &Value)| match value {
        Value::Tables(tables) => format!(" {}={tables:?}", param.key),
        _ => format!(" {}={:?}", param.key, value.to_string()),
    };
    values.iter().map(text).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn require_room(points: f64, rules: usize, shard: Shard) -> Result<()> {
    let (rows, here) = (points * rules as f64, (points / shard.count as f64).ceil() * rules as f64);
    if rows > limits::SWEEP_ROWS as f64 {
        return Err(Error::Limit(format!("the sweep has {rows} rows; the limit is {}", limits::SWEEP_ROWS)));
    }
    if here > limits::SHARD_ROWS as f64 {
        let limit = limits::SHARD_ROWS;
        return Err(Error::Limit(format!(
            "{here} rows are past the limit of {limit}\nhelp: split them with {}",
            option("shard")
        )));
    }
    Ok(())
}
