//! A rule as the studies know it: a name, options, and how to build it from them.

use std::fmt;

use super::protocol::Protocol;
use crate::error::Result;
use crate::number::Exact;
use crate::param::{Param, Values};

/// A rule that a study can be asked for. The built-in ones are in [`rules`](super::rules), and
/// `docs/games.md` shows one of a user's. Rules are told apart by their names.
pub struct RuleSpec {
    pub(super) name: &'static str,
    pub(super) is_built_in: bool,
    pub(super) params: &'static [&'static Param],
    pub(super) build: fn(Exact, &Values) -> Result<Protocol>,
    pub(super) space: Space,
    /// Fills in the defaults that depend on β and on the range of the payoffs, and checks the options together.
    pub(super) derive: fn(&mut Values, &Exact, &Exact) -> Result<()>,
    /// Whether the options that were given make one of the rule's own needless.
    pub(super) ignores: fn(&Param, &Values) -> bool,
}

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
    /// and their values, which have been checked.
    pub const fn new(
        name: &'static str,
        params: &'static [&'static Param],
        build: fn(Exact, &Values) -> Result<Protocol>,
    ) -> Self {
        Self { is_built_in: false, ..Self::built_in(name, params, build) }
    }

    pub(super) const fn built_in(
        name: &'static str,
        params: &'static [&'static Param],
        build: fn(Exact, &Values) -> Result<Protocol>,
    ) -> Self {
        let space = Space::Profiles;
        Self { name, is_built_in: true, params, build, space, derive: |_, _, _| Ok(()), ignores: |_, _| false }
    }

    /// The name on the command line and in results.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its options, besides β.
    pub(crate) fn params(&self) -> &'static [&'static Param] {
        self.params
    }

    pub(crate) fn takes(&self, param: &Param) -> bool {
        self.params.contains(&param)
    }

    /// Whether `param` has an effect on the rule, beside the other options that were `given`.
    pub(crate) fn uses(&self, param: &Param, given: &Values) -> bool {
        self.takes(param) && !(self.ignores)(param, given)
    }

    /// Whether it runs in continuous time, on the count vectors of a symmetric game.
    pub(crate) fn is_continuous(&self) -> bool {
        self.space == Space::Counts
    }

    /// Whether it stands for a chain that was given as a matrix.
    pub(crate) fn is_matrix(&self) -> bool {
        self.space == Space::Matrix
    }

    /// The options that it uses among those `given`, with the defaults for payoffs of this `range` filled in.
    pub(crate) fn values(&self, given: &Values, beta: &Exact, range: &Exact) -> Result<Values> {
        let used = || self.params.iter().copied().filter(|param| self.uses(param, given));
        let mut values: Values = used().filter_map(|param| Some((param, given.get(param)?))).collect();
        (self.derive)(&mut values, beta, range)?;
        Ok(used().filter_map(|param| Some((param, values.get(param)?))).collect())
    }

    pub(crate) fn build(&self, beta: Exact, values: &Values) -> Result<Protocol> {
        (self.build)(beta, values)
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
