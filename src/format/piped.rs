//! Telling the file that came through a pipe, as in `cat game.json | logitchain analyze - -o game.json`.
//!
//! A pipe does not say where its bytes came from, so the file is known by its contents.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::Path;
use std::sync::OnceLock;

use crate::error::{Error, Result};

/// The length and the hash of what was read from standard input.
static READ: OnceLock<(u64, u64)> = OnceLock::new();

/// Remembers `bytes` as what standard input held.
pub(super) fn remember(bytes: &[u8]) {
    READ.get_or_init(|| fingerprint(bytes));
}

/// Refuses to let `draft` replace `target` if that would lose what came through the pipe.
pub(super) fn require_kept(target: &Path, draft: &Path) -> Result<()> {
    if holds_it(target) && !holds_it(draft) {
        return Err(Error::Input("it holds what was read from standard input\nhelp: write to another name".into()));
    }
    Ok(())
}

fn holds_it(path: &Path) -> bool {
    READ.get().is_some_and(|&read @ (length, _)| {
        fs::metadata(path).is_ok_and(|found| found.len() == length)
            && fs::read(path).is_ok_and(|bytes| fingerprint(&bytes) == read)
    })
}

fn fingerprint(bytes: &[u8]) -> (u64, u64) {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    (bytes.len() as u64, hasher.finish())
}
