//! One step of a chain.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use super::arithmetic::Arithmetic;
use super::source::{AnySource, Facts, Stages};
use crate::error::Result;
use crate::limits;
use crate::linalg::{Kernel, Side, Sparse, block_of, vector_of};
use crate::number::{Scalar, Wide, largest, sum};

/// Up to this many states P is formed in any case, to be eliminated or squared.
const UNSTAGED_STATES: usize = 400;
/// An entry of a stage costs about as much as this many of a full matrix.
const STAGE_COST: f64 = 8.0;
/// A chain on so few lines is quicker than any stages, if its V has no more entries than this.
const FEW_LINES: [usize; 2] = [1024, 1 << 27];

/// P as a product of stochastic matrices: P alone, U and V, or three or more [`Stages`]. A chain in continuous time, with
/// generator Q, is held as P = I + Q/2^`speed`, whose steps come at rate 2^`speed`.
#[derive(Clone)]
pub struct Transition<S> {
    pub factors: Vec<Sparse<S>>,
    pub speed: i64,
    /// The diagonal of P, if it is in stages.
    staged_holding: Option<Arc<[f64]>>,
}

fn require_room<S: Kernel>(facts: &Facts, entries: f64) -> Result<()> {
    let job = format_args!("holding {entries:.2e} moves between {} states", facts.states);
    limits::require_memory(job, entries * (S::BYTES + 4.0))
}

/// The rate at which each state is left.
pub fn out_rates<S: Scalar>(rates: &Sparse<S>) -> Vec<S> {
    (0..rates.rows()).map(|state| sum(moves_of(rates, state).map(|(_, rate)| rate.clone()))).collect()
}

/// A row without its diagonal.
pub fn moves_of<S: Scalar>(rates: &Sparse<S>, state: usize) -> impl Iterator<Item = (usize, &S)> {
    rates.row(state).filter(move |(next, _)| *next != state)
}

fn with_diagonal<S: Scalar, T: Scalar>(rates: &Sparse<S>, off: impl Fn(&S) -> T, on: impl Fn(usize) -> T) -> Sparse<T> {
    Sparse::from_rows(rates.rows(), rates.rows(), rates.stored() + rates.rows(), |state, entries| {
        entries.extend(moves_of(rates, state).map(|(next, rate)| (next, off(rate))).chain([(state, on(state))]));
    })
}

/// P, or the generator with its diagonal.
pub fn entries<S: Arithmetic>(source: &dyn AnySource, facts: &Facts, bits: usize) -> Result<Sparse<S>> {
    require_room::<S>(facts, facts.moves as f64)?;
    let moves = S::source(source).moves(bits)?;
    Ok(if facts.continuous { generator(&moves) } else { moves })
}

/// The `rates`, with a diagonal that makes each row sum to 0.
pub fn generator<S: Scalar>(rates: &Sparse<S>) -> Sparse<S> {
    let out = out_rates(rates);
    with_diagonal(rates, S::clone, |state| -out[state].clone())
}

/// The product of `factors`, applied to `block`.
pub fn apply_all<S: Kernel>(factors: &[Sparse<S>], side: Side, block: ArrayView2<S>) -> Array2<S> {
    let (first, rest) = match side {
        Side::Row => factors.split_first(),
        Side::Column => factors.split_last(),
    }
    .expect("a product has a factor");
    let moved = first.apply(side, block);
    if rest.is_empty() { moved } else { apply_all(rest, side, moved.view()) }
}

/// The product of `stages`, from the first on.
pub fn multiply_out<S: Kernel>(stages: &[Sparse<S>]) -> Result<Sparse<S>> {
    let (states, paths) = (stages[0].rows(), stages.iter().map(|stage| stage.stored() as f64 / stage.rows() as f64));
    let entries = states as f64 * paths.product::<f64>();
    // The product before the last is held beside it, and so is its full form.
    limits::require_memory(
        format_args!("the {entries:.2e} moves of {states} states"),
        2.0 * entries * (S::BYTES + 4.0),
    )?;
    Ok(stages[1..].iter().try_fold(stages[0].clone(), |product, stage| product.times(stage))?.packed())
}

impl<S: Arithmetic> Transition<S> {
    /// The chain in steps with these `factors`: P, or U and V.
    pub fn of(factors: impl Into<Vec<Sparse<S>>>) -> Self {
        Self { factors: factors.into(), speed: 0, staged_holding: None }
    }

