//! Gambit's `.nfg`: a list of payoffs or of outcomes, with the first player varying fastest.

use std::collections::HashSet;
use std::io::Write;

use dashu_base::BitTest;

use super::order::first_player_fastest;
use crate::error::{Error, Result};
use crate::format::text::{line_of, parse_count, quoted};
use crate::game::{Game, Sense, Shape};
use crate::limits;
use crate::number::{Exact, exact_text, parse_exact};

pub(super) fn recognises(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("NFG") || word == "EFG")
}

pub(super) fn parse(text: &str) -> Result<Game> {
    if text.trim_start().starts_with("EFG") {
        let help = "export its strategic form from Gambit as .nfg";
        return Err(Error::Input(format!("this is a game in extensive form\nhelp: {help}")));
    }
    let mut tokens = Tokens { rest: text, last: &text[..0] };
    tokens.game().map_err(|error| error.at(line_of(text, tokens.last)))
}

struct Tokens<'a> {
    rest: &'a str,
    last: &'a str,
}

impl<'a> Tokens<'a> {
    fn game(&mut self) -> Result<Game> {
        self.expect(&["NFG"], "`NFG`")?;
        self.expect(&["1"], "the version, `1`")?;
        self.expect(&["R", "D"], "`R` or `D`")?;
        self.string("the title")?;
        let players = self.list(|tokens| tokens.string("a player's name"))?.len();
        let (counts, names) = self.strategies()?;
        if counts.len() != players {
            return Err(Error::Input(format!("there are {players} players, but strategies for {}", counts.len())));
        }
        let shape = Shape::new(counts)?;
        if self.is_at('"') {
            self.string("the comment")?;
        }
        let payoffs = if self.is_at('{') { self.outcomes(&shape)? } else { self.payoffs(&shape)? };
        let game = Game::from_payoffs(shape, Sense::Utilities, payoffs)?;
        match names {
            Some(names) => game.with_names(names.into_iter().map(made_distinct).collect()),
            None => Ok(game),
        }
    }

    /// `{ 3 2 }` or `{ { "a" "b" "c" } { "x" "y" } }`.
    #[expect(clippy::type_complexity)]
    fn strategies(&mut self) -> Result<(Vec<usize>, Option<Vec<Vec<String>>>)> {
        if !self.rest.trim_start().strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with('{')) {
            let what = "a number of strategies";
            return Ok((self.list(|tokens| parse_count(tokens.take(what)?, what))?, None));
        }
        let names = self.list(|tokens| tokens.list(|tokens| tokens.string("a strategy's name")))?;
        Ok((names.iter().map(Vec::len).collect(), Some(names)))
    }

    fn payoffs(&mut self, shape: &Shape) -> Result<Vec<Vec<Exact>>> {
        self.require_remaining(shape.profiles() * shape.players(), "payoffs")?;
        let mut tables = vec![vec![Exact::ZERO; shape.profiles()]; shape.players()];
        for profile in first_player_fastest(shape) {
            for table in &mut tables {
                table[profile] = parse_exact(self.take("a payoff")?)?;
            }
        }
        Ok(tables)
    }

    fn outcomes(&mut self, shape: &Shape) -> Result<Vec<Vec<Exact>>> {
        let outcomes = self.list(|tokens| tokens.outcome(shape.players()))?;
        self.require_remaining(shape.profiles(), "outcome numbers")?;
        require_modest_copies(&outcomes, shape.profiles())?;
        let mut tables = vec![vec![Exact::ZERO; shape.profiles()]; shape.players()];
        for profile in first_player_fastest(shape) {
            let number = parse_count(self.take("an outcome number")?, "an outcome number")?;
            // Outcome 0 pays everyone nothing.
            let Some(index) = number.checked_sub(1) else { continue };
            let unknown = || Error::Input(format!("there is no outcome {number}: {} are listed", outcomes.len()));
            for (table, payoff) in tables.iter_mut().zip(outcomes.get(index).ok_or_else(unknown)?) {
                table[profile] = payoff.clone();
            }
        }
        Ok(tables)
    }

    /// `{ "name" 1, 2 }`, where each comma is optional.
    fn outcome(&mut self, players: usize) -> Result<Vec<Exact>> {
        self.expect(&["{"], "`{`")?;
        self.string("the outcome's name")?;
        let payoffs = self.until_closed(|tokens| {
            let payoff = parse_exact(tokens.take("a payoff")?)?;
            if tokens.is_at(',') {
                tokens.next();
            }
            Ok(payoff)
        })?;
        if payoffs.len() != players {
            return Err(Error::Input(format!("an outcome has {} payoffs for {players} players", payoffs.len())));
        }
        Ok(payoffs)
    }

    fn require_remaining(&mut self, expected: usize, what: &str) -> Result<()> {
        if let Some(comma) = self.rest.find(',') {
            self.last = &self.rest[comma..];
            return Err(Error::Input(format!("{what} are separated by spaces, not commas")));
        }
        match self.rest.split_whitespace().count() {
            found if found == expected => Ok(()),
            found => Err(Error::Input(format!("{expected} {what} expected after this, {found} found"))),
        }
    }

    fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(&["{"], "`{`")?;
        self.until_closed(item)
    }

    fn until_closed<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_at('}') {
            items.push(item(self)?);
        }
        self.next();
        Ok(items)
    }

    fn string(&mut self, what: &str) -> Result<String> {
        let token = self.take(what)?;
        let opened = token.strip_prefix('"');
        let opened =
            opened.ok_or_else(|| Error::Input(format!("expected {what} in quotes, found {}", quoted(token))))?;
        let inside = opened.strip_suffix('"').filter(|inside| !inside.ends_with('\\'));
        Ok(inside.ok_or_else(|| Error::Input(format!("the quote of {what} is never closed")))?.replace("\\\"", "\""))
    }

    fn expect(&mut self, allowed: &[&str], what: &str) -> Result<()> {
        match self.take(what)? {
            token if allowed.iter().any(|word| word.eq_ignore_ascii_case(token)) => Ok(()),
            token => Err(Error::Input(format!("expected {what}, found {}", quoted(token)))),
        }
    }

    fn take(&mut self, what: &str) -> Result<&'a str> {
        self.next().ok_or_else(|| Error::Input(format!("expected {what}, but the file ends")))
    }

    fn is_at(&self, mark: char) -> bool {
        self.rest.trim_start().starts_with(mark)
    }

    /// A brace, a comma, a string with its quotes, or a word.
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start();
        let end = match rest.chars().next()? {
            '{' | '}' | ',' => Some(1),
            '"' => rest.match_indices('"').skip(1).map(|(at, _)| at + 1).find(|&end| !rest[..end].ends_with("\\\"")),
            _ => rest.find(|c: char| c.is_whitespace() || matches!(c, '{' | '}' | ',' | '"')),
        };
        (self.last, self.rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(self.last)
    }
}

