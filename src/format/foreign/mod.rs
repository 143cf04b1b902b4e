//! Games in the formats of other tools.

mod array;
pub(super) mod edge_list;
mod gam;
mod nfg;
mod options;
mod order;
mod profiles;
mod table;

pub use options::{GameOptions, Payoffs, PlayersAxis};

use super::table::{Layout, Sheet, Size};
use super::text::{decode_exact, decode_lines};
use super::{GameFormat, npy};
use crate::error::Result;
use crate::game::{AnyGame, Game};
use crate::limits;

pub(super) const NFG: GameFormat = GameFormat {
    extensions: &["nfg"],
    recognises: |bytes| decode_lines(bytes).is_ok_and(|text| nfg::recognises(&text)),
    read: |bytes, _| from_text(bytes, nfg::parse),
    write: Some(|game, out| nfg::write(&game.tabulate()?, out)),
};

pub(super) const GAM: GameFormat = GameFormat {
    extensions: &["gam"],
    recognises: |bytes| decode_lines(bytes).is_ok_and(|text| gam::recognises(&text)),
    read: |bytes, _| from_text(bytes, gam::parse),
    write: None,
};

pub(super) const EDGES: GameFormat = GameFormat {
    extensions: &["gset", "rudy", "mc", "dimacs", "col", "clq", "gr", "edges"],
    recognises: |bytes| decode_lines(bytes).is_ok_and(|text| edge_list::recognises(&text)),
    read: |bytes, _| from_text(bytes, edge_list::parse),
    write: None,
};

pub(super) const NPY: GameFormat = GameFormat {
    extensions: &["npy"],
    recognises: npy::recognises,
    read: |bytes, options| array::parse(bytes, options).map(AnyGame::from),
    write: None,
};

/// Any table of numbers passes for CSV, so it is the last format to be tried.
pub(super) const CSV: GameFormat = GameFormat {
    extensions: &["csv", "tsv"],
    recognises: |bytes| bytes.iter().any(u8::is_ascii_digit),
    read: |bytes, options| parse_sheet(&decode_exact(bytes)?, options.payoffs).map(AnyGame::from),
    write: None,
};

fn from_text<G: Into<AnyGame>>(bytes: &[u8], parse: fn(&str) -> Result<G>) -> Result<AnyGame> {
    parse(&decode_exact(bytes)?).map(G::into)
}

fn parse_sheet(text: &str, payoffs: Option<Payoffs>) -> Result<Game> {
    let sheet = Sheet::new(text, true, limits::PROFILES)?;
    let layout = Layout::find(&sheet, Size::Any, &profiles::is_heading)?;
    match profiles::Columns::find(&layout)? {
        Some(columns) => columns.parse(layout, payoffs),
        None => table::parse(layout, payoffs),
    }
}
