//! Numbers exactly as they were written.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::decimal::Decimal;
use super::{Precision, Real};
use crate::error::{Error, Result};
use crate::limits;

/// An exact fraction: a payoff, a parameter or a time of any size.
pub type Exact = dashu_ratio::RBig;

/// Reads `-3`, `2.50`, `.5`, `+1.5E-2`, `1e400` or a quotient of two such numbers, exactly.
pub fn parse_exact(text: &str) -> Result<Exact> {
    if text.len() > limits::NUMBER_LENGTH {
        let (length, limit) = (text.len(), limits::NUMBER_LENGTH);
        return Err(Error::Limit(format!("a number has {length} characters; the limit is {limit}")));
    }
    let Some((top, bottom)) = text.split_once('/') else {
        return parse_decimal(text.trim(), text);
    };
    let (top, bottom) = (parse_decimal(top.trim(), text)?, parse_decimal(bottom.trim(), text)?);
    if bottom.is_zero() {
        return Err(Error::Input(format!("`{text}` divides by zero")));
    }
    Ok(top / bottom)
}

fn parse_decimal(text: &str, context: &str) -> Result<Exact> {
    let malformed = || Error::Input(format!("`{context}` is not a finite number"));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let exponent_digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let count = whole.len() + fraction.len();
    if count == 0 || exponent_digits.is_empty() || ![whole, fraction, exponent_digits].into_iter().all(is_digits) {
        return Err(malformed());
    }
    let limit = limits::DECIMAL_EXPONENT;
    let exponent = exponent.parse::<isize>().ok().filter(|e| e.unsigned_abs() <= limit);
    let exponent =
        exponent.ok_or_else(|| Error::Limit(format!("the exponent of `{context}` is past the limit of ±{limit}")))?;
    let digits = if count <= 19 {
        UBig::from(whole.bytes().chain(fraction.bytes()).fold(0u64, |n, d| 10 * n + u64::from(d - b'0')))
    } else {
        format!("{whole}{fraction}").parse().map_err(|_| malformed())?
    };
    let digits = if mantissa.starts_with('-') { -IBig::from(digits) } else { digits.into() };
    let shift = exponent - fraction.len() as isize;
    let power = match shift.unsigned_abs() {
        small @ 0..=19 => UBig::from(10u64.pow(small as u32)),
        large => UBig::from(10u8).pow(large),
    };
    Ok(if shift >= 0 { Exact::from(digits * power) } else { Exact::from_parts(digits, power) })
}

/// A text that [`parse_exact`] reads back as `value`: a decimal if there is one, else `p/q`.
pub fn exact_text(value: &Exact) -> String {
    let denominator = value.denominator();
    let twos = denominator.trailing_zeros().unwrap_or(0);
    let odd = denominator >> twos;
    let fives = ((odd.bit_len() - 1) as f64 / 5f64.log2()).ceil() as usize;
    if UBig::from(5u8).pow(fives) != odd {
        return value.to_string();
    }
    let places = twos.max(fives);
    let digits = (value.numerator().unsigned_abs() << (places - twos)) * UBig::from(5u8).pow(places - fives);
    Decimal::from_integer(*value < Exact::ZERO, &digits.to_string(), -(places as i64)).to_string()
}

/// For `#[serde(serialize_with)]`: a JSON number if a double prints as exactly this value,
/// else its exact text as a string.
pub fn serialize_exact<S: serde::Serializer>(value: &Exact, to: S) -> std::result::Result<S::Ok, S::Error> {
    let real = Precision::Double.real(value);
    match real.as_double() {
        Some(double) if double.into_exact().as_ref() == Ok(value) => serde::Serialize::serialize(&real, to),
        _ => to.serialize_newtype_struct(super::NUMERAL, &exact_text(value)),
    }
}

/// For `#[serde(serialize_with)]`: an exact number, or `null`.
pub(crate) fn serialize_optional<S: serde::Serializer>(
    value: &Option<Exact>,
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    match value {
        Some(value) => serialize_exact(value, to),
        None => to.serialize_none(),
    }
}

/// What can stand for an exact parameter. A double stands for the decimal that it prints as,
/// so `0.1` is one tenth.
pub trait IntoExact {
    /// The value, or why there is none.
    fn into_exact(self) -> Result<Exact>;
}

macro_rules! into_exact {
    ($($type:ty => |$value:ident| $body:expr;)*) => {$(
        impl IntoExact for $type {
            fn into_exact(self) -> Result<Exact> {
                let $value = self;
                $body
            }
        }
    )*};
}

into_exact! {
    Exact => |value| Ok(value);
    &Exact => |value| Ok(value.clone());
    &str => |text| parse_exact(text);
    f64 => |value| parse_exact(&format!("{value:e}"));
    i32 => |value| Ok(value.into());
    u64 => |value| Ok(value.into());
    usize => |value| Ok(value.into());
    &Real => |value| parse_exact(&value.to_string());
}
