//! A choice whose type is chosen at run time, so that each chain is compiled once for all choices.

use std::any::Any;
use std::sync::Arc;

use super::beta::Beta;
use super::choice::{Choice, Revision};
use super::guarantees::Guarantees;
use crate::error::Result;
use crate::game::Game;
use crate::number::{Big, Enclosed, Leading, Residue, Scalar, Wide};

type Chances<S> = Box<dyn Fn(&Revision<'_, S>) -> Result<Vec<S>> + Send + Sync>;
type Observe = dyn Fn(&Game) -> Result<Game> + Send + Sync;

/// Any [`Choice`]. It works in each arithmetic that does not underflow, which is `S::Ranged` for a source's `S`.
#[derive(Clone)]
pub(super) struct AnyChoice {
    /// The [`Chances`] in each arithmetic.
    arithmetics: Arc<[Box<dyn Any + Send + Sync>]>,
    observe: Arc<Observe>,
    beta: Option<Beta>,
    guarantees: Guarantees,
    sees_levels: bool,
    extra_roundings: usize,
}

fn chances_in<S: Scalar>(choice: &Arc<impl Choice>) -> Box<dyn Any + Send + Sync> {
    let choice = choice.clone();
    Box::<Chances<S>>::new(Box::new(move |at| choice.chances(at)))
}

impl AnyChoice {
    pub fn new(choice: impl Choice) -> Self {
        let choice = Arc::new(choice);
        let arithmetics = [
            chances_in::<Wide>,
            chances_in::<Big>,
            chances_in::<Enclosed>,
            chances_in::<Residue>,
            chances_in::<Leading>,
        ];
        Self {
            arithmetics: arithmetics.map(|erase| erase(&choice)).into(),
            beta: choice.rationality().cloned(),
            guarantees: choice.guarantees(),
            sees_levels: choice.sees_levels(),
            extra_roundings: choice.extra_roundings(),
            observe: Arc::new(move |game| choice.observe(game)),
        }
    }
}

impl Choice for AnyChoice {
    fn rationality(&self) -> Option<&Beta> {
        self.beta.as_ref()
    }

    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        let chances = self.arithmetics.iter().find_map(|any| any.downcast_ref::<Chances<S>>());
        chances.expect("sources compute in the arithmetics that are listed")(at)
    }

    fn guarantees(&self) -> Guarantees {
        self.guarantees
    }

    fn sees_levels(&self) -> bool {
        self.sees_levels
    }

    fn extra_roundings(&self) -> usize {
        self.extra_roundings
    }

    fn observe(&self, game: &Game) -> Result<Game> {
        (self.observe)(game)
    }
}
