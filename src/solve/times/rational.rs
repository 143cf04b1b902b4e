//! A small chain in exact fractions, which prove a tie that intervals can only bracket.

use dashu_base::Abs;

use crate::error::Result;
use crate::markov::source::{AnySource, SourceIn};
use crate::markov::{Facts, Objective, Start};
use crate::number::{Enclosed, Exact};

/// The most states and steps. The fractions grow with both.
const MOST: usize = 64;

/// P, where its entries are fractions: for a matrix, and for a rule at β = 0 or on flat payoffs.
pub struct Rational(Vec<Vec<Exact>>);

fn total(terms: impl Iterator<Item = Exact>) -> Exact {
    terms.fold(Exact::ZERO, |total, term| total + term)
}

impl Rational {
    /// `None` if the chain is not of that kind, or it or its number of `steps` is too large.
    pub fn new(source: &dyn AnySource, facts: &Facts, steps: usize) -> Result<Option<Self>> {
        if facts.continuous || facts.states.max(steps) > MOST {
            return Ok(None);
        }
        let Some(moves) = Enclosed::decided(|| SourceIn::<Enclosed>::moves(source, 128))? else { return Ok(None) };
        let row = |from: usize| {
            let mut row = vec![Exact::ZERO; facts.states];
            for (to, chance) in moves.row(from) {
                row[to] = chance.interval.to_exact()?;
            }
            Some(row)
        };
        Ok((0..facts.states).map(row).collect::<Option<_>>().map(Self))
    }

    /// P^`steps` applied to `function`.
    fn means(&self, function: Vec<Exact>, steps: usize) -> Vec<Exact> {
        let step =
            |values: Vec<Exact>| self.0.iter().map(|row| total(row.iter().zip(&values).map(|(p, v)| p * v))).collect();
        (0..steps).fold(function, |values, _| step(values))
    }

    /// The stationary law, by elimination down to the `recurrent` state.
    fn law(&self, recurrent: usize) -> Vec<Exact> {
        let (mut moves, mut left) = (self.0.clone(), (0..self.0.len()).collect::<Vec<usize>>());
        left.swap(0, recurrent);
        for last in (1..left.len()).rev() {
            let (gone, rest) = (left[last], &left[..last]);
            let pivot = total(rest.iter().map(|&to| moves[gone][to].clone()));
            for &from in rest {
                moves[from][gone] /= &pivot;
                for &to in rest {
                    let through = &moves[from][gone] * &moves[gone][to];
                    moves[from][to] += through;
                }
            }
        }
        let mut visits = vec![Exact::ONE; left.len()];
        for (place, &state) in left.iter().enumerate().skip(1) {
            visits[state] = total(left[..place].iter().map(|&from| &visits[from] * &moves[from][state]));
        }
        let all = total(visits.iter().cloned());
        visits.into_iter().map(|visits| visits / &all).collect()
    }

    /// The largest total variation from the stationary law after `steps`, for a chain with one closed class.
    pub fn worst_distance(&self, recurrent: usize, steps: usize) -> Exact {
        let mut distances = vec![Exact::ZERO; self.0.len()];
        for (end, mass) in self.law(recurrent).into_iter().enumerate() {
            let chances = self.means((0..self.0.len()).map(|state| u8::from(state == end).into()).collect(), steps);
            distances.iter_mut().zip(chances).for_each(|(distance, chance)| *distance += (chance - &mass).abs());
        }
        distances.into_iter().max().unwrap_or_default() / Exact::from(2)
    }

    /// The regret after `steps` from `start`, or from the worst start.
    pub fn regret(&self, start: Option<&Start>, objective: &Objective, steps: usize) -> Exact {
        let later = Objective::new(self.means(objective.values().to_vec(), steps).into());
        objective.max() - later.max()
            + start.map_or_else(|| later.range().clone(), |start| later.regret_at_start(start))
    }
}
