//! A game as CSV with one row for each profile: the players' actions, then the payoffs.

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::format::names::Names;
use crate::format::sheet::{Row, Sheet, keyword, label};
use crate::format::text::{is_whole, quoted};
use crate::game::{Game, Sense, Shape};
use crate::limits;
use crate::number::{Exact, parse_exact};

const ACTIONS: [&str; 9] = ["player", "action", "strategy", "a", "p", "s", "row", "col", "column"];
/// Each comes before those that are parts of it.
const PAYOFFS: [&str; 7] = ["utilities", "utility", "util", "payoffs", "payoff", "costs", "cost"];
const REMARKS: [&str; 6] = ["", "remarks", "remark", "note", "notes", "comment"];
/// The headings of a chain's moves that no game has.
const MOVES: [&[&str]; 2] = [
    &["from", "source", "src", "statefrom", "fromstate", "origin"],
    &["to", "target", "dst", "dest", "stateto", "tostate", "destination"],
];

/// What each column holds.
#[derive(Default)]
pub(super) struct Columns {
    skipped: usize,
    actions: Vec<usize>,
    payoffs: Vec<usize>,
    potential: Option<usize>,
    costs: bool,
}

impl Columns {
    /// `None` if the sheet is not one row for each profile.
    pub fn find(sheet: &Sheet) -> Result<Option<Self>> {
        let head = sheet.head();
        let skipped = head.len();
        let sample: Vec<Row> = sheet.rows().skip(skipped).take(4).collect();
        let Some(first) = sample.first() else { return Ok(None) };
        for header in head.iter().rev() {
            if let Some(named) = Self::from_header(sheet, header, &sample).map_err(|e| e.at(sheet.line(header)))? {
                return Ok(Some(Self { skipped, ..named }));
            }
        }
        if head.iter().any(|header| MOVES.iter().all(|names| header.find(names).is_some())) {
            return Err(Error::Input("this is a list of moves, not a game\nhelp: pass it with --matrix".into()));
        }
        let width = first.len();
        let is_text = |&column: &usize| sample.iter().all(|row| !sheet.is_value(row.cell(column)));
        let players = (0..width).take_while(is_text).count();
        if players > 1 {
            super::title::require_no_costs(sheet, width)?;
            let (actions, payoffs) = ((0..players).collect(), (players..width).collect());
            return Ok(Some(Self { skipped, actions, payoffs, ..Self::default() }));
        }
        let possible_players = [width.saturating_sub(1), if width.is_multiple_of(2) { width / 2 } else { 0 }];
        if possible_players.into_iter().any(|players| players > 1 && lists_every_profile(sheet, skipped, players)) {
            let help = "name the columns, as in `player1,player2,u1,u2` or `player1,player2,potential`; \
                        for a table, write a payoff of the first column with a point, as in 1.0";
            return Err(Error::Input(format!("this may be a table, or one row for each profile\nhelp: {help}")));
        }
        Ok(None)
    }

