//! A report as LaTeX to `\input`: a `tabular` for each table, which needs no package, and the rest as comments.

use std::io::{self, Write};

use unicode_normalization::UnicodeNormalization;

use super::contents::Block;
use super::table::{Cell, Table};
use super::typeset::{Typeset, number_columns};
use crate::format::printable;

/// From α to ω, and from Α to Ω. Those that look like Latin letters have no command.
const SMALL_GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega";
const CAPITAL_GREEK: &str =
    r"A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P \Sigma \Sigma T \Upsilon \Phi X \Psi \Omega";
/// The signs of mathematics that pdfLaTeX does not read as they are, each followed by its command.
const SIGNS: &str = r"≤ \le ≥ \ge ≠ \ne ≈ \approx − - × \times ± \pm · \cdot ∞ \infty ‖ \| √ \surd → \to ← \gets ↔ \leftrightarrow ∈ \in ∉ \notin ∝ \propto ⌈ \lceil ⌉ \rceil ⌊ \lfloor ⌋ \rfloor ∑ \sum ℓ \ell ϵ \epsilon ϕ \phi ′ ' < < > > | | ⁻ {}^{-} ᵀ {}^{T} ᵗ {}^{t}";

pub(super) fn write(page: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    let mut follows_table = false;
    for block in page {
        if let Block::Table(table) = block {
            if std::mem::replace(&mut follows_table, true) {
                writeln!(out, "\n\\medskip")?;
            }
            write_table(table, out)?;
        }
        block.lines().iter().try_for_each(|line| writeln!(out, "{}", format!("% {line}").trim_end()))?;
    }
    Ok(())
}

fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let sides: String = number_columns(table).into_iter().map(|right| if right { 'r' } else { 'l' }).collect();
    let head: Vec<String> = table.columns.iter().map(|column| escaped(&printable(&column.name))).collect();
    writeln!(out, "\\begin{{tabular}}{{{sides}}}\n\\hline\n{} \\\\\n\\hline", head.join(" & "))?;
    table.rows().try_for_each(|row| writeln!(out, "{} \\\\", row.iter().map(cell).collect::<Vec<_>>().join(" & ")))?;
    writeln!(out, "\\hline\n\\end{{tabular}}")
}

fn cell(cell: &Cell) -> String {
    match Typeset::from(cell) {
        Typeset::Missing => "--".into(),
        Typeset::Words(words) => escaped(&words),
        Typeset::Number { sign, digits, power: None } => format!("${sign}{digits}$"),
        Typeset::Number { sign, digits, power: Some(power) } => {
            format!("${sign}{digits}{}10^{{{power}}}$", if digits.is_empty() { "" } else { r" \times " })
        }
    }
}

fn escaped(text: &str) -> String {
    let (mut escaped, mut last) = (String::new(), None);
    let mut characters = text.nfc().peekable();
    while let Some(character) = characters.next() {
        escaped += &match character {
            // A combining hat, as on the claims' Φ̂.
            _ if character.is_alphabetic() && characters.next_if_eq(&'\u{302}').is_some() => {
                format!("$\\hat{{{}}}$", mathematics(character).unwrap_or_else(|| character.into()))
            }
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
            '\\' => r"\textbackslash{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '`' => r"\textasciigrave{}".into(),
            '"' => r#"\texttt{"}"#.into(),
            // The `\\` of the row before would take these for its options.
            '[' | '*' => format!("{{{character}}}"),
            // Two of these would join into another sign.
            '-' | '\'' | ',' if last == Some(character) => format!("{{}}{character}"),
            _ => mathematics(character).map_or_else(|| character.into(), |command| format!("${command}$")),
        };
        last = Some(character);
    }
    escaped
}

fn mathematics(character: char) -> Option<String> {
    let greek = |names: &str, first: char| names.split(' ').nth(character as usize - first as usize).map(String::from);
    let digit = |digits: &str| digits.chars().position(|digit| digit == character);
    match character {
        'α'..='ω' => greek(SMALL_GREEK, 'α'),
        'Α'..='Ω' => greek(CAPITAL_GREEK, 'Α').map(|name| format!("\\mathrm{{{name}}}")),
        _ if character.is_ascii() && !"<>|".contains(character) => None,
        _ if let Some(digit) = digit("₀₁₂₃₄₅₆₇₈₉") => Some(format!("{{}}_{digit}")),
        _ if let Some(digit) = digit("⁰¹²³⁴⁵⁶⁷⁸⁹") => Some(format!("{{}}^{digit}")),
        _ => {
            let mut pairs = SIGNS.split(' ').step_by(2).zip(SIGNS.split(' ').skip(1).step_by(2));
            pairs.find(|(sign, _)| sign.starts_with(character)).map(|(_, command)| command.into())
        }
    }
}
