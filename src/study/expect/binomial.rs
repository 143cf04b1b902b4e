//! Binomial draws in constant time, however many trials there are.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

/// The number of successes in `trials`, each with probability `p`.
pub(super) fn draw(trials: u64, p: f64, random: &mut ChaCha8Rng) -> u64 {
    if p > 0.5 {
        return trials - draw(trials, 1.0 - p, random);
    }
    let n = trials as f64;
    let successes = if n * p < 10.0 { by_inversion(n, p, random) } else { by_rejection(n, p, random) };
    successes as u64
}

fn by_inversion(n: f64, p: f64, random: &mut ChaCha8Rng) -> f64 {
    let (mut k, mut mass, mut left) = (0.0, (n * (-p).ln_1p()).exp(), random.random::<f64>());
    let odds = p / (1.0 - p);
    while left > mass && k < n && mass > 0.0 {
        left -= mass;
        k += 1.0;
        mass *= odds * (n - k + 1.0) / k;
    }
    k
}

/// Hörmann's transformed rejection with squeeze (BTRS), for np ≥ 10 and p ≤ ½.
fn by_rejection(n: f64, p: f64, random: &mut ChaCha8Rng) -> f64 {
    let spread = (n * p * (1.0 - p)).sqrt();
    let b = 1.15 + 2.53 * spread;
    let a = -0.0873 + 0.0248 * b + 0.01 * p;
    let log_mass = |k: f64| k * (p / (1.0 - p)).ln() - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    loop {
        let (u, v) = (random.random::<f64>() - 0.5, random.random::<f64>());
        let edge = 0.5 - u.abs();
        let k = ((2.0 * a / edge + b) * u + n * p + 0.5).floor();
        let is_under_mass = || {
            let height = v * (2.83 + 5.1 / b) * spread / (a / (edge * edge) + b);
            height.ln() <= log_mass(k) - log_mass(((n + 1.0) * p).floor())
        };
        if (0.0..=n).contains(&k) && ((edge >= 0.07 && v <= 0.92 - 4.2 / b) || is_under_mass()) {
            return k;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    #[test]
    fn draws_follow_the_binomial_law() {
        const DRAWS: usize = 200_000;
        let mut random = super::ChaCha8Rng::seed_from_u64(1);
        for (trials, p) in [(1, 0.3), (30, 0.1), (21, 0.5), (40, 0.7), (900, 0.02), (900, 0.45), (5, 1.0), (5, 0.0)] {
            // Pascal's rule, which shares nothing with the samplers.
            let mut law = vec![0.0; trials + 1];
            law[0] = 1.0;
            for _ in 0..trials {
                law = (0..=trials).map(|k| law[k] * (1.0 - p) + if k > 0 { law[k - 1] * p } else { 0.0 }).collect();
            }
            let mut counts = vec![0.0; trials + 1];
            (0..DRAWS).for_each(|_| counts[super::draw(trials as u64, p, &mut random) as usize] += 1.0);
            for (count, mass) in counts.into_iter().zip(law) {
                let mean: f64 = mass * DRAWS as f64;
                assert!((count - mean).abs() <= 4.5 * mean.sqrt() + 2.0, "{trials} trials at {p}: {count} for {mean}");
            }
        }
    }
}
