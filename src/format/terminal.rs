//! Keeping users' text from driving a terminal, or from turning a line around.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};

/// Whether a character acts instead of showing: a control, a line break, a change of direction, or one that
/// has no width and joins nothing.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(character, '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` on one line, with an escape such as `\n` or `\u{202e}` for each character that would not show.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, &[])
}

/// A message with an escape for each character that would not show. A new line starts only at `help:`, or at an
/// indented excerpt such as a formula and its caret.
pub fn printable_message(message: &str) -> String {
    let with_excerpts = |part: &str| part.split("\n    ").map(printable).collect::<Vec<_>>().join("\n    ");
    message.split("\nhelp: ").map(with_excerpts).collect::<Vec<_>>().join("\nhelp: ")
}

fn escaped<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let is_escaped = |character| is_unprintable(character) && !kept.contains(&character);
    if !text.contains(is_escaped) {
        return text.into();
    }
    text.chars().map(|c| if is_escaped(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// A stream that passes bytes on as they are, unless it leads to a terminal. There it keeps lines and tabs,
/// and escapes whatever else would not show. So a file or a pipe gets every name exactly.
pub struct TerminalSafe<W> {
    stream: W,
    /// For a terminal, the start of a line, which may end within a character.
    pending: Option<Vec<u8>>,
}

impl<W: Write + IsTerminal> TerminalSafe<W> {
    /// Wraps `stream`. Flush it after the last write.
    pub fn new(stream: W) -> Self {
        Self { pending: stream.is_terminal().then(Vec::new), stream }
    }
}

impl<W: Write> TerminalSafe<W> {
    fn show(&mut self, length: impl Fn(&[u8]) -> usize) -> io::Result<()> {
        let Some(pending) = &mut self.pending else { return Ok(()) };
        let lines = String::from_utf8_lossy_owned(pending.drain(..length(pending)).collect());
        self.stream.write_all(escaped(&lines, &['\n', '\t']).as_bytes())
    }
}

impl<W: Write> Write for TerminalSafe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(pending) = &mut self.pending else { return self.stream.write(bytes) };
        pending.extend(bytes);
        if let Some(after_lines) = bytes.iter().rev().position(|&byte| byte == b'\n') {
            self.show(|pending| pending.len() - after_lines)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.show(<[u8]>::len)?;
        self.stream.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_text_however_the_bytes_are_cut() {
        let bytes = "é\u{202e}\u{9b},\t\u{1b}[2J\r\nβ".as_bytes();
        for size in 1..bytes.len() {
            let mut out = TerminalSafe { stream: Vec::new(), pending: Some(Vec::new()) };
            bytes.chunks(size).for_each(|chunk| out.write_all(chunk).unwrap());
            out.flush().unwrap();
            assert_eq!(out.stream, "é\\u{202e}\\u{9b},\t\\u{1b}[2J\\r\nβ".as_bytes());
        }
    }

    #[test]
    fn a_name_cannot_forge_a_line_of_a_message() {
        assert_eq!(printable_message("`a\nnote: b`\nhelp: c\u{7}"), "`a\\nnote: b`\nhelp: c\\u{7}");
        assert_eq!(printable("می\u{200c}روم 👩\u{200d}🔬"), "می\u{200c}روم 👩\u{200d}🔬");
    }
}
