//! A quantity's declaration, and the measuring of quantities and formulas on one model.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::Deref;

use super::model::Model;
use super::space::StateSpace;
use crate::chain::{Answer, Basis, ErrorBound, Solver, Solvers, Trace};
use crate::error::{Error, Result};
use crate::formula::{Formula, Integrand, Residues, Values, no_identity};
use crate::limits;
use crate::number::{Equality, Exact, Interval, Precision, Real, Residue, Scalar};
use crate::solve::goal::PROMISE;
use crate::solve::identity::{Identity, all_vanish};

/// Something that can be measured on a [`Model`].
pub struct Quantity {
    /// Its name in formulas, on the command line and in results.
    pub name: &'static str,
    /// Its definition, in a line.
    pub doc: &'static str,
    /// The names of its arguments, as in `t_mix(epsilon)`. A quantity with one argument is monotone in it.
    pub arguments: &'static [&'static str],
    /// What its value is.
    pub kind: Kind,
    /// What the chain on count vectors says of it.
    pub lumping: Lumping,
    /// The keys of the options that it reads, among `start`, `target` and `epsilon`.
    pub(crate) reads: &'static [&'static str],
    pub(crate) measure: fn(&Meter<'_>, &[Exact]) -> Result<Answer<Real>>,
    /// Its value modulo a prime, by which a tie can be shown to be an equality.
    pub(crate) residue: fn(&Modular<'_>, &[Exact]) -> Result<Residue>,
    /// What stands for those two, if its first argument is a function of the profile.
    pub(crate) of_function: Option<OfFunction>,
}

pub(crate) struct OfFunction {
    pub measure: fn(&Meter<'_>, Integrand<'_>, &[Exact]) -> Result<Answer<Real>>,
    pub residue: fn(&Modular<'_>, Integrand<'_>, &[Exact]) -> Result<Residue>,
}

/// What the value of a [`Quantity`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A number, to the promised accuracy.
    Number,
    /// The first time at which a curve meets a level. Where it lingers there, only two bounds may be known.
    Time,
    /// Two bounds, which more digits need not bring together.
    Bracket,
    /// True or false; in formulas, 1 or 0.
    Truth,
}

/// How a quantity of the chain on count vectors stands to that of the chain on profiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lumping {
    /// It gives the quantity itself.
    Kept,
    /// It is an upper bound.
    BoundsAbove,
    /// It is a lower bound.
    BoundsBelow,
    /// It says nothing, or only for some starts and targets.
    Lost,
}

impl Quantity {
    /// A number without arguments, which lumping keeps and which has no test of equality.
    pub(crate) const fn new(
        name: &'static str,
        doc: &'static str,
        measure: fn(&Meter<'_>, &[Exact]) -> Result<Answer<Real>>,
    ) -> Self {
        let (kind, lumping) = (Kind::Number, Lumping::Kept);
        Self {
            name,
            doc,
            arguments: &[],
            kind,
            lumping,
            reads: &[],
            measure,
            residue: |_, _| Err(no_identity()),
            of_function: None,
        }
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Quantity {}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// What a [`Meter`] does with two sides that overlap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ties {
    Ignored,
    Tested,
    /// They are tested, and a test has shown a difference, which enough digits will find.
    Different,
}

/// Measures on one model, and keeps account of what the results rest on.
pub(crate) struct Meter<'a> {
    model: &'a Model,
    /// The quantities that formulas may name.
    known: &'a [&'a [&'static Quantity]],
    ground: Cell<(Basis, Trace)>,
    has_read_bracket: Cell<bool>,
    /// Whether a formula could not tell if it has a value, though every quantity in it was measured.
    is_in_doubt: Cell<bool>,
    pub ties: Cell<Ties>,
}

impl Deref for Meter<'_> {
    type Target = Model;

    fn deref(&self) -> &Model {
        self.model
    }
}

impl<'a> Meter<'a> {
    pub fn new(model: &'a Model, known: &'a [&'a [&'static Quantity]]) -> Self {
        let trace = Trace { solvers: Solvers::default(), bits: model.goal().precision.bits() };
        Self {
            model,
            known,
            ground: (Basis::Proved, trace).into(),
            has_read_bracket: false.into(),
            is_in_doubt: false.into(),
            ties: Ties::Tested.into(),
        }
    }

    pub fn precision(&self) -> Precision {
        self.goal().precision
    }

    pub fn bits(&self) -> usize {
        self.precision().bits()
    }

    /// The weakest basis of all that has been read.
    pub fn basis(&self) -> Basis {
        self.ground.get().0
    }

    /// Notes that what follows rests on `answer`.
    pub fn rest_on<T>(&self, answer: &Answer<T>) {
        self.ground.update(|(basis, trace)| (basis.weakest(answer.basis), trace.and(answer.trace)));
    }

