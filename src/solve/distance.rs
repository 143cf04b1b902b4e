//! How far apart two chains are, however close that is.
//!
//! Each way of taking a difference comes with a bound on its error, so that one which cancels is taken
//! another way, or in more digits.

use dashu_int::UBig;
use ndarray::Array2;

use super::answer::Solver;
use super::green::Green;
use super::plan::{self, LANCZOS_STEPS};
use super::problem::{Limit, Problem};
use super::reference;
use super::refine::{Attempt, Setback};
use super::rounding::{ENTRY, Rounding};
use super::workspace::Workspace;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::{Lanczos, Side, Sparse, add_multiple, block_of, norm, vector_of};
use crate::markov::{Arithmetic, apply_all};
use crate::number::{Precision, Real, Scalar, Wide, largest, position_of_largest, sum};

/// A norm, and the most that it may be off by.
pub struct Distance {
    pub value: Real,
    pub error: Real,
    pub rounding: Rounding,
}

/// P₂ − P₁ = `shared` · `change`, where two chains have the same first factor, or none.
pub struct Difference {
    shared: Option<Sparse<Real>>,
    change: Sparse<Real>,
    /// A bound on the error of each entry of `change`.
    error: Sparse<Wide>,
}

/// ‖μ₂ − μ₁‖₂ by subtracting. Each state's mass is spread evenly over as many points as `sizes` says.
pub fn between_laws([first, second]: [&Limit; 2], sizes: Option<&[UBig]>, precision: Precision) -> Distance {
    let pairs: Vec<_> = first.law.iter().cloned().zip(second.law.iter().cloned()).collect();
    let rounding = first.rounding.max(second.rounding) + Rounding::new(Solver::Subtraction, 1.0);
    let [value, error] =
        subtract(&pairs, &rounding.size(precision.bits())).map(|masses| spread_norm(masses, sizes, precision));
    Distance {
        error: error + &value * Rounding::new(Solver::Subtraction, ENTRY).size::<Real>(precision.bits()),
        value,
        rounding,
    }
}

/// The same by solving for the change (Schweitzer 1968): μ₂ − μ₁ = x − (Σx)μ₁, where x = μ₂(P₂ − P₁)G₁.
/// It stalls if its own rounding is past the `tolerance`, which more digits in the difference would not mend.
pub fn by_perturbation(
    first: &Workspace<Wide>,
    limits: [&Limit; 2],
    difference: &Difference,
    sizes: Option<&[UBig]>,
    tolerance: &Real,
) -> Attempt<Distance> {
    let [before, after] = limits.map(Limit::masses::<Wide>);
    let mut law = block_of(after);
    if let Some(shared) = &difference.shared {
        law = shared.map(Real::convert).apply(Side::Row, law.view());
    }
    let change: Sparse<Wide> = difference.change.map(Real::convert);
    let flows = [&change, &change.map(Wide::abs), &difference.error].map(|matrix| matrix.apply(Side::Row, law.view()));
    let flows = Array2::from_shape_fn((before.len(), 3), |(state, kind)| flows[kind][(state, 0)]);
    plan::require_eliminable(&first.problem.facts)?;
    let (ground, factors) = (position_of_largest(&before), &first.transition()?.factors);
    let green = Green::new(&first.problem, factors, (0..before.len()).map(|state| state != ground).collect())?;
    let solved = green.solve(Side::Row, flows.view());
    let size = |kind: usize, sign: f64| {
        let mut vector = solved.column(kind).to_vec();
        let total = sum(vector.iter().copied()) * Wide::from_f64(sign);
        add_multiple(&mut vector, &total, &before);
        spread_norm(vector.into_iter().map(Real::from).collect(), sizes, Precision::Double)
    };
    let rounding =
        limits[0].rounding.max(limits[1].rounding) + green.rounding + Rounding::new(Solver::Perturbation, 1.0);
    let (value, own, inherited) = (size(0, -1.0), size(1, 1.0) * rounding.size::<Real>(53), size(2, 1.0));
    if own > (&value + &inherited) * tolerance.times_power_of_two(-1) {
        return Err(Setback::Stalled);
    }
    Ok(Distance { value, error: own + inherited, rounding })
}

