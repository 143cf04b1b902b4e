//! Exact pivoting on the polytope {x ≥ 0 : Mx ≤ b}, with integers only.

use std::cmp::Ordering;
use std::sync::atomic::{self, AtomicU64};

use dashu_base::BitTest;
use dashu_int::{IBig, UBig};

use super::vectors::spread;
use crate::error::{Error, Result};
use crate::{interrupt, limits};

/// A basis of the polytope, with an objective z. Row r reads
/// `determinant · basic[r] + Σ_j entry(r, j) · nonbasic[j] = value(r)`, and the last row gives z.
/// Variables are numbered with the coordinates first, then the slacks.
#[derive(Clone)]
pub(super) struct Tableau {
    entries: Vec<IBig>,
    determinant: IBig,
    pub basic: Vec<usize>,
    pub nonbasic: Vec<usize>,
}

/// ab − cd, if machine integers hold the factors.
#[inline]
fn small_cross([a, b, c, d]: [&IBig; 4]) -> Option<i128> {
    let small = |value: &IBig| i64::try_from(value).ok().map(i128::from);
    (small(a)? * small(b)?).checked_sub(small(c)? * small(d)?)
}

/// How ab compares with cd.
#[inline]
fn compare_products(factors @ [a, b, c, d]: [&IBig; 4]) -> Ordering {
    small_cross(factors).map_or_else(|| (a * b).cmp(&(c * d)), |cross| cross.cmp(&0))
}

/// (ab − cd)/divisor, which is known to be whole.
#[inline]
fn cross_over(factors @ [a, b, c, d]: [&IBig; 4], divisor: &IBig) -> IBig {
    match (small_cross(factors), i64::try_from(divisor)) {
        (Some(cross), Ok(divisor)) => (cross / i128::from(divisor)).into(),
        _ => (a * b - c * d) / divisor,
    }
}

impl Tableau {
    /// The basis at the origin. Each of the `constraints` is a row of M and its bound b ≥ 0; z = `objective` · x.
    pub fn at_origin(constraints: impl IntoIterator<Item = (Vec<IBig>, IBig)>, objective: &[IBig]) -> Self {
        let mut entries: Vec<IBig> =
            constraints.into_iter().flat_map(|(row, bound)| row.into_iter().chain([bound])).collect();
        let (columns, rows) = (objective.len(), entries.len() / (objective.len() + 1));
        entries.extend(objective.iter().map(|weight| -weight).chain([IBig::ZERO]));
        let (basic, nonbasic) = ((columns..columns + rows).collect(), (0..columns).collect());
        Self { entries, determinant: IBig::ONE, basic, nonbasic }
    }

    #[inline]
    fn entry(&self, row: usize, column: usize) -> &IBig {
        &self.entries[row * (self.nonbasic.len() + 1) + column]
    }

    /// The value of the basic variable of `row`, times the determinant.
    fn value(&self, row: usize) -> &IBig {
        self.entry(row, self.nonbasic.len())
    }

    pub fn determinant(&self) -> &IBig {
        &self.determinant
    }

    /// The value of every variable, times the determinant.
    pub fn values(&self) -> Vec<IBig> {
        let values = (0..self.basic.len()).map(|row| self.value(row).clone()).collect();
        spread(values, &self.basic, self.basic.len() + self.nonbasic.len())
    }

    /// The coordinates of the vertex, times the determinant.
    pub fn point(&self) -> Vec<IBig> {
        let mut values = self.values();
        values.truncate(self.nonbasic.len());
        values
    }

    /// The dual price of each constraint, times the determinant.
    pub fn prices(&self) -> Vec<IBig> {
        let descents = (0..self.nonbasic.len()).map(|column| self.descent(column).clone()).collect();
        spread(descents, &self.nonbasic, self.basic.len() + self.nonbasic.len()).split_off(self.nonbasic.len())
    }

    /// The set of the variables that are not zero, which tells the vertex from every other.
    pub fn positive(&self) -> UBig {
        let mut set = UBig::ZERO;
        (0..self.basic.len()).filter(|&row| !self.value(row).is_zero()).for_each(|row| set.set_bit(self.basic[row]));
        set
    }

    /// From the origin, a basis of the vertex with these [`positive`](Self::positive) variables.
    /// Its determinant may be negative.
    pub fn vertex(&self, positive: &UBig) -> Self {
        (0..self.nonbasic.len()).filter(|&column| positive.bit(column)).fold(self.clone(), |basis, column| {
            let can_leave = |&row: &usize| !positive.bit(basis.basic[row]) && !basis.entry(row, column).is_zero();
            let row = (0..basis.basic.len()).find(can_leave).expect("the columns of a vertex are independent");
            basis.pivoted(row, column)
        })
    }

    /// At a maximum of z, the face on which it is reached, as a polytope with its origin here and z = Σx.
    /// With it comes the number that each of its variables has in this one.
    pub fn highest_face(&self) -> (Self, Vec<usize>) {
        let free: Vec<usize> = (0..self.nonbasic.len()).filter(|&column| self.descent(column).is_zero()).collect();
        let row = |row| (free.iter().map(|&column| self.entry(row, column).clone()).collect(), self.value(row).clone());
        let face = Self::at_origin((0..self.basic.len()).map(row), &vec![self.determinant.clone(); free.len()]);
        let variables = free.iter().map(|&column| self.nonbasic[column]).chain(self.basic.iter().copied()).collect();
        (Self { determinant: self.determinant.clone(), ..face }, variables)
    }

    /// How fast z falls as the variable of `column` grows, times the determinant.
    pub fn descent(&self, column: usize) -> &IBig {
        self.entry(self.basic.len(), column)
    }

