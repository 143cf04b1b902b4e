//! Round values on an axis, and their labels.

use super::canvas::shortened;
use crate::number::Real;
use crate::report::power_of_ten;

/// The most characters of a name on an axis.
const NAME_LENGTH: usize = 32;

/// A labelled coordinate.
pub(super) type Tick = (f64, String);

/// At most about `count` + 1 multiples of 1, 2 or 5 times a power of ten.
pub(super) fn linear(low: f64, high: f64, count: usize) -> Vec<Tick> {
    let step = round_step((high - low) / count as f64);
    multiples(low, high, step).map(|value| (value, decimal(value, step, 0))).collect()
}

/// Ticks between two logarithms: powers of ten, with finer values if the range is narrow.
pub(super) fn log(low: f64, high: f64, count: usize) -> Vec<Tick> {
    let decade = low.floor();
    if high - low <= 1.0 {
        let (from, to) = (10f64.powf(low - decade), 10f64.powf(high - decade));
        let step = round_step((to - from) / count as f64);
        let tick = |value: f64| (value.log10() + decade, decimal(value, step, decade as i64));
        return multiples(from, to, step).map(tick).collect();
    }
    if 3.0 * (high - low) <= count as f64 {
        let steps = (decade as i64..=high as i64).flat_map(|power| [1.0, 2.0, 5.0].map(|digit: f64| (digit, power)));
        let ticks = steps.map(|(digit, power)| (digit.log10() + power as f64, decimal(digit, 1.0, power)));
        return ticks.filter(|(at, _)| (low..=high).contains(at)).collect();
    }
    let step = round_step((high - low) / count as f64).max(1.0);
    multiples(low, high, step).map(|power| (power, power_of_ten(power as i64))).collect()
}

/// Ticks between two values of asinh(log₁₀ x): 1, and ten to the powers ±1, ±10, ±100 and so on.
pub(super) fn ratio(low: f64, high: f64, count: usize) -> Vec<Tick> {
    if low.abs().max(high.abs()) < 10f64.asinh() {
        return log(low.sinh(), high.sinh(), count).into_iter().map(|(at, label)| (at.asinh(), label)).collect();
    }
    let powers = (0..10).step_by(1 + (high - low) as usize / (2 * count + 2)).map(|digits| 10i64.pow(digits));
    let powers = powers.clone().rev().map(|power| -power).chain([0]).chain(powers);
    let tick = |power: i64| ((power as f64).asinh(), if power == 0 { "1".into() } else { power_of_ten(power) });
    powers.map(tick).filter(|(at, _)| (low..=high).contains(at)).collect()
}

/// The coordinates of 2 to 9 times each power of ten, if there are few enough to see.
pub(super) fn minor_log(low: f64, high: f64) -> Vec<f64> {
    if !(1.0..=8.0).contains(&(high - low)) {
        return Vec::new();
    }
    let within = |power: i64| (1..10).map(move |digit| power as f64 + f64::from(digit).log10());
    (low.floor() as i64..=high as i64).flat_map(within).filter(|at| (low..=high).contains(at)).collect()
}

/// At most `count` of the `names`, evenly spaced.
pub(super) fn named(names: &[String], count: usize) -> Vec<Tick> {
    let step = round_step(names.len() as f64 / count as f64).max(1.0) as usize;
    let shown = (step - 1..names.len()).step_by(step);
    shown.map(|index| (index as f64, shortened(&names[index], NAME_LENGTH))).collect()
}

/// The number with this logarithm, to two digits.
pub(super) fn from_log10(log10: f64) -> String {
    let value = 10f64.powf(log10 - log10.floor());
    decimal((value * 10.0).round() / 10.0, 0.1, log10.floor() as i64)
}

/// `value` to three digits, as a figure writes it: `0.05`, `1230`, `2.1×10⁴⁰⁰`.
pub(super) fn number_text(value: &Real) -> String {
    let text = format!("{value:.3}");
    let raised = text.split_once('e').and_then(|(digits, power)| Some((digits, power.parse().ok()?)));
    let text = match raised {
        Some((_, 3)) => format!("{:.0}", value.to_f64()),
        Some(("1", power)) => power_of_ten(power),
        Some((digits, power)) => format!("{digits}×{}", power_of_ten(power)),
        None => text,
    };
    text.replace('-', "−")
}

fn round_step(least: f64) -> f64 {
    let unit = 10f64.powf(least.log10().floor());
    unit * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * unit >= least).unwrap_or(10.0)
}

fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    ((low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64).map(move |index| index as f64 * step)
}

/// `value` × 10^`shift`, with the digits that tell multiples of `step` apart.
fn decimal(value: f64, step: f64, shift: i64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    let leading = |number: f64| (number.abs().log10() + 1e-9).floor() as i64;
    let (first, last) = (leading(value) + shift, leading(step) + shift);
    let text = if last <= 3 && (first >= -3 || last >= -4) {
        format!("{:.*}", (-last).max(0) as usize, value * 10f64.powi(shift as i32))
    } else {
        let digits = format!("{:.*}", (first - last).max(0) as usize, value / 10f64.powi(leading(value) as i32));
        match if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { &digits } {
            "1" => power_of_ten(first),
            digits => format!("{digits}×{}", power_of_ten(first)),
        }
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Tick>) -> String {
        ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn labels_tell_neighbours_apart_at_every_scale() {
        assert_eq!(labels(linear(-0.21, 0.41, 4)), "−0.2 0 0.2 0.4");
        assert_eq!(labels(linear(1e9, 1e9 + 0.0021, 3)), "1000000000.000 1000000000.001 1000000000.002");
        assert_eq!(labels(linear(0.0, 1.6e-20, 4)), "0 5×10⁻²¹ 10⁻²⁰ 1.5×10⁻²⁰");
        assert_eq!(labels(log(0.0, 430.0, 5)), "10⁰ 10¹⁰⁰ 10²⁰⁰ 10³⁰⁰ 10⁴⁰⁰");
        assert_eq!(labels(log(-1.1, 0.1, 6)), "0.1 0.2 0.5 1");
        assert_eq!(labels(log(-400.0, -399.5, 3)), "10⁻⁴⁰⁰ 2×10⁻⁴⁰⁰ 3×10⁻⁴⁰⁰");
        assert_eq!(from_log10(400.999), "10⁴⁰¹");
    }
}
