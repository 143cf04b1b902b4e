//! Whether a rule is played as the paper, and most known bounds, assume.

use crate::error::{Error, Result};
use crate::quantity::meter::{Kind, Meter, Quantity};

pub static UNIFORM_REVISER: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "uniform_reviser",
        "Whether one player is drawn uniformly and may take any action, and all have the same β",
        |meter, _| meter.exactly(u8::from(meter.action_counts().is_ok() && meter.departure()?.is_none())),
    )
};

/// [`Error::Undefined`] unless [`UNIFORM_REVISER`] holds.
pub(super) fn require_uniform_reviser(meter: &Meter<'_>) -> Result<()> {
    meter.departure()?.map_or(Ok(()), |instead| Err(Error::Undefined(instead)))
}
