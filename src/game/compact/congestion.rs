//! Congestion games, weighted or not.

use super::fill::{Entrants, Values, fill};
use super::playable::{Playable, Position, entry, require_compact_players, total_utility};
use super::strategies::usable;
use crate::error::{Error, Result};
use crate::game::extras::Extras;
use crate::game::moves::Moves;
use crate::game::shape::Shape;
use crate::limits;
use crate::number::{Exact, exact_text};

/// c_e(x): what a resource costs each unit of weight on it, when their total is the load x.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Delay {
    /// c(1), c(2), …, for whole loads.
    Table(Vec<Exact>),
    /// a₀, a₁, … of c(x) = a₀ + a₁x + …, for any load.
    Polynomial(Vec<Exact>),
}

impl Delay {
    fn at(&self, load: &Exact) -> Exact {
        match self {
            Self::Table(costs) => costs[usize::try_from(load.numerator()).expect("the loads were checked") - 1].clone(),
            Self::Polynomial(terms) => terms.iter().rev().fold(Exact::ZERO, |value, term| value * load + term),
        }
    }

    fn is_affine(&self) -> bool {
        match self {
            Self::Table(costs) => costs.windows(3).all(|c| &c[1] - &c[0] == &c[2] - &c[1]),
            Self::Polynomial(terms) => terms.iter().skip(2).all(Exact::is_zero),
        }
    }
}

/// Something that players share, such as an edge of a network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resource {
    /// Its name.
    pub name: String,
    /// Its cost at each load.
    pub delay: Delay,
}

/// A player of a congestion game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct User {
    /// The load that she puts on each resource that she uses; 1 in an unweighted game.
    pub weight: Exact,
    /// Her actions: each is a set of resources, by their numbers from 0.
    pub strategies: Vec<Vec<usize>>,
}

/// Player i picks a set s_i of resources, and pays w_i Σ_{e ∈ s_i} c_e(f_e), where f_e is the total weight on e.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Congestion {
    resources: Vec<Resource>,
    users: Vec<User>,
    has_potential: bool,
    pub(crate) extras: Extras,
}

impl Congestion {
    /// The game of these `users`. A table of costs must reach the heaviest load that they can make.
    pub(crate) fn new(resources: Vec<Resource>, mut users: Vec<User>) -> Result<Self> {
        require_compact_players(users.len())?;
        let mut weights: Vec<Vec<&Exact>> = vec![Vec::new(); resources.len()];
        let names: Vec<&str> = resources.iter().map(|resource| &*resource.name).collect();
        for (player, User { weight, strategies }) in users.iter_mut().enumerate() {
            let usable = require_positive(weight).and_then(|()| usable(strategies, &names));
            let usable = usable.map_err(|error| error.at(format!("player {}", player + 1)))?;
            usable.into_iter().for_each(|resource| weights[resource].push(weight));
        }
        let mut has_potential = true;
        for (Resource { name, delay }, weights) in resources.iter().zip(weights) {
            require_defined(delay, &weights).map_err(|error| error.at(format!("resource `{name}`")))?;
            has_potential &= delay.is_affine() || weights.iter().all(|weight| *weight == weights[0]);
        }
        Ok(Self { resources, users, has_potential, extras: Extras::default() })
    }

    /// The resources.
    pub(crate) fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The players.
    pub(crate) fn users(&self) -> &[User] {
        &self.users
    }

    pub(super) fn has_potential(&self) -> bool {
        self.has_potential
    }

    fn empty(&self) -> Loads<'_> {
        Loads { game: self, loads: vec![Exact::ZERO; self.resources.len()] }
    }

    /// What the players pay on entering one by one, or what the `last` pays, negated.
    pub(super) fn entry_values(&self, shape: &Shape, last: Option<usize>) -> Values {
        Values::Fractions(fill(shape, last, self.empty()))
    }

    /// Lets the players enter one by one: the loads in the end, and the sum of what each paid on entering, negated.
    fn enter(&self, actions: &[usize]) -> (Vec<Exact>, Exact) {
        let mut entrants = self.empty();
        let entries = actions.iter().enumerate().map(|(player, &action)| entrants.enter(player, action));
        let total = entries.fold(Exact::ZERO, |total, utility| total + utility);
        (entrants.loads, total)
    }
}

