//! What players gain by deviating from a distribution over profiles, exactly.

use dashu_int::IBig;

use super::JointLaw;
use super::vectors::over_common_denominator;
use crate::error::Result;
use crate::game::{Game, Shape};
use crate::interrupt;
use crate::number::{Exact, position_of_largest};

/// A change of action by one player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Switch {
    /// The one profile at which she changes, if she sees all of it.
    pub at: Option<usize>,
    /// The action that she gives up; `None` for whichever she is told to play.
    pub from: Option<usize>,
    /// The action that she plays.
    pub to: usize,
    /// What it adds to her expected utility. It may be negative.
    pub gain: Exact,
}

impl Switch {
    /// What `switches` that never apply at once gain together, or 0 if that is less.
    pub fn total(switches: &[Self]) -> Exact {
        switches.iter().fold(Exact::ZERO, |sum, switch| sum + &switch.gain).max(Exact::ZERO)
    }
}

/// A game's utilities as integers, ready to judge many distributions.
#[derive(Clone, Debug)]
pub(crate) struct Incentives {
    pub(super) shape: Shape,
    /// Each player's utilities, times her denominator.
    pub(super) tables: Vec<Vec<IBig>>,
    denominators: Vec<IBig>,
}

impl Incentives {
    /// The incentives of `game`.
    pub fn new(game: &Game) -> Result<Self> {
        let players = 0..game.shape().players();
        let (tables, denominators) =
            players.map(|player| over_common_denominator(game.utilities(player))).collect::<Result<_>>()?;
        Ok(Self { shape: game.shape().clone(), tables, denominators })
    }

    /// The fixed action b that maximises E[U_i(b, s_−i) − U_i(s)]. In a coarse correlated
    /// equilibrium it gains nothing.
    pub fn best_fixed_action(&self, law: &JointLaw, player: usize) -> Switch {
        let table = &self.tables[player];
        let mut values = vec![IBig::ZERO; self.shape.counts()[player]];
        for line in self.shape.lines(player) {
            let weight: IBig = line.profiles().map(|profile| &law.weights[profile]).sum();
            if !weight.is_zero() {
                values.iter_mut().zip(line.profiles()).for_each(|(value, to)| *value += &weight * &table[to]);
            }
        }
        let obedient: IBig = law.support().map(|profile| &law.weights[profile] * &table[profile]).sum();
        let to = position_of_largest(&values);
        Switch { at: None, from: None, to, gain: self.in_payoffs(&values[to] - obedient, law, player) }
    }

    /// The map δ that maximises E[U_i(δ(s_i), s_−i) − U_i(s)], as the switches in it that gain.
    /// In a correlated equilibrium there are none.
    pub fn best_swaps(&self, law: &JointLaw, player: usize) -> Result<Vec<Switch>> {
        let (table, actions) = (&self.tables[player], self.shape.counts()[player]);
        let mut swaps = Vec::new();
        for told in 0..actions {
            interrupt::checkpoint()?;
            if self.shape.lines(player).all(|line| law.weights[line.profile(told)].is_zero()) {
                continue;
            }
            let mut values = vec![IBig::ZERO; actions];
            for line in self.shape.lines(player) {
                let weight = &law.weights[line.profile(told)];
                if !weight.is_zero() {
                    values.iter_mut().zip(line.profiles()).for_each(|(value, to)| *value += weight * &table[to]);
                }
            }
            let to = position_of_largest(&values);
            if values[to] > values[told] {
                let gain = self.in_payoffs(&values[to] - &values[told], law, player);
                swaps.push(Switch { at: None, from: Some(told), to, gain });
            }
        }
        Ok(swaps)
    }

    /// A best response at each profile that has mass, where it gains. On pure Nash equilibria there are none.
    pub fn best_responses(&self, law: &JointLaw, player: usize) -> Vec<Switch> {
        let (table, mut responses) = (&self.tables[player], Vec::new());
        for line in self.shape.lines(player) {
            let to = position_of_largest(&line.profiles().map(|profile| &table[profile]).collect::<Vec<_>>());
            for (from, at) in line.profiles().enumerate() {
                let gain = &law.weights[at] * (&table[line.profile(to)] - &table[at]);
                if !gain.is_zero() {
                    responses.push(Switch {
                        at: Some(at),
                        from: Some(from),
                        to,
                        gain: self.in_payoffs(gain, law, player),
                    });
                }
            }
        }
        responses
    }

    fn in_payoffs(&self, gain: IBig, law: &JointLaw, player: usize) -> Exact {
        Exact::from_parts_signed(gain, &law.total * &self.denominators[player])
    }
}
