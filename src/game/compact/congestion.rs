//! Congestion games, weighted or not.

use super::{Playable, Position, require_compact_players, tabulate};
use crate::error::{Error, Result};
use crate::game::{Game, Sense};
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
    pub(crate) notes: Vec<String>,
}

impl Congestion {
    /// The game of these `users`. A table of costs must reach the heaviest load that they can make.
    pub(crate) fn new(resources: Vec<Resource>, mut users: Vec<User>) -> Result<Self> {
        if users.is_empty() {
            return Err(Error::Input("a game needs at least one player".into()));
        }
        require_compact_players(users.len())?;
        let mut weights: Vec<Vec<&Exact>> = vec![Vec::new(); resources.len()];
        for (player, user) in users.iter_mut().enumerate() {
            user.strategies.iter_mut().for_each(|strategy| strategy.sort_unstable());
            let usable = user.usable(&resources).map_err(|error| error.at(format!("player {}", player + 1)))?;
            usable.into_iter().for_each(|resource| weights[resource].push(&user.weight));
        }
        let mut has_potential = true;
        for (Resource { name, delay }, weights) in resources.iter().zip(weights) {
            require_defined(delay, &weights).map_err(|error| error.at(format!("resource `{name}`")))?;
            has_potential &= delay.is_affine() || weights.iter().all(|weight| *weight == weights[0]);
        }
        Ok(Self { resources, users, has_potential, notes: Vec::new() })
    }

    /// The resources.
    pub(crate) fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The players.
    pub(crate) fn users(&self) -> &[User] {
        &self.users
    }

    /// The same game as tables of costs.
    pub fn tabulate(&self) -> Result<Game> {
        Ok(tabulate(self, Sense::Costs)?.with_notes(self.notes.clone()))
    }

    /// Lets the players enter one by one: the loads in the end, and the sum of what each paid on entering.
    fn enter(&self, actions: &[usize]) -> (Vec<Exact>, Exact) {
        let (mut loads, mut paid) = (vec![Exact::ZERO; self.resources.len()], Exact::ZERO);
        for (user, &action) in self.users.iter().zip(actions) {
            for &resource in &user.strategies[action] {
                loads[resource] += &user.weight;
                paid += &user.weight * self.resources[resource].delay.at(&loads[resource]);
            }
        }
        (loads, paid)
    }
}

impl User {
    /// The resources that some strategy uses, once the weight and the sorted strategies are checked.
    fn usable(&self, resources: &[Resource]) -> Result<Vec<usize>> {
        if self.weight <= Exact::ZERO {
            return Err(Error::Input(format!("the weight is {}, but must be positive", exact_text(&self.weight))));
        }
        if self.strategies.is_empty() {
            return Err(Error::Input("there is no strategy".into()));
        }
        let mut usable = self.strategies.concat();
        usable.sort_unstable();
        usable.dedup();
        if let Some(unknown) = usable.last().filter(|&&last| last >= resources.len()) {
            return Err(Error::Input(format!("resource {unknown} is not among the {} resources", resources.len())));
        }
        match self.strategies.iter().flat_map(|strategy| strategy.array_windows()).find(|[a, b]| a == b) {
            Some(pair) => Err(Error::Input(format!("a strategy lists `{}` twice", resources[pair[0]].name))),
            None => Ok(usable),
        }
    }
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
        self.has_potential.then(|| -self.enter(actions).1)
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
