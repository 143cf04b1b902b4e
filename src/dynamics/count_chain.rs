//! The chain that a choice makes on the count vectors of a symmetric game or of a population.

use dashu_int::UBig;

use super::agents::{Agents, count_lines};
use super::choice::Choice;
use super::long_products::{PRODUCT_BITS, is_double};
use super::multinomial::{Draw, factorials, roundings, row_work, sum_of_draws};
use super::rows::{from_ranged_rows, from_rows_in_parallel};
use crate::chain::{Facts, Source, Sparse};
use crate::error::{Error, Result};
use crate::game::Moves;
use crate::limits;
use crate::number::{Big, Exact, Scalar};

/// How often some player on action j revises.
#[derive(Clone)]
pub(super) enum Clock {
    /// With probability v_j/N in each step.
    Steps,
    /// At N times this rate, however many are on j.
    Rate(Exact),
    /// Each player with this probability in each step, all at once.
    AtOnce(Exact),
}

pub(super) struct CountChain {
    agents: Agents,
    clock: Clock,
    facts: Facts,
}

impl CountChain {
    pub fn new(agents: Agents, clock: Clock) -> Self {
        let (counts, guarantees, moves) = (agents.game.counts(), agents.choice.guarantees(), agents.game.moves());
        let (states, players, actions, lines) =
            (counts.states(), counts.players(), counts.actions(), count_lines(counts));
        let (continuous, is_at_once) = (matches!(clock, Clock::Rate(_)), matches!(clock, Clock::AtOnce(_)));
        let is_connected = moves.is_none_or(|moves| moves.is_connected());
        let is_balanced = is_connected && (moves.is_none() || guarantees.tries_one_action) && !is_at_once;
        let reversible = guarantees.gibbs && is_balanced && agents.game.potential().is_ok();
        let has_lines = guarantees.memoryless && moves.is_none() && matches!(clock, Clock::Steps);
        let switches = (0..actions).map(|action| agents.reach(action).len() - 1).sum::<usize>();
        let facts = Facts {
            states,
            moves: if is_at_once { states * states } else { lines * switches + if continuous { 0 } else { states } },
            inner_states: (has_lines && (2..actions).contains(&players)).then_some(lines),
            extra_roundings: if is_at_once { roundings(counts) } else { agents.choice.extra_roundings() },
            continuous,
            ergodic: guarantees.explores && is_connected,
            reversible,
            positive_spectrum: reversible && guarantees.positive_spectrum && !continuous,
            ..Facts::default()
        };
        Self { agents, clock, facts }
    }

    /// How often some one of `count` players revises.
    fn frequency<S: Scalar>(&self, count: usize, bits: usize) -> S {
        let players = Exact::from(self.agents.game.counts().players());
        match &self.clock {
            Clock::Rate(rate) => S::from_exact(&(rate * players), bits),
            _ => S::from_exact(&(Exact::from(count) / players), bits),
        }
    }

    /// The moves from `state` where one player revises.
    fn row<S: Scalar>(&self, weights: &[S], state: usize, bits: usize) -> Result<Vec<(usize, S)>> {
        let mut vector = self.agents.game.counts().vector(state).to_vec();
        let (mut row, mut staying) = (Vec::new(), S::zero());
        for (from, count) in self.agents.played(state) {
            let frequency: S = self.frequency(count, bits);
            for (to, chance) in self.agents.revise(weights, state, from, bits)? {
                match to == from {
                    true => staying += chance * &frequency,
                    false => row.push((self.agents.after(&mut vector, from, to), chance * &frequency)),
                }
            }
        }
        row.extend((!self.facts.continuous && !staying.is_zero()).then_some((state, staying)));
        Ok(row)
    }

