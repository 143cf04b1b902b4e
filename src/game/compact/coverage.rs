//! Coverage games (Marden and Wierman 2013): a welfare that adds over resources, and a utility designed from it.

use std::sync::Arc;

use super::fill::{Entrants, Sum, Summand, Values, fill};
use super::playable::{Playable, Position, entry, require_compact_players};
use super::strategies::usable;
use crate::error::{Error, Result};
use crate::game::extras::Extras;
use crate::game::moves::Moves;
use crate::game::names::Names;
use crate::game::shape::Shape;
use crate::number::Exact;

/// How the players' utilities follow from the welfare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Design {
    /// U_i = Σ W_r(n_r) − W_r(n_r − 1) over her resources, and Φ = W.
    Marginal,
    /// U_i = Σ W_r(n_r)/n_r over her resources, which is her Shapley value, and Φ = Σ_r Σ_{k ≤ n_r} W_r(k)/k.
    EqualShare,
    /// U_i = Φ = W.
    Identical,
}

impl Design {
    /// Their names, in the order of [`Self::ALL`].
    pub const NAMES: [&str; 3] = ["marginal", "equal-share", "identical"];
    /// Every design.
    pub const ALL: [Self; 3] = [Self::Marginal, Self::EqualShare, Self::Identical];

    /// Its name, such as `equal-share`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The design with this `name`, in any letter case. `shapley` is `equal-share`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace(['_', ' '], "-");
        Self::ALL.into_iter().find(|design| design.name() == name).or((name == "shapley").then_some(Self::EqualShare))
    }
}

/// Something to be covered, such as a cell of a field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// Its name.
    pub name: String,
    /// W_r(1), W_r(2), …: its worth to so many users. The last value repeats.
    pub values: Vec<Exact>,
}

impl Site {
    fn worth(&self, users: usize) -> &Exact {
        static NOTHING: Exact = Exact::ZERO;
        self.values[..users.min(self.values.len())].last().unwrap_or(&NOTHING)
    }

    /// What the last of so many `users` adds: to the potential under `design`, and so to the welfare if it is marginal.
    fn share(&self, users: usize, design: Design) -> Exact {
        match design {
            Design::EqualShare => self.worth(users) / Exact::from(users),
            Design::Marginal | Design::Identical => self.worth(users) - self.worth(users - 1),
        }
    }
}

/// An action is a set of resources. With n_r users on the resource r, the welfare is W = Σ_r W_r(n_r).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    sites: Arc<[Site]>,
    strategies: Arc<[Vec<Vec<usize>>]>,
    design: Design,
    /// The most users that each resource can have.
    most_users: Arc<[usize]>,
    pub(crate) names: Names,
    pub(crate) extras: Extras,
}

impl Coverage {
    /// The game in which each player has these `strategies`: sets of `sites`, by their numbers from 0.
    pub fn new(sites: Vec<Site>, mut strategies: Vec<Vec<Vec<usize>>>, design: Design) -> Result<Self> {
        require_compact_players(strategies.len())?;
        if let Some(site) = sites.iter().find(|site| site.values.is_empty()) {
            return Err(Error::Input(format!("the resource `{}` has no value", site.name)));
        }
        let (names, mut most_users): (Vec<&str>, Vec<usize>) = sites.iter().map(|site| (&*site.name, 0)).unzip();
        for (player, own) in strategies.iter_mut().enumerate() {
            let usable = usable(own, &names).map_err(|error| error.at(format!("player {}", player + 1)))?;
            usable.into_iter().for_each(|site| most_users[site] += 1);
        }
        let (strategies, most_users, (names, extras)) = (strategies.into(), most_users.into(), Default::default());
        Ok(Self { sites: sites.into(), strategies, design, most_users, names, extras })
    }

    /// The same game with a list of action names for each player.
    pub fn with_names(self, names: Vec<Vec<String>>) -> Result<Self> {
        Ok(Self { names: Names::new(&self.counts(), names)?, ..self })
    }

    /// The resources.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// Each player's actions, as ascending sets of resources.
    pub fn strategies(&self) -> &[Vec<Vec<usize>>] {
        &self.strategies
    }

    /// How the utilities follow from the welfare.
    pub fn design(&self) -> Design {
        self.design
    }

    /// Whether every W_r is concave and nondecreasing, from 0 up to the most users that it can have.
    pub fn is_concave(&self) -> bool {
        self.sites.iter().zip(&*self.most_users).all(|(site, &most)| {
            let users = 1..=most.min(site.values.len() + 1);
            let added: Vec<Exact> = users.map(|users| site.share(users, Design::Marginal)).collect();
            added.iter().chain([&Exact::ZERO]).is_sorted_by(|earlier, later| earlier >= later)
        })
    }