    pub fn rest_on_basis(&self, other: Basis) {
        self.ground.update(|(basis, trace)| (basis.weakest(other), trace));
    }

    pub fn known(&self) -> &'a [&'a [&'static Quantity]] {
        self.known
    }

    /// The result of `job` on another model, on which what follows then rests.
    pub fn on<T>(&self, model: &Model, job: impl FnOnce(&Meter<'_>) -> Result<T>) -> Result<T> {
        let meter = Meter::new(model, self.known);
        meter.ties.set(self.ties.get());
        let result = job(&meter)?;
        self.rest_on(&meter.ground());
        Ok(result)
    }

    /// The value of `quantity`, which is measured once for each goal.
    pub fn answer(&self, quantity: &Quantity, arguments: &[Exact]) -> Result<Answer<Real>> {
        let measure = || (quantity.measure)(&Meter::new(self.model, self.known), arguments);
        let answer = self.remember(quantity.name, arguments, measure).inspect_err(|_| self.is_in_doubt.set(false))?;
        self.rest_on(&answer);
        // A bracket that is as narrow as rounding lets it be may close further in more digits.
        let is_open = || answer.interval().radius() > answer.value.abs() * self.goal().tolerance(2.0 * PROMISE);
        self.has_read_bracket.update(|has| has || quantity.kind == Kind::Bracket && is_open());
        Ok(answer)
    }

    /// Where a quantity without arguments lies.
    pub fn get(&self, quantity: &Quantity) -> Result<Interval> {
        Ok(self.answer(quantity, &[])?.interval())
    }

    /// Where the value of `formula` lies.
    pub fn enclose(&self, formula: &Formula) -> Result<Interval> {
        self.is_in_doubt.set(true);
        let value = formula.enclose(self, self.bits());
        self.is_in_doubt.update(|is_so| is_so && value.is_err());
        value
    }

    /// Whether more digits could remove the error that a formula has just given.
    pub fn has_only_rounding(&self) -> bool {
        self.is_in_doubt.get() && !self.has_read_bracket.get()
    }

    /// The result of `job`, and whether it read a [bracket](Kind::Bracket).
    pub fn watching_brackets<T>(&self, job: impl FnOnce() -> Result<T>) -> Result<(T, bool)> {
        let before = self.has_read_bracket.replace(false);
        let (result, has) = (job(), self.has_read_bracket.get());
        self.has_read_bracket.set(before || has);
        Ok((result?, has))
    }

    pub fn fraction(&self, value: impl Into<Exact>) -> Interval {
        Interval::exact(&value.into(), self.bits())
    }

    /// The factors by which a result may be off after so many `roundings`, none of which cancels.
    pub fn rounding(&self, roundings: usize) -> Interval {
        self.spread(&self.rounding_error(roundings))
    }

    /// The same as a relative error.
    pub fn rounding_error(&self, roundings: usize) -> Real {
        Real::count(roundings).times_power_of_two(1 - self.bits() as i64)
    }

    /// The factors by which a number with this relative `error` may be off.
    pub fn spread(&self, error: &Real) -> Interval {
        Interval::around(&self.precision().count(1), error)
    }

    /// The answer that `value` is, within `error`, on the ground of all that has been read.
    pub fn grounded<T>(&self, value: T, error: ErrorBound) -> Answer<T> {
        let (basis, trace) = self.ground.get();
        Answer { value, error, basis, trace }
    }

    /// That ground alone.
    pub fn ground(&self) -> Answer<()> {
        self.grounded((), ErrorBound::Absolute(Real::zero()))
    }

    /// The answer that lies in `interval`.
    pub fn within(&self, interval: Interval) -> Result<Answer<Real>> {
        let interval = interval.with_bits(self.bits());
        Ok(self.grounded(interval.midpoint(), ErrorBound::Within(interval)))
    }

    pub fn exactly(&self, value: impl Into<Exact>) -> Result<Answer<Real>> {
        self.within(self.fraction(value))
    }

    /// Whether the `differences` are all zero. If they are, what follows rests on that test.
    pub fn all_vanish(&self, differences: impl Fn(&Modular<'_>) -> Result<Vec<Residue>>) -> Result<Equality> {
        let equality = all_vanish(|bits| {
            let modular = Modular { meter: self, bits, conditions: RefCell::default() };
            Ok([differences(&modular)?, modular.conditions.take()].concat())
        })?;
        if let Equality::Equal { failure } = equality {
            let basis = if failure == 0.0 { Basis::Proved } else { Basis::Probable { failure } };
            let (error, trace) = (ErrorBound::Absolute(Real::zero()), Trace::new(Solver::Identity, self.bits()));
            self.rest_on(&Answer { value: (), error, basis, trace });
        }
        Ok(equality)
    }

    /// How to take a mean, and its `time` as a fraction.
    fn find_mean(&self, time: &[Interval]) -> Result<(&'static OfFunction, Vec<Exact>)> {
        let found = self.find("mean", time)?.and_then(|(mean, time)| Some((mean.of_function.as_ref()?, time)));
        found.ok_or_else(|| Error::Undefined("`mean` is not known here".into()))
    }

    fn find(&self, name: &str, arguments: &[Interval]) -> Result<Option<(&'static Quantity, Vec<Exact>)>> {
        let Some(quantity) = self.known.iter().copied().flatten().find(|known| known.name == name) else {
            return Ok(None);
        };
        let exact: Option<Vec<Exact>> = arguments.iter().map(Interval::to_exact).collect();
        let inexact =
            || Error::Limit(format!("`{name}` is computed only for an argument of a size that a fraction can have"));
        Ok(Some((quantity, exact.ok_or_else(inexact)?)))
    }
}

/// A name that is no quantity is an option of the rule.
impl Values for Meter<'_> {
    fn value(&self, name: &str, arguments: &[Interval]) -> Result<Interval> {
        if let [only] = arguments
            && only.to_exact().is_none()
            && only.is_finite()
            && !only.is_point()
        {
            let at = |end: &Real| self.value(name, &[Interval::point(end.clone())]);
            return match (at(only.lower()), at(only.upper())) {
                (Ok(one), Ok(other)) => Ok(one.hull(&other)),
                (Err(Error::Undefined(_)), Ok(_)) | (Ok(_), Err(Error::Undefined(_))) => {
                    Err(Error::Accuracy(format!("`{name}` may be undefined for an argument in {only:.6}")))
                }
                (Err(error), _) | (_, Err(error)) => Err(error),
            };
        }
        if let Some((quantity, arguments)) = self.find(name, arguments)? {
            return Ok(self.answer(quantity, &arguments)?.interval());
        }
        let (rule, values) = (self.parameters().rule, &self.parameters().values);
        let param = rule.params().find(|param| param.key == name);
        let value = param.and_then(|param| values.number(param).ok());
        Ok(self.fraction(value.ok_or_else(|| Error::Undefined(format!("the rule {rule} has no `{name}`")))?))
    }

    fn mean(&self, function: Integrand<'_>, time: &[Interval]) -> Result<Interval> {
        let (mean, time) = self.find_mean(time)?;
        Ok((mean.measure)(self, function, &time).inspect_err(|_| self.is_in_doubt.set(false))?.interval())
    }

    fn are_equal(&self, left: &Formula, right: &Formula) -> Result<bool> {
        if self.ties.get() == Ties::Ignored {
            return Ok(false);
        }
        let equality = self.all_vanish(|modular| {
            Ok(vec![left.residue(self, modular, self.bits())? - right.residue(self, modular, self.bits())?])
        })?;
        if equality == Equality::Different {
            self.ties.set(Ties::Different);
        }
        Ok(matches!(equality, Equality::Equal { .. }))
    }
}

/// A [`Meter`] during a test of equality, modulo one prime.
pub(crate) struct Modular<'a> {
    pub meter: &'a Meter<'a>,
    pub bits: usize,
    conditions: RefCell<Vec<Residue>>,
}