/// ‖P₂ − P₁‖₂ by the dense method: subtracted in `S`, and then measured in `T` at `bits`. If the subtraction alone is
/// past the `tolerance`, the value is only the largest entry.
pub fn dense_difference<S: Arithmetic, T: Arithmetic>(
    [first, second]: &[Problem; 2],
    bits: usize,
    tolerance: &Real,
) -> Result<Distance> {
    let states = first.facts.states;
    let job = format_args!("the full matrices of {states} states");
    limits::require_memory(job, 3.0 * (states as f64).powi(2) * S::BYTES)?;
    let [before, after] = [first.entries::<S>()?, second.entries::<S>()?].map(|moves| moves.to_dense());
    let rounding = Rounding::new(Solver::Dense, 2.0 * ENTRY);
    let size = norm(&before.iter().chain(&after).map(S::convert).collect::<Vec<Wide>>());
    let error = size.into_real() * rounding.size::<Real>(first.bits());
    let change = ndarray::Zip::from(&after).and(&before).map_collect(|after, before| after.clone() - before);
    let size = largest(change.iter().map(S::abs));
    let value = size.clone().into_real();
    if error > &value * tolerance {
        return Ok(Distance { value, error, rounding });
    }
    let norm = reference::spectral_norm(change.mapv(|entry| (entry / &size).convert::<T>()).view(), bits)?;
    let value = norm.value.into_real() * value;
    Ok(Distance { error: &value * Real::from(norm.error) + error, value, rounding })
}

/// The entries of second − first with their errors, from `(first, second)` pairs whose differences sum
/// to zero. So the largest entry, where most would cancel, is taken as minus the sum of the others.
fn subtract<S: Scalar>(pairs: &[(S, S)], relative_error: &S) -> [Vec<S>; 2] {
    let mut changes: Vec<S> = pairs.iter().map(|(first, second)| second.clone() - first).collect();
    let mut errors: Vec<S> =
        pairs.iter().map(|(first, second)| (first.abs() + second.abs()) * relative_error).collect();
    let largest = position_of_largest(&errors);
    (changes[largest], errors[largest]) = (S::zero(), S::zero());
    (changes[largest], errors[largest]) = (-sum(changes.iter().cloned()), sum(errors.iter().cloned()));
    [changes, errors]
}

/// √Σ mass²/size.
fn spread_norm(mut masses: Vec<Real>, sizes: Option<&[UBig]>, precision: Precision) -> Real {
    for (mass, size) in masses.iter_mut().zip(sizes.unwrap_or_default()) {
        *mass /= precision.real(&size.clone().into()).sqrt();
    }
    norm(&masses)
}

fn values<S: Scalar>(matrix: &Sparse<S>) -> impl Iterator<Item = &S> {
    (0..matrix.rows()).flat_map(|row| matrix.row(row).map(|(_, value)| value))
}

impl Difference {
    pub fn between<S: Arithmetic>(first: &Problem, second: &Problem) -> Result<Self> {
        let (shared, [before, after]) = common_form::<S>(first, second)?;
        let relative_error: S = Rounding::new(Solver::Subtraction, ENTRY).size(first.bits());
        let mut errors = Vec::with_capacity(before.stored());
        let mut pairs = vec![None; before.width()];
        let change = Sparse::from_rows(before.rows(), before.width(), before.stored(), |row, entries| {
            before.row(row).for_each(|(column, value)| pairs[column] = Some((value.clone(), S::zero())));
            after
                .row(row)
                .for_each(|(column, value)| pairs[column].get_or_insert((S::zero(), S::zero())).1 = value.clone());
            let columns = before.row(row).chain(after.row(row)).map(|(column, _)| column);
            let (columns, pairs): (Vec<usize>, Vec<(S, S)>) =
                columns.filter_map(|column| Some((column, pairs[column].take()?))).unzip();
            let [changes, row_errors] = subtract(&pairs, &relative_error);
            entries.extend(columns.into_iter().zip(changes.into_iter().map(S::into_real)));
            errors.extend(row_errors.iter().map(S::convert::<Wide>));
        });
        let error = change.with_values(errors);
        Ok(Self { shared: shared.map(|shared| shared.map(S::convert)), change, error })
    }

