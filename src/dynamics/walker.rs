//! The inner loop of simulation. A choice is worked out when it is first met, and then looked up.

use std::ops::Range;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::schedule::Schedule;
use crate::error::Result;
use crate::interrupt;
use crate::number::{Exact, Scalar};

/// The most outcomes that one thread remembers, about 200 MB of them. Past it, it starts afresh.
const REMEMBERED: usize = 3 << 22;
/// Up to this many outcomes, bisection is quicker than the guide table.
const SHORT_LAW: usize = 8;
/// The steps between two checks for an interrupt.
const STRETCH: u64 = 1 << 14;

/// `choice(state, mover)`: the next states, each with its probability.
type Choice = dyn Fn(usize, usize) -> Result<Vec<(usize, f64)>> + Send + Sync;

/// Which of the movers draw in one step.
pub(super) enum Turns {
    /// One, drawn uniformly.
    Uniform,
    /// One, drawn by these chances.
    Weighted(Chances),
    /// Each, from where the one before has led.
    InOrder,
    /// Each with this probability, from the old state. Their changes to its number add up.
    AtOnce(f64),
}

impl Turns {
    pub fn of(schedule: &Schedule, movers: usize) -> Self {
        let double = |chance: &Exact| f64::from_exact(chance, 0);
        if *schedule == Schedule::One {
            return Self::Uniform;
        }
        match (schedule.shares(movers), schedule.update_probability()) {
            (Some(shares), _) => Self::Weighted(Chances::of(shares.iter().map(double).enumerate())),
            (None, Some(probability)) => Self::AtOnce(double(&probability)),
            (None, None) => Self::InOrder,
        }
    }
}

/// How a step is made: some of the `movers` have their turns, and draw the next state.
pub(super) struct Choices {
    pub states: usize,
    pub movers: usize,
    pub turns: Turns,
    /// Whether a mover has the same choice from each of its outcomes.
    pub memoryless: bool,
    /// In continuous time, the rate at which steps come.
    pub clock: Option<f64>,
    pub choice: Box<Choice>,
}

/// Laws laid end to end, each as its running totals with a guide table. A draw then
/// reads about two slots however many outcomes there are, where a bisection would miss the cache at each step.
#[derive(Default)]
pub(super) struct Chances(Vec<Slot>);

#[derive(Clone, Copy)]
struct Slot {
    total: f64,
    outcome: u32,
    /// In slot k of n: how many totals are below k/n, and so below every draw that is sent here.
    guide: u32,
}

impl Chances {
    pub fn of(law: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut chances = Self::default();
        chances.push(law);
        chances
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    fn push(&mut self, law: impl IntoIterator<Item = (usize, f64)>) {
        let (start, mut total) = (self.len(), 0.0);
        for (outcome, chance) in law.into_iter().filter(|(_, chance)| *chance > 0.0) {
            total += chance;
            self.0.push(Slot { total, outcome: outcome as u32, guide: 0 });
        }
        let (slots, mut below) = (&mut self.0[start..], 0);
        for part in 0..slots.len() {
            while below + 1 < slots.len() && part_of(slots[below].total, slots.len()) < part {
                below += 1;
            }
            slots[part].guide = below as u32;
        }
    }

    /// The outcome of the law at `span` for a `uniform` in [0, 1). The last takes what rounding left.
    #[inline]
    pub fn pick(&self, span: Range<usize>, uniform: f64) -> u32 {
        let slots = &self.0[span];
        if slots.len() <= SHORT_LAW {
            return slots[slots[..slots.len() - 1].partition_point(|slot| slot.total <= uniform)].outcome;
        }
        let mut index = slots[part_of(uniform, slots.len())].guide as usize;
        while index + 1 < slots.len() && slots[index].total <= uniform {
            index += 1;
        }
        slots[index].outcome
    }
}

/// Which of `parts` equal parts of [0, 1) holds `value`.
#[inline]
fn part_of(value: f64, parts: usize) -> usize {
    ((value * parts as f64) as usize).min(parts - 1)
}

pub(super) struct Walker<'a> {
    choices: &'a Choices,
    chances: Chances,
    /// Where each state's and mover's law lies in `chances`; empty until it is met.
    spans: Vec<[u32; 2]>,
    pub visits: Vec<u64>,
}