    pub fn new(source: &dyn AnySource, facts: &Facts, bits: usize) -> Result<Self> {
        if facts.continuous {
            return Ok(Self::uniformised(&entries::<S::Wider>(source, facts, bits)?, i64::MAX));
        }
        let through_lines = facts.inner_states.map(|lines| [lines, lines * facts.states]);
        let has_few_lines =
            through_lines.is_some_and(|[lines, entries]| lines <= FEW_LINES[0] && entries <= FEW_LINES[1]);
        if facts.ergodic
            && facts.states > UNSTAGED_STATES
            && !has_few_lines
            && let Some(Stages { factors, holding }) =
                S::source(source).stages(facts.moves as f64 / STAGE_COST, bits)?
        {
            log::info!("applying a step of {} states in {} factors, in {}", facts.states, factors.len(), S::NAME);
            return Ok(Self { factors, speed: 0, staged_holding: Some(holding.into()) });
        }
        if let Some(inner) = facts.inner_states.filter(|_| facts.ergodic) {
            require_room::<S>(facts, (inner as f64).powi(2).min(facts.moves as f64))?;
            if let Some(factors) = S::source(source).factors(bits)? {
                log::info!("using the chain on {inner} lines for {} states, in {}", facts.states, S::NAME);
                return Ok(Self::of(factors));
            }
        }
        log::info!("building the moves of {} states in {}", facts.states, S::NAME);
        Ok(Self::of([entries(source, facts, bits)?.packed()]))
    }

    /// The chain with these `rates`, at the least speed that leaves it stochastic, up to `fastest`.
    pub fn uniformised<R: Scalar>(rates: &Sparse<R>, fastest: i64) -> Self {
        let out = out_rates(rates);
        let most: Wide = largest(out.iter().map(R::convert));
        let speed = if most.is_zero() { 0 } else { fastest.min(most.exponent + 1) };
        let scaled = |rate: &R| rate.times_power_of_two(-speed);
        let staying = |state: usize| largest([R::one() - scaled(&out[state])]).convert();
        Self { speed, ..Self::of([with_diagonal(rates, |rate| scaled(rate).convert(), staying).packed()]) }
    }

    pub fn states(&self) -> usize {
        self.factors[0].rows()
    }

    /// The size of the [`core`](Self::core).
    pub fn inner_states(&self) -> usize {
        if self.is_staged() { self.states() } else { self.factors[0].width() }
    }

    pub fn is_staged(&self) -> bool {
        self.staged_holding.is_some()
    }

    pub fn stored(&self) -> usize {
        self.factors.iter().map(Sparse::stored).sum()
    }

    pub fn apply(&self, side: Side, block: ArrayView2<S>) -> Array2<S> {
        apply_all(&self.factors, side, block)
    }

    /// The smallest chain with the same non-zero spectrum: P itself, or VU.
    pub fn core(&self) -> Result<Sparse<S>> {
        match &self.factors[..] {
            [draw_line, draw_state] => draw_state.times(draw_line),
            [whole] => Ok(whole.clone()),
            stages => multiply_out(stages),
        }
    }

    /// The diagonal of P.
    pub fn holding(&self) -> Vec<f64> {
        if let Some(holding) = &self.staged_holding {
            return holding.to_vec();
        }
        let entry = |matrix: &Sparse<S>, row: usize, column: usize| {
            matrix.row(row).find(|(found, _)| *found == column).map_or(0.0, |(_, value)| value.convert())
        };
        let [draw_line, draw_state] = &self.factors[..] else {
            return (0..self.states()).map(|state| entry(&self.factors[0], state, state)).collect();
        };
        let mut holding = vec![0.0; self.states()];
        for line in 0..draw_state.rows() {
            draw_state
                .row(line)
                .for_each(|(state, chance)| holding[state] += entry(draw_line, state, line) * chance.convert::<f64>());
        }
        holding
    }

    /// An upper bound, for a quick look, on the gap: of two states one has at most half the mass,
    /// and the gap is at most twice the rate at which that one is left.
    pub fn gap_at_most(&self) -> f64 {
        let mut holding = self.holding();
        if holding.len() < 2 {
            return 1.0;
        }
        2.0 * (1.0 - *holding.select_nth_unstable_by(1, |a, b| b.total_cmp(a)).1)
    }

    /// Whether underflow cannot matter. Every cut of the chain carries a flow of at least `least_mass` times its
    /// least move, to the power of the `steps` in one move, and whatever underflows must be far below that.
    pub fn is_in_range(&self, least_mass: f64, steps: i32) -> bool {
        !S::UNDERFLOWS || least_mass * self.factors.iter().map(Sparse::least).product::<f64>().powi(steps) > 1e-275
    }

    /// The most by which one step misses a constant function, which it should keep. Rounding that leans
    /// one way, as in a long sum of equal terms, shows here.
    pub fn defect(&self) -> S {
        let moved = vector_of(self.apply(Side::Column, block_of(vec![S::one(); self.states()]).view()));
        largest(moved.into_iter().map(|value| (value - S::one()).abs()))
    }
}
