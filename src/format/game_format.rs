//! What a format of games provides.

use std::io::Write;

use super::GameOptions;
use crate::error::Result;
use crate::game::AnyGame;

type Writer = fn(&AnyGame, &mut dyn Write) -> Result<()>;

/// One way to hold a game in a file.
#[derive(Clone, Copy, Debug)]
pub struct GameFormat {
    /// In lower case; the first is the format's name.
    pub(super) extensions: &'static [&'static str],
    pub(super) recognises: fn(&[u8]) -> bool,
    pub(super) read: fn(&[u8], GameOptions) -> Result<AnyGame>,
    pub(super) write: Option<Writer>,
}
