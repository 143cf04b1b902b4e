//! Actions that are sets of resources.

use crate::error::{Error, Result};

/// Sorts each of a player's `strategies`, checks them against the resources' `names`, and returns those that any uses.
pub(super) fn usable(strategies: &mut [Vec<usize>], names: &[&str]) -> Result<Vec<usize>> {
    if strategies.is_empty() {
        return Err(Error::Input("there is no strategy".into()));
    }
    strategies.iter_mut().for_each(|strategy| strategy.sort_unstable());
    let mut usable = strategies.concat();
    usable.sort_unstable();
    usable.dedup();
    if let Some(unknown) = usable.last().filter(|&&last| last >= names.len()) {
        return Err(Error::Input(format!("resource {unknown} is not among the {} resources", names.len())));
    }
    match strategies.iter().flat_map(|strategy| strategy.array_windows()).find(|[a, b]| a == b) {
        Some(pair) => Err(Error::Input(format!("a strategy lists `{}` twice", names[pair[0]]))),
        None => Ok(usable),
    }
}
