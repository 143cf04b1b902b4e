//! How far two chains are apart, with Lemma 8.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::idle::Uses;
use super::notes::Notes;
use super::setup::{Context, Study};
use super::verdicts::finding;
use crate::chain::{Matrix, StateNames};
use crate::claims::{Claim, Finding};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::game::{Game, Sense, SymmetricGame, Table};
use crate::number::Real;
use crate::quantity::{
    Accuracy, MATRIX_DISTANCE, Parameters, Quantity, Reference, STATIONARY_DISTANCE, Subject, Summary,
};

/// The result of [`compare`].
#[derive(Clone, Debug, Serialize)]
pub struct Distances {
    /// The rule and its parameters.
    #[serde(flatten)]
    pub parameters: Parameters,
    /// The first input.
    #[serde(flatten)]
    pub context: Context,
    /// The second game or matrix.
    pub second: Summary,
    /// ‖μ₁ − μ₂‖₂, if both laws are unique.
    pub stationary_distance_l2: Option<Real>,
    /// ‖P₁ − P₂‖₂.
    pub matrix_distance_l2: Option<Real>,
    /// The error and the method of each distance.
    pub accuracy: BTreeMap<&'static str, Accuracy>,
    /// Lemma 8, and its sharper form.
    pub claims: Vec<Finding>,
    /// Why a value is missing, and what was done to the inputs.
    pub notes: Notes,
}

/// Compares two matrices, or two games of one shape under `rule`, by default log-linear learning.
/// Both are played with the settings of `first`, at its β. States and actions are matched by name
/// if both have the same names, and else by their order.
pub fn compare(first: &Study, second: impl Into<Subject>, rule: Option<&'static RuleSpec>) -> Result<Distances> {
    first.refuse_targets()?;
    let rule = first.rules_or_log_linear(rule.as_slice())?[0];
    let (second, mut notes) = (second.into(), first.notes_on(&[rule], Uses::default()));
    require_same_states(&first.subject().summary(), &second.summary())?;
    let second = Study::new(in_order_of(first.subject(), second, &mut notes)?, first.settings().clone())?;
    let second = first.parameters(rule)?.beta.map_or_else(|| second.clone(), |beta| second.with_beta(beta));
    let other = second.model_against(rule, Reference::Nothing)?;
    other.full()?;
    let model = first.model_against(rule, Reference::Second(other))?;
    model.full()?;
    notes.merge(second.notes());
    let mut accuracy = BTreeMap::new();
    let mut distance = |quantity: &Quantity| {
        let answer = notes.keep(quantity, model.measure(quantity, &[]))?;
        accuracy.extend(answer.as_ref().map(|answer| (quantity.name, Accuracy::of(answer))));
        Ok::<_, Error>(answer.map(|answer| answer.value))
    };
    let check = |claim: &Claim| match claim.concerns(rule) {
        true => finding(claim, &model, Claim::check),
        false => Ok(Finding::beside_the_point(claim, rule)),
    };
    Ok(Distances {
        parameters: model.parameters().clone(),
        context: first.context(),
        second: second.subject().summary(),
        stationary_distance_l2: distance(&STATIONARY_DISTANCE)?,
        matrix_distance_l2: distance(&MATRIX_DISTANCE)?,
        accuracy,
        claims: Claim::all().filter(|claim| claim.id.starts_with("lemma-8")).map(check).collect::<Result<_>>()?,
        notes,
    })
}

fn require_same_states(first: &Summary, second: &Summary) -> Result<()> {
    let size = |summary: &Summary| match &summary.actions {
        Some(actions) if summary.population => format!("a population of {} with {} actions", actions.len(), actions[0]),
        Some(actions) => format!("a game with {actions:?} actions"),
        None => format!("a matrix of {} states", summary.states),
    };
    let (first, second) = (size(first), size(second));
    if first == second {
        return Ok(());
    }
    Err(Error::Input(format!("the first is {first} and the second {second}, so their states do not match")))
}