    /// The size of the largest entry, which the norm is no less than, and a bound on the norm of the error.
    pub fn size(&self) -> Distance {
        let stretch = self.shared.as_ref().map_or(1.0, |shared| (shared.rows() as f64).sqrt());
        let error = sum(values(&self.error).map(|error| error * error)).sqrt() * Wide::from_f64(stretch);
        let value = largest(values(&self.change).map(Real::abs));
        Distance { value, error: error.into(), rounding: Rounding::new(Solver::Subtraction, 0.0) }
    }

    /// The largest singular value, computed in `S` on the matrix divided by its largest entry.
    pub fn spectral_norm<S: Arithmetic>(&self, bits: usize, tolerance: &Real) -> Attempt<Distance> {
        let size = self.size();
        let change = self.change.map(|entry| (entry / &size.value).convert::<S>());
        let product: Vec<Sparse<S>> =
            self.shared.iter().map(|shared| shared.map(Real::convert)).chain([change]).collect();
        let operator = |vector: &[S]| {
            let image = apply_all(&product, Side::Column, block_of(vector.to_vec()).view());
            vector_of(apply_all(&product, Side::Row, image.view()))
        };
        let lanczos = Lanczos {
            size: self.change.width(),
            bits,
            most_steps: LANCZOS_STEPS[1],
            with_vector: false,
            operator: &operator,
        };
        // Far below the tolerance, so that even a start which barely sees the largest mode tells it from a close one.
        let target: S = tolerance.times_power_of_two(-10).convert();
        let pair = lanczos.largest(|pair| pair.excess <= target.clone() * &pair.value)?.ok_or(Setback::Stalled)?;
        let (excess, value) = ((pair.excess / &pair.value).into_real(), pair.value.sqrt().into_real() * size.value);
        if excess > *tolerance {
            return Err(Setback::Stalled);
        }
        let rounding = size.rounding + Rounding::new(Solver::Lanczos, 16.0 * ENTRY);
        Ok(Distance {
            error: (excess.times_power_of_two(-1) + rounding.size::<Real>(bits)) * &value + size.error,
            value,
            rounding,
        })
    }
}

/// The first factor that two chains share, if they do, and the matrices in which they differ.
type CommonForm<S> = (Option<Sparse<S>>, [Sparse<S>; 2]);

fn common_form<S: Arithmetic>(first: &Problem, second: &Problem) -> Result<CommonForm<S>> {
    let ([own, theirs], moves) =
        ([first, second].map(|problem| problem.facts.inner_states), first.facts.moves.max(second.facts.moves));
    if own.is_some() && own == theirs {
        let [own, theirs] = [first.transition::<S>()?.factors, second.transition::<S>()?.factors];
        if let ([shared, before], [same, after]) = (&own[..], &theirs[..])
            && (0..shared.rows()).all(|row| shared.row(row).eq(same.row(row)))
        {
            return Ok((Some(shared.clone()), [before.clone(), after.clone()]));
        }
    }
    if moves > limits::SUBTRACTED_MOVES {
        return Err(Error::Limit(format!(
            "the chains have {moves} moves; the limit for subtracting them is {}",
            limits::SUBTRACTED_MOVES
        )));
    }
    Ok((None, [first.entries()?, second.entries()?]))
}
