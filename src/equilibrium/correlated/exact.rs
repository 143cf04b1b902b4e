//! The program in integers: solving it exactly, for small games and for payoffs too uneven for doubles,
//! and checking what the solvers found.

use dashu_base::Abs;
use dashu_int::IBig;

use super::program::Constraint;
use super::working_set::{WorkingSet, extend};
use crate::equilibrium::tableau::{Effort, Tableau};
use crate::equilibrium::vectors::{made_positive, over_common_denominator, spread};
use crate::equilibrium::{Incentives, JointLaw};
use crate::error::{Error, Result};
use crate::number::Exact;

/// The most coefficients of a part of the program that is pivoted on.
const LARGEST_PART: usize = 200_000;
/// A law may break a constraint by one part in this many of the gains and losses that make it up.
const PRECISION: u64 = 100_000_000_000;

pub(super) struct ExactProgram<'a> {
    pub incentives: &'a Incentives,
    pub constraints: &'a [Constraint],
}

impl ExactProgram<'_> {
    /// The coefficients of a row, at the profiles that are `wanted`.
    fn row(&self, row: usize, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, IBig)> {
        let table = &self.incentives.tables[self.constraints[row].player];
        let moves = self.constraints[row].moves(&self.incentives.shape);
        moves.filter(move |&(from, _)| wanted(from)).map(|(from, to)| (from, &table[to] - &table[from]))
    }

    /// Whether `law` keeps every constraint. The yardstick is the payoffs that it meets, and not their
    /// range, so that one huge penalty does not excuse the breach of all the rest.
    pub fn admits(&self, law: &JointLaw) -> bool {
        (0..self.constraints.len()).all(|row| {
            let gains: Vec<_> = self.row(row, |profile| !law.weights[profile].is_zero()).collect();
            let terms = || gains.iter().map(|(profile, gain)| gain * &law.weights[*profile]);
            let least = gains.iter().map(|(_, gain)| gain.abs()).filter(|size| !size.is_zero()).min();
            let yardstick = terms().map(Abs::abs).sum::<IBig>() + least.unwrap_or_default() * &law.total / 10;
            terms().sum::<IBig>() * PRECISION <= yardstick
        })
    }

    /// The optimum, from a `set` that grows until it holds every row and profile that matters.
    /// With the objective made positive, Σσ = 1 can be relaxed to Σσ ≤ 1, which every part can meet.
    pub fn maximise(&self, objective: &[Exact], mut set: WorkingSet) -> Result<JointLaw> {
        let (objective, effort) = (made_positive(&over_common_denominator(objective)?.0), Effort::default());
        let highest = objective.iter().max().cloned().unwrap_or_default();
        let too_large = || {
            Error::Accuracy(
                "the linear program is too ill-conditioned for doubles, and too large to solve exactly".into(),
            )
        };
        loop {
            log::info!("exact linear program: {} constraints on {} profiles", set.rows.len(), set.profiles.len());
            if set.rows.len() * set.profiles.len() > LARGEST_PART {
                return Err(too_large());
            }
            let best = match effort.maximise(self.dual(&set, &objective, &highest)) {
                Err(Error::Limit(_)) => return Err(too_large()),
                best => best?,
            };
            let weights = spread(best.prices(), &set.profiles, objective.len());
            let violation =
                |row| self.row(row, |profile| !weights[profile].is_zero()).map(|(at, gain)| gain * &weights[at]).sum();
            let violations: Vec<IBig> = (0..self.constraints.len()).map(violation).collect();
            let (prices, mut net_values) = (best.point(), objective.clone());
            net_values.iter_mut().for_each(|value| *value *= best.determinant());
            for (&row, price) in set.rows.iter().zip(&prices).filter(|(_, price)| !price.is_zero()) {
                self.row(row, |_| true).for_each(|(profile, gain)| net_values[profile] -= gain * price);
            }
            let value = &highest * best.determinant() - &prices[set.rows.len()];
            let more_rows = extend(&mut set.rows, &violations, &IBig::ZERO);
            if !(extend(&mut set.profiles, &net_values, &value) || more_rows) {
                return Ok(JointLaw::from_integers(weights));
            }
        }
    }

    /// The dual of the part: maximise u over y ≥ 0, with u − (Gᵀy)_s ≤ max c − c_s for each profile s, and
    /// u ≤ max c. Its prices are σ. The part itself starts at a vertex so degenerate that pivoting stalls.
    fn dual(&self, set: &WorkingSet, objective: &[IBig], highest: &IBig) -> Tableau {
        let only_u = spread(vec![IBig::ONE], &[set.rows.len()], set.rows.len() + 1);
        let mut constraints: Vec<_> =
            set.profiles.iter().map(|&at| (only_u.clone(), highest - &objective[at])).collect();
        let place = |profile| set.profiles.binary_search(&profile).ok();
        for (column, &row) in set.rows.iter().enumerate() {
            for (profile, gain) in self.row(row, |profile| place(profile).is_some()) {
                constraints[place(profile).expect("the profile is in the set")].0[column] = -gain;
            }
        }
        constraints.push((only_u.clone(), highest.clone()));
        Tableau::at_origin(constraints, &only_u)
    }
}
