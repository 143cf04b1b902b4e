//! Proved gaps, and proved ends for the log-Sobolev constant ρ = inf 𝓔(f)/Ent(f²).

use ndarray::{Array2, Axis, aview1};

use super::entries::{leeway, point, total};
use crate::error::Result;
use crate::linalg::{Kernel, Sparse, product};
use crate::markov::Reversal;
use crate::number::{Interval, Real, Scalar, Wide, largest, position_of_least};
use crate::solve::reference::counted::{Counted, depth, pairwise_sum, unit};
use crate::solve::reference::network::{InverseRoot, conductances};
use crate::solve::reference::norm::{Norm, spectral_norm};

/// Where a function is cut into two sets, as parts of its largest size.
const LEVELS: [f64; 7] = [-0.9, -0.5, -0.1, 0.0, 0.1, 0.5, 0.9];
/// The constants that are added to a function, in units of its standard deviation.
const SHIFTS: [f64; 7] = [0.125, 0.5, 1.0, 2.0, 8.0, 32.0, 256.0];

/// Proved bounds on a log-Sobolev constant.
#[derive(Clone, Debug)]
pub struct LogSobolevBounds {
    pub bracket: Interval,
    /// The best upper bound from test functions alone, which does not rest on 2ρ ≤ λ.
    pub tested_upper: Real,
}

/// (P + P*)/2 or PP*, with its counts of roundings made final.
pub struct Spectrum<S> {
    pub gap: Interval,
    law: Counted<Vec<S>>,
    conductances: Counted<Array2<S>>,
    /// Missing if the network falls apart, so that the gap is 0.
    root: Option<(InverseRoot<S>, Norm<S>)>,
    move_roundings: f64,
    bits: usize,
}

impl<S: Kernel> Spectrum<S> {
    pub fn new(
        moves: &Sparse<S>,
        move_roundings: f64,
        law: &Counted<Vec<S>>,
        of: Reversal,
        bits: usize,
    ) -> Result<Self> {
        let conductances = conductances(moves, law, of)?;
        let with_norm = |root: InverseRoot<S>| spectral_norm(root.matrix.view(), bits).map(|norm| (root, norm));
        let root = InverseRoot::new(conductances.value.view(), &law.value)?.map(with_norm).transpose()?;
        let gap = root.as_ref().map_or(0.into(), |(root, norm)| {
            let gap = root.gap(norm, &conductances, law);
            point(&gap.value) * leeway(gap.total(move_roundings), bits)
        });
        Ok(Self { gap, law: law.clone(), conductances, root, move_roundings, bits })
    }

    pub fn log_sobolev(&self) -> Result<LogSobolevBounds> {
        let Some((root, norm)) = &self.root else {
            return Ok(LogSobolevBounds { bracket: 0.into(), tested_upper: Real::zero() });
        };
        let (states, lightest) = (self.law.value.len(), position_of_least(&self.law.value));
        let law_leeway = self.leeway_of(&self.law, 0.0);
        let law: Vec<Interval> = self.law.value.iter().map(|mass| point(mass) * &law_leeway).collect();
        // Diaconis and Saloff-Coste (1996), Corollary A.4. It grows with the least mass, which is at most ½.
        let least = Interval::point(law[lightest].lower().clone());
        let by_gap = &self.gap * logarithmic_mean(&least, &(Interval::from(1) - &least));

        // How far Z is in norm from that of the true law, with the rounding of a product by it.
        let roundings = root.norm_roundings
            + root.amplification * self.law.total(self.move_roundings)
            + (states as f64 + 2.0).powf(1.5);
        let error = point(&norm.value)
            * leeway(norm.roundings, self.bits)
            * point(&(unit(self.bits) * Wide::from_f64(1.01 * roundings)));
        let energy_leeway = self.leeway_of(&self.conductances, root.energy_roundings);

        // By Rothaus's lemma Ent(f²) ≤ Σ μ (2 + log 1/μ)(f − Ef)², so that 1/ρ ≤ ‖√(2 + log 1/μ)·Z‖².
        let weights: Vec<f64> =
            law.iter().map(|mass| (Interval::from(2) - mass.with_bits(53).ln()).sqrt().upper().to_f64()).collect();
        let weighted = Array2::from_shape_fn(root.matrix.dim(), |(row, column)| {
            S::from_f64(weights[row]) * &root.matrix[(row, column)]
        });
        let weighted = spectral_norm(weighted.view(), self.bits)?;
        let stretch =
            point(&weighted.value) * leeway(weighted.roundings, self.bits) + point(&largest(weights)) * &error;
        let lower = by_gap.max(&(&energy_leeway / stretch.powi(2)));

        let mut tested = self.two_valued(&(0..states).map(|state| state == lightest).collect::<Vec<bool>>());
        for direction in [&norm.vector, &weighted.vector] {
            let trial: Vec<S> =
                product(root.matrix.view(), aview1(direction).insert_axis(Axis(1))).into_iter().collect();
            let length = total(direction.iter().map(|entry| point(entry).powi(2))).sqrt();
            let entropy = entropy_of_shifts(&trial, (&error * &length).upper(), &law);
            let by_sets = level_sets(&trial, &self.law.value).into_iter().map(|set| self.two_valued(&set));
            tested = by_sets
                .chain([length.powi(2) * &energy_leeway / entropy])
                .fold(tested, |least, bound| least.min(&bound));
        }
        let upper = tested.min(&(&self.gap / Interval::from(2)));
        Ok(LogSobolevBounds {
            bracket: Interval::new(lower.lower().clone(), upper.upper().clone()),
            tested_upper: tested.upper().clone(),
        })
    }

