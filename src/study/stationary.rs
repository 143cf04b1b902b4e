//! The stationary law, or one law for each closed class.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Accuracy, Context, Notes, Parameters, StateSpace, States, Study, Uses};
use crate::chain::{Answer, Basis, ErrorBound, Law, Solver, Trace, question};
use crate::dynamics::{Evolution, RuleSpec};
use crate::error::Result;
use crate::game::Table;
use crate::number::{Real, Scalar, sum};

/// The result of [`stationary`].
#[derive(Clone, Debug, Serialize)]
pub struct Stationary {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The states, in the order of the law.
    pub states: States,
    /// The law, if there is only one.
    pub stationary: Option<Law>,
    /// Under alpha-rank, the states by falling mass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Vec<Ranked>>,
    /// Φ on the states, if there is one.
    #[serde(skip)]
    pub potential: Option<Table>,
    /// The closed classes, unless the rule guarantees that there is one, of period 1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub classes: Vec<ClassLaw>,
    /// The states that are left for good, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transient: Option<States>,
    /// The mean time from each of them to a closed class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub absorption_time: Option<Vec<Real>>,
    /// The error and the method of each list. Those of the classes are `classes`, `probability` and `absorption`.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
    /// Why the law is missing, and what was done to the input.
    pub notes: Notes,
}

/// A state's place in a ranking.
#[derive(Clone, Debug, Serialize)]
pub struct Ranked {
    /// From 1. States whose scores are within their error of each other share a rank.
    pub rank: usize,
    /// The state.
    #[serde(serialize_with = "States::serialize_first")]
    pub state: States,
    /// Its place among all the states.
    #[serde(skip)]
    pub member: usize,
    /// Its stationary mass.
    pub score: Real,
}

/// A closed class and its own stationary law.
#[derive(Clone, Debug, Serialize)]
pub struct ClassLaw {
    /// Its states.
    pub states: States,
    /// Their places among all the states.
    #[serde(skip)]
    pub members: Vec<usize>,
    /// Its period.
    pub period: usize,
    /// The law over its states.
    pub stationary: Law,
    /// The chance that the chain ends in this class, from the start.
    pub probability: Option<Real>,
    /// That chance from each transient state.
    pub absorption: Option<Vec<Real>>,
}

/// The stationary law of `rule`; by default of log-linear learning, or of the matrix.
pub fn stationary(study: &Study, rule: Option<&'static RuleSpec>) -> Result<Stationary> {
    study.refuse_targets()?;
    let model = study.model_or_usual(rule)?;
    let instance = model.smallest()?;
    let mut result = Stationary {
        parameters: model.parameters().clone(),
        context: study.context(),
        states: model.states(),
        stationary: None,
        ranking: None,
        potential: model.potential().ok().map(|potential| potential.values().clone()),
        classes: Vec::new(),
        transient: None,
        absorption_time: None,
        accuracy: BTreeMap::new(),
        notes: Notes::default(),
    };
    if instance.chain.facts().ergodic {
        let answer = instance.chain.solve(question::Stationary)?;
        let law = model.reported(instance, answer.value.clone())?;
        result.accuracy.insert("stationary", Accuracy::of_list(law.iter(), &answer));
        if matches!(model.parameters().evolution()?, Some(Evolution::AlphaRank(_))) {
            result.ranking = Some(ranking(&result.states, &law, &answer.error));
        }
        result.stationary = Some(law);
    } else {
        result.add_classes(instance)?;
    }
    let mut notes =
        study.notes_on(&[model.parameters().rule], Uses { start: result.classes.len() > 1, ..Uses::default() });
    notes.merge(result.notes);
    Ok(Stationary { notes, ..result })
}

