//! Laws, curves and costs come from a file or from memory, and bring notes on how they were read.

use std::path::Path;

use super::input::read_with;
use crate::error::Result;
use crate::study::Notes;

/// What was read.
#[derive(Clone, Debug)]
pub struct Noted<T> {
    /// The contents.
    pub value: T,
    /// What was passed over or assumed, to be added to the notes of a result.
    pub notes: Notes,
}

impl<T> Noted<T> {
    /// The contents, with the notes added to `notes`.
    pub fn tell(self, notes: &mut Notes) -> T {
        notes.merge(self.notes);
        self.value
    }
}

/// Where the bytes of a file are: at a path, which is standard input if it is `-`, or wherever a front end has them.
pub trait Input {
    /// What notes call it.
    fn title(&self) -> String;

    /// Hands the bytes to `parse`, and names the input in any error.
    fn parse_with<T>(&self, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T>;

    /// The same for a `parse` that also gives notes.
    fn read_noted<T>(&self, parse: impl FnOnce(&[u8]) -> Result<(T, Vec<String>)>) -> Result<Noted<T>> {
        let ((value, lines), mut notes) = (self.parse_with(parse)?, Notes::default());
        lines.iter().for_each(|line| notes.add(format!("{}: {line}", self.title())));
        Ok(Noted { value, notes })
    }
}

impl<P: AsRef<Path> + ?Sized> Input for P {
    fn title(&self) -> String {
        if self.as_ref() == "-" { "standard input".into() } else { self.as_ref().display().to_string() }
    }

    fn parse_with<T>(&self, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        read_with(self.as_ref(), parse)
    }
}