    /// Whether z would fall along `other`, after a pivot on `row` and `column`.
    pub fn descends_after(&self, row: usize, column: usize, other: usize) -> bool {
        compare_products([self.descent(other), self.entry(row, column), self.descent(column), self.entry(row, other)])
            .is_gt()
    }

    /// The row that blocks the variable of `column` first. Ties are broken as if the bounds were
    /// b + (ε, ε², …), which makes every vertex simple, so that no walk cycles or misses a vertex.
    pub fn blocking_row(&self, column: usize) -> usize {
        let blocking = (0..self.basic.len()).filter(|&row| *self.entry(row, column) > IBig::ZERO);
        blocking.min_by(|&a, &b| self.compare_ratios(a, b, column)).expect("the polytope is bounded")
    }

    fn compare_ratios(&self, a: usize, b: usize, column: usize) -> Ordering {
        let columns = self.nonbasic.len();
        let by =
            |j| compare_products([self.entry(a, j), self.entry(b, column), self.entry(b, j), self.entry(a, column)]);
        by(columns).then_with(|| {
            // The ε of a basic slack raises its own row alone, so the first such slack settles the tie.
            let own = [(self.basic[a], Ordering::Greater), (self.basic[b], Ordering::Less)];
            let own = own.into_iter().filter(|(variable, _)| *variable >= columns).min();
            let earlier = columns..own.map_or(usize::MAX, |(slack, _)| slack);
            let mut slacks: Vec<usize> = (0..columns).filter(|&j| earlier.contains(&self.nonbasic[j])).collect();
            slacks.sort_unstable_by_key(|&j| self.nonbasic[j]);
            let order = slacks.into_iter().map(by).find(|order| order.is_ne());
            order.or(own.map(|(_, order)| order)).expect("the rows of an inverse are independent")
        })
    }

    /// Bareiss's step.
    fn pivoted(&self, row: usize, column: usize) -> Self {
        let pivot = self.entry(row, column);
        let mut entries = Vec::with_capacity(self.entries.len());
        for i in 0..=self.basic.len() {
            entries.extend((0..=self.nonbasic.len()).map(|j| match (i == row, j == column) {
                (true, true) => self.determinant.clone(),
                (true, false) => self.entry(i, j).clone(),
                (false, true) => -self.entry(i, j),
                (false, false) => {
                    cross_over([self.entry(i, j), pivot, self.entry(i, column), self.entry(row, j)], &self.determinant)
                }
            }));
        }
        let (mut basic, mut nonbasic) = (self.basic.clone(), self.nonbasic.clone());
        std::mem::swap(&mut basic[row], &mut nonbasic[column]);
        Self { entries, determinant: pivot.clone(), basic, nonbasic }
    }

    /// The work of one pivot, in steps on machine integers.
    pub fn pivot_work(&self) -> f64 {
        let words = self.determinant.as_sign_words().1.len() as f64;
        self.entries.len() as f64 * if words <= 1.0 { 1.0 } else { 8.0 + words * (1.0 + words / 8.0) }
    }
}

/// Whether Mx = 1, for the square M with these `rows`, has just one solution, and that has a negative entry.
pub(super) fn solves_with_a_negative(mut rows: Vec<Vec<IBig>>) -> bool {
    let (size, mut determinant) = (rows.len(), IBig::ONE);
    rows.iter_mut().for_each(|row| row.push(IBig::ONE));
    for k in 0..size {
        let Some(usable) = (k..size).find(|&row| !rows[row][k].is_zero()) else { return false };
        rows.swap(k, usable);
        let (top, below) = rows[k..].split_first_mut().expect("k is a row");
        for row in below {
            (k + 1..=size).for_each(|j| row[j] = cross_over([&row[j], &top[k], &row[k], &top[j]], &determinant));
        }
        determinant = top[k].clone();
    }
    // From the last to the first, each unknown times the determinant.
    let mut solution = vec![IBig::ZERO; size];
    (0..size).rev().any(|k| {
        let later: IBig = (k + 1..size).map(|j| &rows[k][j] * &solution[j]).sum();
        solution[k] = (&determinant * &rows[k][size] - later) / &rows[k][k];
        !solution[k].is_zero() && solution[k].sign() != determinant.sign()
    })
}

/// A job may pass the limit by this factor, so that one whose estimate was low is not stopped near its end.
const OVERRUN: f64 = 3.0;

/// The pivots that one job has made, on all threads.
#[derive(Default)]
pub(super) struct Effort(AtomicU64);

impl Effort {
    /// Refuses `work` that is past the limit.
    pub fn allow(work: f64) -> Result<()> {
        if work <= limits::PIVOTING {
            return Ok(());
        }
        let (work, limit) = (limits::size_past(work, limits::PIVOTING), limits::PIVOTING);
        Err(Error::Limit(format!("listing them would take at least {work} exact steps; the limit is {limit:.0e}")))
    }

    /// The basis in which the variables of `row` and `column` have changed places, if the limit allows it.
    pub fn pivot(&self, basis: &Tableau, row: usize, column: usize) -> Result<Tableau> {
        interrupt::checkpoint()?;
        let most = OVERRUN * limits::PIVOTING;
        if self.0.fetch_add(basis.pivot_work() as u64, atomic::Ordering::Relaxed) as f64 > most {
            Self::allow(most)?;
        }
        Ok(basis.pivoted(row, column))
    }

    /// The simplex method: a basis at which z is highest.
    pub fn maximise(&self, mut basis: Tableau) -> Result<Tableau> {
        while let Some(column) = (0..basis.nonbasic.len()).min_by_key(|&column| basis.descent(column))
            && *basis.descent(column) < IBig::ZERO
        {
            basis = self.pivot(&basis, basis.blocking_row(column), column)?;
        }
        Ok(basis)
    }
}
