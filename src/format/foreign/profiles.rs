//! A game as CSV with one row for each profile: the players' actions, then the payoffs.

use std::collections::HashSet;

use super::options::{Payoffs, from_tables, require_no_other_sense};
use crate::error::{Error, Result};
use crate::format::names::{Names, named};
use crate::format::table::{Layout, keyword, label};
use crate::format::text::{is_whole, quoted};
use crate::game::{Game, Sense, Shape};
use crate::limits;
use crate::number::{Exact, parse_exact};
use crate::spelling::option;

const ACTIONS: [&str; 9] = ["player", "action", "strategy", "a", "p", "s", "row", "col", "column"];
/// Each comes before those that are parts of it.
const PAYOFFS: [&str; 7] = ["utilities", "utility", "util", "payoffs", "payoff", "costs", "cost"];
const POTENTIAL: [&str; 3] = ["potential", "phi", "φ"];
const REMARKS: [&str; 7] = ["", "unnamed0", "remarks", "remark", "note", "notes", "comment"];

fn stem(keyword: &str) -> &str {
    keyword.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_action(keyword: &str) -> bool {
    ACTIONS.contains(&stem(keyword))
}

fn is_payoff(keyword: &str) -> bool {
    stem(keyword) == "u" || PAYOFFS.iter().any(|word| keyword.contains(word))
}

pub(super) fn is_heading(name: &str) -> bool {
    let name = keyword(name);
    name.len() > 1 && (is_action(&name) || is_payoff(&name) || POTENTIAL.contains(&&*name))
}

/// What each column holds.
#[derive(Default)]
pub(super) struct Columns {
    actions: Vec<usize>,
    payoffs: Vec<usize>,
    potential: Option<usize>,
    costs: bool,
}

impl Columns {
    /// `None` if the sheet is not one row for each profile.
    pub fn find(layout: &Layout) -> Result<Option<Self>> {
        let moves: [&[&str]; 2] =
            [&["from", "source", "statefrom", "fromstate"], &["to", "target", "stateto", "tostate"]];
        if let Some(named) = Self::from_heading(layout)? {
            return Ok(Some(named));
        } else if moves.iter().all(|names| layout.find_column(names).is_some()) {
            return Err(Error::Input(format!(
                "this is a list of moves, not a game\nhelp: pass it with {}",
                option("matrix")
            )));
        }
        let (first, width) = (usize::from(layout.has_index()), layout.width);
        let players = (first..width).take_while(|&column| layout.is_words(column)).count();
        if players > 1 && first + players < width {
            let (actions, payoffs) = ((first..first + players).collect(), (first + players..width).collect());
            return Ok(Some(Self { actions, payoffs, ..Self::default() }));
        }
        let is_listed = |first: usize| {
            let possible = [width - first - 1, if (width - first).is_multiple_of(2) { (width - first) / 2 } else { 0 }];
            possible
                .into_iter()
                .any(|players| lists_every_profile(layout, &(first..first + players).collect::<Vec<_>>()))
        };
        if is_listed(0) || (first == 1 && width > 1 && is_listed(1)) {
            let help = "name the columns, as in `player1,player2,u1,u2` or `player1,player2,potential`; \
                        for a table, write a payoff of the first column with a point, as in 1.0";
            return Err(Error::Input(format!("this may be a table, or one row for each profile\nhelp: {help}")));
        }
        Ok(None)
    }

    /// The columns that the heading names, or `None` if it heads a table.
    fn from_heading(layout: &Layout) -> Result<Option<Self>> {
        let names: Vec<String> = layout.heading.iter().map(|name| keyword(name)).collect();
        let columns =
            |is_wanted: &dyn Fn(&str) -> bool| (0..names.len()).filter(|&c| is_wanted(&names[c])).collect::<Vec<_>>();
        let (known, named) = (columns(&is_action), columns(&|name| !REMARKS.contains(&name)));
        let lone_value =
            || layout.find_column(&["value", "0"]).filter(|_| known.len() > 1 && known.len() + 1 == named.len());
        let (potential, payoffs) = (layout.find_column(&POTENTIAL).or_else(lone_value), columns(&is_payoff));
        let mut actions: Vec<usize> =
            named.into_iter().filter(|&c| Some(c) != potential && !is_payoff(&names[c])).collect();
        if known.len() > 1 && (payoffs.len() < 2 || known.len() == payoffs.len()) {
            actions = known.clone();
        }
        // A table may have `payoff` in its corner, or an action called `U` or `cut costs`.
        let names_players = known.iter().any(|&column| names[column].len() > 1 && column > 0)
            || (known.first() == Some(&0) && names[0].len() > 1 && (actions.len() == 1 || layout.is_words(1)));
        let is_listed =
            || actions.iter().any(|&c| c > 0 && layout.is_words(c)) || lists_every_profile(layout, &actions);
        let is_worded = potential.is_some() || payoffs.iter().any(|&column| stem(&names[column]) != "u");
        let is_one_player = || is_worded && actions == [0] && names.len() == 2;
        if actions.is_empty()
            || (payoffs.is_empty() && potential.is_none())
            || !(names_players || is_one_player() || is_listed())
        {
            return Ok(None);
        }
        let costs = payoffs.iter().filter(|&&column| names[column].contains("cost")).count();
        if (1..payoffs.len()).contains(&costs) {
            let help = "give every player costs, or every player utilities";
            return Err(Error::Input(format!("only some columns of payoffs are headed as costs\nhelp: {help}")));
        }
        let is_unused = |c: &usize| !REMARKS.contains(&&*names[*c]) && !actions.contains(c) && !payoffs.contains(c);
        let stray = (0..names.len()).filter(is_unused).find(|&column| !layout.is_words(column));
        if let Some(column) = stray.filter(|_| payoffs.len() < actions.len() && potential.is_none()) {
            let (name, help) =
                (quoted(&layout.heading[column]), "head each player's payoffs `u1`, `u2`, …, or delete it");
            return Err(Error::Input(format!("the column {name} may hold a player's payoffs\nhelp: {help}")));
        }
        Ok(Some(Self { actions, payoffs, potential, costs: costs > 0 }.in_players_order(&names)))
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

    pub fn parse(&self, mut layout: Layout, payoffs: Option<Payoffs>) -> Result<Game> {
        let (sheet, players, count) = (layout.sheet, self.actions.len(), self.payoffs.len());
        if count > 1 && count != players {
            return Err(Error::Input(format!("there are {players} columns of actions, but {count} of payoffs")));
        }
        let payoffs = match (self.costs, payoffs) {
            (true, None | Some(Payoffs::PerPlayer(Sense::Costs))) => Some(Payoffs::PerPlayer(Sense::Costs)),
            (true, _) => return Err(Error::Input(format!("it is headed as costs, against {}", option("payoffs")))),
            (false, _) => require_no_other_sense(layout.titles.iter().filter(|_| layout.heading.is_empty()), payoffs)
                .map(|()| payoffs)?,
        };
        let columns: Vec<usize> = self.payoffs.iter().copied().chain(self.potential).collect();
        let mut names: Vec<Names> = self.actions.iter().map(|_| Names::default()).collect();
        let (mut actions, mut tables) = (Vec::new(), vec![Vec::new(); columns.len()]);
        for row in layout.rows() {
            let row = row?;
            for (names, &column) in names.iter_mut().zip(&self.actions) {
                actions.push(names.number(&sheet.read(&row, column, label)?));
            }
            for (table, &column) in tables.iter_mut().zip(&columns) {
                table.push(sheet.read(&row, column, |cell| parse_exact(&sheet.number(cell)?))?);
            }
        }
        let (names, places): (Vec<_>, Vec<_>) = names.into_iter().map(|names| names.into_ordered(|_| 0)).unzip();
        actions.iter_mut().zip(places.iter().cycle()).for_each(|(action, places)| *action = places[*action]);
        let shape = Shape::new(names.iter().map(Vec::len).collect())?;
        let rows = row_of_each_profile(&layout, &shape, &names, actions)?;
        for table in tables.iter_mut().filter(|_| !rows.is_sorted()) {
            *table = rows.iter().map(|&row| std::mem::take(&mut table[row])).collect();
        }
        let sign = Exact::from(if payoffs == Some(Payoffs::PerPlayer(Sense::Costs)) { -1 } else { 1 });
        let potential = tables.pop_if(|_| self.potential.is_some() && count > 0);
        let game = from_tables(shape, tables, payoffs)?;
        let game = potential
            .into_iter()
            .try_fold(game, |game, phi| game.with_potential(phi.iter().map(|x| x * &sign).collect()))?;
        layout.pass_over(|column| self.actions.contains(&column) || columns.contains(&column));
        named(game.with_notes(layout.finish()?), names)
    }
}

/// Refuses `actions`, listed row after row, unless they make each profile once.
fn row_of_each_profile(
    layout: &Layout,
    shape: &Shape,
    names: &[Vec<String>],
    actions: Vec<usize>,
) -> Result<Vec<usize>> {
    let describe = |profile: usize| {
        let actions = shape.actions(profile).into_iter().zip(names).map(|(action, names)| names[action].as_str());
        quoted(&actions.collect::<Vec<_>>().join(","))
    };
    let mut rows = vec![usize::MAX; shape.profiles()];
    for (row, profile) in actions.chunks(shape.players()).map(|actions| shape.profile(actions)).enumerate() {
        if std::mem::replace(&mut rows[profile], row) != usize::MAX {
            let line = layout.rows().flatten().nth(row).map(|row| layout.sheet.line(&row)).unwrap_or_default();
            return Err(Error::Input(format!("{line}: profile {} is listed again", describe(profile))));
        }
    }
    rows.iter().position(|&row| row == usize::MAX).map_or(Ok(rows), |missing| {
        let help = "list every profile, with one spelling for each action";
        Err(Error::Input(format!("no row has the profile {}\nhelp: {help}", describe(missing))))
    })
}

/// Whether two or more `columns` run through all profiles of several actions each.
fn lists_every_profile(layout: &Layout, columns: &[usize]) -> bool {
    let (mut actions, mut profiles) = (vec![HashSet::new(); columns.len()], HashSet::new());
    // NumPy writes the action 2 as `2.000e+00`, but a typed `2.0` is a payoff.
    let is_action = |cell: &String| {
        is_whole(cell)
            || !layout.sheet.is_value(cell)
            || (cell.contains("e+") && label(cell).is_ok_and(|n| is_whole(&n)))
    };
    if !(2..usize::BITS as usize).contains(&columns.len()) {
        return false;
    }
    for row in layout.rows().flatten() {
        let profile: Vec<String> = columns.iter().map(|&column| row.cell(column).into()).collect();
        actions.iter_mut().zip(&profile).for_each(|(seen, action)| _ = seen.insert(action.clone()));
        if !profile.iter().all(is_action) || !profiles.insert(profile) {
            return false;
        }
    }
    let product = actions.iter().try_fold(1usize, |product, seen| product.checked_mul(seen.len()));
    actions.iter().all(|seen| seen.len() > 1) && product == Some(profiles.len())
}
