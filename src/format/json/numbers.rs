//! Writing exact numbers, alone and in nested lists.

use std::io::{self, Write};

use crate::limits;
use crate::number::{Exact, exact_text};

/// A table over players with these action `counts`. With more of them than lists may be nested, it is one flat list.
pub(super) fn table(counts: &[usize], values: &[Exact], out: &mut dyn Write) -> io::Result<()> {
    let flat = [values.len()];
    nested(if counts.len() > limits::NESTING { &flat } else { counts }, values, out)
}

pub(super) fn nested(sizes: &[usize], values: &[Exact], out: &mut dyn Write) -> io::Result<()> {
    let Some((size, inner)) = sizes.split_first() else { return number(&values[0], out) };
    for (index, block) in values.chunks(values.len() / size).enumerate() {
        out.write_all(if index == 0 { b"[" } else { b", " })?;
        nested(inner, block, out)?;
    }
    out.write_all(b"]")
}

pub(super) fn number(value: &Exact, out: &mut dyn Write) -> io::Result<()> {
    let text = exact_text(value);
    if text.contains('/') { write!(out, "\"{text}\"") } else { out.write_all(text.as_bytes()) }
}
