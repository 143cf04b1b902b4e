//! A two-player game as a CSV table: one number, or a pair of payoffs, in each cell.

use super::options::{Payoffs, from_tables};
use crate::error::{Error, Result};
use crate::format::names::named;
use crate::format::table::{Grid, Layout, split_pair};
use crate::format::text::{is_whole, quoted};
use crate::game::{Game, Shape};
use crate::number::parse_exact;

pub(super) fn parse(layout: Layout, payoffs: Option<Payoffs>) -> Result<Game> {
    let (sheet, mut grid) = (layout.sheet, Grid::new(layout)?);
    let corner = grid.layout.heading.first().filter(|_| grid.columns.start > 0);
    super::options::require_no_other_sense(grid.layout.titles.iter().chain(corner), payoffs)?;
    let pairs = holds_pairs(&grid)?;
    grid.require_no_bare_labels(2)?;
    let mut tables = vec![Vec::new(); 1 + usize::from(pairs)];
    grid.read(|_, _, cell| {
        if !pairs {
            tables[0].push(parse_exact(&sheet.number(cell)?)?);
            return Ok(());
        }
        let pair =
            split_pair(cell).ok_or_else(|| Error::Input(format!("{} is not a pair of payoffs", quoted(cell))))?;
        tables.iter_mut().zip(pair).try_for_each(|(table, payoff)| parse_exact(payoff).map(|value| table.push(value)))
    })?;
    let counts @ [height, width] = [grid.height, grid.columns.len()];
    if width > 1 && height > 3 && height.is_multiple_of(2) && grid.gaps.contains(&(height / 2)) {
        let help = "write a pair such as (3, 5) in each cell; if it is one table, delete the line between them";
        return Err(Error::Input(format!("this looks like two tables, one above the other\nhelp: {help}")));
    }
    let game = from_tables(Shape::new(counts.into())?, tables, payoffs)?.with_notes(grid.layout.finish()?);
    let names = [grid.row_names, grid.column_names].into_iter().zip(counts);
    let numbered = |count: usize| (1..=count).map(|action| action.to_string()).collect();
    named(game, names.map(|(names, count)| names.unwrap_or_else(|| numbered(count))).collect())
}

/// Whether the cells are pairs. In `3,5` the comma may instead be a decimal mark, and in `1,250` mark thousands.
fn holds_pairs(grid: &Grid) -> Result<bool> {
    let (sheet, mut doubtful) = (grid.layout.sheet, None);
    for row in grid.layout.rows() {
        let row = row?;
        for cell in grid.columns.clone().map(|column| row.cell(column)) {
            let Some([first, second]) = split_pair(cell).filter(|_| sheet.is_value(cell)) else { return Ok(false) };
            let is_bare = first.len() + second.len() + 1 == cell.len() && is_whole(first.trim_start_matches('-'));
            let thousands = second.split('.').next().is_some_and(|group| group.len() == 3 && is_whole(group));
            let decimals = sheet.has_decimal_comma(cell) && is_whole(second.split(['e', 'E']).next().unwrap_or(""));
            if !(is_bare && (thousands || decimals)) {
                return Ok(true);
            }
            doubtful.get_or_insert_with(|| format!("{}: {}", sheet.line(&row), quoted(cell)));
        }
    }
    Err(Error::Input(format!(
        "{} may be one number or a pair of payoffs\nhelp: write a number as 1250.5, and a pair as (3, 5)",
        doubtful.unwrap_or_default()
    )))
}
