//! A two-player game as a CSV table: a potential, or a pair of payoffs in each cell.

use crate::error::{Error, Result};
use crate::format::grid::Grid;
use crate::format::names::count_up_from;
use crate::format::sheet::{Sheet, split_pair};
use crate::format::text::{is_whole, quoted};
use crate::game::{Game, Sense, Shape};
use crate::number::parse_exact;

pub(super) fn parse(sheet: &Sheet) -> Result<Game> {
    let grid = Grid::find(sheet, false)?;
    let shape = Shape::new(vec![grid.height, grid.columns.len()])?;
    super::title::require_no_costs(sheet, grid.columns.len())?;
    require_unambiguous(sheet, &grid)?;
    let pairs = holds_pairs(sheet, &grid)?;
    let mut tables = vec![Vec::new(); 2];
    grid.read(|_, _, cell| {
        if !pairs {
            tables[0].push(parse_exact(&sheet.number(cell)?)?);
            return Ok(());
        }
        let pair = split_pair(cell).ok_or_else(|| Error::Input(format!("{} is no pair of payoffs", quoted(cell))))?;
        tables.iter_mut().zip(pair).try_for_each(|(table, payoff)| parse_exact(payoff).map(|value| table.push(value)))
    })?;
    let game = match pairs {
        true => Game::from_payoffs(shape, Sense::Utilities, tables)?,
        false => Game::from_potential(shape, tables.swap_remove(0))?,
    };
    let counts = [grid.height, grid.columns.len()];
    let names = [grid.row_names, grid.column_names].into_iter().zip(counts);
    let numbered = |count: usize| (1..=count).map(|action| action.to_string()).collect();
    super::named(game, names.map(|(names, count)| names.unwrap_or_else(|| numbered(count))).collect())
}

/// Whether the cells are pairs. In `3,5` the comma may instead be a decimal mark, and in `1,250` mark thousands.
fn holds_pairs(sheet: &Sheet, grid: &Grid) -> Result<bool> {
    let mut doubtful = None;
    for row in grid.rows() {
        for cell in grid.columns.iter().map(|&column| row.cell(column)) {
            let Some([first, second]) = split_pair(cell).filter(|_| sheet.is_value(cell)) else { return Ok(false) };
            let is_bare = first.len() + second.len() + 1 == cell.len() && is_whole(first.trim_start_matches('-'));
            let thousands = second.split('.').next().is_some_and(|group| group.len() == 3 && is_whole(group));
            let decimals = sheet.has_decimal_comma(cell) && is_whole(second.split(['e', 'E']).next().unwrap_or(""));
            if !(is_bare && cell.contains(',') && (thousands || decimals)) {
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

/// Refuses the layouts in which names could pass for payoffs, or two tables for one.
fn require_unambiguous(sheet: &Sheet, grid: &Grid) -> Result<()> {
    let (height, width) = (grid.height, grid.columns.len());
    let rows: Vec<_> = grid.rows().take(2).collect();
    let numbers = |row: usize| grid.columns.iter().map(|&column| rows[row].cell(column)).collect::<Vec<_>>();
    let counts_up = |cells: &[&str]| cells.len() > 1 && (count_up_from(0, cells) || count_up_from(1, cells));
    let first_column = || grid.rows().map(|row| row.cell(0).to_owned()).collect::<Vec<_>>();
    // Labels from 0 along one edge only, as pandas writes them. Many a true table starts with a mere 0, 1.
    let may_be_labels = |length: usize, across: usize| {
        length > 1 && across > 2 && (across == length + 1 || (length > 2 && across != length))
    };
    let doubtful_row = grid.column_names.is_none()
        && height > 2
        && match grid.row_names {
            Some(_) => height == width + 1 && counts_up(&numbers(0)),
            None => {
                let is_above_decimals = width > 1 && numbers(1).iter().all(|cell| cell.contains('.'));
                count_up_from(0, &numbers(0)) && (is_above_decimals || may_be_labels(width, height))
            }
        };
    let doubtful_column = grid.row_names.is_none()
        && match grid.column_names {
            Some(_) => width == height + 1 && counts_up(&first_column().iter().map(String::as_str).collect::<Vec<_>>()),
            None => may_be_labels(height, width) && rows[0].cell(0) == "0" && count_up_from(0, &first_column()),
        };
    // A data frame's pivot has the name of its index in the corner.
    let doubtful_corner = grid.column_names.is_none()
        && grid.row_names.is_none()
        && height > 2
        && width > 2
        && !sheet.is_value(rows[0].cell(0))
        && counts_up(&numbers(0)[1..]);
    if doubtful_row || doubtful_corner || doubtful_column {
        return Err(Error::Input(format!(
            "the first {} may hold names or payoffs, since it counts up as labels do\n\
             help: for names, delete it, or name both edges and leave the corner cell empty; \
             for payoffs, write one of them with a point, as in 1.0",
            if doubtful_column { "column" } else { "row" }
        )));
    }
    if width > 1 && height == 2 * width && grid.rows().nth(width).is_some_and(|row| sheet.follows_gap(&row)) {
        let help = "write a pair such as (3, 5) in each cell; if it is one table, delete the line between them";
        return Err(Error::Input(format!("this looks like two tables, one above the other\nhelp: {help}")));
    }
    Ok(())
}