    /// The shares under `design` that all players get on entering one by one, or that the `last` gets.
    fn shares(&self, shape: &Shape, design: Design, last: Option<usize>) -> Values {
        let (mut starts, mut terms) = (Vec::new(), Vec::new());
        for (site, &most) in self.sites.iter().zip(&*self.most_users) {
            starts.push(terms.len());
            terms.extend((1..=most).map(|users| site.share(users, design)));
        }
        ShareSum { strategies: &self.strategies, starts, last }.values(shape, &terms)
    }

    pub(super) fn potential_values(&self, shape: &Shape) -> Values {
        self.shares(shape, self.design, None)
    }

    pub(super) fn utility_values(&self, shape: &Shape, player: usize) -> Values {
        self.shares(shape, self.design, (self.design != Design::Identical).then_some(player))
    }

    pub(super) fn welfare_values(&self, shape: &Shape) -> Values {
        self.shares(shape, Design::Marginal, None)
    }

    /// Lets the players enter one by one: the users of each resource in the end, and the sum of their shares.
    fn enter(&self, actions: &[usize], design: Design) -> (Vec<usize>, Exact) {
        let (mut users, mut total) = (vec![0; self.sites.len()], Exact::ZERO);
        for &site in self.strategies.iter().zip(actions).flat_map(|(own, &action)| &own[action]) {
            users[site] += 1;
            total += self.sites[site].share(users[site], design);
        }
        (users, total)
    }
}

struct ShareSum<'a> {
    strategies: &'a [Vec<Vec<usize>>],
    /// Where the shares of each resource start among the terms.
    starts: Vec<usize>,
    last: Option<usize>,
}

impl Sum for ShareSum<'_> {
    fn fill<T: Summand>(&self, shape: &Shape, terms: &[T]) -> Vec<T> {
        fill(shape, self.last, Shares { strategies: self.strategies, terms, next: self.starts.clone() })
    }
}

struct Shares<'a, T> {
    strategies: &'a [Vec<Vec<usize>>],
    terms: &'a [T],
    /// The place among the terms of the next user's share of each resource.
    next: Vec<usize>,
}

impl<T: Summand> Entrants<T> for Shares<'_, T> {
    fn enter(&mut self, player: usize, action: usize) -> T {
        let mut total = T::default();
        for &site in &self.strategies[player][action] {
            total += &self.terms[self.next[site]];
            self.next[site] += 1;
        }
        total
    }

    fn leave(&mut self, player: usize, action: usize) {
        self.strategies[player][action].iter().for_each(|&site| self.next[site] -= 1);
    }
}

impl Playable for Coverage {
    fn counts(&self) -> Vec<usize> {
        self.strategies.iter().map(Vec::len).collect()
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        let (users, welfare) = self.enter(actions, Design::Marginal);
        let welfare = (self.design == Design::Identical).then_some(welfare);
        Box::new(Placement { game: self, actions: actions.to_vec(), users, welfare })
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        Some(self.enter(actions, self.design).1)
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        let given = self.extras.welfare.as_ref().map(|table| entry(table, self.counts(), actions));
        given.unwrap_or_else(|| self.enter(actions, Design::Marginal).1)
    }

    fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    fn name(&self, player: usize, action: usize) -> String {
        self.names.name(player, action)
    }
}

struct Placement<'a> {
    game: &'a Coverage,
    actions: Vec<usize>,
    users: Vec<usize>,
    /// W, if it is everybody's utility.
    welfare: Option<Exact>,
}

impl Placement<'_> {
    fn shares(&self, player: usize, action: usize) -> Exact {
        let own = &self.game.strategies[player];
        own[action].iter().fold(Exact::ZERO, |total, site| {
            let joins = own[self.actions[player]].binary_search(site).is_err();
            total + self.game.sites[*site].share(self.users[*site] + usize::from(joins), self.game.design)
        })
    }
}

impl Position for Placement<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        match &self.welfare {
            Some(welfare) => welfare + self.shares(player, action) - self.shares(player, self.actions[player]),
            None => self.shares(player, action),
        }
    }

    fn switch(&mut self, player: usize, action: usize) {
        self.welfare = self.welfare.is_some().then(|| self.utility(player, action));
        let (own, left) = (&self.game.strategies[player], std::mem::replace(&mut self.actions[player], action));
        own[left].iter().for_each(|&site| self.users[site] -= 1);
        own[action].iter().for_each(|&site| self.users[site] += 1);
    }
}
