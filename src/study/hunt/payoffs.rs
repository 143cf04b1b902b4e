//! The payoffs of a game in a search, as whole numbers.

use std::sync::Arc;

use super::cover::Cover;
use super::resize::Resize;
use crate::error::Result;
use crate::game::{AnyGame, Counts, Game, Sense, Shape, SymmetricGame};
use crate::number::Exact;

/// Payoffs are whole multiples of 1/`UNIT`, times a scale.
pub(super) const UNIT: i32 = 10_000;

/// The states on which payoffs are listed.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Each player's number of actions.
    counts: Arc<[usize]>,
    numbering: Arc<Numbering>,
}

#[derive(Debug)]
enum Numbering {
    Profiles(Shape),
    CountVectors(Counts),
}

impl Layout {
    /// On count vectors, all players have the first one's number of actions.
    pub fn new(counts: Vec<usize>, on_count_vectors: bool) -> Result<Self> {
        let numbering = match on_count_vectors {
            true => Numbering::CountVectors(Counts::new(counts.len(), counts[0])?),
            false => Numbering::Profiles(Shape::new(counts.clone())?),
        };
        Ok(Self { counts: counts.into(), numbering: numbering.into() })
    }

    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    pub fn players(&self) -> usize {
        self.counts.len()
    }

    /// The number of players, and the most actions that one has.
    pub fn size(&self) -> [usize; 2] {
        [self.players(), self.counts.iter().copied().max().unwrap_or(1)]
    }

    pub fn states(&self) -> usize {
        match &*self.numbering {
            Numbering::Profiles(shape) => shape.profiles(),
            Numbering::CountVectors(counts) => counts.states(),
        }
    }

    /// The actions in `state`; of a count vector, in ascending order.
    pub fn actions(&self, state: usize) -> Vec<usize> {
        match &*self.numbering {
            Numbering::Profiles(shape) => shape.actions(state),
            Numbering::CountVectors(counts) => {
                let groups = counts.vector(state).iter().enumerate();
                groups.flat_map(|(action, &count)| std::iter::repeat_n(action, count)).collect()
            }
        }
    }

    pub fn state(&self, actions: &[usize]) -> usize {
        match &*self.numbering {
            Numbering::Profiles(shape) => shape.profile(actions),
            Numbering::CountVectors(counts) => counts.state_of_actions(actions.iter().copied()),
        }
    }

    /// The `payoff` of the actions in each state.
    pub fn table(&self, mut payoff: impl FnMut(Vec<usize>) -> i32) -> Vec<i32> {
        (0..self.states()).map(|state| payoff(self.actions(state))).collect()
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.counts == other.counts
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Payoffs {
    pub layout: Layout,
    /// One table that all players share, or one for each. A game of `generate` has none: it is made when it is tried.
    pub tables: Vec<Vec<i32>>,
    /// Who can cover what, in a coverage game. Its one table is then over the resources, and not the states.
    pub cover: Option<Cover>,
}

impl Payoffs {
    pub fn values(&self) -> impl Iterator<Item = i32> {
        self.tables.iter().flatten().copied()
    }

    /// The least and the greatest payoff.
    pub fn extremes(&self) -> [i32; 2] {
        [self.values().min().unwrap_or(0), self.values().max().unwrap_or(UNIT)]
    }

    /// The distinct payoffs, ascending.
    pub fn levels(&self) -> Vec<i32> {
        let mut levels: Vec<i32> = self.values().collect();
        levels.sort_unstable();
        levels.dedup();
        levels
    }

    pub fn mapped(&self, mut change: impl FnMut(i32) -> i32) -> Self {
        let mut changed = self.clone();
        changed.tables.iter_mut().flatten().for_each(|value| *value = change(*value));
        changed
    }

    /// The same payoffs on the `layout` that `change` leads to.
    pub fn resized(&self, change: Resize, layout: Layout) -> Self {
        if let Some(cover) = &self.cover {
            return Self { layout, tables: self.tables.clone(), cover: Some(cover.resized(change)) };
        }
        let before = &self.layout;
        let moved =
            |old: &Vec<i32>| layout.table(|actions| old[before.state(&change.source(actions, before.counts()))]);
        let mut tables: Vec<Vec<i32>> = self.tables.iter().map(moved).collect();
        match change {
            Resize::HoldPlayer(player, _) if tables.len() > 1 => _ = tables.remove(player),
            Resize::AddPlayer(_) if tables.len() > 1 => tables.push(tables[0].clone()),
            _ => {}
        }
        Self { layout, tables, cover: None }
    }

    /// The game in which a payoff of [`UNIT`] is worth `scale`.
    pub fn game(&self, scale: &Exact) -> Result<AnyGame> {
        let (top, bottom) = (scale.numerator(), scale.denominator() * UNIT.unsigned_abs());
        let exact = |table: &Vec<i32>| -> Vec<Exact> {
            table.iter().map(|&value| Exact::from_parts(top * value, bottom.clone())).collect()
        };
        if let Some(cover) = &self.cover {
            return cover.game(exact(&self.tables[0])).map(AnyGame::from);
        }
        Ok(match (&*self.layout.numbering, &self.tables[..]) {
            (Numbering::CountVectors(counts), tables) => {
                AnyGame::Symmetric(SymmetricGame::new(counts.clone(), exact(&tables[0]))?)
            }
            (Numbering::Profiles(shape), [shared]) => Game::from_potential(shape.clone(), exact(shared))?.into(),
            (Numbering::Profiles(shape), tables) => {
                Game::from_payoffs(shape.clone(), Sense::Utilities, tables.iter().map(exact).collect())?.into()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(change: Resize, counts: &[usize], on_count_vectors: bool) -> Vec<i32> {
        let layout = Layout::new(counts.to_vec(), on_count_vectors).unwrap();
        let payoffs = Payoffs { tables: vec![(0..layout.states() as i32).collect()], layout, cover: None };
        payoffs.resized(change, Layout::new(change.counts(counts), on_count_vectors).unwrap()).tables.remove(0)
    }

    #[test]
    fn a_change_of_size_keeps_the_payoffs_that_remain() {
        assert_eq!(after(Resize::HoldPlayer(1, 2), &[2, 3], false), [2, 5]);
        assert_eq!(after(Resize::AddPlayer(2), &[3], false), [0, 0, 1, 1, 2, 2]);
        assert_eq!(after(Resize::DropAction(None, 1), &[3, 3], false), [0, 2, 6, 8]);
        assert_eq!(after(Resize::CopyAction(Some(1), 0), &[2, 2], false), [0, 1, 0, 2, 3, 2]);
        // Of (3,0), (2,1), (1,2) and (0,3), the last three have a player on the second action.
        assert_eq!(after(Resize::HoldPlayer(0, 1), &[2, 2, 2], true), [1, 2, 3]);
    }
}
