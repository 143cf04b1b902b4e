//! What the views of equilibria and of a tested law share.

use crate::number::{Precision, Real, Scalar, parse_exact};
use crate::report::{Cell, Column};
use crate::study::{Breach, Concept, Equilibria, ValuedLaw};

/// How a page shows welfare: a game of costs has its total cost in that place, unless it has its own welfare.
#[derive(Clone, Copy)]
pub struct Total<'a> {
    pub payoffs: &'a str,
    pub has_own_welfare: bool,
}

impl Total<'_> {
    fn is_cost(self) -> bool {
        self.payoffs == "costs" && !self.has_own_welfare
    }

    pub fn word(self) -> &'static str {
        if self.is_cost() { "total cost" } else { "welfare" }
    }

    pub fn cell(self, welfare: &Real) -> Cell {
        if self.is_cost() { Real::zero() - welfare } else { welfare.clone() }.into()
    }

    /// Each player's utility, or in a game of costs her cost.
    pub fn list(self, utilities: &[Real]) -> String {
        let payoffs = Self { has_own_welfare: false, ..self };
        utilities.iter().map(|utility| payoffs.cell(utility).to_string()).collect::<Vec<_>>().join(", ")
    }
}

impl Equilibria {
    /// The name and the probability of each action that has one.
    pub(super) fn played<'a>(&self, player: usize, chances: &'a [String]) -> impl Iterator<Item = (String, &'a str)> {
        let played = chances.iter().enumerate().filter(|(_, chance)| *chance != "0");
        played.map(move |(action, chance)| (self.source.action_name(player, action), chance.as_str()))
    }

    /// The best and the worst law of each correlated concept that was found.
    pub(super) fn laws(&self) -> impl Iterator<Item = (Concept, &'static str, &ValuedLaw)> {
        let concepts = [(Concept::Correlated, &self.correlated), (Concept::CoarseCorrelated, &self.coarse_correlated)];
        let found = concepts.into_iter().filter_map(|(concept, found)| Some((concept, found.as_ref()?.as_ref()?)));
        found.flat_map(|(concept, found)| [(concept, "best", &found.best), (concept, "worst", &found.worst)])
    }
}

/// A probability as a number, unless its text is too long even to be read.
pub fn rounded(chance: &str) -> Cell {
    parse_exact(chance).map_or_else(|_| chance.into(), |exact| Precision::Double.real(&exact).into())
}

pub fn describe_breach(breach: &Breach) -> String {
    let players: Vec<String> = breach.coalition.iter().map(usize::to_string).collect();
    format!("players {} move to {}", players.join(", "), breach.to.join(","))
}

pub fn payoff_columns(players: usize) -> impl Iterator<Item = Column> {
    (1..=players).map(|player| Column::new(format!("payoff_{player}")))
}
