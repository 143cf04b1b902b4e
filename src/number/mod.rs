//! The arithmetics: exact fractions for input, three scalars for algorithms, [`Real`] for answers.

/// Derives the owned, borrowed and assigning operators from `plus`, `times`, `over` and `negated`.
macro_rules! operators {
    ($type:ty) => {
        operators!($type, Add add AddAssign add_assign, |a, b| a.plus(b));
        operators!($type, Sub sub SubAssign sub_assign, |a, b| a.plus(&b.negated()));
        operators!($type, Mul mul MulAssign mul_assign, |a, b| a.times(b));
        operators!($type, Div div DivAssign div_assign, |a, b| a.over(b));
        impl std::ops::Neg for $type {
            type Output = $type;
            #[inline]
            fn neg(self) -> $type {
                self.negated()
            }
        }
    };
    ($type:ty, $Op:ident $op:ident $Assign:ident $assign:ident, |$a:ident, $b:ident| $body:expr) => {
        operators!($type, $Op $op, $type, $type, |$a, $b| $body);
        operators!($type, $Op $op, $type, &$type, |$a, $b| $body);
        operators!($type, $Op $op, &$type, $type, |$a, $b| $body);
        operators!($type, $Op $op, &$type, &$type, |$a, $b| $body);
        impl<Right: std::borrow::Borrow<$type>> std::ops::$Assign<Right> for $type {
            #[inline]
            fn $assign(&mut self, right: Right) {
                let ($a, $b): (&$type, &$type) = (self, right.borrow());
                *self = $body;
            }
        }
    };
    ($type:ty, $Op:ident $op:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $body:expr) => {
        impl std::ops::$Op<$right> for $left {
            type Output = $type;
            #[inline]
            fn $op(self, right: $right) -> $type {
                let ($a, $b): (&$type, &$type) = (&self, &right);
                $body
            }
        }
    };
}

mod big;
mod decimal;
mod enclosed;
mod exact;
mod interval;
mod leading;
mod real;
#[allow(dead_code, reason = "the planner does not call it yet")]
mod residue;
mod scalar;
mod text;
mod wide;

pub use big::Big;
pub(crate) use enclosed::Enclosed;
pub(crate) use exact::serialize_optional;
pub use exact::{Exact, IntoExact, exact_text, parse_exact, serialize_exact};
pub use interval::Interval;
pub(crate) use leading::Leading;
pub use real::{Precision, Real};
pub(crate) use residue::{Element, Equality, Field, LEAST_BITS, MOST_BITS, Residue, Size};
pub use scalar::Scalar;
pub(crate) use scalar::{largest, position_of_largest, position_of_least, sum};
pub(crate) use text::{parse_scalar, printed_rounding};
pub use wide::Wide;

/// The newtype under which a number is serialised as text, so that a serialiser can tell it from a name.
pub(crate) const NUMERAL: &str = "Numeral";