    /// The columns that `header` names, or `None` if it heads a table. `sample` is the first rows of numbers.
    fn from_header(sheet: &Sheet, header: &Row, sample: &[Row]) -> Result<Option<Self>> {
        let names: Vec<String> = header.cells().map(keyword).collect();
        let stem = |column: usize| names[column].trim_end_matches(|c: char| c.is_ascii_digit());
        let is_payoff = |c: usize| stem(c) == "u" || PAYOFFS.iter().any(|word| names[c].contains(word));
        let potential = header.find(&["potential", "phi", "φ"]).or_else(|| {
            let actions = (0..names.len()).filter(|&column| ACTIONS.contains(&stem(column))).count();
            header.find(&["value"]).filter(|_| actions > 1 && actions + 1 == names.len())
        });
        let (payoffs, others): (Vec<_>, Vec<_>) =
            (0..names.len()).filter(|&column| Some(column) != potential).partition(|&column| is_payoff(column));
        let mut actions: Vec<usize> = others.into_iter().filter(|&c| !REMARKS.contains(&names[c].as_str())).collect();
        // `u1,u2` above a table's columns are only the names of actions.
        if actions.is_empty() || (payoffs.is_empty() && potential.is_none()) {
            return Ok(None);
        }
        let known: Vec<usize> = actions.iter().copied().filter(|&column| ACTIONS.contains(&stem(column))).collect();
        // A table may have `payoff` in its corner, or an action called `U` or `cut costs`. R leaves the corner out.
        let holds_numbers = |column: usize| sample.iter().any(|row| sheet.is_value(row.cell(column)));
        let is_short = holds_numbers(names.len());
        let has_empty_corner = match is_short && sample[0].len() == names.len() + 1 {
            true => (1..names.len()).all(holds_numbers),
            false => names[0].is_empty() && actions.iter().copied().all(holds_numbers),
        };
        let names_players = known.iter().any(|&column| names[column].len() > 1);
        let names_rows = !sheet.is_value(sample[0].cell(0));
        if names_rows && (is_payoff(0) || potential == Some(0) || (has_empty_corner && !names_players)) {
            return Ok(None);
        }
        // Spaces split a title such as `Cost matrix` too.
        if is_short && is_payoff(0) && actions.len() == 1 && !names_players {
            let help = "name every column; if it is a title, start it with `#`";
            return Err(Error::Input(format!("the rows have more numbers than this heading has names\nhelp: {help}")));
        }
        if known.len() > 1 && (payoffs.len() < 2 || known.len() == payoffs.len()) {
            actions = known;
        }
        let costs = payoffs.iter().filter(|&&column| names[column].contains("cost")).count();
        if (1..payoffs.len()).contains(&costs) {
            let help = "give every player costs, or every player utilities";
            return Err(Error::Input(format!("only some columns of payoffs are headed as costs\nhelp: {help}")));
        }
        Ok(Some(Self { skipped: 0, actions, payoffs, potential, costs: costs > 0 }.in_players_order(&names)))
    }

    fn in_players_order(mut self, names: &[String]) -> Self {
        // The player's number is in the name, as in `u2` or `player 2 payoff`; `row` plays before `column`.
        let player = |&column: &usize| {
            let digits: String = names[column].chars().filter(char::is_ascii_digit).collect();
            (digits.parse::<usize>().ok(), !names[column].contains("row"))
        };
        self.actions.sort_by_cached_key(player);
        self.payoffs.sort_by_cached_key(player);
        if self.payoffs.len() != self.actions.len() || self.actions.len() > limits::TABLE_PLAYERS {
            return self;
        }
        // In `bob,alice,payoff_alice,payoff_bob`, the names pair the columns.
        let words = || PAYOFFS.iter().chain(&["action", "strategy", "player"]);
        let person = |&column: &usize| words().fold(names[column].clone(), |name, word| name.replace(word, ""));
        let people: Vec<String> = self.actions.iter().map(person).collect();
        let owner = |column: &usize| {
            let heading = person(column);
            let named = (0..people.len()).filter(|&at| !people[at].is_empty() && heading.contains(&people[at]));
            named.max_by_key(|&at| people[at].len())
        };
        if self.payoffs.iter().filter_map(owner).collect::<HashSet<_>>().len() == people.len() {
            self.payoffs.sort_by_cached_key(owner);
        }
        self
    }

    pub fn parse(&self, sheet: &Sheet) -> Result<Game> {
        let (players, payoffs) = (self.actions.len(), self.payoffs.len());
        if payoffs > 1 && payoffs != players || (payoffs == 0 && self.potential.is_none()) {
            return Err(Error::Input(format!("there are {players} columns of actions, but {payoffs} of payoffs")));
        }
        let (names, profiles, shape) = self.profiles(sheet)?;
        let columns: Vec<usize> = self.payoffs.iter().copied().chain(self.potential).collect();
        let mut tables = vec![vec![Exact::ZERO; shape.profiles()]; columns.len()];
        for (row, profile) in sheet.rows().skip(self.skipped).zip(profiles) {
            for (table, &column) in tables.iter_mut().zip(&columns) {
                table[profile] = sheet.read(&row, column, |cell| parse_exact(&sheet.number(cell)?))?;
            }
        }
        let potential = self.potential.and_then(|_| tables.pop());
        super::named(self.game(shape, tables, potential)?, names)
    }

