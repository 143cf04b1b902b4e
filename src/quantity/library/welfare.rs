//! Welfare: its mean, its best and its worst equilibrium, and the games for which those are bounded.

use std::sync::LazyLock;

use super::means::{mean, mean_residue};
use crate::equilibrium::{pure, pure_counts};
use crate::error::{Error, Result};
use crate::formula::Formula;
use crate::game::Coverage;
use crate::quantity::meter::{Kind, Meter, Quantity};
use crate::quantity::observed::welfare_of;
use crate::quantity::subject::Subject;

static WELFARE: LazyLock<Formula> = LazyLock::new(|| Formula::parse("welfare", &["welfare"]).expect("it is a name"));

/// E W under the stationary law μ.
pub static EXPECTED_WELFARE: Quantity = Quantity {
    residue: |modular, _| mean_residue(modular, (&*WELFARE).into(), &[]),
    ..Quantity::new("expected_welfare", "E W under μ, where W is the game's welfare, or else Σ U_i", |meter, _| {
        meter.action_counts()?;
        mean(meter, (&*WELFARE).into(), &[])
    })
};

pub static MAX_WELFARE: Quantity = Quantity::new("max_welfare", "The highest welfare of any profile", |meter, _| {
    meter.exactly(welfare_of(&meter.input().subject)?.iter().max().cloned().unwrap_or_default())
});

pub static WORST_NASH_WELFARE: Quantity =
    Quantity::new("worst_nash_welfare", "The least welfare of a pure Nash equilibrium, strict or not", |meter, _| {
        let subject = &meter.input().subject;
        let (welfare, equilibria) = (welfare_of(subject)?, equilibria(subject)?);
        let worst = equilibria.into_iter().map(|state| &welfare[state]).min();
        meter.exactly(worst.ok_or_else(|| Error::Undefined("the game has no pure equilibrium".into()))?.clone())
    });

pub static IS_COVERAGE: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "is_coverage",
        "Whether the game was given as a coverage game, with no other welfare",
        |meter, _| meter.exactly(u8::from(coverage(meter).is_some())),
    )
};

pub static IS_CONCAVE: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "is_concave",
        "Whether it is a coverage game in which each resource's worth is concave and nondecreasing in its users",
        |meter, _| meter.exactly(u8::from(coverage(meter).is_some_and(Coverage::is_concave))),
    )
};

fn coverage<'m>(meter: &'m Meter<'_>) -> Option<&'m Coverage> {
    if let Subject::Game(game) = &meter.input().subject { game.coverage() } else { None }
}

/// The pure equilibria, among the states of `subject`.
fn equilibria(subject: &Subject) -> Result<Vec<usize>> {
    Ok(match subject {
        Subject::Game(game) => pure(game),
        Subject::Symmetric(game) => pure_counts(game.counts(), |vector, own, action| game.payoff(vector, own, action)),
        Subject::Population(game) => {
            pure_counts(game.counts()?, |vector, own, action| game.payoff(vector, own, action))
        }
        Subject::Matrix(_) => Vec::new(),
    })
}
