//! How far apart two chains are, however close that is.
//!
//! Each way of taking a difference comes with a bound on its error. Where the bound is too large a
//! part of the answer, the next way is tried, or more digits.

use dashu_int::UBig;
use ndarray::Array2;

use super::Chain;
use super::green::Green;
use super::transition::{Transition, apply_all, entries};
use super::workspace::Arithmetic;
use crate::error::{Error, Result};
use crate::linalg::{Lanczos, Side, Sparse, add_multiple, block_of, norm, vector_of};
use crate::number::{Big, Precision, Real, Scalar, Wide, largest, position_of_largest, sum};

const MOST_MOVES: usize = 30_000_000;
/// Up to this size, solving for both laws with more digits is quick.
const SMALL: usize = 48;

/// P₂ − P₁ = `shared` · `change`, where two chains have the same first factor, or none.
struct Difference {
    shared: Option<Sparse<Real>>,
    change: Sparse<Real>,
    /// A bound on the error of each entry of `change`.
    error: Sparse<Wide>,
    /// Whether no entry is larger than its error.
    vanishes: bool,
}

impl Chain {
    /// ‖P₁ − P₂‖₂, the spectral norm. In continuous time, that of the generators' difference.
    pub fn matrix_distance(&self, other: &Self) -> Result<Real> {
        self.in_pool(|| {
            self.with_enough_digits(
                other,
                |chain| Ok(chain.facts().detail_bits),
                |first, second, is_decisive| {
                    let difference = Difference::between(first, second)?;
                    if difference.vanishes {
                        return Ok(is_decisive.then(Real::zero));
                    }
                    let size = largest(values(&difference.change).map(Real::abs));
                    let error = sum(values(&difference.error).map(|error| error * error)).sqrt();
                    if error.into_real() > &size * self.tolerance() {
                        return Ok(None);
                    }
                    Ok(Some(match self.options().precision {
                        Precision::Double => difference.spectral_norm::<f64>(&size, 53, &self.tolerance())?,
                        digits => difference.spectral_norm::<Big>(&size, digits.bits(), &self.tolerance())?,
                    }))
                },
            )
        })
    }

    /// ‖μ₁ − μ₂‖₂.
    pub fn stationary_distance(&self, other: &Self) -> Result<Real> {
        self.spread_distance(other, None)
    }

    /// The same, where each state's mass is spread evenly over as many points as `sizes` says.
    pub(crate) fn spread_distance(&self, other: &Self, sizes: Option<&[UBig]>) -> Result<Real> {
        if self.has_formula() && self.facts().gibbs.is_some() && self.facts().gibbs == other.facts().gibbs {
            return Ok(self.answer(0.0));
        }
        let is_irreducible = |chain: &Self| chain.only_class().map(|class| class.states.len() == chain.states());
        let laws_are_quick = self.states() <= SMALL || (self.has_formula() && other.has_formula());
        let mut may_solve =
            !laws_are_quick && is_irreducible(self)? && is_irreducible(other)? && !self.facts().continuous;
        let mut by_laws = true;
        self.with_enough_digits(other, Self::detail_bits_of_law, |first, second, is_decisive| {
            let norm = |masses: Vec<Real>| spread_norm(masses, sizes, first.options().precision);
            if by_laws {
                let pairs: Vec<_> = first.stationary()?.iter().cloned().zip(second.stationary()?.to_vec()).collect();
                let (changes, errors, vanishes) = subtract(&pairs, &first.law_error());
                let (distance, error) = (norm(changes), norm(errors));
                if error <= &distance * self.tolerance() || (vanishes && is_decisive) {
                    return Ok(Some(if vanishes { Real::zero() } else { distance }));
                }
            }
            if may_solve {
                let difference = Difference::between(first, second)?;
                if difference.vanishes && is_decisive {
                    return Ok(Some(Real::zero()));
                }
                if !difference.vanishes && self.options().precision == Precision::Double {
                    let [distance, rounding, inherited] = self.solve_for_change(other, &difference)?.map(norm);
                    if &rounding + inherited <= &distance * self.tolerance() {
                        return Ok(Some(distance));
                    }
                    may_solve = rounding <= distance * self.tolerance().times_power_of_two(-1);
                } else {
                    may_solve = difference.vanishes;
                }
            }
            by_laws = !may_solve;
            Ok(None)
        })
    }