struct Loads<'a> {
    game: &'a Congestion,
    loads: Vec<Exact>,
}

impl Entrants<Exact> for Loads<'_> {
    fn enter(&mut self, player: usize, action: usize) -> Exact {
        let (User { weight, strategies }, mut utility) = (&self.game.users[player], Exact::ZERO);
        for &resource in &strategies[action] {
            self.loads[resource] += weight;
            utility -= self.game.resources[resource].delay.at(&self.loads[resource]);
        }
        utility * weight
    }

    fn leave(&mut self, player: usize, action: usize) {
        let User { weight, strategies } = &self.game.users[player];
        strategies[action].iter().for_each(|&resource| self.loads[resource] -= weight);
    }
}

fn require_positive(weight: &Exact) -> Result<()> {
    if *weight > Exact::ZERO {
        return Ok(());
    }
    Err(Error::Input(format!("the weight is {}, but must be positive", exact_text(weight))))
}

/// Checks that `delay` has a cost for every load that users of these `weights` can make.
fn require_defined(delay: &Delay, weights: &[&Exact]) -> Result<()> {
    let heaviest = weights.iter().fold(Exact::ZERO, |load, weight| load + *weight);
    match delay {
        Delay::Polynomial(terms) if terms.len() > limits::DELAY_DEGREE + 1 => {
            Err(Error::Limit(format!("the degree is {}; the limit is {}", terms.len() - 1, limits::DELAY_DEGREE)))
        }
        Delay::Table(_) if weights.iter().any(|weight| !weight.denominator().is_one()) => Err(Error::Input(
            "a list gives costs at whole loads only, but a player's weight is not whole\n\
             help: write the cost as {\"polynomial\": [a0, a1, …]}"
                .into(),
        )),
        Delay::Table(costs) if heaviest > Exact::from(costs.len()) => Err(Error::Input(format!(
            "{} costs are listed, but the load can reach {heaviest}\nhelp: list a cost for each load from 1 up",
            costs.len()
        ))),
        _ => Ok(()),
    }
}

impl Playable for Congestion {
    fn counts(&self) -> Vec<usize> {
        self.users.iter().map(|user| user.strategies.len()).collect()
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        Box::new(Traffic { game: self, actions: actions.to_vec(), loads: self.enter(actions).0 })
    }

    /// Rosenthal's Σ_e Σ_{k ≤ f_e} c_e(k), negated like the costs. It is what the players pay on entering
    /// one by one. With weights that sum is a potential as long as their order does not matter: if on
    /// each resource the cost is affine, or the weights are equal.
    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        self.has_potential.then(|| self.enter(actions).1)
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        let given = self.extras.welfare.as_ref().map(|table| entry(table, self.counts(), actions));
        given.unwrap_or_else(|| total_utility(&*self.position(actions), actions))
    }

    fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }
}

struct Traffic<'a> {
    game: &'a Congestion,
    actions: Vec<usize>,
    loads: Vec<Exact>,
}

impl Position for Traffic<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        let User { weight, strategies } = &self.game.users[player];
        let delay = |resource: &usize| {
            let (delay, load) = (&self.game.resources[*resource].delay, &self.loads[*resource]);
            let is_on_it = strategies[self.actions[player]].binary_search(resource).is_ok();
            if is_on_it { delay.at(load) } else { delay.at(&(load + weight)) }
        };
        strategies[action].iter().fold(Exact::ZERO, |utility, resource| utility - delay(resource)) * weight
    }

    fn switch(&mut self, player: usize, action: usize) {
        let User { weight, strategies } = &self.game.users[player];
        let left = std::mem::replace(&mut self.actions[player], action);
        strategies[left].iter().for_each(|&resource| self.loads[resource] -= weight);
        strategies[action].iter().for_each(|&resource| self.loads[resource] += weight);
    }
}
