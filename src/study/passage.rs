//! Whether, when and by which way a chain reaches a set of states.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Accuracy, Context, Model, Notes, Parameters, Settings, StateSpace, States, Study, Uses};
use crate::chain::{Answer, question};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::number::Real;
use crate::spelling::{option, switch};

/// What [`passage`] is asked. The targets and the start are among the study's settings.
#[derive(Clone, Debug, Default)]
pub struct PassageOptions {
    /// The rule; by default log-linear learning, or the matrix.
    pub rule: Option<&'static RuleSpec>,
    /// States to avoid, written like targets.
    pub avoid: Vec<String>,
    /// Whether the mean times between all pairs of states are wanted, in place of those to a target.
    pub pairs: bool,
}

/// The result of [`passage`].
#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The input.
    #[serde(flatten)]
    pub context: Context,
    /// The states, in the order of every list.
    pub states: States,
    /// The way to the targets, unless all pairs were asked for.
    #[serde(flatten)]
    pub to_target: Option<ToTarget>,
    /// A row of mean times for each start, with return times on the diagonal; `None` where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passage_times: Option<Vec<Vec<Option<Real>>>>,
    /// The error and the method of each list.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
    /// Why a value is missing, and what was done to the input.
    pub notes: Notes,
}

/// What is known of each state, on the way to a target or to a state to avoid.
#[derive(Clone, Debug, Serialize)]
pub struct ToTarget {
    /// The states to reach.
    pub target: States,
    /// The states to avoid, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub avoid: Option<States>,
    /// The chance of reaching a target before any state to avoid: the forward committor.
    pub probability: Vec<Real>,
    /// The mean time to either set; `None` where neither may ever be reached.
    pub mean_time: Vec<Option<Real>>,
    /// The mean visits until then from the start, which counts; `None` where they are infinite.
    pub visits: Vec<Option<Real>>,
    /// With states to avoid, the chance that the stationary chain was there more lately than at a target. The inner
    /// `None` is for a chain that has no time reversal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backward_committor: Option<Option<Vec<Real>>>,
}

/// Committors, mean times and visits on the way to the targets, or the mean times between all pairs of states.
pub fn passage(study: &Study, options: &PassageOptions) -> Result<Passage> {
    if options.pairs && !(study.settings().targets.is_empty() && options.avoid.is_empty()) {
        let [pairs, target, avoid] = [switch("pairs"), option("target"), option("avoid")];
        return Err(Error::Input(format!(
            "{pairs} makes every state a target in turn, so it takes no {target} or {avoid}"
        )));
    }
    let model = study.model_or_usual(options.rule)?;
    for name in &options.avoid {
        model.require_state(name).map_err(|error| error.at_option("avoid"))?;
    }
    let settings = Settings { targets: options.avoid.clone(), ..study.settings().clone() };
    let avoiding =
        (!options.avoid.is_empty()).then(|| study.with_settings(settings)?.model_or_usual(options.rule)).transpose()?;
    // A game that is given on count vectors stays there, unless a set holds only some profiles of one.
    let mut on_counts = matches!(model.states(), States::Counts(_)) && model.lumped().is_some();
    for model in std::iter::once(&model).chain(&avoiding) {
        on_counts = on_counts && model.input().has_symmetric_targets()?;
    }
    let space_of = if on_counts { Model::smallest } else { Model::full };
    let space = space_of(&model)?;
    let uses = Uses { start: !options.pairs, targets: true, ..Uses::default() };
    let mut result = Passage {
        parameters: model.parameters().clone(),
        context: study.context(),
        states: space.states.clone(),
        to_target: None,
        passage_times: None,
        accuracy: BTreeMap::new(),
        notes: study.notes_on(&[model.parameters().rule], uses),
    };
    match avoiding {
        _ if options.pairs => result.add_pairs(space)?,
        Some(avoiding) => result.add_target(space, space_of(&avoiding)?.targets()?)?,
        None => result.add_target(space, Vec::new())?,
    }
    Ok(result)
}

impl Passage {
    fn add_pairs(&mut self, StateSpace { chain, .. }: &StateSpace) -> Result<()> {
        let (mut times, returns) = (chain.solve(question::PassageTimes)?, chain.solve(question::ReturnTimes)?);
        let accuracy = Accuracy::of_list(times.value.iter().flatten().flatten(), &times);
        self.accuracy
            .insert("passage_times", accuracy.or_worse(Accuracy::of_list(returns.value.iter().flatten(), &returns)));
        returns.value.into_iter().enumerate().for_each(|(state, time)| times.value[state][state] = time);
        if times.value.iter().flatten().any(Option::is_none) {
            self.notes
                .add("passage_times: there is none where the chain may never reach a state, or never return to it");
        }
        self.passage_times = Some(times.value);
        Ok(())
    }

    fn add_target(&mut self, space: &StateSpace, avoid: Vec<usize>) -> Result<()> {
        let (StateSpace { chain, start, states, .. }, targets) = (space, space.targets()?);
        if let Some(&both) = avoid.iter().find(|state| targets.contains(state)) {
            return Err(Error::Input(format!("{} is also a target", states.label(both))).at_option("avoid"));
        }
        let ends = [&targets[..], &avoid].concat();
        let groups: Vec<Vec<usize>> = [&targets, &avoid].into_iter().filter(|set| !set.is_empty()).cloned().collect();
        let mut chances = chain.solve(question::FirstHit { groups: &groups })?;
        self.accuracy.insert("probability", Accuracy::of_list(&chances.value[0], &chances));
        let mean_time = chain.solve(question::HittingTimes { targets: &ends })?;
        let mean_time = self.listed("mean_time", mean_time, "there is none where the chain may never arrive");
        let visits = chain.solve(question::Visits { start, targets: &ends })?;
        let visits = self.listed("visits", visits, "a state that is visited for ever has no mean");
        // Rounding may take a certainty past 1.
        let one = chain.goal().precision.count(1);
        let capped = |chance: Real| if chance > one { one.clone() } else { chance };
        let mut backward_committor = None;
        if !avoid.is_empty() {
            let answer = chain.solve(question::BackwardCommittor { source: &avoid, targets: &targets });
            let answer = self.notes.keep("backward_committor", answer)?;
            self.accuracy.extend(answer.as_ref().map(|all| ("backward_committor", Accuracy::of_list(&all.value, all))));
            backward_committor = Some(answer.map(|answer| answer.value.into_iter().map(capped).collect()));
        }
        self.to_target = Some(ToTarget {
            target: states.subset(targets),
            avoid: (!avoid.is_empty()).then(|| states.subset(avoid)),
            probability: chances.value.swap_remove(0).into_iter().map(capped).collect(),
            mean_time,
            visits,
            backward_committor,
        });
        Ok(())
    }

    fn listed(
        &mut self,
        field: &'static str,
        answer: Answer<Vec<Option<Real>>>,
        if_missing: &str,
    ) -> Vec<Option<Real>> {
        self.accuracy.insert(field, Accuracy::of_list(answer.value.iter().flatten(), &answer));
        if answer.value.contains(&None) {
            self.notes.add(format!("{field}: {if_missing}"));
        }
        answer.value
    }
}
