//! Errors, notes and logs on standard error.

use std::io::Write;

use logitchain::format::printable_message;
use logitchain::study::Notes;

/// Writes a message to standard error, with users' text as text. Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable_message(&line.to_string()));
}

/// For the notes of a result whose form has no place for them.
pub fn tell_notes(notes: &Notes) {
    notes.lines().iter().for_each(|line| tell(format_args!("note: {line}")));
}