    /// P where each player revises with `probability`. Her chances, and their powers, are taken in `Fine`.
    fn moves_at_once<S: Scalar, Fine: Scalar>(&self, probability: &Exact, bits: usize) -> Result<Sparse<S>> {
        let (counts, Facts { states, moves, .. }) = (self.agents.game.counts(), &self.facts);
        let (work, limit) = (*states as f64 * row_work(counts), limits::SIMULTANEOUS_WORK);
        if work > limit {
            let work = limits::size_past(work, limit);
            return Err(Error::Limit(format!(
                "a step of all {} players at once takes about {work} products; the limit is {limit:e}",
                counts.players()
            )));
        }
        let (weights, factorials) = (self.agents.weights::<Fine>(bits), factorials(counts.players(), bits));
        let [revises, rests] = [probability, &(Exact::ONE - probability)].map(|chance| Fine::from_exact(chance, bits));
        from_ranged_rows(*states, *moves, |state| {
            let draw = |(from, count): (usize, usize)| {
                let mut law = vec![Fine::zero(); counts.actions()];
                law[from] = rests.clone();
                let chances = self.agents.revise(&weights, state, from, bits)?;
                chances.into_iter().for_each(|(to, chance)| law[to] += chance * &revises);
                Ok(Draw::new(count, &law, &factorials))
            };
            Ok(sum_of_draws(counts, &self.agents.played(state).map(draw).collect::<Result<Vec<_>>>()?))
        })
    }
}

impl Source for CountChain {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        match &self.clock {
            Clock::AtOnce(probability) if is_double::<S>() => self.moves_at_once::<S, Big>(probability, PRODUCT_BITS),
            Clock::AtOnce(probability) => self.moves_at_once::<S, S::Ranged>(probability, bits),
            Clock::Steps | Clock::Rate(_) => {
                let weights = self.agents.weights::<S::Ranged>(bits);
                from_ranged_rows(self.facts.states, self.facts.moves, |state| self.row(&weights, state, bits))
            }
        }
    }

    /// U takes a player out, which leaves a line; V puts her back. A line is numbered as its state with her on the first action.
    fn factors<S: Scalar>(&self, bits: usize) -> Result<Option<[Sparse<S>; 2]>> {
        let Some(lines) = self.facts.inner_states else { return Ok(None) };
        let (counts, states) = (self.agents.game.counts(), self.facts.states);
        let after = |state: usize, from, to| self.agents.after(&mut counts.vector(state).to_vec(), from, to);
        let entries = lines * counts.actions();
        let take_out = Sparse::from_rows(states, lines, entries, |state, row| {
            row.extend(
                self.agents.played(state).map(|(from, count)| (after(state, from, 0), self.frequency(count, bits))),
            );
        });
        let weights = self.agents.weights::<S::Ranged>(bits);
        let put_back = from_rows_in_parallel([lines, states, entries], || {
            |line, row: &mut Vec<(usize, S)>| {
                let chances = self.agents.revise(&weights, line, 0, bits)?;
                row.extend(chances.into_iter().map(|(to, chance)| (after(line, 0, to), chance.convert())));
                Ok(())
            }
        })?;
        Ok(Some([take_out, put_back]))
    }

    /// e^{βΦ}; in steps, times the number of profiles with those counts; and for uniform trials, times Π_i #C(a_i).
    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        let (Agents { game, choice, .. }, is_known) = (&self.agents, self.facts.reversible);
        let weights = choice.rationality().filter(|_| is_known)?.weights::<S>(game.potential().ok()?.values(), bits);
        if self.facts.continuous {
            return Some(weights);
        }
        let moves = game.moves().filter(|_| !self.agents.has_symmetric_trials());
        let weigh = |(state, (weight, size)): (usize, (S, UBig))| {
            let reach = |moves: &Moves| {
                self.agents
                    .played(state)
                    .map(|(action, count)| UBig::from(moves.reach(0, action).len()).pow(count))
                    .product()
            };
            weight * S::from_exact(&(size * moves.map_or(UBig::ONE, reach)).into(), bits)
        };
        Some(weights.into_iter().zip(game.counts().multiplicities()).enumerate().map(weigh).collect())
    }
}