/// `second`, which has the sizes of `first`, with its states or actions in the order of their namesakes.
fn in_order_of(first: &Subject, second: Subject, notes: &mut Notes) -> Result<Subject> {
    let mut places = |(ours, theirs): (Vec<String>, Vec<String>)| {
        let known: HashMap<&String, usize> = ours.iter().zip(0..).collect();
        theirs.iter().map(|name| known.get(name).copied()).collect::<Option<Vec<usize>>>().map_or_else(
            || {
                if has_names(first) && has_names(&second) {
                    let is_moved = |(name, place): &(&String, usize)| known.get(name).is_some_and(|own| own != place);
                    if let Some((name, _)) = theirs.iter().zip(0..).find(is_moved) {
                        let cause = format!("the two share only some names, and have `{name}` in different places");
                        return Err(Error::Input(format!("{cause}\nhelp: give both the same names")));
                    }
                    notes.add("the two have different names, which are paired in their order");
                }
                Ok((0..ours.len()).collect())
            },
            Ok,
        )
    };
    let places: Vec<Vec<usize>> =
        names(first).into_iter().zip(names(&second)).map(&mut places).collect::<Result<_>>()?;
    Ok(match (first, &second) {
        _ if places.iter().all(|places| places.is_sorted()) => second,
        (Subject::Matrix(first), Subject::Matrix(matrix)) => matrix.onto(first, &places[0]).into(),
        (Subject::Population(first), Subject::Population(game)) => game.renumbered(&places[0], first.names())?.into(),
        (_, Subject::Symmetric(game)) if places.iter().all(|other| *other == places[0]) => {
            Subject::Symmetric(reordered_compact(game, &places[0])?.with_names(names(first).swap_remove(0))?)
        }
        _ => reordered(&second.tabulate()?, &places)?.with_names(names(first))?.into(),
    })
}

fn has_names(subject: &Subject) -> bool {
    match subject {
        Subject::Game(game) => game.has_names(),
        Subject::Symmetric(game) => game.names().is_some(),
        Subject::Population(game) => game.names().is_some(),
        Subject::Matrix(Matrix { names, .. }) => matches!(names, StateNames::Given(_)),
    }
}

/// The names of each player's actions, or one list of states.
fn names(subject: &Subject) -> Vec<Vec<String>> {
    let states = subject.states();
    states.action_names().unwrap_or_else(|| vec![(0..states.count()).map(|state| states.label(state)).collect()])
}

/// `game` with each action under the number `places[player][action]`.
fn reordered(game: &Game, places: &[Vec<usize>]) -> Result<Game> {
    game.require_utilities()?;
    let shape = game.shape();
    let mut sources = vec![0; shape.profiles()];
    for profile in 0..shape.profiles() {
        let actions: Vec<usize> = shape.actions(profile).into_iter().zip(places).map(|(a, places)| places[a]).collect();
        sources[shape.profile(&actions)] = profile;
    }
    let moved = |table: &Table| sources.iter().map(|&source| table[source].clone()).collect::<Vec<_>>();
    let utilities = (0..shape.players()).map(|player| moved(game.utilities(player))).collect();
    let moves = game.moves().map(|moves| moves.renumbered(places)).transpose()?;
    let reordered = Game::from_payoffs(shape.clone(), Sense::Utilities, utilities)?.with_moves(moves)?;
    match game.potential() {
        Ok(potential) => reordered.with_potential(moved(potential.values())),
        Err(_) => Ok(reordered),
    }
}

fn reordered_compact(game: &SymmetricGame, places: &[usize]) -> Result<SymmetricGame> {
    let counts = game.counts();
    let value = |state: usize| {
        let source: Vec<usize> = places.iter().map(|&place| counts.vector(state)[place]).collect();
        game.potential().values()[counts.state(&source)].clone()
    };
    SymmetricGame::new(counts.clone(), (0..counts.states()).map(value).collect())
}
