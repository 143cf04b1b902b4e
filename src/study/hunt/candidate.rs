//! One point of the search: a small game with its parameters, and the random steps between points.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::dynamics::{RuleSpec, rules};
use crate::error::Result;
use crate::game::{AnyGame, Counts, Game, Shape, SymmetricGame};
use crate::number::{Exact, IntoExact};
use crate::param::{BETA, EPSILON, SEED};
use crate::study::Settings;

/// Payoffs and ε are whole multiples of 1/`UNIT`.
pub(super) const UNIT: i32 = 10_000;
/// The range of β that is searched.
const BETAS: [f64; 2] = [1e-3, 300.0];
/// The range of ξ that is searched. For `noisy` it is that of 2βξ.
const SHARES: [f64; 2] = [1e-6, 1.0];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Candidate {
    pub rule: &'static RuleSpec,
    pub players: usize,
    pub actions: usize,
    /// Φ in [0, 1], on the profiles, or on the count vectors for the modified rule.
    pub potential: Vec<i32>,
    pub epsilon: i32,
    /// Unused by a claim with a threshold of its own.
    pub beta: f64,
    pub share: f64,
    pub seed: u64,
}

impl Candidate {
    /// The number of states of a game of this size under `rule`.
    pub fn states(rule: &'static RuleSpec, [players, actions]: [usize; 2]) -> f64 {
        if rule.is_continuous() {
            Counts::number(players, actions)
        } else {
            (actions as f64).powf(players as f64).round()
        }
    }

    /// A game with a few levels, or with all payoffs distinct: ties are where thresholds go wrong.
    pub fn draw(rule: &'static RuleSpec, size @ [players, actions]: [usize; 2], random: &mut ChaCha8Rng) -> Self {
        let states = Self::states(rule, size) as usize;
        let count = *[2, 3, 4, states].choose(random).unwrap_or(&states);
        let levels: Vec<i32> = (0..count).map(|_| random.random_range(0..=UNIT)).collect();
        Self {
            rule,
            players,
            actions,
            potential: (0..states).map(|_| levels[random.random_range(0..count)]).collect(),
            epsilon: random.random_range(1..UNIT),
            beta: significant(f64::from(random.random_range(1..=60)).powi(2) / 100.0, 3),
            share: significant(f64::from(random.random_range(1..=10)).powi(3) / 1000.0, 3),
            seed: random.random_range(0..1000),
        }
    }

    /// A neighbour, one to three random steps away.
    pub fn nearby(&self, varies_beta: bool, random: &mut ChaCha8Rng) -> Self {
        let mut next = self.clone();
        for _ in 0..*[1, 1, 1, 2, 2, 3].choose(random).unwrap_or(&1) {
            match random.random_range(0..10) {
                0 | 1 => next.epsilon = nudged(next.epsilon, random).clamp(1, UNIT - 1),
                2 | 3 if varies_beta => next.beta = rescaled(next.beta, BETAS, random),
                4 if self.rule.takes(&rules::XI) || self.rule.takes(&rules::NOISE_BOUND) => {
                    next.share = rescaled(next.share, SHARES, random);
                    next.seed = if random.random_ratio(1, 3) { random.random_range(0..1000) } else { next.seed };
                }
                _ => next.move_payoffs(random),
            }
        }
        next
    }

    /// Moves one payoff, or all that share its level, to a nearby value, an extreme or another's level.
    fn move_payoffs(&mut self, random: &mut ChaCha8Rng) {
        let [state, other] = [(); 2].map(|()| random.random_range(0..self.potential.len()));
        let old = self.potential[state];
        let new = match random.random_range(0..8) {
            0 => 0,
            1 => UNIT,
            2 | 3 => self.potential[other],
            _ => nudged(old, random).clamp(0, UNIT),
        };
        self.potential[state] = new;
        if random.random_ratio(1, 3) {
            self.potential.iter_mut().filter(|value| **value == old).for_each(|value| *value = new);
        }
    }

    /// Whether a state lies exactly ε or ε/2 below the maximum. Such a game is avoided, since a reader
    /// who checks it in doubles may count m(ε) otherwise.
    pub fn sits_on_a_tie(&self) -> bool {
        let top = self.potential.iter().copied().max().unwrap_or(0);
        self.potential.iter().any(|value| [1, 2].map(|times| times * (top - value)).contains(&self.epsilon))
    }

    pub fn game(&self) -> Result<AnyGame> {
        let potential = self.potential.iter().copied().map(in_units).collect();
        Ok(match self.rule {
            rule if rule.is_continuous() => {
                AnyGame::Symmetric(SymmetricGame::new(Counts::new(self.players, self.actions)?, potential)?)
            }
            _ => Game::from_potential(Shape::new(vec![self.actions; self.players])?, potential)?.into(),
        })
    }

    /// The settings. The noise is a share of 1/(2β), or of 0.01 where β is a threshold.
    pub fn settings(&self, varies_beta: bool) -> Result<Settings> {
        let bound = significant(self.share * 0.495 / self.beta.max(0.5), 3);
        let bound = if varies_beta { bound } else { significant(self.share / 100.0, 3) };
        let mut settings = Settings::default().with(&EPSILON, in_units(self.epsilon));
        if varies_beta {
            settings.values.set(&BETA, self.beta.into_exact()?);
        }
        let own = [
            (&rules::XI, self.share.into_exact()?),
            (&rules::NOISE_BOUND, bound.into_exact()?),
            (&SEED, self.seed.into()),
        ];
        let own = own.into_iter().filter(|(param, _)| self.rule.takes(param));
        Ok(own.fold(settings, |settings, (param, value)| settings.with(param, value)))
    }
}

fn in_units(value: i32) -> Exact {
    Exact::from(value) / Exact::from(UNIT)
}

/// `value` to so many significant `digits`.
pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// A step of any size from the finest to a third of the range, each scale as likely as the next.
fn nudged(value: i32, random: &mut ChaCha8Rng) -> i32 {
    let reach = (UNIT / 3) >> random.random_range(0..12);
    value + random.random_range(-reach..=reach)
}

fn rescaled(value: f64, [least, most]: [f64; 2], random: &mut ChaCha8Rng) -> f64 {
    let factor = f64::from(nudged(UNIT / 2, random)) / f64::from(UNIT / 2);
    significant((value * factor * factor).clamp(least, most), 4)
}
