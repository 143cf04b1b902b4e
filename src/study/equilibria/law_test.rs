//! How far a distribution over profiles is from each concept.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Breach, Concept, Profile, keep, payoffs, real};
use crate::equilibrium::{self, Coalition, Incentives, JointLaw, Switch};
use crate::error::Result;
use crate::game::Game;
use crate::number::{Exact, Real};
use crate::study::{Notes, Subject, Summary};

/// A law passes for an equilibrium within one part in this many: of its mass, and of the payoffs' range.
const PRECISION: u32 = 1_000_000_000;

/// The result of [`test_law`].
#[derive(Clone, Debug, Serialize)]
pub struct LawTest {
    /// The game.
    pub game: Summary,
    /// `utilities` or `costs`. Utilities are costs negated.
    pub payoffs: &'static str,
    /// Whether the welfare is the game's own, and not the sum of the utilities.
    #[serde(skip)]
    pub has_own_welfare: bool,
    /// The expected welfare under the law.
    pub welfare: Real,
    /// Each player's expected utility.
    pub utilities: Vec<Real>,
    /// Each concept that was asked for, unless it was refused. In JSON each is a field of its own.
    #[serde(flatten, serialize_with = "as_fields")]
    pub concepts: Vec<(Concept, Option<Distance>)>,
    /// Why anything is missing.
    pub notes: Notes,
}

fn as_fields<S: Serializer>(concepts: &[(Concept, Option<Distance>)], to: S) -> std::result::Result<S::Ok, S::Error> {
    to.collect_map(concepts.iter().map(|(concept, distance)| (concept, distance)))
}

/// How far a law is from one concept.
#[derive(Clone, Debug, Serialize)]
pub struct Distance {
    /// Whether the law is such an equilibrium, to 1e-9 of its mass and of the payoffs' range.
    pub holds: bool,
    /// The most that one player gains on average by the deviations that the concept allows. For pure
    /// and strong she sees the whole profile; for mixed the others play their marginals independently.
    pub gap: Real,
    /// The total variation to the nearest pure or strong equilibrium, or for mixed to the product of the
    /// marginals. The correlated concepts ask for no such form.
    pub total_variation: Option<Real>,
    /// The mass on all the pure, or all the strong, equilibria together.
    pub mass: Option<Real>,
    /// The deviation that adds most to the gap of the player who gains most.
    pub deviation: Option<Deviation>,
    /// For strong: the likeliest pure equilibrium that a coalition breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coalition: Option<Breach>,
}

/// One player's change of action.
#[derive(Clone, Debug, Serialize)]
pub struct Deviation {
    /// The player, numbered from 1.
    pub player: usize,
    /// The profile at which she deviates, if she sees all of it.
    pub at: Option<Profile>,
    /// The action that she gives up; `None` for whichever it is.
    pub from: Option<String>,
    /// The action that she takes.
    pub to: String,
    /// What that adds to her expected utility.
    pub gain: Real,
}

/// How far the law in proportion to `weights`, one for each profile, is from the concepts in `only`,
/// or from all if it is empty.
pub fn test_law(game: &Game, weights: &[Exact], only: &[Concept]) -> Result<LawTest> {
    game.require_utilities()?;
    let judge = Judge { game, law: JointLaw::new(game.shape(), weights)?, incentives: Incentives::new(game)? };
    let utilities: Vec<Exact> = judge.players().map(|player| judge.law.mean(game.utilities(player))).collect();
    let (mut concepts, mut notes) = (Vec::new(), Notes::from(game.notes()));
    for concept in Concept::chosen(only) {
        let distance = match concept {
            Concept::Pure => Ok(judge.pointed(&equilibrium::pure(game))),
            Concept::Strong => judge.strong(),
            Concept::Mixed => judge.mixed(),
            Concept::Correlated => judge.correlated(),
            Concept::CoarseCorrelated => Ok(judge.coarse(&judge.law)),
        };
        concepts.push((concept, keep(&mut notes, !only.is_empty(), concept, distance)?));
    }
    Ok(LawTest {
        game: Subject::from(game.clone()).summary(),
        payoffs: payoffs(game),
        has_own_welfare: game.has_own_welfare(),
        welfare: real(&judge.law.mean(game.welfare())),
        utilities: utilities.iter().map(real).collect(),
        concepts,
        notes,
    })
}

