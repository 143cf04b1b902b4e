//! The parameters, and the sizes of the game. All are exact.

use dashu_int::UBig;

use crate::dynamics::CountGame;
use crate::quantity::meter::{Lumping, Quantity};
use crate::quantity::states::States;

pub static BETA: Quantity = Quantity::new("beta", "The rationality β, on the payoffs as given", |meter, _| {
    meter.exactly(meter.beta()?.clone())
});

pub static EPSILON: Quantity = Quantity {
    reads: &["epsilon"],
    ..Quantity::new("epsilon", "The target precision ε", |meter, _| meter.exactly(meter.epsilon().clone()))
};

pub static PLAYERS: Quantity =
    Quantity::new("players", "The number of players N", |meter, _| meter.exactly(meter.action_counts()?.len()));

pub static ACTIONS: Quantity = Quantity::new("actions", "The most actions that a player has", |meter, _| {
    meter.exactly(meter.action_counts()?.into_iter().max().unwrap_or(1))
});

pub static STATES: Quantity = Quantity::new(
    "states",
    "The number of profiles, or of states of a matrix, of a population or of `modified`",
    |meter, _| {
        meter.exactly(match meter.states() {
            States::Counts(CountGame::Symmetric(game)) if !meter.parameters().rule.is_continuous() => {
                UBig::from(game.counts().actions()).pow(game.counts().players())
            }
            states => states.count().into(),
        })
    },
);

pub static RANGE: Quantity = Quantity::new("range", "max Φ − min Φ", |meter, _| {
    meter.exactly(meter.potential()?.max() - meter.potential()?.min())
});

pub static SCALE: Quantity =
    Quantity::new("scale", "s = max(1, range), the unit of ε", |meter, _| meter.exactly(meter.potential()?.scale()));

pub static LARGEST_BARRIER: Quantity = Quantity {
    lumping: Lumping::Lost,
    ..Quantity::new("largest_barrier", "The critical depth ζ: the largest barrier between two wells", |meter, _| {
        meter.potential()?;
        let wells = meter.full()?.states.wells()?;
        meter.exactly(wells.largest_barrier())
    })
};
