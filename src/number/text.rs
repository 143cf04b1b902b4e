//! Numbers read without the cost of an exact fraction, which for `1e-999999` has a million digits.

use super::{Big, Exact, Real, Scalar, Wide, parse_exact};
use crate::error::{Error, Result};
use crate::limits;

/// Up to this exponent, the exact fraction is the quickest way.
const SHORT_EXPONENT: usize = 400;

/// Reads what [`parse_exact`] reads, rounded to `bits`.
pub(crate) fn parse_scalar<S: Scalar>(text: &str, bits: usize) -> Result<S> {
    let Some((top, bottom)) =
        text.split_once('/').filter(|(_, bottom)| text.contains(['e', 'E']) && !bottom.contains('/'))
    else {
        return parse_decimal(text, bits);
    };
    let (top, bottom): (S::Ranged, S::Ranged) = (parse_decimal(top, bits)?, parse_decimal(bottom, bits)?);
    if bottom.is_zero() {
        return Err(Error::Input(format!("`{text}` divides by zero")));
    }
    Ok((top / bottom).convert())
}

fn parse_decimal<S: Scalar>(text: &str, bits: usize) -> Result<S> {
    let far = text.trim().split_once(['e', 'E']).and_then(|(mantissa, exponent)| {
        let exponent: isize = exponent.parse().ok()?;
        let is_far = (SHORT_EXPONENT..=limits::DECIMAL_EXPONENT).contains(&exponent.unsigned_abs());
        Some((
            parse_exact(mantissa)
                .ok()
                .filter(|_| is_far && mantissa.trim_end() == mantissa && !mantissa.contains('/'))?,
            exponent,
        ))
    });
    let Some((mantissa, exponent)) = far else { return Ok(S::from_exact(&parse_exact(text)?, bits)) };
    // Each squaring doubles the error, and an exponent has at most 20 bits.
    let bits = bits.max(64);
    let ten = Big::from_exact(&Exact::from(10), bits + 32);
    let size = exponent.unsigned_abs();
    let power = (0..size.ilog2()).rev().fold(ten.clone(), |power, bit| match size >> bit & 1 {
        1 => &power * &power * &ten,
        _ => &power * &power,
    });
    let mantissa = Big::from_exact(&mantissa, bits + 32);
    Ok(if exponent < 0 { mantissa / power } else { mantissa * power }.with_bits(bits).convert())
}

/// Half a unit in the last printed place of a decimal; 0 for a fraction, which is exact.
pub(crate) fn printed_rounding(text: &str) -> f64 {
    if text.contains('/') {
        return 0.0;
    }
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    0.5 * 10f64.powi(exponent.parse::<i32>().unwrap_or(i32::MIN).saturating_sub(places as i32))
}

impl std::str::FromStr for Real {
    type Err = Error;

    /// Reads a number of any size, such as `2.5e-400`, to the precision of a double.
    fn from_str(text: &str) -> Result<Self> {
        match text.parse::<f64>() {
            Ok(double) if double.is_normal() => Ok(double.into()),
            _ => parse_scalar::<Wide>(text, 0).map(Self::from),
        }
    }
}