struct Judge<'a> {
    game: &'a Game,
    law: JointLaw,
    incentives: Incentives,
}

impl Judge<'_> {
    fn players(&self) -> std::ops::Range<usize> {
        0..self.game.shape().players()
    }

    fn coarse(&self, law: &JointLaw) -> Distance {
        self.largest_gap(self.players().map(|player| vec![self.incentives.best_fixed_action(law, player)]).collect())
    }

    fn correlated(&self) -> Result<Distance> {
        let swaps = self.players().map(|player| self.incentives.best_swaps(&self.law, player));
        Ok(self.largest_gap(swaps.collect::<Result<_>>()?))
    }

    fn mixed(&self) -> Result<Distance> {
        let independent = JointLaw::product(&self.law.marginals(self.game.shape()))?;
        Ok(self.coarse(&independent).with_variation(Some(self.law.total_variation(&independent))))
    }

    /// The distance from a concept whose equilibria are these `profiles`.
    fn pointed(&self, profiles: &[usize]) -> Distance {
        let responses = self.players().map(|player| self.incentives.best_responses(&self.law, player));
        let nearest = self.law.likeliest(profiles.iter().copied());
        let mass = Some(real(&self.law.mass(profiles.iter().copied())));
        let distance = Distance { mass, ..self.largest_gap(responses.collect()) };
        distance.with_variation(nearest.map(|profile| Exact::ONE - self.law.mass([profile])))
    }

    fn strong(&self) -> Result<Distance> {
        let pure = equilibrium::pure(self.game);
        let judged = pure.iter().zip(equilibrium::breaking_coalitions(self.game, &pure)?);
        let broken: BTreeMap<usize, Coalition> = judged.filter_map(|(&at, coalition)| Some((at, coalition?))).collect();
        let strong: Vec<usize> = pure.into_iter().filter(|at| !broken.contains_key(at)).collect();
        let likeliest = self.law.likeliest(broken.keys().copied()).filter(|&at| !self.law.mass([at]).is_zero());
        let coalition = likeliest.map(|at| Breach::new(self.game, at, &broken[&at]));
        Ok(Distance { coalition, ..self.pointed(&strong) })
    }

    /// The distance when each player may make all of her `switches` at once.
    fn largest_gap(&self, switches: Vec<Vec<Switch>>) -> Distance {
        let gaps: Vec<Exact> = switches.iter().map(|own| Switch::total(own)).collect();
        let player = crate::number::position_of_largest(&gaps);
        let best =
            switches[player].iter().filter(|switch| switch.gain > Exact::ZERO).min_by(|a, b| b.gain.cmp(&a.gain));
        let deviation = best.map(|switch| Deviation {
            player: player + 1,
            at: switch.at.map(|profile| self.game.profile_names(profile)),
            from: switch.from.map(|action| self.game.action_name(player, action)),
            to: self.game.action_name(player, switch.to),
            gain: real(&switch.gain),
        });
        let holds = &gaps[player] * Exact::from(PRECISION) <= self.game.payoff_range();
        Distance { holds, gap: real(&gaps[player]), total_variation: None, mass: None, deviation, coalition: None }
    }
}

impl Distance {
    /// `None` means that there is no equilibrium to be near to.
    fn with_variation(self, variation: Option<Exact>) -> Self {
        let near = variation.as_ref().is_some_and(|variation| variation * Exact::from(PRECISION) <= Exact::ONE);
        Self { holds: self.holds && near, total_variation: variation.as_ref().map(real), ..self }
    }
}