    fn game(&self, shape: Shape, mut tables: Vec<Vec<Exact>>, potential: Option<Vec<Exact>>) -> Result<Game> {
        let Some(first) = tables.first() else { return Game::from_potential(shape, potential.unwrap_or_default()) };
        // One column is the payoff of every player.
        tables.resize(shape.players(), first.clone());
        let game = Game::from_payoffs(shape, if self.costs { Sense::Costs } else { Sense::Utilities }, tables)?;
        match potential {
            Some(potential) if self.costs => game.with_potential(potential.into_iter().map(|value| -value).collect()),
            Some(potential) => game.with_potential(potential),
            None => Ok(game),
        }
    }

    /// The players' action names, the profile of each row, and the shape, of which every profile has one row.
    fn profiles(&self, sheet: &Sheet) -> Result<(Vec<Vec<String>>, Vec<usize>, Shape)> {
        let mut names: Vec<Names> = self.actions.iter().map(|_| Names::default()).collect();
        let mut numbers = Vec::new();
        for row in sheet.rows().skip(self.skipped) {
            for (names, &column) in names.iter_mut().zip(&self.actions) {
                numbers.push(names.number(&sheet.read(&row, column, label)?));
            }
        }
        let (names, places): (Vec<_>, Vec<_>) = names.into_iter().map(|names| names.into_ordered(|_| 0)).unzip();
        let shape = Shape::new(names.iter().map(Vec::len).collect())?;
        let actions =
            |row: &[usize]| row.iter().zip(&places).map(|(&number, places)| places[number]).collect::<Vec<_>>();
        let profiles: Vec<usize> = numbers.chunks(shape.players()).map(|row| shape.profile(&actions(row))).collect();
        let describe = |profile: usize| {
            let actions = shape.actions(profile).into_iter().zip(&names).map(|(action, names)| names[action].as_str());
            quoted(&actions.collect::<Vec<_>>().join(","))
        };
        let mut seen = vec![false; shape.profiles()];
        for (row, &profile) in sheet.rows().skip(self.skipped).zip(&profiles) {
            if std::mem::replace(&mut seen[profile], true) {
                return Err(Error::Input(format!(
                    "{}: profile {} is listed again",
                    sheet.line(&row),
                    describe(profile)
                )));
            }
        }
        if let Some(missing) = seen.iter().position(|seen| !seen) {
            return Err(Error::Input(format!(
                "no row has the profile {}\nhelp: list every profile, with one spelling for each action",
                describe(missing)
            )));
        }
        Ok((names, profiles, shape))
    }
}

/// Whether the first columns run through all profiles of `players` with several numbered actions each.
fn lists_every_profile(sheet: &Sheet, skipped: usize, players: usize) -> bool {
    let mut actions = vec![HashSet::new(); players];
    let mut profiles = HashSet::new();
    for row in sheet.rows().skip(skipped) {
        let profile: Vec<String> = row.cells().take(players).map(str::to_owned).collect();
        // NumPy writes the action 2 as `2.000e+00`, but a typed `2.0` is a payoff.
        let is_action =
            |cell: &String| is_whole(cell) || (cell.contains("e+") && label(cell).is_ok_and(|n| is_whole(&n)));
        for (seen, action) in actions.iter_mut().zip(&profile) {
            seen.insert(action.clone());
        }
        if !profile.iter().all(is_action) || !profiles.insert(profile) {
            return false;
        }
    }
    let product = actions.iter().try_fold(1usize, |product, seen| product.checked_mul(seen.len()));
    actions.iter().all(|seen| seen.len() > 1) && product == Some(profiles.len())
}
