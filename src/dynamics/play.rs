//! Seeded runs on a game that is too large to tabulate. Only the present profile is held.

use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::any_choice::AnyChoice;
use super::beta::Beta;
use super::choice::{Choice, Revision, require_law};
use super::revisers::sometimes;
use super::schedule::Schedule;
use super::trial::Trial;
use super::walker::{Chances, Turns};
use crate::error::Result;
use crate::game::{Playable, Position};
use crate::interrupt;
use crate::number::{Exact, Scalar, Wide};

/// The most utilities whose choices one thread remembers. Past it, it starts afresh.
const REMEMBERED: usize = 1 << 20;
/// The revisions between two checks for an interrupt.
const STRETCH: u64 = 1 << 10;

/// The β of the step from t to t + 1.
pub(crate) type BetaAt<'a> = &'a (dyn Fn(u64) -> Result<Exact> + Sync);

/// A protocol on a game.
pub(crate) struct Walk<'a> {
    game: &'a dyn Playable,
    counts: Vec<usize>,
    choice: AnyChoice,
    turns: Turns,
    beta_factors: Option<Arc<[Exact]>>,
    trial: Trial,
}

/// Where one run stands.
pub(crate) struct Standing<'a> {
    pub actions: Vec<usize>,
    pub position: Box<dyn Position + 'a>,
    pub potential: Option<Exact>,
    /// The number of players on each action.
    pub tally: Vec<usize>,
}

impl Standing<'_> {
    fn switch(&mut self, player: usize, action: usize) {
        let left = std::mem::replace(&mut self.actions[player], action);
        if left == action {
            return;
        }
        if let Some(potential) = &mut self.potential {
            *potential += self.position.utility(player, action) - self.position.utility(player, left);
        }
        self.tally[left] -= 1;
        self.tally[action] += 1;
        self.position.switch(player, action);
    }
}

/// All that a choice depends on.
#[derive(PartialEq, Eq, Hash)]
struct Menu {
    utilities: Vec<Exact>,
    current: usize,
    beta: Exact,
    /// The number of trials among which her reach is drawn, if that is not her reach itself.
    trials: Option<usize>,
}