impl<'a> Walker<'a> {
    pub fn new(choices: &'a Choices) -> Self {
        let spans = vec![[0; 2]; choices.states * choices.movers];
        Self { choices, chances: Chances::default(), spans, visits: vec![0; choices.states] }
    }

    /// Walks from `state`, and writes to `path` where it is at each of `times`.
    pub fn follow(&mut self, mut state: u32, times: &[f64], path: &mut [u32], random: &mut ChaCha8Rng) -> Result<()> {
        let clock = self.choices.clock;
        let wait = |random: &mut ChaCha8Rng| clock.map_or(1.0, |rate| -(1.0 - random.random::<f64>()).ln() / rate);
        let (mut next_step, mut steps) = (wait(random), 0u64);
        for (&time, noted) in times.iter().zip(path) {
            while next_step <= time {
                if steps.is_multiple_of(STRETCH) {
                    interrupt::checkpoint()?;
                }
                state = self.step(state, random)?;
                self.visits[state as usize] += 1;
                next_step += wait(random);
                steps += 1;
            }
            *noted = state;
        }
        Ok(())
    }

    #[inline]
    pub fn step(&mut self, state: u32, random: &mut ChaCha8Rng) -> Result<u32> {
        let mut movers = 0..self.choices.movers as u32;
        match &self.choices.turns {
            Turns::Uniform => self.turn(state, random.random_range(movers), random),
            Turns::Weighted(shares) => self.turn(state, shares.pick(0..shares.len(), random.random()), random),
            Turns::InOrder => movers.try_fold(state, |state, mover| self.turn(state, mover, random)),
            &Turns::AtOnce(probability) => movers.try_fold(state, |next, mover| {
                let revises = probability == 1.0 || random.random::<f64>() < probability;
                Ok(if revises { next + self.turn(state, mover, random)? - state } else { next })
            }),
        }
    }

    #[inline(always)]
    fn turn(&mut self, state: u32, mover: u32, random: &mut ChaCha8Rng) -> Result<u32> {
        let (state, mover) = (state as usize, mover as usize);
        let [start, end] = match self.spans[state * self.choices.movers + mover] {
            [_, 0] => self.learn(state, mover)?,
            span => span,
        };
        Ok(self.chances.pick(start as usize..end as usize, random.random()))
    }

    #[cold]
    fn learn(&mut self, state: usize, mover: usize) -> Result<[u32; 2]> {
        if self.chances.len() > REMEMBERED {
            self.chances = Chances::default();
            self.spans.fill([0; 2]);
        }
        let (law, start) = ((self.choices.choice)(state, mover)?, self.chances.len());
        self.chances.push(law.iter().copied());
        let span = [start as u32, self.chances.len() as u32];
        let alike = law.iter().map(|(outcome, _)| *outcome).filter(|_| self.choices.memoryless);
        for state in alike.chain([state]) {
            self.spans[state * self.choices.movers + mover] = span;
        }
        Ok(span)
    }
}

#[cfg(test)]
mod tests {
    use super::Chances;

    #[test]
    fn a_draw_picks_the_outcome_whose_share_of_the_unit_interval_holds_it() {
        // Outcome k has k parts in 2,080, so outcome 0 is never drawn.
        let chances = Chances::of((0..=64).map(|outcome| (outcome, outcome as f64 / 2080.0)));
        let picks = (0..2080).map(|part| chances.pick(0..chances.len(), (f64::from(part) + 0.5) / 2080.0));
        assert!(picks.eq((0..=64).flat_map(|outcome| vec![outcome; outcome as usize])));
        assert_eq!([0.0, 1f64.next_down()].map(|end| chances.pick(0..chances.len(), end)), [1, 64]);
    }
}
