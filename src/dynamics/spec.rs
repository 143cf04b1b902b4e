//! A rule as the studies know it: a name, options, and how to build it from them.

use std::fmt;

use super::evolution::Evolution;
use super::protocol::Protocol;
use super::schedule::{BETA_FACTORS, SCHEDULE, SCHEDULING, Schedule, UPDATE_PROBABILITY, is_usual};
use super::trial::Trial;
use crate::error::{Error, Result};
use crate::number::Exact;
use crate::param::{Param, Values};
use crate::spelling::option;

/// A rule that a study can be asked for. The built-in ones are in [`rules`](super::rules), and
/// `docs/rules.md` shows one of a user's. Rules are told apart by their names.
pub struct RuleSpec {
    pub(super) name: &'static str,
    pub(super) is_built_in: bool,
    pub(super) params: &'static [&'static Param],
    pub(super) build: fn(Exact, &Values) -> Result<Protocol>,
    /// In place of that, how to build a rule that is no protocol; and the β that it has by default.
    pub(super) evolution: Option<(BuildEvolution, usize)>,
    pub(super) space: Space,
    /// Whether β enters its chances only through terms e^{β·payoff}.
    pub(super) is_exponential: fn(&Values) -> bool,
    /// Whether its players revise by a [`Schedule`], whose options it then takes.
    pub(super) is_scheduled: bool,
    /// Whether it reads β, at the options that were given.
    pub(super) has_beta: fn(&Values) -> bool,
    /// Fills in the defaults that depend on β and on the range of the payoffs, and checks the options together.
    pub(super) derive: fn(&mut Values, &Exact, &Exact) -> Result<()>,
    /// Whether the options that were given make one of the rule's own needless.
    pub(super) ignores: fn(&Param, &Values) -> bool,
}

type BuildEvolution = fn(Exact, &Values) -> Result<Evolution>;

/// Where a rule's own chain runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    /// On profiles, in steps.
    Profiles,
    /// On the count vectors of a symmetric game, in continuous time.
    Counts,
    /// On the states of a given matrix.
    Matrix,
}

