//! Files of bounds.

use std::path::Path;

use super::input::{decode, read_up_to};
use super::noted::Input;
use crate::error::Result;
use crate::limits;
use crate::study::BoundsFile;

impl BoundsFile {
    /// The file at `path`. The bare name `library` is [the library](Self::library), and `-` is standard input.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.as_os_str() == Self::LIBRARY {
            return Ok(Self::library());
        }
        Ok(Self { name: path.title(), text: read_up_to(path, limits::BOUNDS_FILE_SIZE, decode)? })
    }
}
