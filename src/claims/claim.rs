//! What a claim is: a statement, the rules it concerns, its hypotheses and its test.

use serde::Serialize;

use super::hypothesis::Hypothesis;
use super::inequality::Inequality;
use super::symbols::formula;
use super::variable::Variable;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::formula::{Formula, Values};
use crate::number::Exact;
use crate::quantity::{Meter, Threshold, Ties};

/// Whose a claim is, and what is known of it. `docs/claims.md` has the proofs and counterexamples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The paper's, and true.
    True,
    /// The paper's, and false: some game violates it.
    False,
    /// The paper's if read to the letter, and then false. It is checked only when it is named.
    Misprint,
    /// Not the paper's: our repaired or sharper form, or a lower bound that we add. It is proved.
    Ours,
    /// A bound from the literature, in the library that ships with logitchain.
    Known,
    /// A user's, of which nothing is known.
    Conjecture,
}

/// The chains that a claim concerns.
#[derive(Clone, Debug)]
pub(super) enum Scope {
    /// All of them.
    All,
    /// Every chain in discrete time, a bare matrix included.
    AnyChain,
    /// Those of every rule that plays a game in steps.
    AnyRule,
    /// Those of these rules.
    Rules(Vec<&'static RuleSpec>),
}

/// A statement that can be checked on one chain.
#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    /// Its name on the command line, such as `lemma-4`.
    pub id: String,
    /// Whose it is, and whether it is true.
    pub status: Status,
    /// The statement as it is checked: a user's formula, or a line in the symbols of `docs/claims.md`.
    pub statement: String,
    /// Where it comes from, if a file of bounds says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip)]
    variables: Vec<Variable>,
    #[serde(skip)]
    scope: Scope,
    #[serde(skip)]
    hypotheses: Vec<Hypothesis>,
    #[serde(skip)]
    test: Test,
    /// A cheaper test that implies the claim where it holds.
    #[serde(skip)]
    pub(super) sufficient: Option<Native>,
}

