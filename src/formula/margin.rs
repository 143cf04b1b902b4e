//! By how much a condition holds or fails, which gives a search its slope.

use std::f64::consts::LN_10;

use super::evaluate::{Evaluator, Values};
use super::functions::mean_rounding;
use super::syntax::{Expr, Formula, Node, Relation};
use crate::error::Result;
use crate::number::{Real, Scalar};

/// The margin of what has no ratio, which is past that of any ratio.
const FAR: f64 = 50.0;

impl Relation {
    /// Positive where `left` stands so to `right`, and negative where it does not. For close sides of one sign it is
    /// their relative difference, and it grows ever more slowly from there.
    pub(crate) fn margin(self, left: &Real, right: &Real) -> f64 {
        let (zero, sign) = (Real::zero(), if *left < Real::zero() { -1.0 } else { 1.0 });
        let upward = match left.partial_cmp(&zero) == right.partial_cmp(&zero) {
            true if left.is_zero() => return if self.allows_equality() { FAR } else { -FAR },
            true => (sign * LN_10 * (right.abs().log10() - left.abs().log10())).asinh(),
            false => (right.to_f64() - left.to_f64()).asinh() + if right > left { FAR } else { -FAR },
        };
        let upward = if upward.is_nan() { 0.0 } else { upward.clamp(-2.0 * FAR, 2.0 * FAR) };
        match self {
            Self::AtMost | Self::Below => upward,
            Self::AtLeast | Self::Above => -upward,
            Self::Equal => -upward.abs(),
            Self::Unequal => upward.abs(),
        }
    }
}

impl Formula {
    /// The [margin](Relation::margin) of a condition: the least of those that must all hold, and the greatest of those
    /// of which one must.
    pub(crate) fn margin(&self, values: &dyn Values, bits: usize) -> Result<f64> {
        Evaluator { values, bits, arguments: &[] }.margin(&self.0)
    }

    /// Whether it calls `floor` or `ceil`.
    pub(crate) fn rounds(&self) -> bool {
        fn rounds(part: &Expr) -> bool {
            matches!(&*part.node, Node::Call(function, _) if mean_rounding(function.name).is_some())
                || part.node.children().into_iter().any(rounds)
        }
        rounds(&self.0)
    }
}

impl Evaluator<'_> {
    fn margin(self, part: &Expr) -> Result<f64> {
        // A part that has no value is passed over, as an earlier one may guard it.
        let extreme = |parts: &[Expr], which: fn(f64, f64) -> f64| {
            let first = self.margin(&parts[0])?;
            Ok(parts[1..].iter().filter_map(|part| self.margin(part).ok()).fold(first, which))
        };
        match &*part.node {
            Node::Not(condition) => Ok(-self.margin(condition)?),
            Node::All(parts) => extreme(parts, f64::min),
            Node::Any(parts) => extreme(parts, f64::max),
            Node::Defined(body, arguments) if arguments.is_empty() => self.margin(body),
            Node::Comparison(first, rest) => {
                let mut left = self.enclose(first)?.midpoint();
                rest.iter().try_fold(f64::INFINITY, |least, (relation, right)| {
                    let right = self.enclose(right)?.midpoint();
                    Ok(least.min(relation.margin(&std::mem::replace(&mut left, right.clone()), &right)))
                })
            }
            _ => Ok(self.truth(part)?.map_or(0.0, |is_true| if is_true { FAR } else { -FAR })),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::Interval;

    #[test]
    fn a_margin_has_the_sign_of_the_truth_and_falls_towards_failure() {
        let margin = |text: &str, x: i32| {
            let values = |_: &str, _: &[Interval]| Ok(Interval::from(x));
            Formula::parse_condition(text, &["x"]).unwrap().margin(&values, 53).unwrap()
        };
        for text in ["x <= 3", "x - 9 <= -6", "x - 3 <= 0", "not x > 3", "-99 < x <= 3", "x < 3 or x > 999"] {
            let margins = [1, 2, 4, 5].map(|x| margin(text, x));
            assert!(margins.is_sorted_by(|a, b| a > b) && margins[1] > 0.0 && margins[2] < 0.0, "{text}: {margins:?}");
        }
        assert!((margin("x <= 1001", 1000) - 1e-3).abs() < 1e-6);
    }
}
