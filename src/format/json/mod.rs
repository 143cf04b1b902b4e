//! Games in JSON.

mod congestion;
mod document;
mod game;
mod max_cut;
mod symmetric;
mod tensor;
mod write;

pub use game::read_noise;
pub(super) use write::game as write_game;

use super::text::decode_exact;
use super::{GameFormat, decode};
use crate::error::Result;
use crate::game::AnyGame;
pub(super) use document::{Object, Part};

pub(crate) const FORMAT: GameFormat = GameFormat {
    extensions: &["json"],
    recognises: |bytes| decode(bytes).is_ok_and(|text| text.trim_start().starts_with(['{', '['])),
    read: |bytes, _| game::read(Part::whole(&decode_exact(bytes)?)),
    write: Some(write::game),
};

type CompactReader = fn(Part<'_>) -> Result<AnyGame>;

/// The compact forms: the key that holds each, and the reader of what stands under that key.
const COMPACT_FORMS: &[(&str, CompactReader)] =
    &[("symmetric", symmetric::read), ("congestion", congestion::read), ("max_cut", max_cut::read)];