type Native = fn(&Meter<'_>) -> Result<Inequality>;

#[derive(Clone, Debug)]
enum Test {
    /// A user's condition.
    Condition(Formula),
    /// What is measured, a comparison in the paper's [symbols](super::symbols), and a bound that every game meets.
    Bound(&'static str, &'static str, Option<&'static str>),
    Native(Native),
}

impl Claim {
    /// The claim that `condition` is true, for any rule. Its names are [`Quantities`](crate::quantity::Quantities).
    ///
    /// ```
    /// use logitchain::claims::{Claim, Verdict};
    /// use logitchain::dynamics::rules;
    /// use logitchain::formula::{Formula, Values};
    /// use logitchain::param::BETA;
    /// use logitchain::quantity::Quantities;
    /// use logitchain::study::{Settings, Study, check};
    ///
    /// let game = logitchain::Game::read("fixtures/planted-4x4.json")?;
    /// let study = Study::new(game, Settings::default().with(&BETA, 0))?;
    /// let claim = Claim::new("uniform", Formula::parse_condition("mu_min <= 1/states", &Quantities)?);
    /// assert_eq!(check(&study, &[&claim], &[rules::LOG_LINEAR])?.claims[0].verdict, Verdict::Holds);
    /// # Ok::<(), logitchain::Error>(())
    /// ```
    pub fn new(id: impl Into<String>, condition: Formula) -> Self {
        let (statement, test) = (condition.to_string(), Test::Condition(condition));
        Self { scope: Scope::All, ..Self::built_in(&id.into(), Status::Conjecture, &statement, test) }
    }

    /// The same claim under further `hypotheses`.
    #[must_use]
    pub fn given(mut self, hypotheses: impl IntoIterator<Item = Hypothesis>) -> Self {
        self.hypotheses.extend(hypotheses);
        self
    }

    /// The same claim, about these `rules` alone.
    #[must_use]
    pub fn about(self, rules: &[&'static RuleSpec]) -> Self {
        Self { scope: Scope::Rules(rules.to_vec()), ..self }
    }

    /// The same claim, for each value of those `variables` that it names and does not go over yet.
    /// Its finding is that of the worst values.
    #[must_use]
    pub fn for_each(mut self, variables: impl IntoIterator<Item = Variable>) -> Self {
        for variable in variables {
            if self.uses(&variable.name) && self.variables.iter().all(|own| own.name != variable.name) {
                self.variables.push(variable);
            }
        }
        self
    }

    /// What it goes over.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The claim for one value of each variable.
    pub(super) fn at(&self, point: &[(&str, &Exact)]) -> Self {
        let mut instance = Self { variables: Vec::new(), ..self.clone() };
        let own = if let Test::Condition(condition) = &mut instance.test { Some(condition) } else { None };
        let given = instance.hypotheses.iter_mut().filter_map(|hypothesis| match hypothesis {
            Hypothesis::Given(condition) => Some(condition),
            _ => None,
        });
        for formula in own.into_iter().chain(given) {
            point.iter().for_each(|(name, value)| *formula = formula.at(name, value));
        }
        instance
    }

    /// Whether a user's formula in it, as its conclusion or as a hypothesis, names `name`.
    pub fn uses(&self, name: &str) -> bool {
        let is_in = |hypothesis: &Hypothesis| matches!(hypothesis, Hypothesis::Given(given) if given.uses(name));
        matches!(&self.test, Test::Condition(own) if own.uses(name)) || self.hypotheses.iter().any(is_in)
    }

    /// Whether it is a formula of a user's or of the library, and not one of the paper's claims.
    pub fn is_formula(&self) -> bool {
        self.condition().is_some()
    }

    /// That formula.
    pub(super) fn condition(&self) -> Option<&Formula> {
        if let Test::Condition(condition) = &self.test { Some(condition) } else { None }
    }

    /// The rules that a [formula](Self::is_formula) was stated [about](Self::about), if it names any.
    pub fn own_rules(&self) -> Option<&[&'static RuleSpec]> {
        match &self.scope {
            Scope::Rules(rules) if self.is_formula() => Some(rules),
            _ => None,
        }
    }

    /// Whether it speaks of `rule`.
    pub fn concerns(&self, rule: &'static RuleSpec) -> bool {
        match &self.scope {
            Scope::All => true,
            Scope::AnyChain => !rule.is_continuous(),
            Scope::AnyRule => !rule.is_continuous() && !rule.is_matrix(),
            Scope::Rules(rules) => rules.contains(&rule),
        }
    }

    /// What it assumes.
    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    /// The least β that it assumes, if it has one.
    pub fn threshold(&self) -> Option<Threshold> {
        self.hypotheses.iter().find_map(|hypothesis| match hypothesis {
            Hypothesis::Beta(threshold) => Some(*threshold),
            _ => None,
        })
    }

    /// Whether `modified` is the only rule that it speaks of.
    pub(crate) fn is_about_modified(&self) -> bool {
        matches!(&self.scope, Scope::Rules(only) if only[..] == [rules::MODIFIED])
    }

    /// A built-in claim about any chain in steps, which the `comparison` of a `quantity` with its bound states.
    pub(super) fn bound(
        id: &str,
        status: Status,
        statement: &str,
        quantity: &'static str,
        comparison: &'static str,
    ) -> Self {
        Self::built_in(id, status, statement, Test::Bound(quantity, comparison, None))
    }

    /// The same for one that no one formula states.
    pub(super) fn native(id: &str, status: Status, statement: &str, test: Native) -> Self {
        Self::built_in(id, status, statement, Test::Native(test))
    }

    fn built_in(id: &str, status: Status, statement: &str, test: Test) -> Self {
        let (id, statement) = (id.into(), statement.into());
        Self {
            id,
            status,
            statement,
            source: None,
            variables: Vec::new(),
            scope: Scope::AnyChain,
            hypotheses: Vec::new(),
            test,
            sufficient: None,
        }
    }

    /// The same claim, about every rule that plays a game in steps.
    pub(super) fn about_any_rule(self) -> Self {
        Self { scope: Scope::AnyRule, ..self }
    }

    /// The same [bound](Self::bound), which is vacuous unless it is stronger than `trivial`.
    pub(super) fn trivially(mut self, trivial: &'static str) -> Self {
        if let Test::Bound(_, _, own) = &mut self.test {
            *own = Some(trivial);
        }
        self
    }

    pub(super) fn or_implied_by(self, sufficient: Native) -> Self {
        Self { sufficient: Some(sufficient), ..self }
    }

    /// The same claim under another `id`.
    pub(super) fn alias(&self, id: &str) -> Self {
        Self { id: id.into(), ..self.clone() }
    }

    /// [`Error::Undefined`] unless the hypotheses are met.
    pub(super) fn require_hypotheses(&self, meter: &Meter<'_>) -> Result<()> {
        // A user's claim computes only what it names.
        if !self.is_formula() {
            meter.largest()?;
        }
        self.require_protocol(meter)?;
        self.hypotheses.iter().try_for_each(|hypothesis| hypothesis.require(meter))?;
        self.require_scope(meter)
    }

    /// What the paper says of a rule, it says of its own schedule.
    fn require_protocol(&self, meter: &Meter<'_>) -> Result<()> {
        let is_about_rules = matches!(self.scope, Scope::AnyRule | Scope::Rules(_)) && !self.is_formula();
        if is_about_rules { Hypothesis::UniformReviser.require(meter) } else { Ok(()) }
    }

    /// The same for what its scope implies.
    pub(super) fn require_scope(&self, meter: &Meter<'_>) -> Result<()> {
        self.require_protocol(meter)?;
        if matches!(self.scope, Scope::AnyRule) && !meter.largest()?.chain.facts().ergodic {
            return Err(Error::Undefined("needs a rule that guarantees every action a positive chance".into()));
        }
        Ok(())
    }

    /// Its conclusion.
    pub(super) fn evaluate(&self, meter: &Meter<'_>) -> Result<Inequality> {
        match self.test {
            Test::Condition(ref condition) => Inequality::of(meter, condition),
            Test::Bound(quantity, comparison, trivial) => {
                let comparison = formula(comparison);
                let claim = Inequality::of(meter, &comparison)?.named(quantity);
                let Some(trivial) = trivial.map(formula) else { return Ok(claim) };
                let (least, bound) = (meter.enclose(&trivial)?, &comparison.links().unwrap_or_default()[0].right);
                // The verdict does not rest on this test, so another meter takes it.
                let is_trivial = claim.bound.interval.compare(&least).is_none()
                    && meter.ties.get() != Ties::Ignored
                    && Meter::new(meter, meter.known()).are_equal(bound, &trivial)?;
                Ok(Inequality { vacuous: claim.vacuous || is_trivial, ..claim }.trivially(&least))
            }
            Test::Native(test) => test(meter),
        }
    }

    /// The rules that it speaks of, in words.
    pub(super) fn rules_in_words(&self) -> String {
        match &self.scope {
            Scope::All | Scope::AnyChain => "chains in discrete time".into(),
            Scope::AnyRule => "rules that play a game in steps".into(),
            Scope::Rules(rules) => rules.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        }
    }
}