impl Modular<'_> {
    pub fn fraction(&self, value: impl Into<Exact>) -> Residue {
        Residue::from_exact(&value.into(), self.bits)
    }

    /// The tests on the chain of `space`, for a job that passes over its moves so many times.
    pub fn identity<'s>(&self, space: &'s StateSpace, passes: usize) -> Result<&'s Identity> {
        let moves = space.chain.facts().moves;
        if moves > limits::TIE_MOVES || moves as f64 * passes as f64 > limits::TIE_WORK {
            return Err(Error::Limit("a test of equality would take long on this chain".into()));
        }
        Ok(space.chain.identity())
    }
}

impl Residues for Modular<'_> {
    fn bits(&self) -> usize {
        self.bits
    }

    fn residue(&self, name: &str, arguments: &[Interval]) -> Result<Residue> {
        let (quantity, arguments) = self.meter.find(name, arguments)?.ok_or_else(no_identity)?;
        (quantity.residue)(self, &arguments)
    }

    fn mean(&self, function: Integrand<'_>, time: &[Interval]) -> Result<Residue> {
        let (mean, time) = self.meter.find_mean(time)?;
        (mean.residue)(self, function, &time)
    }

    fn require_zero(&self, difference: Residue) {
        self.conditions.borrow_mut().push(difference);
    }
}
