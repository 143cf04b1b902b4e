//! A game's payoffs as a page.

use super::contents::Block;
use super::table::{Cell, Column, Table};
use crate::error::Result;
use crate::game::{AnyGame, Game, Sense};

/// A game of more profiles shows only its players' actions, and of those only the first.
const PROFILES: usize = 1 << 14;
const ACTIONS: usize = 12;

/// For two players a table of each one's payoffs, and otherwise a row for each profile.
pub(crate) fn game_page(game: &AnyGame) -> Result<Vec<Block<'_>>> {
    let counts = game.playable().counts();
    if counts.iter().try_fold(1usize, |all, &count| all.checked_mul(count)).is_none_or(|all| all > PROFILES) {
        let title = Block::Text(format!("a game of {} players, with too many profiles to show", counts.len()));
        let table = Table::new(["player", "actions", "names"].map(Column::new).into(), counts.len(), move |player| {
            let names = (0..counts[player].min(ACTIONS)).map(|action| game.playable().name(player, action));
            let names: Vec<String> = names.chain((counts[player] > ACTIONS).then(|| "…".into())).collect();
            vec![(player + 1).into(), counts[player].into(), names.join(", ").into()]
        });
        return Ok(vec![title, Block::Table(table)]);
    }
    let game = game.tabulate()?;
    let tables = payoffs(&game);
    let &[rows, columns] = &counts[..] else {
        let players = (1..=counts.len()).map(|player| format!("player {player}"));
        let heads = players.chain(tables.iter().map(|(name, _)| name.clone())).map(Column::new).collect();
        return Ok(vec![Block::Table(Table::new(heads, game.shape().profiles(), move |profile| {
            let names = game.profile_names(profile).into_iter().map(Cell::Text);
            names.chain(tables.iter().map(|(_, cells)| cells[profile].clone())).collect()
        }))]);
    };
    let matrix = |(name, cells): (String, Vec<Cell>)| {
        let (heads, game) = ((0..columns).map(|action| game.action_name(1, action)), game.clone());
        Block::Table(Table::new([name].into_iter().chain(heads).map(Column::new).collect(), rows, move |row| {
            [game.action_name(0, row).into()].into_iter().chain(cells[row * columns..][..columns].to_vec()).collect()
        }))
    };
    let title = Block::Text("player 1 picks the row, and player 2 the column".into());
    Ok([title].into_iter().chain(tables.into_iter().map(matrix)).collect())
}

/// The name and the cells of each table that the game has.
fn payoffs(game: &Game) -> Vec<(String, Vec<Cell>)> {
    let is_cost = game.sense() == Sense::Costs;
    let own = |player: usize| {
        let cells =
            game.utilities(player).iter().map(|value| Cell::Exact(if is_cost { -value } else { value.clone() }));
        (format!("{} of player {}", if is_cost { "cost" } else { "utility" }, player + 1), cells.collect())
    };
    let potential =
        game.potential().ok().map(|phi| ("potential Φ".into(), phi.values().iter().map(Cell::from).collect()));
    let is_potential =
        !is_cost && game.potential().is_ok_and(|phi| game.has_common_utility() && phi.values() == game.utilities(0));
    (0..game.shape().players()).filter(|_| !is_potential).map(own).chain(potential).collect()
}