    /// Calls `attempt` on the two chains with ever more digits. Its third argument says whether
    /// there are so many, going by their `detail_bits`, that what agrees in all of them is equal.
    fn with_enough_digits(
        &self,
        other: &Self,
        detail_bits: impl Fn(&Self) -> Result<usize>,
        mut attempt: impl FnMut(&Self, &Self, bool) -> Result<Option<Real>>,
    ) -> Result<Real> {
        let ((own, theirs), options) = ((self.facts(), other.facts()), self.options());
        if own.states != theirs.states {
            return Err(Error::Input(format!("the chains have {} and {} states", own.states, theirs.states)));
        }
        if own.continuous != theirs.continuous {
            return Err(Error::Input("one chain runs in continuous time, and the other does not".into()));
        }
        if std::sync::Arc::ptr_eq(&self.problem().source, &other.problem().source) {
            return Ok(self.answer(0.0));
        }
        let mut pair =
            (self.clone(), if other.options() == options { other.clone() } else { other.with_options(options) });
        let decisive_bits = detail_bits(&pair.0)? + detail_bits(&pair.1)? + 100;
        loop {
            let bits = pair.0.problem().bits();
            if let Some(distance) = attempt(&pair.0, &pair.1, bits >= decisive_bits)? {
                return Ok(self.answer(distance));
            }
            let digits =
                pair.0.more_digits(decisive_bits).map_err(|error| error.at("the chains' difference cancels"))?;
            pair = (self.with_digits(digits), pair.1.with_digits(digits));
        }
    }

    /// The relative error that an answer may have.
    fn tolerance(&self) -> Real {
        match self.options().precision {
            Precision::Double => Real::from(2e-9),
            digits => Real::one().times_power_of_two(54 - digits.bits() as i64),
        }
    }

    /// The relative error of each entry of the stationary law.
    fn law_error(&self) -> Real {
        Real::one().times_power_of_two(if self.problem().may_iterate() { 14 } else { 9 } - self.problem().bits() as i64)
    }

    /// μ₂ − μ₁ = x − (Σx)μ₁, where x = μ₂(P₂ − P₁)G₁. Returns it, then bounds on its errors from
    /// rounding here and from the error of the difference.
    fn solve_for_change(&self, other: &Self, difference: &Difference) -> Result<[Vec<Real>; 3]> {
        let [before, after] =
            [self.stationary()?, other.stationary()?].map(|law| law.iter().map(Real::convert).collect::<Vec<Wide>>());
        let mut law = block_of(after);
        if let Some(shared) = &difference.shared {
            law = shared.map(Real::convert).apply(Side::Row, law.view());
        }
        let change: Sparse<Wide> = difference.change.map(Real::convert);
        let flows =
            [&change, &change.map(Wide::abs), &difference.error].map(|matrix| matrix.apply(Side::Row, law.view()));
        let flows = Array2::from_shape_fn((before.len(), 3), |(state, kind)| flows[kind][(state, 0)]);
        let (transition, ground) = (self.kept.wide.transition()?, position_of_largest(&before));
        transition.require_eliminable()?;
        let inside = (0..before.len()).map(|state| state != ground).collect();
        let solved = self
            .in_pool(|| Green::new(&transition.factors, inside, self.options().method))?
            .solve(Side::Row, flows.view());
        let finished = |kind: usize, sign: f64, scale: Real| {
            let mut vector = solved.column(kind).to_vec();
            let total = sum(vector.iter().copied()) * Wide::from_f64(sign);
            add_multiple(&mut vector, &total, &before);
            vector.into_iter().map(|entry| entry.into_real() * &scale).collect()
        };
        Ok([finished(0, -1.0, Real::one()), finished(1, 1.0, self.law_error()), finished(2, 1.0, Real::one())])
    }
}

