//! What a sweep goes over, and the columns and ids of its rows.

use std::collections::HashSet;

use super::grid::{GameSource, Grid, column_order, digest, is_of_a_family, of_rules};
use super::row::{Entry, Heading, Row};
use super::values::Shard;
use crate::chain::{Goal, Method};
use crate::claims::Claim;
use crate::dynamics::{RuleSpec, Schedule, rules};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision};
use crate::param::{BETA, Domain, Fallback, Param, SEED, Value, Values, distinct};
use crate::quantity;
use crate::spelling::option;
use crate::study::{Bounds, Family, Field, Notes, Settings, StartAt, Uses};

/// What a [`Sweep`] goes over, and what it computes at each point.
#[derive(Clone, Default)]
pub struct SweepOptions {
    /// The games.
    pub games: Vec<GameSource>,
    /// The numbers that each option goes over. One that is left out has its default.
    pub axes: Vec<(&'static Param, Vec<Exact>)>,
    /// The options that are the same at every point, such as words and switches.
    pub values: Values,
    /// The rules; by default the paper's four, and for formulas alone their own, or else log-linear learning.
    pub rules: Vec<&'static RuleSpec>,
    /// The fields, such as [`Bounds::fields`] gives; by default the usual ones.
    pub only: Vec<Field>,
    /// The claims, in place of the main theorems.
    pub bounds: Bounds,
    /// The profile that the chains start from; by default the uniform law.
    pub start: Option<String>,
    /// The states that a hitting time is measured to; by default the maximisers of Φ.
    pub targets: Vec<String>,
    /// The digits and the method.
    pub goal: Goal,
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
///     only: vec![Field::Quantity(&logitchain::quantity::GAP)],
///     ..SweepOptions::default()
/// })?;
/// assert_eq!(sweep.run(Vec::new(), |_| Ok(()))?.rows.len(), 3 * 2 * 4);
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Sweep {
    pub(super) grid: Grid,
    pub(super) rules: Vec<&'static RuleSpec>,
    pub(super) only: Vec<Field>,
    pub(super) bounds: Bounds,
    pub(super) shared: Settings,
    /// All that determines a row besides its point and its rule.
    identity: String,
    shard: Shard,
    pub(super) headings: Vec<Heading>,
    /// The options that have no effect.
    pub(super) notes: Notes,
}

impl Sweep {
    /// Refuses a parameter outside its range, and a grid past its limit.
    pub fn new(options: SweepOptions) -> Result<Self> {
        let SweepOptions { games, axes, values, rules: asked, only, bounds, start, targets, goal, shard } = options;
        let claims = bounds.claims();
        let asked = rules::asked(&asked, &values);
        let rules = distinct(if asked.is_empty() { usual_rules(&claims) } else { asked });
        let given = axes.iter().filter_map(|(param, list)| Some((*param, list.first()?.clone().into())));
        let given: Values = given.chain(values.iter().map(|(param, value)| (param, value.clone()))).collect();
        Schedule::of(&given)?;
        let (fixed, grid) = (fixed_identity(&values), Grid::new(games, axes, values, &rules)?);
        require_room(grid.lengths().map(|length| length as f64).product(), rules.len(), shard)?;

        let is_derived =
            |param: &&Param| matches!((param.domain, param.default), (Domain::Number(_), Fallback::Derived(_)));
        let derived = rules.iter().flat_map(|rule| rule.params()).filter(is_derived);
        let mut parameters = distinct(grid.axes.iter().map(|(param, _)| *param).chain([&BETA]).chain(derived));
        let order = column_order(&rules);
        parameters.sort_by_key(|param| order(param));
        let fields = &Field::chosen(&only);
        let is_listed = |claim: &&Claim| match claims[..] {
            [] => fields.contains(&Field::Claims) && rules.iter().any(|&rule| claim.is_theorem_of(rule)),
            _ => claims.iter().any(|named| named.id == claim.id),
        };
        let mut listed: Vec<&Claim> = Claim::all().filter(is_listed).collect();
        listed.extend(claims.iter().filter(|claim| claim.is_formula()));
        let headings = Heading::all(parameters, fields, &listed);
        require_distinct(&headings)?;
        // Claims that are named take the place of the theorems. β, which costs nothing, keeps the list from being empty.
        let others =
            fields.iter().filter(|field| **field != Field::Claims).cloned().chain([Field::Quantity(&quantity::BETA)]);
        let only = if claims.is_empty() { only.clone() } else { others.collect() };

        let start = start.filter(|start| !start.eq_ignore_ascii_case("uniform"));
        let identity =
            format!("{start:?} {targets:?} {} {}{fixed}", goal.precision.bits(), goal.method == Method::Dense)
                + &formulas_identity(&bounds, &only);
        let uses = Field::uses(&only).and_measuring(|name| claims.iter().any(|claim| claim.uses(name)));
        let mut uses = Uses {
            epsilon: uses.epsilon || claims.iter().any(|claim| !claim.is_formula()) || given.given(&BETA).is_none(),
            ..uses
        };
        let mut notes = bounds.notes().clone();
        uses.seed = grid.families().any(|family| family.takes(&SEED));
        for (param, _) in given.iter().filter(|(param, _)| is_of_a_family(param)) {
            if !grid.families().any(|family| family.takes(param)) {
                notes.add_idle(param.key, &Family::who_takes(param));
            }
        }
        uses.note_idle(&of_rules(&given), &rules, &mut notes);
        uses.note_idle_states(start.is_some(), !targets.is_empty(), &mut notes);
        let start = start.map_or(StartAt::Uniform, StartAt::State);
        let shared = Settings { start, targets, goal, ..Settings::default() };
        Ok(Self { grid, rules, only, bounds, shared, identity, shard, headings, notes })
    }

    /// The columns.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The indices of the rows of this shard, ascending.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        self.points().flat_map(|point| self.rows_of(point))
    }

    /// The id of each row of the whole sweep, in order.
    pub(crate) fn ids(&self) -> impl Iterator<Item = String> {
        (0..self.grid.lengths().product()).flat_map(move |point| {
            let point = self.grid.point(point).identity();
            self.rules.iter().map(move |&rule| self.id(&point, rule))
        })
    }

    /// `game`, the parameters and `rule`, each with its number of values. The first varies slowest.
    #[cfg(feature = "plots")]
    pub(crate) fn axes(&self) -> Vec<(Heading, usize)> {
        let parameters = self.grid.axes.iter().map(|(param, _)| Heading::Parameter(param));
        let headings = std::iter::once(Heading::Game).chain(parameters);
        headings.zip(self.grid.lengths()).chain([(Heading::Rule, self.rules.len())]).collect()
    }

    pub(crate) fn precision(&self) -> Precision {
        self.shared.goal.precision
    }

    /// What stands in `row` under `heading`.
    pub fn entry<'a>(&self, row: &'a Row, heading: Heading) -> &'a Entry {
        self.headings.iter().position(|&other| other == heading).map_or(&Entry::Missing, |column| &row.entries[column])
    }

    /// Whether `row` holds a reason in place of results.
    pub fn has_failed(&self, row: &Row) -> bool {
        matches!(self.entry(row, Heading::Status), Entry::Text(status) if status == Heading::FAILED)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = usize> {
        (self.shard.first..self.grid.lengths().product()).step_by(self.shard.count)
    }

    pub(super) fn rows_of(&self, point: usize) -> std::ops::Range<usize> {
        point * self.rules.len()..(point + 1) * self.rules.len()
    }

    /// It starts with a letter, so that no reader takes it for a number.
    pub(super) fn id(&self, point: &str, rule: &'static RuleSpec) -> String {
        format!("r{:016x}", digest(format!("{} {point} {rule}", self.identity).as_bytes()))
    }
}

