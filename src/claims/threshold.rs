//! The paper's thresholds on β.

use dashu_int::UBig;

use crate::error::Result;
use crate::game::Potential;
use crate::number::{Exact, IntoExact, Precision, Real, Scalar};

/// The digits that a threshold is computed to, beyond those that are kept.
const GUARD_DIGITS: usize = 30;

/// Eq 6: β₆ = log((n − m)(4/ε − 1)/m) / max{ε/2, Δ}, where m of the n profiles are within ε/2 of
/// the maximum; 0 if that is not positive. ε and Δ are in units of the potential's scale s, and the
/// result is β₆/s, for the payoffs as given, rounded up.
///
/// With `multiplicities`, each value of the potential stands for that many profiles.
pub fn eq_6(
    potential: &Potential,
    multiplicities: Option<&[UBig]>,
    epsilon: &Exact,
    precision: Precision,
) -> Result<Exact> {
    let tolerance = epsilon * potential.scale() / Exact::from(2);
    let floor = potential.max() - &tolerance;
    let (mut near, mut far) = (UBig::ZERO, UBig::ZERO);
    for (state, value) in potential.values().iter().enumerate() {
        *(if *value >= floor { &mut near } else { &mut far }) += multiplicities.map_or(&UBig::ONE, |all| &all[state]);
    }
    let odds = Exact::from(far) * (Exact::from(4) / epsilon - Exact::ONE) / Exact::from(near);
    log_over(&odds, &potential.delta().unwrap_or_default().max(tolerance), precision)
}

/// log(`odds`)/`divisor` rounded up, or 0 if that is not positive. In double precision the result is
/// the decimal that a double prints as; otherwise it has ten digits more than were asked for.
pub fn log_over(odds: &Exact, divisor: &Exact, precision: Precision) -> Result<Exact> {
    if *odds <= Exact::ONE {
        return Ok(Exact::ZERO);
    }
    let kept = match precision {
        Precision::Double => 17,
        Precision::Digits(digits) => digits.max(7) + 10,
    };
    let fine = Precision::Digits(kept + GUARD_DIGITS);
    let value = fine.real(odds).ln() / fine.real(divisor);
    match value.as_double().filter(|_| precision == Precision::Double) {
        Some(double) => decimal_at_least(double, &value),
        None => {
            let last_place = format!("1e{}", value.log10().floor() as i64 + 1 - kept as i64).as_str().into_exact()?;
            Ok(Exact::from((value.to_exact() / &last_place).ceil()) * last_place)
        }
    }
}

fn decimal_at_least(double: f64, value: &Real) -> Result<Exact> {
    let decimal = double.into_exact()?;
    if decimal >= value.to_exact() { Ok(decimal) } else { decimal_at_least(double.next_up(), value) }
}
