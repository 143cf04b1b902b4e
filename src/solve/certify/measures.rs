//! What is measured on an enclosed law.

use super::entries::total;
use crate::number::{Exact, Interval, Real, Scalar};

/// The mean of `values` under `law`. It is measured from both ends of their range, as the masses sum to 1.
pub fn mean(law: &[Interval], values: &[Exact]) -> Interval {
    let bits = law.iter().map(Interval::bits).max().unwrap_or(0);
    let from = |end: Option<&Exact>| {
        let end = end.cloned().unwrap_or_default();
        let terms = law.iter().zip(values).map(|(mass, value)| mass * Interval::rounded(&(value - &end), bits));
        total(terms) + Interval::exact(&end, bits)
    };
    let (from_least, from_most) = (from(values.iter().min()), from(values.iter().max()));
    from_least.intersection(&from_most).unwrap_or(from_least)
}

/// ½‖`law` − `limit`‖₁, which is known to be at most `contraction`.
pub fn total_variation(law: &[Interval], limit: &[Interval], contraction: &Interval) -> Interval {
    at_most(total(law.iter().zip(limit).map(|(mass, limit)| (mass - limit).abs())) / Interval::from(2), contraction)
}

/// Σ x log(x/μ). It is at most χ² = Σ (x − μ)²/μ. It starts below log(1/μ_min), and shrinks at least as Dobrushin's
/// coefficient does (Cohen, Iwasa, Rautu, Ruskai, Seneta and Zbaganu).
pub fn relative_entropy(law: &[Interval], limit: &[Interval], contraction: &Interval) -> Interval {
    let term = |(mass, limit): (&Interval, &Interval)| {
        if *mass.lower() > Real::zero() {
            return mass * (mass / limit).ln();
        }
        // x log x falls from 0 until x = 1/e, and stays above −1.
        let most = Interval::point(mass.upper().clone());
        let least = if most.upper().to_f64() < 0.3 { &most * most.ln() } else { Interval::from(-1) };
        least.hull(&0.into()) - mass * limit.ln()
    };
    let chi_squared = total(law.iter().zip(limit).map(|(mass, limit)| (mass - limit).powi(2) / limit));
    let least_mass = limit.iter().fold(Interval::from(1), |least, mass| least.min(mass));
    at_most(total(law.iter().zip(limit).map(term)).max(&0.into()), &chi_squared.min(&(-least_mass.ln() * contraction)))
}

/// `value`, which is known not to exceed the upper end of `bound`.
pub fn at_most(value: Interval, bound: &Interval) -> Interval {
    value.min(&Interval::point(bound.upper().clone()))
}
