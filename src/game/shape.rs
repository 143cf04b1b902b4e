//! How profiles are numbered.

use crate::error::{Error, Result};
use crate::limits;

/// The players' action counts. Profiles are numbered with the first player outermost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    counts: Vec<usize>,
    strides: Vec<usize>,
}

/// The profiles that one player can reach while the others keep their actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    first: usize,
    stride: usize,
    actions: usize,
}

impl Line {
    /// The profile in which the player takes `action`.
    #[inline]
    pub fn profile(self, action: usize) -> usize {
        self.first + action * self.stride
    }

    /// The profiles, in the order of the player's actions.
    #[inline]
    pub fn profiles(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        (0..self.actions).map(move |action| self.profile(action))
    }
}

impl Shape {
    /// Refuses a game with no player, a player with no action, and too many profiles or players.
    pub fn new(counts: Vec<usize>) -> Result<Self> {
        if counts.is_empty() {
            return Err(Error::Input("a game needs at least one player".into()));
        }
        if let Some(player) = counts.iter().position(|&count| count == 0) {
            return Err(Error::Input(format!("player {} has no action", player + 1)));
        }
        let decades: f64 = counts.iter().map(|&count| (count as f64).log10()).sum();
        let profiles = counts.iter().try_fold(1usize, |product, &count| product.checked_mul(count));
        if profiles.is_none_or(|profiles| profiles > limits::PROFILES) {
            let size = profiles.map_or(format!("about 1e{decades:.0}"), |profiles| profiles.to_string());
            return Err(Error::Limit(format!("the game has {size} profiles; the limit is {}", limits::PROFILES)));
        }
        if counts.len() > limits::TABLE_PLAYERS {
            let (players, limit) = (counts.len(), limits::TABLE_PLAYERS);
            return Err(Error::Limit(format!("the game has {players} players; the limit for tables is {limit}")));
        }
        let mut strides = vec![1; counts.len()];
        for player in (1..counts.len()).rev() {
            strides[player - 1] = strides[player] * counts[player];
        }
        Ok(Self { counts, strides })
    }

    /// Each player's number of actions.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// N, the number of players.
    pub fn players(&self) -> usize {
        self.counts.len()
    }

    /// n, the number of profiles.
    pub fn profiles(&self) -> usize {
        self.counts[0] * self.strides[0]
    }

    /// By how much the number of a profile rises with the action of `player`.
    #[inline]
    pub(crate) fn stride(&self, player: usize) -> usize {
        self.strides[player]
    }

    /// The action of `player` in `profile`.
    #[inline]
    pub fn action(&self, profile: usize, player: usize) -> usize {
        profile / self.strides[player] % self.counts[player]
    }

    /// Every player's action in `profile`.
    pub fn actions(&self, profile: usize) -> Vec<usize> {
        (0..self.players()).map(|player| self.action(profile, player)).collect()
    }

    /// The number of the profile with these actions.
    pub fn profile(&self, actions: &[usize]) -> usize {
        actions.iter().zip(&self.strides).map(|(action, stride)| action * stride).sum()
    }

    /// The line of `player` through `profile`.
    #[inline]
    pub(crate) fn line(&self, profile: usize, player: usize) -> Line {
        let stride = self.strides[player];
        Line { first: profile - self.action(profile, player) * stride, stride, actions: self.counts[player] }
    }

    /// Where that line stands among the [`lines`](Self::lines) of `player`.
    #[inline]
    pub(crate) fn line_number(&self, profile: usize, player: usize) -> usize {
        let stride = self.strides[player];
        profile / (stride * self.counts[player]) * stride + profile % stride
    }

    /// All the lines of `player`, in the order of their first profiles.
    pub(crate) fn lines(&self, player: usize) -> impl ExactSizeIterator<Item = Line> + use<> {
        let (stride, actions) = (self.strides[player], self.counts[player]);
        (0..self.profiles() / actions).map(move |index| Line {
            first: index / stride * stride * actions + index % stride,
            stride,
            actions,
        })
    }
}
