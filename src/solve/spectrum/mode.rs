//! One eigenvalue, held so that its distance from the unit circle keeps its digits.

use std::cmp::Ordering;

use crate::number::{Interval, Real, Scalar};

/// An eigenvalue λ of P, or in continuous time of the generator.
#[derive(Clone, Debug)]
pub struct Mode {
    pub real: Interval,
    pub imaginary: Interval,
    /// 1 − |λ|; in continuous time, −Re λ.
    pub gap: Interval,
}

impl Mode {
    /// From an eigenvalue ℓ of I − P, or of −Q, that is within `radius` of `re` + i·`im`.
    pub fn of_decay(re: &Real, im: &Real, radius: &Real, continuous: bool, bits: usize) -> Self {
        let [x, y] = [re, im].map(|part| Interval::point(part.clone()).with_bits(bits));
        let (blur, one) = (Interval::around(&Real::zero(), radius), Interval::from(1));
        let (real, gap) = if continuous {
            (-x.clone(), x + &blur)
        } else {
            // 1 − |λ| = (1 − |λ|²)/(1 + |λ|).
            let modulus = ((&one - &x).powi(2) + y.powi(2)).sqrt();
            let gap = (&x * (Interval::from(2) - &x) - y.powi(2)) / (&one + modulus);
            (&one - x, (gap + &blur).min(&one))
        };
        Self { real: real + &blur, imaginary: &blur - y, gap: gap.max(&0.into()) }
    }

    /// A real eigenvalue of this `sign`.
    pub fn of_gap(gap: Interval, sign: i32, continuous: bool) -> Self {
        let real = if continuous { -gap.clone() } else { Interval::from(sign) * (Interval::from(1) - &gap) };
        let gap = if continuous { gap } else { gap.min(&(Interval::from(2) - &gap)).min(&1.into()) };
        Self { real, imaginary: 0.into(), gap }
    }
}

fn by_size(a: &Real, b: &Real) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}

/// The first `count` of `modes` by their gaps, of which the graph has shown the least `undamped` to be 0.
///
/// The k-th least gap lies between the k-th least lower end and the k-th least upper end. Modes whose gaps cannot be
/// told apart go by their real parts, and then by their imaginary ones.
pub fn slowest(modes: Vec<Mode>, count: usize, undamped: usize) -> Vec<Mode> {
    let ends = [Interval::lower, Interval::upper].map(|end| {
        let mut ends: Vec<Real> = modes.iter().map(|mode| end(&mode.gap).clone()).collect();
        ends.sort_by(by_size);
        ends
    });
    let mut modes: Vec<(Real, Mode)> = modes.into_iter().map(|mode| (mode.gap.midpoint(), mode)).collect();
    modes.sort_by(|a, b| by_size(&a.0, &b.0));
    let rounded = |part: &Interval| -(part.midpoint().to_f64() * 1e9).round() as i64;
    for tied in modes.chunk_by_mut(|a, b| a.1.gap.compare(&b.1.gap).is_none_or(Ordering::is_eq)) {
        tied.sort_by_cached_key(|(_, mode)| (rounded(&mode.real), mode.imaginary.midpoint() < Real::zero()));
    }
    let [lower, upper] = ends;
    // Which roots of unity there are is known only once rounding cannot mix them up with damped modes.
    let is_unclear = lower.get(undamped).is_some_and(|next| *next <= upper[undamped - 1]);
    let ranked = modes.into_iter().zip(lower.into_iter().zip(upper)).enumerate().take(count);
    let mode = |(rank, ((_, mode), (lower, upper))): (usize, ((_, Mode), _))| {
        let is_zero = rank < undamped && (undamped == 1 || !is_unclear);
        Mode { gap: if is_zero { 0.into() } else { Interval::new(lower, upper) }, ..mode }
    };
    ranked.map(mode).collect()
}