/// An outcome is copied for each profile that has it, so a short file could fill the memory.
fn require_modest_copies(outcomes: &[Vec<Exact>], profiles: usize) -> Result<()> {
    let bytes =
        |payoff: &Exact| (payoff.numerator().bit_len() + payoff.denominator().bit_len()) / 8 + size_of::<Exact>();
    let longest: usize = outcomes.iter().map(|outcome| outcome.iter().map(bytes).sum()).max().unwrap_or(0);
    if (longest as u64).saturating_mul(profiles as u64) <= limits::OUTCOME_BYTES {
        return Ok(());
    }
    let limit = limits::OUTCOME_BYTES >> 20;
    Err(Error::Limit(format!("outcomes of {longest} bytes for {profiles} profiles are past the limit of {limit} MiB")))
}

/// Empty and repeated labels are legal. An empty one becomes its number, and a repeat gains it, as in `a_2`.
fn made_distinct(names: Vec<String>) -> Vec<String> {
    let mut taken: HashSet<String> = HashSet::new();
    let numbered = names.into_iter().zip(1usize..).map(|(name, number)| {
        let mut name = if name.is_empty() { number.to_string() } else { name };
        while !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        name
    });
    numbered.collect()
}

/// Writes the utilities, a profile to a line. Gambit has no costs, so those appear negated.
pub(super) fn write(game: &Game, to: &mut dyn Write) -> Result<()> {
    game.require_utilities()?;
    let shape = game.shape();
    let players: Vec<String> = (1..=shape.players()).map(|player| format!("\"Player {player}\"")).collect();
    let strategies = shape.counts().iter().enumerate().map(|(player, &count)| {
        let names = (0..count).map(|action| string(&game.action_name(player, action)));
        if game.has_names() { format!("{{ {} }}", names.collect::<Vec<_>>().join(" ")) } else { count.to_string() }
    });
    writeln!(to, "NFG 1 R \"\" {{ {} }} {{ {} }}\n", players.join(" "), strategies.collect::<Vec<_>>().join(" "))?;
    for profile in first_player_fastest(shape) {
        let payoffs: Vec<String> =
            (0..shape.players()).map(|player| exact_text(&game.utilities(player)[profile])).collect();
        writeln!(to, "{}", payoffs.join(" "))?;
    }
    Ok(())
}

/// Gambit takes only single spaces between a label's words. A backslash at its end would escape the quote.
fn string(name: &str) -> String {
    let label = name.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
    format!("\"{}{}\"", label.replace('"', "\\\""), if label.ends_with('\\') { "_" } else { "" })
}
