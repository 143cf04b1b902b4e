//! Lists of named things.

use crate::error::{Error, Result};

/// The one of `all` that `text` names, in any letter case and with `-` or `_`.
pub(crate) fn by_name<T: Copy>(kind: &str, all: &[T], name: fn(T) -> &'static str, text: &str) -> Result<T> {
    let plain = |text: &str| text.trim().to_lowercase().replace('_', "-");
    all.iter().copied().find(|&one| plain(name(one)) == plain(text)).ok_or_else(|| {
        let names: Vec<&str> = all.iter().copied().map(name).collect();
        let cause = if text.contains(',') {
            format!("only one {kind} is taken here, not")
        } else {
            format!("there is no {kind}")
        };
        Error::Input(format!("{cause} `{text}`\nhelp: use one of {}", names.join(", ")))
    })
}

/// Each of a few `items` once, in the order of their first appearance.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
