//! From a compact form to a [`Game`], whose tables are filled when they are first needed.

use super::{Congestion, Coverage, Form, Graphical, MaxCut, Polymatrix};
use crate::error::Result;
use crate::game::names::Names;
use crate::game::{Game, Sense};

impl Polymatrix {
    /// The same game on numbered profiles; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        Game::of_form(Form::Polymatrix(self.clone()), Sense::Utilities, self.names.clone(), self.extras.clone())
    }
}

impl Graphical {
    /// The same game on numbered profiles; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        self.pairs.tabulate()
    }
}

impl MaxCut {
    /// The same game on numbered profiles; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        self.0.tabulate()
    }
}

impl Congestion {
    /// The same game of costs on numbered profiles; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        Game::of_form(Form::Congestion(self.clone()), Sense::Costs, Names::default(), self.extras.clone())
    }
}

impl Coverage {
    /// The same game on numbered profiles; refused if there are too many.
    pub fn tabulate(&self) -> Result<Game> {
        Game::of_form(Form::Coverage(self.clone()), Sense::Utilities, self.names.clone(), self.extras.clone())
    }
}
