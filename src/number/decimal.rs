//! The layout of decimal digits as text.

use std::fmt;

/// ±d.ddd × 10^exponent.
pub(super) struct Decimal {
    negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    /// The number ±`digits` × 10^`shift`.
    pub fn from_integer(negative: bool, digits: &str, shift: i64) -> Self {
        let exponent = shift + digits.len() as i64 - 1;
        match digits.trim_end_matches('0') {
            "" => Self { negative: false, digits: "0".into(), exponent: 0 },
            kept => Self { negative, digits: kept.into(), exponent },
        }
    }

    /// `value` × 10^`shift`, to `digits` digits or else the fewest that identify the double.
    pub fn from_double(value: f64, shift: i64, digits: Option<usize>) -> Self {
        let text = match digits {
            Some(digits) => format!("{:.*e}", digits.max(1) - 1, value.abs()),
            None => format!("{:e}", value.abs()),
        };
        let (mantissa, exponent) = text.split_once('e').expect("a finite double has an exponent");
        let digits = mantissa.replace('.', "");
        let exponent: i64 = exponent.parse().expect("the exponent is an integer");
        Self::from_integer(value < 0.0, &digits, shift + exponent + 1 - digits.len() as i64)
    }

    /// Writes positionally if the number has at most `width` digits before the point.
    pub fn write(&self, f: &mut fmt::Formatter<'_>, width: usize) -> fmt::Result {
        let Self { digits, exponent, .. } = self;
        let before = exponent + 1;
        if self.negative {
            f.write_str("-")?;
        }
        if *exponent < -4 || before > width as i64 {
            let (first, rest) = digits.split_at(1);
            write!(f, "{first}{}{rest}e{exponent}", if rest.is_empty() { "" } else { "." })
        } else if before <= 0 {
            write!(f, "0.{}{digits}", "0".repeat(before.unsigned_abs() as usize))
        } else if digits.len() as i64 <= before {
            write!(f, "{digits:0<0$}", before as usize)
        } else {
            let (whole, fraction) = digits.split_at(before as usize);
            write!(f, "{whole}.{fraction}")
        }
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, self.digits.len().max(16))
    }
}
