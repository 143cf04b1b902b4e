//! What the title of a sheet says of its payoffs.

use crate::error::{Error, Result};
use crate::format::sheet::Sheet;
use crate::format::text::quoted;

/// Refuses a sheet with `width` columns if a title, the corner or a comment above its numbers calls them costs.
pub(super) fn require_no_costs(sheet: &Sheet, width: usize) -> Result<()> {
    let head = sheet.head();
    let titles = head.iter().filter(|row| row.len() == 1 || row.len() > width).map(|row| row.cell(0));
    let Some(title) = titles.chain(sheet.comments_in_head()).find(|title| speaks_of_costs(title)) else {
        return Ok(());
    };
    Err(Error::Input(format!(
        "the table is titled as costs by {}, but a table holds utilities\n\
         help: write one row for each profile, under `player1,player2,cost1,cost2`, \
         or negate the costs and title them `utilities`",
        quoted(title)
    )))
}

/// `Cost matrix` does, but `utility = value - cost` does not.
fn speaks_of_costs(title: &str) -> bool {
    let title = title.to_lowercase();
    let has = |words: [&str; 2]| title.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    has(["cost", "costs"]) && !has(["utility", "utilities"])
}
