//! Exact pivoting on the polytope {x ≥ 0 : Mx ≤ b}, with integers only.

use std::cmp::Ordering;

use dashu_int::IBig;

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
    pub fn value(&self, row: usize) -> &IBig {
        self.entry(row, self.nonbasic.len())
    }

    /// The coordinates of the vertex, times the determinant.
    pub fn point(&self) -> Vec<IBig> {
        let mut point = vec![IBig::ZERO; self.nonbasic.len()];
        for (row, &variable) in self.basic.iter().enumerate().filter(|(_, variable)| **variable < self.nonbasic.len()) {
            point[variable] = self.value(row).clone();
        }
        point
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

    /// The basis in which the variables of `row` and `column` have changed places (Bareiss's step).
    pub fn pivoted(&self, row: usize, column: usize) -> Self {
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