/// The entries of second − first with their errors, from `(first, second)` pairs whose differences sum
/// to zero. So the largest entry, where most would cancel, is taken as minus the sum of the others.
fn subtract<S: Scalar>(pairs: &[(S, S)], relative_error: &S) -> (Vec<S>, Vec<S>, bool) {
    let mut changes: Vec<S> = pairs.iter().map(|(first, second)| second.clone() - first).collect();
    let mut errors: Vec<S> =
        pairs.iter().map(|(first, second)| (first.abs() + second.abs()) * relative_error).collect();
    let vanishes = changes.iter().zip(&errors).all(|(change, error)| change.abs() <= *error);
    let largest = position_of_largest(&errors);
    (changes[largest], errors[largest]) = (S::zero(), S::zero());
    (changes[largest], errors[largest]) = (-sum(changes.iter().cloned()), sum(errors.iter().cloned()));
    (changes, errors, vanishes)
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
    fn between(first: &Chain, second: &Chain) -> Result<Self> {
        match first.options().precision {
            Precision::Double => Self::computed_in::<Wide>(first, second),
            Precision::Digits(_) => Self::computed_in::<Big>(first, second),
        }
    }

    fn computed_in<S: Arithmetic>(first: &Chain, second: &Chain) -> Result<Self> {
        let (shared, [before, after]) = common_form::<S>(first, second)?;
        let relative_error = S::one().times_power_of_two(4 - first.problem().bits() as i64);
        let (mut errors, mut vanishes) = (Vec::with_capacity(before.stored()), true);
        let mut pairs = vec![None; before.width()];
        let change = Sparse::from_rows(before.rows(), before.width(), before.stored(), |row, entries| {
            before.row(row).for_each(|(column, value)| pairs[column] = Some((value.clone(), S::zero())));
            after
                .row(row)
                .for_each(|(column, value)| pairs[column].get_or_insert((S::zero(), S::zero())).1 = value.clone());
            let columns = before.row(row).chain(after.row(row)).map(|(column, _)| column);
            let (columns, pairs): (Vec<usize>, Vec<(S, S)>) =
                columns.filter_map(|column| Some((column, pairs[column].take()?))).unzip();
            let (changes, row_errors, row_vanishes) = subtract(&pairs, &relative_error);
            entries.extend(columns.into_iter().zip(changes.into_iter().map(S::into_real)));
            errors.extend(row_errors.iter().map(S::convert::<Wide>));
            vanishes &= row_vanishes;
        });
        let error = change.with_values(errors);
        Ok(Self { shared: shared.map(|shared| shared.map(S::convert)), change, error, vanishes })
    }

    /// The largest singular value, computed on the matrix divided by the `size` of its largest entry.
    fn spectral_norm<S: Arithmetic>(&self, size: &Real, bits: usize, tolerance: &Real) -> Result<Real> {
        let change = self.change.map(|entry| (entry / size).convert::<S>());
        let product: Vec<Sparse<S>> =
            self.shared.iter().map(|shared| shared.map(Real::convert)).chain([change]).collect();
        let operator = |vector: &[S]| {
            let image = apply_all(&product, Side::Column, block_of(vector.to_vec()).view());
            vector_of(apply_all(&product, Side::Row, image.view()))
        };
        let lanczos = Lanczos { size: self.change.width(), bits, operator: &operator };
        let pair = lanczos.largest(|pair| pair.residual <= tolerance.convert::<S>() * &pair.value)?;
        Ok(pair.value.sqrt().into_real() * size)
    }
}

/// The first factor that two chains share, if they do, and the matrices in which they differ.
type CommonForm<S> = (Option<Sparse<S>>, [Sparse<S>; 2]);

fn common_form<S: Arithmetic>(first: &Chain, second: &Chain) -> Result<CommonForm<S>> {
    if first.facts().inner_states.is_some() && first.facts().inner_states == second.facts().inner_states {
        let [own, theirs] =
            [Transition::<S>::new(first.problem())?.factors, Transition::<S>::new(second.problem())?.factors];
        if let ([shared, before], [same, after]) = (&own[..], &theirs[..])
            && (0..shared.rows()).all(|row| shared.row(row).eq(same.row(row)))
        {
            return Ok((Some(shared.clone()), [before.clone(), after.clone()]));
        }
    }
    let moves = first.facts().moves.max(second.facts().moves);
    if moves > MOST_MOVES {
        return Err(Error::Limit(format!(
            "the chains have {moves} moves; the limit for subtracting them is {MOST_MOVES}"
        )));
    }
    Ok((None, [entries(first.problem())?, entries(second.problem())?]))
}
