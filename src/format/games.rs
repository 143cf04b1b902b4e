//! The formats of games, and the one way in and out through them.

use std::path::Path;

use super::{GameFormat, GameOptions, extension, foreign, json, read_with, write_file};
use crate::error::{Error, Result};
use crate::game::{AnyGame, Game};
use crate::spelling::option;
use crate::study::{GameSource, Subject, digest};

/// The formats. A file whose extension names none goes to the first that recognises its bytes.
const FORMATS: &[GameFormat] = &[
    json::FORMAT,
    foreign::NPY,
    foreign::NFG,
    foreign::EDGES,
    foreign::GAM,
    foreign::CSV, // Keep it last.
];

impl GameFormat {
    /// The format with this `extension`, such as `json`, if there is one.
    pub fn named(extension: &str) -> Option<Self> {
        FORMATS.iter().find(|format| format.extensions.contains(&extension)).copied()
    }

    fn of_bytes(bytes: &[u8]) -> Result<Self> {
        let unknown = || {
            let cause = if bytes.trim_ascii().is_empty() { "is empty" } else { "is in no known format of games" };
            Error::Input(format!("the file {cause}\nhelp: games are read from {}", list(|_| true)))
        };
        FORMATS.iter().find(|format| (format.recognises)(bytes)).copied().ok_or_else(unknown)
    }
}

fn list(keep: impl Fn(&GameFormat) -> bool) -> String {
    let names: Vec<_> = FORMATS.iter().filter(|f| keep(f)).map(|format| format!(".{}", format.extensions[0])).collect();
    names.join(", ")
}

impl AnyGame {
    /// Reads the game at `path`, or on standard input for `-`. A compact form stays compact.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::read_as(path, GameOptions::default())
    }

    /// As [`Self::read`], with `options` that say what a CSV table or a `.npy` array holds.
    pub fn read_as(path: impl AsRef<Path>, options: GameOptions) -> Result<Self> {
        let (path, extension) = (path.as_ref(), extension(path.as_ref()));
        read_with(path, |bytes| {
            // Their lines of three numbers would pass for a table of payoffs.
            if matches!(&*extension, "mtx" | "tra" | "npz") || bytes.starts_with(b"%%MatrixMarket") {
                return Err(Error::Input(format!(
                    "this is a transition matrix, not a game\nhelp: pass it with {}",
                    option("matrix")
                )));
            }
            Self::from_bytes_as(bytes, GameFormat::named(&extension), options)
        })
    }

    /// Reads a game in `format`, or else in the format that its bytes show.
    pub fn from_bytes(bytes: &[u8], format: Option<GameFormat>) -> Result<Self> {
        Self::from_bytes_as(bytes, format, GameOptions::default())
    }

    /// As [`Self::from_bytes`], with the `options` of [`Self::read_as`].
    pub fn from_bytes_as(bytes: &[u8], format: Option<GameFormat>, options: GameOptions) -> Result<Self> {
        let format = format.map_or_else(|| GameFormat::of_bytes(bytes), Ok)?;
        let no_use = |key, files| Err(Error::Input(format!("{} is only for {files} files", option(key))));
        match format.extensions[0] {
            name if name != "npy" && options.players_axis.is_some() => no_use("players_axis", ".npy"),
            name if !matches!(name, "npy" | "csv") && options.payoffs.is_some() => no_use("payoffs", "CSV and .npy"),
            _ => (format.read)(bytes, options),
        }
    }

    /// The game as JSON that reads back as the same game.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        json::write_game(self, &mut bytes).expect("writing to memory does not fail");
        String::from_utf8_lossy_owned(bytes)
    }

    /// A note on what a file at `path` cannot hold of this game, if anything.
    pub fn lost_in(&self, path: impl AsRef<Path>) -> Option<String> {
        let has_welfare = match self {
            Self::Table(game) => game.has_own_welfare(),
            game => game.extras().welfare.is_some() || matches!(game, Self::Coverage(_)),
        };
        let lost = [("moves", self.playable().moves().is_some()), ("welfare", has_welfare)];
        let lost: Vec<&str> = lost.into_iter().filter_map(|(what, is_lost)| is_lost.then_some(what)).collect();
        (extension(path.as_ref()) == "nfg" && !lost.is_empty())
            .then(|| format!("a .nfg file holds only utilities, and not the game's {}", lost.join(" and ")))
    }

    /// Writes the game to `path` (standard output for `-`) in the format that its extension names,
    /// or as JSON if it has none.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, extension) = (path.as_ref(), extension(path.as_ref()));
        let format = if extension.is_empty() { Some(json::FORMAT) } else { GameFormat::named(&extension) };
        let write = format.and_then(|format| format.write).ok_or_else(|| {
            let known = list(|format| format.write.is_some());
            Error::Input(format!("a game cannot be written as .{extension}\nhelp: use one of {known}"))
        })?;
        write_file(path, |out| write(self, out))
    }
}

impl Game {
    /// Reads the game at `path`, or on standard input for `-`. A compact form is tabulated.
    ///
    /// ```
    /// let game = logitchain::Game::read("fixtures/planted-10x10.json")?;
    /// assert_eq!(game.shape().counts(), [10, 10]);
    /// # Ok::<(), logitchain::Error>(())
    /// ```
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        AnyGame::read(&path)?.tabulate().map_err(|error| error.at(path.as_ref().display()))
    }
}

impl GameSource {
    /// The game at `path`, under the name of that path. If it cannot be read, its points fail with the reason.
    pub fn read(path: impl AsRef<Path>) -> Self {
        Self::given(path.as_ref().display().to_string(), AnyGame::read(path))
    }

    /// A `game` under a `name`, or why there is none.
    pub fn given(name: String, game: Result<AnyGame>) -> Self {
        let digest = game.as_ref().map_or(0, |game| digest(game.to_json().as_bytes()));
        Self::Given { name, digest, subject: game.and_then(Subject::new).map(Box::new) }
    }
}
