//! What the payoffs say of the players' gains. All is exact.

use crate::error::{Error, Result};
use crate::game::Incentives;
use crate::quantity::meter::{Kind, Meter, Quantity};
use crate::quantity::subject::Subject;

pub static LOCAL_CHANGE: Quantity =
    Quantity::new("local_change", "The most that one move changes the mover's utility", |meter, _| {
        meter.exactly(incentives(meter)?.local_change())
    });

pub static INTERACTION: Quantity =
    Quantity::new("interaction", "The most that one player's move changes another's gain from a move", |meter, _| {
        meter.exactly(incentives(meter)?.interaction()?)
    });

pub static MAX_DEGREE: Quantity = Quantity::new(
    "max_degree",
    "The largest degree of the graph that joins two players if either changes the other's gains",
    |meter, _| meter.exactly(incentives(meter)?.graph()?.max_degree()),
);

pub static CUTWIDTH: Quantity = Quantity {
    kind: Kind::Bracket,
    ..Quantity::new(
        "cutwidth",
        "The least, over orderings of the players, of the most edges of that graph that leave an initial segment",
        |meter, _| {
            let [lower, upper] = incentives(meter)?.graph()?.cutwidth().map(|end| meter.fraction(end));
            meter.within(if lower == upper { lower } else { lower.hull(&upper) })
        },
    )
};

pub static HAS_POTENTIAL: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new("has_potential", "Whether the game has a potential Φ", |meter, _| {
        meter.exactly(u8::from(meter.potential().is_ok()))
    })
};

pub static HAS_DOMINANT_ACTIONS: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "has_dominant_actions",
        "Whether each player has an action that is always a best response",
        |meter, _| meter.exactly(u8::from(incentives(meter)?.has_dominant_actions())),
    )
};

pub static IS_ISING: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "is_ising",
        "Whether the actions are spins ±1, and Φ is Σ s_i s_j over the edges of a graph, up to a constant",
        |meter, _| meter.exactly(u8::from(incentives(meter)?.is_ising())),
    )
};

fn incentives<'a>(meter: &'a Meter<'_>) -> Result<Incentives<'a>> {
    match &meter.input().subject {
        Subject::Game(game) => Ok(Incentives::Tables(game)),
        Subject::Symmetric(game) => Ok(Incentives::Symmetric(game)),
        Subject::Population(game) => Ok(Incentives::Population(game)),
        Subject::Matrix(_) => Err(Error::Undefined("a matrix has no game".into())),
    }
}