fn ranking(states: &States, law: &Law, error: &ErrorBound) -> Vec<Ranked> {
    let mut order: Vec<usize> = (0..law.len()).collect();
    order.sort_by(|&a, &b| law[b].partial_cmp(&law[a]).unwrap_or(std::cmp::Ordering::Equal));
    let (mut ranking, all) = (Vec::with_capacity(order.len()), std::sync::Arc::new(states.clone()));
    while let Some(&best) = order.get(ranking.len()) {
        let (rank, floor) = (ranking.len() + 1, &law[best] - error.absolute(&law[best]).times_power_of_two(1));
        let mut tied: Vec<usize> = order[rank - 1..].iter().copied().take_while(|&state| law[state] >= floor).collect();
        tied.sort_unstable();
        let ranked = |member: usize| Ranked {
            rank,
            state: States::Subset(all.clone(), [member].into()),
            member,
            score: law[member].clone(),
        };
        ranking.extend(tied.into_iter().map(ranked));
    }
    ranking
}

impl Stationary {
    fn add_classes(&mut self, instance: &StateSpace) -> Result<()> {
        let StateSpace { chain, start, .. } = instance;
        let (classes, laws) = (chain.classes()?, chain.solve(question::ClassLaws)?);
        self.accuracy.insert("classes", Accuracy::of_list(laws.value.iter().flat_map(|law| law.iter()), &laws));
        if let Some(law) = self.notes.keep("stationary", chain.solve(question::Stationary))? {
            self.accuracy.insert("stationary", Accuracy::of_list(law.value.iter(), &law));
            self.stationary = Some(law.value);
        }
        let groups: Vec<Vec<usize>> = classes.closed.iter().map(|class| class.states.clone()).collect();
        let precision = chain.goal().precision;
        let start: Vec<Real> = start.law(chain.states(), precision.bits())?;
        let reached = match classes.transient[..] {
            [] => Some(Answer {
                value: vec![Vec::new(); groups.len()],
                error: ErrorBound::Relative(Real::zero()),
                basis: Basis::Proved,
                trace: Trace::new(Solver::Formula, precision.bits()),
            }),
            _ => self.notes.keep_if_affordable("absorption", chain.solve(question::FirstHit { groups: &groups }))?,
        };
        for (index, (class, law)) in classes.closed.into_iter().zip(laws.value).enumerate() {
            let absorption: Option<Vec<Real>> = reached
                .as_ref()
                .map(|all| classes.transient.iter().map(|&state| all.value[index][state].clone()).collect());
            let probability = absorption.as_ref().map(|chances| {
                let arriving = classes.transient.iter().zip(chances).map(|(&state, chance)| &start[state] * chance);
                precision.round(sum(class.states.iter().map(|&state| start[state].clone()).chain(arriving)))
            });
            let (states, members) = (self.states.subset(&class.states[..]), class.states);
            self.classes.push(ClassLaw {
                states,
                members,
                period: class.period,
                stationary: law,
                probability,
                absorption,
            });
        }
        if let Some(reached) = reached {
            if !classes.transient.is_empty() {
                self.accuracy.insert("absorption", Accuracy::of_list(reached.value.iter().flatten(), &reached));
            }
            // A term is rounded twice, then within its block of the sum, and then among the blocks.
            let roundings = Real::count(4 + start.len().min(256) + start.len() / 256)
                .times_power_of_two(1 - precision.bits() as i64);
            let error = match &reached.error {
                ErrorBound::Relative(part) => ErrorBound::Relative(part + roundings),
                error => ErrorBound::Absolute(error.absolute(&Real::one()) + roundings),
            };
            let chances = self.classes.iter().filter_map(|class| class.probability.as_ref());
            self.accuracy.insert("probability", Accuracy::of_list(chances, &Answer { error, ..reached }));
        }
        if !classes.transient.is_empty() {
            let times = chain.solve(question::HittingTimes { targets: &groups.concat() });
            if let Some(times) = self.notes.keep_if_affordable("absorption_time", times)? {
                self.accuracy.insert("absorption_time", Accuracy::of_list(times.value.iter().flatten(), &times));
                self.absorption_time = classes.transient.iter().map(|&state| times.value[state].clone()).collect();
            }
            self.transient = Some(self.states.subset(classes.transient));
        }
        Ok(())
    }
}