impl RuleSpec {
    /// The rule that results call `name`. It has the options `params` besides β, and `build` makes it from β
    /// and their values, which have been checked. It takes the options of the schedules too.
    pub const fn new(
        name: &'static str,
        params: &'static [&'static Param],
        build: fn(Exact, &Values) -> Result<Protocol>,
    ) -> Self {
        Self { is_built_in: false, is_exponential: |_| false, ..Self::built_in(name, params, build) }
    }

    /// The same rule, with the promise that β enters its chances only through the weights e^{βU}. A landscape then
    /// finds its stochastically stable profiles.
    #[must_use]
    pub const fn exponential(self) -> Self {
        Self { is_exponential: |_| true, ..self }
    }

    pub(super) const fn evolutionary(
        name: &'static str,
        params: &'static [&'static Param],
        usual_beta: usize,
        build: BuildEvolution,
    ) -> Self {
        let no_protocol = |_, _: &_| Err(Error::Undefined("actions spread by imitation, and nobody chooses".into()));
        Self { evolution: Some((build, usual_beta)), is_scheduled: false, ..Self::built_in(name, params, no_protocol) }
    }

    pub(super) const fn built_in(
        name: &'static str,
        params: &'static [&'static Param],
        build: fn(Exact, &Values) -> Result<Protocol>,
    ) -> Self {
        Self {
            name,
            is_built_in: true,
            params,
            build,
            evolution: None,
            space: Space::Profiles,
            is_exponential: |_| true,
            is_scheduled: true,
            has_beta: |_| true,
            derive: |_, _, _| Ok(()),
            ignores: |_, _| false,
        }
    }

    /// The name on the command line and in results.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its options, besides β: its own, and then those of the schedules.
    pub(crate) fn params(&self) -> impl Iterator<Item = &'static Param> {
        self.params.iter().copied().chain(SCHEDULING.into_iter().filter(|_| self.is_scheduled))
    }

    pub(crate) fn takes(&self, param: &Param) -> bool {
        self.params().any(|own| own == param)
    }

    /// Whether `param` has an effect on the rule, beside the other options that were `given`.
    pub(crate) fn uses(&self, param: &Param, given: &Values) -> bool {
        let is_idle = *param == BETA_FACTORS && !self.has_beta(given)
            || *param == UPDATE_PROBABILITY && given.text(&SCHEDULE) != Some("independent");
        self.takes(param) && !is_idle && !(self.ignores)(param, given)
    }

    /// Whether β has an effect on the rule, at the options that were `given`.
    pub(crate) fn has_beta(&self, given: &Values) -> bool {
        (self.has_beta)(given)
    }

    /// Whether it can follow the schedule that the `given` options ask for.
    pub(crate) fn follows(&self, given: &Values) -> bool {
        self.is_scheduled || Schedule::first_option(given).is_none()
    }

    /// Whether it runs in continuous time, on the count vectors of a symmetric game.
    pub(crate) fn is_continuous(&self) -> bool {
        self.space == Space::Counts
    }

    /// Whether β enters its chances only through terms e^{β·payoff}.
    pub(crate) fn is_exponential(&self, values: &Values) -> bool {
        (self.is_exponential)(values)
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// The β that it has by default, unless that is the paper's.
    pub(crate) fn usual_beta(&self) -> Option<Exact> {
        self.evolution.map(|(_, beta)| beta.into())
    }

    /// Whether actions spread by imitation, so that it is no protocol.
    pub(crate) fn is_evolution(&self) -> bool {
        self.evolution.is_some()
    }

    /// The rule at `beta` and at its [`values`](Self::values), if it is no protocol.
    pub(crate) fn build_evolution(&self, beta: Exact, values: &Values) -> Result<Option<Evolution>> {
        self.evolution.map(|(build, _)| build(beta, values)).transpose()
    }

    /// Whether it stands for a chain that was given as a matrix.
    pub(crate) fn is_matrix(&self) -> bool {
        self.space == Space::Matrix
    }

    /// The options that it uses among those `given`, with the defaults for payoffs of this `range` filled in.
    pub(crate) fn values(&self, given: &Values, beta: &Exact, range: &Exact) -> Result<Values> {
        if let Some(param) = Schedule::first_option(given).filter(|_| !self.follows(given)) {
            let param = option(param.key);
            return Err(Error::Input(format!("the rule {self} says itself who moves when, so it takes no {param}")));
        }
        Schedule::of(given)?;
        let is_stated = |param: &&Param| **param != SCHEDULE || !given.given(param).is_some_and(is_usual);
        let used = || self.params().filter(|param| self.uses(param, given)).filter(is_stated);
        let mut values: Values = used().filter_map(|param| Some((param, given.get(param)?))).collect();
        (self.derive)(&mut values, beta, range)?;
        Ok(used().filter_map(|param| Some((param, values.get(param)?))).collect())
    }

    /// The rule at `beta` and at its [`values`](Self::values). What they leave out stays as the rule has built it.
    pub(crate) fn build(&self, beta: Exact, values: &Values) -> Result<Protocol> {
        let mut protocol = (self.build)(beta, values)?;
        if let Some(schedule) = Some(Schedule::of(values)?).filter(|schedule| *schedule != Schedule::One) {
            protocol = protocol.with_schedule(schedule);
        }
        if let Some(factors) = values.list(&BETA_FACTORS) {
            protocol = protocol.with_beta_factors(factors);
        }
        Ok(if Trial::of(values) == Trial::Uniform { protocol.with_trial(Trial::Uniform) } else { protocol })
    }
}

impl PartialEq for RuleSpec {
    fn eq(&self, other: &Self) -> bool {
        (self.name, self.is_built_in) == (other.name, other.is_built_in)
    }
}

impl Eq for RuleSpec {}

impl fmt::Display for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for RuleSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl serde::Serialize for RuleSpec {
    fn serialize<S: serde::Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.serialize_str(self.name)
    }
}
