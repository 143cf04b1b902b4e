//! Playing a game on count vectors one profile at a time.

use super::{Playable, Position};
use crate::game::SymmetricGame;
use crate::number::Exact;

impl Playable for SymmetricGame {
    fn counts(&self) -> Vec<usize> {
        vec![self.counts().actions(); self.counts().players()]
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        let vector = self.counts().vector(self.counts().state_of_actions(actions.iter().copied()));
        crowd(actions, vector.to_vec(), |vector, own, action| self.payoff(vector, own, action))
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        Some(self.potential().values()[self.counts().state_of_actions(actions.iter().copied())].clone())
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        self.welfare_of(self.counts().state_of_actions(actions.iter().copied()))
    }

    fn name(&self, _player: usize, action: usize) -> String {
        self.action_name(action)
    }
}

/// Players at `actions`, whose count is `vector`. One who plays `own` gets `payoff(vector, own, action)` from an action.
pub(in crate::game) fn crowd<'a>(
    actions: &[usize],
    vector: Vec<usize>,
    payoff: impl Fn(&[usize], usize, usize) -> Exact + 'a,
) -> Box<dyn Position + 'a> {
    Box::new(Crowd { payoff, actions: actions.to_vec(), vector })
}

struct Crowd<F> {
    payoff: F,
    actions: Vec<usize>,
    vector: Vec<usize>,
}

impl<F: Fn(&[usize], usize, usize) -> Exact> Position for Crowd<F> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        (self.payoff)(&self.vector, self.actions[player], action)
    }

    fn switch(&mut self, player: usize, action: usize) {
        self.vector[std::mem::replace(&mut self.actions[player], action)] -= 1;
        self.vector[action] += 1;
    }
}
