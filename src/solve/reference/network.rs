//! The gap of a reversible chain K, as the network with conductances μ(a)K(a, b).
//!
//! The gap is the least 𝓔(f)/Var(f), where 𝓔(f) = Σ_{a<b} μ(a)K(a, b)(f(a) − f(b))². Both are monotone in their
//! weights, so if the conductances or the masses are off by r roundings, the gap is off by r, however small it is.

use ndarray::{Array2, ArrayView2, Axis};

use super::counted::{Counted, depth};
use super::elimination::{Elimination, require_room};
use super::norm::{Norm, spectral_norm};
use crate::error::Result;
use crate::linalg::{Kernel, Sparse, product, zeros};
use crate::markov::Reversal;
use crate::number::position_of_largest;

/// The conductances of (P + P*)/2 or of PP*. The diagonal means nothing.
pub fn conductances<S: Kernel>(moves: &Sparse<S>, law: &Counted<Vec<S>>, of: Reversal) -> Result<Counted<Array2<S>>> {
    let (mass, states) = (&law.value, moves.rows());
    require_room::<S>(states, 40.0, 8.0)?;
    let flows = moves.map_entries(|from, _, chance| mass[from].clone() * chance).to_dense();
    Ok(match of {
        Reversal::Additive => Counted {
            value: Array2::from_shape_fn((states, states), |(a, b)| {
                (flows[(a, b)].clone() + &flows[(b, a)]).times_power_of_two(-1)
            }),
            roundings: law.roundings + 2.0,
            sensitivity: law.sensitivity + 1.0,
        },
        Reversal::Multiplicative => {
            let backward = Array2::from_shape_fn((states, states), |(c, b)| flows[(b, c)].clone() / &mass[c]);
            Counted {
                value: product(flows.view(), backward.view()),
                roundings: 3.0 * law.roundings + states as f64 + 5.0,
                sensitivity: 3.0 * law.sensitivity + 2.0,
            }
        }
    })
}

/// A matrix Z such that the centred functions f are those with √μ·f = Zv, and then 𝓔(f) = ‖v‖². So the gap is 1/‖Z‖².
pub struct InverseRoot<S> {
    pub matrix: Array2<S>,
    /// How far off ‖v‖² is as 𝓔(f), for the conductances that were given.
    pub energy_roundings: f64,
    /// Z is off by this many roundings of ‖Z‖, in norm, for the masses that were given.
    pub norm_roundings: f64,
    /// What each rounding in the masses would add to that.
    pub amplification: f64,
}

impl<S: Kernel> InverseRoot<S> {
    /// With f = 0 at the heaviest state g, elimination writes 𝓔(f) as Σ pivot_k (f_k − Σ_j chance_kj f_j)², and each
    /// step rounds only the conductances that are left. So Z is B = √μ (I − chances)⁻¹ pivots^−½, centred. B is
    /// non-negative, and so right in every entry, and ‖B‖ ≤ ‖Z‖/√μ(g). `None` if the network falls apart.
    pub fn new(conductances: ArrayView2<S>, law: &[S]) -> Result<Option<Self>> {
        let (states, ground) = (law.len(), position_of_largest(law));
        let order: Vec<usize> = (0..states).filter(|&state| state != ground).chain([ground]).collect();
        let rates = Array2::from_shape_fn((states - 1, states), |(a, b)| conductances[(order[a], order[b])].clone());
        let Some(elimination) = Elimination::new(rates, true)? else { return Ok(None) };
        let (mut spread, mut functions) = (zeros(states - 1, states - 1), zeros(states, states - 1));
        spread
            .diag_mut()
            .iter_mut()
            .zip(&elimination.pivots)
            .for_each(|(entry, pivot)| *entry = S::one() / pivot.sqrt());
        elimination.substitute_back(&mut spread);
        order.iter().zip(spread.rows()).for_each(|(&state, values)| functions.row_mut(state).assign(&values));
        let means = product(ndarray::aview1(law).insert_axis(Axis(0)), functions.view());
        for (mut values, root) in functions.rows_mut().into_iter().zip(law.iter().map(S::sqrt)) {
            values.zip_mut_with(&means.row(0), |value, mean| *value = (value.clone() - mean) * &root);
        }
        let (size, sum) = (states as f64, depth(states));
        let amplification = 3.03 / law[ground].convert::<f64>().sqrt();
        Ok(Some(Self {
            matrix: functions,
            energy_roundings: size * (sum + 5.0),
            norm_roundings: amplification * (size * (sum + 7.0) + 2.0 * sum + 12.0) / 1.5,
            amplification,
        }))
    }

    /// The gap, given the `norm` of Z, and what Z was made from.
    pub fn gap(&self, norm: &Norm<S>, conductances: &Counted<Array2<S>>, law: &Counted<Vec<S>>) -> Counted<S> {
        let own = 2.0 * (norm.roundings + self.norm_roundings) + self.energy_roundings + 2.0;
        Counted {
            value: S::one() / (norm.value.clone() * &norm.value),
            roundings: own + conductances.roundings + law.roundings,
            sensitivity: conductances.sensitivity + law.sensitivity,
        }
    }
}

/// 1 − the second eigenvalue of (P + P*)/2 or of PP*, for an irreducible chain with this `law`.
pub fn gap<S: Kernel>(moves: &Sparse<S>, law: &Counted<Vec<S>>, of: Reversal, bits: usize) -> Result<Counted<S>> {
    let conductances = conductances(moves, law, of)?;
    Ok(match InverseRoot::new(conductances.value.view(), &law.value)? {
        Some(root) => root.gap(&spectral_norm(root.matrix.view(), bits)?, &conductances, law),
        None => Counted { value: S::zero(), roundings: 0.0, sensitivity: 0.0 },
    })
}