    /// The best function with one value on `set` and one off it gives flow·Λ(s, 1 − s)/(s(1 − s)), s = μ(set).
    fn two_valued(&self, set: &[bool]) -> Interval {
        let sum_where = |values: &[S], side: bool| {
            pairwise_sum(
                &values
                    .iter()
                    .zip(set)
                    .filter(|(_, member)| **member == side)
                    .map(|(value, _)| value.clone())
                    .collect::<Vec<S>>(),
            )
        };
        let outflows: Vec<S> =
            self.conductances.value.rows().into_iter().map(|row| sum_where(&row.to_vec(), false)).collect();
        let flow = point(&sum_where(&outflows, true)) * self.leeway_of(&self.conductances, 2.0 * depth(set.len()));
        let [inside, outside] = [true, false]
            .map(|side| point(&sum_where(&self.law.value, side)) * self.leeway_of(&self.law, depth(set.len())));
        flow * logarithmic_mean(&inside, &outside) / inside / outside
    }

    fn leeway_of<T>(&self, counted: &Counted<T>, more_roundings: f64) -> Interval {
        leeway(counted.total(self.move_roundings) + more_roundings, self.bits)
    }
}

/// Λ(x, y) = (x − y)/log(x/y), which lies between the geometric and the arithmetic mean.
fn logarithmic_mean(x: &Interval, y: &Interval) -> Interval {
    ((x - y) / (x / y).ln()).max(&(x * y).sqrt()).min(&((x + y) / Interval::from(2)))
}

/// A few of the proper sets on which f is above some level, where `trial` is √μ·f.
fn level_sets<S: Scalar>(trial: &[S], law: &[S]) -> Vec<Vec<bool>> {
    let function: Vec<Wide> =
        trial.iter().zip(law).map(|(entry, mass)| entry.convert::<Wide>() / mass.convert::<Wide>().sqrt()).collect();
    let size = largest(function.iter().map(Wide::abs));
    let above = |part: f64| function.iter().map(|value| *value > Wide::from_f64(part) * size).collect::<Vec<bool>>();
    let mut sets = LEVELS.map(above).to_vec();
    sets.dedup();
    sets.retain(|set| set.contains(&true) && set.contains(&false));
    sets
}

/// At most the largest Ent((f + c)²) over a few constants c, where each entry of √μ·f is within `error` of `trial`.
/// For any ψ > 0, Ent(g) ≥ E(g log ψ) − E(g) log E(ψ), with equality at ψ = g.
fn entropy_of_shifts<S: Scalar>(trial: &[S], error: &Real, law: &[Interval]) -> Interval {
    let trial: Vec<Interval> =
        trial.iter().map(|entry| Interval::around(&entry.clone().into_real(), error).with_bits(53)).collect();
    let law: Vec<Interval> = law.iter().map(|mass| mass.with_bits(53)).collect();
    let deviation = total(trial.iter().map(|entry| entry.powi(2))).upper().sqrt();
    let entropy = |shift: f64| {
        let constant = Interval::point(&deviation * Real::from(shift));
        let squares: Vec<Interval> =
            trial.iter().zip(&law).map(|(entry, mass)| (entry + &constant * mass.sqrt()).powi(2)).collect();
        let size = total(squares.iter().cloned());
        let density =
            |(square, mass): (&Interval, &Interval)| Interval::point(square.upper() / mass.upper() / size.upper());
        let densities: Vec<Interval> = squares.iter().zip(&law).map(density).collect();
        let mean = total(densities.iter().zip(&law).map(|(density, mass)| density * mass));
        total(squares.iter().zip(&densities).map(|(square, density)| square * density.ln())) - size * mean.ln()
    };
    Interval::point(largest(
        SHIFTS.into_iter().flat_map(|shift| [shift, -shift]).map(|shift| entropy(shift).lower().clone()),
    ))
}
