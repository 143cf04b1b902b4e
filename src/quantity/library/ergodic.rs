//! Whether a chain converges to one law from every start.

use crate::error::Result;
use crate::quantity::meter::{Kind, Meter, Quantity};

pub static ERGODIC: Quantity = Quantity {
    kind: Kind::Truth,
    ..Quantity::new(
        "ergodic",
        "Whether the chain is irreducible and aperiodic, in discrete time, on two states or more",
        |meter, _| meter.exactly(u8::from(why_not_ergodic(meter)?.is_none())),
    )
};

/// What is the case instead, if the chain is not [ergodic](ERGODIC).
pub fn why_not_ergodic(meter: &Meter<'_>) -> Result<Option<String>> {
    let chain = &meter.largest()?.chain;
    if chain.states() == 1 {
        return Ok(Some("there is one state".into()));
    }
    if chain.facts().continuous {
        return Ok(Some("time is continuous".into()));
    }
    if chain.facts().ergodic {
        return Ok(None);
    }
    let classes = chain.classes()?;
    Ok(match &classes.closed[..] {
        [only] if classes.transient.is_empty() => (only.period > 1).then(|| format!("its period is {}", only.period)),
        _ => Some("it is reducible".into()),
    })
}
