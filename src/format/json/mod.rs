//! Games in JSON.

mod actions;
mod congestion;
mod coverage;
mod document;
mod extras;
mod game;
mod graphical;
mod numbers;
mod polymatrix;
mod population;
mod resources;
mod symmetric;
mod tensor;
mod write;

pub use game::read_noise;
pub(super) use write::game as write_game;

use super::text::decode_exact;
use super::{GameFormat, decode};
pub(super) use document::{Object, Part};

pub(crate) const FORMAT: GameFormat = GameFormat {
    extensions: &["json"],
    recognises: |bytes| decode(bytes).is_ok_and(|text| text.trim_start().starts_with(['{', '['])),
    read: |bytes, _| game::read(Part::whole(&decode_exact(bytes)?)),
    write: Some(write::game),
};