fn usual_rules(claims: &[&Claim]) -> Vec<&'static RuleSpec> {
    let are_formulas = !claims.is_empty() && claims.iter().all(|claim| claim.is_formula());
    let usual: &[_] = if are_formulas { &[rules::LOG_LINEAR] } else { &rules::MAIN };
    if claims.is_empty() {
        usual.into()
    } else {
        claims.iter().flat_map(|claim| claim.own_rules().unwrap_or(usual)).copied().collect()
    }
}

fn require_distinct(headings: &[Heading]) -> Result<()> {
    let mut seen = HashSet::from(["version".to_string()]);
    match headings.iter().map(|heading| heading.name()).find(|name| !seen.insert(name.clone())) {
        Some(name) => Err(Error::Input(format!("a sweep has a column `{name}` already\nhelp: choose another name"))),
        None => Ok(()),
    }
}

/// A digest of the formulas; empty if there are none, so that the ids of saved rows stay.
fn formulas_identity(bounds: &Bounds, fields: &[Field]) -> String {
    let values = fields.iter().filter_map(|field| if let Field::Named(value) = field { Some(value) } else { None });
    let texts: String =
        values.map(|value| format!(" {}={:?}", value.name, value.formula)).chain([bounds.identity()]).collect();
    if texts.is_empty() { texts } else { format!(" formulas#{}", digest(texts.as_bytes())) }
}

/// The fixed options as a text, whatever their order; empty if there are none.
fn fixed_identity(values: &Values) -> String {
    let text = |(param, value): (&Param, &Value)| match value {
        Value::Tables(tables) => format!(" {}={tables:?}", param.key),
        Value::Function(function) => format!(" {}={function:?}", param.key),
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