/// The choices that one thread has met. On a graph there are few.
#[derive(Default)]
pub(crate) struct Known {
    choices: HashMap<Menu, Chances>,
    utilities: usize,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        game: &'a dyn Playable,
        choice: AnyChoice,
        schedule: &Schedule,
        beta_factors: Option<Arc<[Exact]>>,
        trial: Trial,
    ) -> Self {
        let counts = game.counts();
        Self { game, turns: Turns::of(schedule, counts.len()), counts, choice, beta_factors, trial }
    }

    /// The most revisions in one step.
    pub fn revisions(&self) -> usize {
        if matches!(self.turns, Turns::InOrder | Turns::AtOnce(_)) { self.counts.len() } else { 1 }
    }

    /// Run number `run` of `seed`, from `start` or else from a drawn profile. It is shown to `observe` at each of the
    /// ascending `times`.
    pub fn run(
        &self,
        (seed, run): (u64, usize),
        start: Option<&[usize]>,
        times: &[u64],
        annealing: Option<BetaAt<'_>>,
        known: &mut Known,
        observe: &mut dyn FnMut(&Standing<'_>) -> Result<()>,
    ) -> Result<Standing<'a>> {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(run as u64 + 1);
        let drawn = || self.counts.iter().map(|&count| random.random_range(0..count)).collect();
        let actions: Vec<usize> = start.map_or_else(drawn, <[usize]>::to_vec);
        let mut tally = vec![0; self.counts.iter().copied().max().unwrap_or(0)];
        actions.iter().for_each(|&action| tally[action] += 1);
        let (position, potential) = (self.game.position(&actions), self.game.potential_at(&actions));
        let mut standing = Standing { actions, position, potential, tally };
        let mut beta = self.choice.rationality().map_or(Exact::ZERO, |beta| beta.value().clone());
        let (mut t, stretch) = (0, STRETCH.div_ceil(self.revisions() as u64));
        for &time in times {
            while t < time {
                if t.is_multiple_of(stretch) {
                    interrupt::checkpoint()?;
                }
                if let Some(beta_at) = annealing {
                    beta = beta_at(t)?;
                }
                self.step(&mut standing, &beta, known, random)?;
                t += 1;
            }
            observe(&standing)?;
        }
        Ok(standing)
    }

    fn step(
        &self,
        standing: &mut Standing<'_>,
        beta: &Exact,
        known: &mut Known,
        random: &mut ChaCha8Rng,
    ) -> Result<()> {
        let players = self.counts.len();
        let revisers = match &self.turns {
            Turns::Uniform => Some(random.random_range(0..players)).map(|player| player..player + 1),
            Turns::Weighted(shares) => {
                Some(shares.pick(0..shares.len(), random.random()) as usize).map(|at| at..at + 1)
            }
            Turns::InOrder | Turns::AtOnce(_) => None,
        };
        let mut waiting = Vec::new();
        for player in revisers.unwrap_or(0..players) {
            match self.turns {
                Turns::AtOnce(probability) if probability < 1.0 && random.random::<f64>() >= probability => {}
                Turns::AtOnce(_) => waiting.push((player, self.revise(standing, player, beta, known, random)?)),
                _ => standing.switch(player, self.revise(standing, player, beta, known, random)?),
            }
        }
        waiting.into_iter().for_each(|(player, action)| standing.switch(player, action));
        Ok(())
    }

    /// The action that `player` draws.
    fn revise(
        &self,
        Standing { actions, position, .. }: &Standing<'_>,
        player: usize,
        beta: &Exact,
        known: &mut Known,
        random: &mut ChaCha8Rng,
    ) -> Result<usize> {
        let reach = self.game.moves().map(|moves| moves.reach(player, actions[player]));
        let action = |place: usize| reach.map_or(place, |reach| reach[place]);
        let level = if self.choice.sees_levels() { Exact::ZERO } else { position.utility(player, actions[player]) };
        let places = 0..reach.map_or(self.counts[player], <[usize]>::len);
        let is_symmetric = self.choice.guarantees().tries_one_action && self.trial == Trial::Symmetric;
        let menu = Menu {
            utilities: places.map(|place| position.utility(player, action(place)) - &level).collect(),
            current: reach.map_or(actions[player], |reach| reach.partition_point(|&to| to < actions[player])),
            beta: self.beta_factors.as_ref().map_or_else(|| beta.clone(), |factors| beta * &factors[player]),
            trials: self.game.moves().filter(|_| is_symmetric).map(|moves| moves.widest(player)),
        };
        let mut draw = |chances: &Chances| action(chances.pick(0..chances.len(), random.random()) as usize);
        if let Some(chances) = known.choices.get(&menu) {
            return Ok(draw(chances));
        }
        let chances = self.chances(&menu).map_err(|error| error.at(format_args!("player {}", player + 1)))?;
        if known.utilities > REMEMBERED {
            *known = Known::default();
        }
        known.utilities += menu.utilities.len();
        Ok(draw(known.choices.entry(menu).or_insert(chances)))
    }

    fn chances(&self, Menu { utilities, current, beta, trials }: &Menu) -> Result<Chances> {
        let (beta, utilities): (_, Vec<&Exact>) = (Beta::new(beta)?, utilities.iter().collect());
        let (most, least) = (utilities.iter().max().copied(), utilities.iter().min().copied());
        let (most, least) = most.zip(least).expect("she can keep her action");
        beta.require_range(&(most - least))?;
        let weight = |&utility: &&Exact| Wide::exp_of_product(beta.value(), &(utility - most), 0);
        let weights: Vec<Wide> = utilities.iter().filter(|_| self.choice.rationality().is_some()).map(weight).collect();
        let at = Revision { utilities: &utilities, weights: &weights, current: *current, beta: beta.value(), bits: 0 };
        let mut chances = self.choice.chances(&at)?;
        require_law(&chances, utilities.len(), false)?;
        if let Some(trials) = trials {
            sometimes(&mut chances, *current, &(Exact::from(utilities.len()) / Exact::from(*trials)), 0);
        }
        Ok(Chances::of(chances.into_iter().map(Wide::to_f64).enumerate()))
    }
}
