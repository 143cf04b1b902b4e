//! The program in integers: solving it exactly, for small games and for payoffs too uneven for doubles.

use dashu_int::IBig;

use super::constraint::Constraint;
use super::working_set::{WorkingSet, extend};
use crate::equilibrium::tableau::{Effort, Tableau};
use crate::equilibrium::vectors::{made_positive, over_common_denominator, spread};
use crate::equilibrium::{Incentives, JointLaw};
use crate::error::{Error, Result};
use crate::number::Exact;

/// The most coefficients of a part of the program that is pivoted on.
const LARGEST_PART: usize = 200_000;

pub(super) struct ExactProgram<'a> {
    pub incentives: &'a Incentives,
    pub constraints: &'a [Constraint],
}

impl ExactProgram<'_> {
    /// The coefficients of a row, at the profiles that are `wanted`.
    pub fn row(&self, row: usize, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, IBig)> {
        let table = &self.incentives.tables[self.constraints[row].player];
        let moves = self.constraints[row].moves(&self.incentives.shape);
        moves.filter(move |&(from, _)| wanted(from)).map(|(from, to)| (from, &table[to] - &table[from]))
    }

    /// The optimum, from a `set` that grows until it holds every row and profile that matters.
    /// With the objective made positive, Σσ = 1 can be relaxed to Σσ ≤ 1, which every part can meet.
    pub fn maximise(&self, objective: &[Exact], set: &mut WorkingSet) -> Result<JointLaw> {
        let (objective, effort) = (made_positive(&over_common_denominator(objective)?.0), Effort::default());
        let highest = objective.iter().max().cloned().unwrap_or_default();
        let too_large = || {
            if cfg!(feature = "linear-programs") {
                Error::Accuracy(
                    "the linear program is too ill-conditioned for doubles, and too large to solve exactly".into(),
                )
            } else {
                Error::Limit(
                    "the linear program is too large to solve exactly\nhelp: turn on the feature `linear-programs`"
                        .into(),
                )
            }
        };
        loop {
            log::info!("exact linear program: {} constraints on {} profiles", set.rows.len(), set.profiles.len());
            if set.rows.len() * set.profiles.len() > LARGEST_PART {
                return Err(too_large());
            }
            let best = match effort.maximise(self.dual(set, &objective, &highest)) {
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
