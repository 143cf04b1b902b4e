//! Playing a symmetric game one profile at a time.

use super::{Playable, Position};
use crate::game::SymmetricGame;
use crate::number::Exact;

impl Playable for SymmetricGame {
    fn counts(&self) -> Vec<usize> {
        vec![self.counts().actions(); self.counts().players()]
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        let state = self.counts().state_of_actions(actions.iter().copied());
        Box::new(Crowd { game: self, actions: actions.to_vec(), vector: self.counts().vector(state).to_vec() })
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

struct Crowd<'a> {
    game: &'a SymmetricGame,
    actions: Vec<usize>,
    vector: Vec<usize>,
}

impl Position for Crowd<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        self.game.payoff(&self.vector, self.actions[player], action)
    }

    fn switch(&mut self, player: usize, action: usize) {
        self.vector[std::mem::replace(&mut self.actions[player], action)] -= 1;
        self.vector[action] += 1;
    }
}
