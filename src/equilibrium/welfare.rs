//! The prices of anarchy and stability.

use crate::number::Exact;

/// The factor, at least 1, by which the welfare `reached` falls short of the `optimum`:
/// optimum/reached for gains, reached/optimum for losses. `None` unless both have one strict sign.
pub(crate) fn price(optimum: &Exact, reached: &Exact) -> Option<Exact> {
    if *reached > Exact::ZERO {
        Some(optimum / reached)
    } else if *optimum < Exact::ZERO {
        Some(reached / optimum)
    } else {
        None
    }
}
