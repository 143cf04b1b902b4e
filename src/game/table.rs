//! A game as one table of utilities for each player.

use std::sync::{Arc, OnceLock};

use super::compact::{Coverage, Form, Playable, Polymatrix, Position};
use super::extras::Extras;
use super::names::Names;
use super::payoffs::{Payoffs, Table};
use super::potential::mend_single_rounding;
use super::{ImprovementCycle, Moves, Potential, Shape};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Precision};

/// Whether the payoffs were written as gains or as losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Players maximise their payoffs.
    Utilities,
    /// Players minimise their payoffs. A game stores them negated, as utilities.
    Costs,
}

/// A finite game in strategic form, with exact payoffs. Clones share their tables.
///
/// One that comes from a compact form fills each table when it is first needed.
#[derive(Clone, Debug)]
pub struct Game {
    shape: Shape,
    pub(super) names: Names,
    sense: Sense,
    pub(crate) extras: Extras,
    form: Option<Arc<Form>>,
    /// Whether the form gives an exact potential.
    has_known_potential: bool,
    /// One for each player, all filled unless there is a form. Those that were given equal to the first share it.
    utilities: Arc<[OnceLock<Table>]>,
    potential: Arc<OnceLock<std::result::Result<Potential, ImprovementCycle>>>,
    /// The welfare that follows from the payoffs.
    welfare: Arc<OnceLock<Table>>,
    payoff_range: Arc<OnceLock<Exact>>,
}

fn require_size(shape: &Shape, table: &[Exact], name: &str) -> Result<()> {
    if table.len() == shape.profiles() {
        return Ok(());
    }
    Err(Error::Input(format!("{name} has {} entries, but the game has {} profiles", table.len(), shape.profiles())))
}

impl Game {
    pub(super) fn new(shape: Shape, utilities: Vec<Table>, sense: Sense) -> Self {
        let utilities = utilities.into_iter().map(OnceLock::from).collect();
        let (names, extras, form, has_known_potential, potential, welfare, payoff_range) = Default::default();
        Self { shape, names, sense, extras, form, has_known_potential, utilities, potential, welfare, payoff_range }
    }

    pub(super) fn of_form(form: Form, sense: Sense, names: Names, extras: Extras) -> Result<Self> {
        let help = "`simulate` and `learn` can play it without tables";
        let too_large = |error| Error::Limit(format!("tabulating: {error}\nhelp: {help}"));
        let shape = Shape::new(form.playable().counts()).map_err(too_large)?;
        let game = Self {
            names,
            extras,
            has_known_potential: form.has_potential(),
            form: Some(Arc::new(form)),
            utilities: (0..shape.players()).map(|_| OnceLock::new()).collect(),
            ..Self::new(shape, Vec::new(), sense)
        };
        if !game.has_known_potential {
            game.require_utilities()?;
        }
        Ok(game)
    }

    /// Refuses a compact game whose tables of [utilities](Self::utilities) would not all fit in memory.
    pub fn require_utilities(&self) -> Result<()> {
        let missing = self.utilities.iter().filter(|table| table.get().is_none()).count();
        let tables = if missing == 0 || self.has_common_utility() { 0 } else { missing + 2 };
        limits::require_memory("tabulating the game", (tables * self.shape.profiles() * size_of::<Exact>()) as f64)
    }

    fn payoffs(&self) -> Payoffs {
        let utilities = (0..self.shape.players()).map(|player| self.utilities(player).clone()).collect();
        Payoffs { shape: self.shape.clone(), names: self.names.clone(), utilities }
    }

    /// The game in which every player's utility is `potential`.
    pub fn from_potential(shape: Shape, potential: Vec<Exact>) -> Result<Self> {
        require_size(&shape, &potential, "the potential")?;
        let utilities = vec![Table::from(potential); shape.players()];
        Ok(Self::new(shape, utilities, Sense::Utilities))
    }

    /// The game with one table of payoffs for each player.
    pub fn from_payoffs(shape: Shape, sense: Sense, payoffs: Vec<Vec<Exact>>) -> Result<Self> {
        if payoffs.len() != shape.players() {
            return Err(Error::Input(format!(
                "there are {} tables of payoffs for {} players",
                payoffs.len(),
                shape.players()
            )));
        }
        let mut utilities: Vec<Table> = Vec::new();
        for (player, table) in payoffs.into_iter().enumerate() {
            require_size(&shape, &table, &format!("the table of player {}", player + 1))?;
            let table: Table = match sense {
                Sense::Utilities => table.into(),
                Sense::Costs => table.into_iter().map(|cost| -cost).collect(),
            };
            utilities.push(utilities.first().filter(|first| **first == table).cloned().unwrap_or(table));
        }
        Ok(Self::new(shape, utilities, sense))
    }

    /// The same game with `potential`, a potential of its utilities, in place of a recovered one.
    pub fn with_potential(mut self, potential: Vec<Exact>) -> Result<Self> {
        require_size(&self.shape, &potential, "the potential")?;
        let verified = Potential::verify(&self.payoffs(), potential.into())?;
        self.potential = Arc::new(OnceLock::from(Ok(verified)));
        self.has_known_potential = false;
        Ok(self)
    }

    /// The same game with these `moves`; with `None` all players are free.
    pub fn with_moves(mut self, moves: Option<Moves>) -> Result<Self> {
        self.extras.moves = moves.map(|moves| moves.fitted(self.shape.counts())).transpose()?.flatten();
        Ok(self)
    }

    /// The same game with its own `welfare` for each profile.
    pub fn with_welfare(mut self, welfare: Vec<Exact>) -> Result<Self> {
        require_size(&self.shape, &welfare, "the welfare")?;
        self.extras.welfare = Some(welfare.into());
        Ok(self)
    }

    /// For payoffs that were held in single precision: the potential game that they were rounded from, if any.
    pub(crate) fn without_single_rounding(self) -> Self {
        match self.potential().err().and_then(|_| mend_single_rounding(&self.payoffs())) {
            Some((utilities, miss)) => {
                let miss = Precision::Double.real(&miss);
                let note =
                    format!("the payoffs, in single precision, were moved by up to {miss:.2} onto a potential game");
                let mended = Self::new(self.shape, utilities, self.sense);
                Self { names: self.names, extras: self.extras, ..mended }.with_notes(vec![note])
            }
            None => self,
        }
    }

    pub(crate) fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.extras.notes.extend(notes);
        self
    }

    /// What was passed over, mended or assumed while the game was read.
    pub fn notes(&self) -> &[String] {
        &self.extras.notes
    }

    /// The same game with a list of action names for each player.
    pub fn with_names(self, names: Vec<Vec<String>>) -> Result<Self> {
        Ok(Self { names: Names::new(self.shape.counts(), names)?, ..self })
    }

    /// The action counts and the numbering of profiles.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The players' moves, if any are constrained.
    pub fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    /// The utilities of `player`; costs are negated.
    pub fn utilities(&self, player: usize) -> &Table {
        self.utilities[player].get_or_init(|| match self.form.as_deref().expect("only a form leaves tables empty") {
            form if form.has_common_utility() && player > 0 => self.utilities(0).clone(),
            form if form.has_common_utility() && self.has_known_potential => self.gains(player).clone(),
            form => form.utilities(&self.shape, player).into_table(),
        })
    }

    /// Whether all players have one and the same utility.
    pub fn has_common_utility(&self) -> bool {
        let is_first = |player| Arc::ptr_eq(self.utilities(player), self.utilities(0));
        self.form.as_deref().map_or_else(|| (1..self.shape.players()).all(is_first), Form::has_common_utility)
    }

    /// A table that each move of `player` changes exactly as it does her utility. For a compact game with a potential it
    /// is Φ, so that whatever depends only on gains needs a single table.
    pub fn gains(&self, player: usize) -> &Table {
        match self.has_known_potential.then(|| self.potential()) {
            Some(Ok(potential)) => potential.values(),
            _ => self.utilities(player),
        }
    }

    /// Whether all players have one and the same table of [gains](Self::gains).
    pub fn has_common_gains(&self) -> bool {
        self.has_known_potential || self.has_common_utility()
    }

    /// The welfare of each profile: the one that was given, that of a coverage game, or else the sum of the utilities.
    pub fn welfare(&self) -> &Table {
        let summed = || {
            if self.has_common_utility() {
                return self.utilities(0).iter().map(|utility| utility * Exact::from(self.shape.players())).collect();
            }
            let mut totals = vec![Exact::ZERO; self.shape.profiles()];
            for (player, table) in self.utilities.iter().enumerate() {
                let fresh = || Some(self.form.as_ref()?.utilities(&self.shape, player).into_table());
                let table = table.get().cloned().or_else(fresh).unwrap_or_default();
                totals.iter_mut().zip(table.iter()).for_each(|(total, utility)| *total += utility);
            }
            totals.into()
        };
        let of_form = || Some(self.form.as_ref()?.welfare(&self.shape)?.into_table());
        self.extras.welfare.as_ref().unwrap_or_else(|| self.welfare.get_or_init(|| of_form().unwrap_or_else(summed)))
    }

    /// Whether the [welfare](Self::welfare) is something other than the sum of the utilities by definition.
    pub fn has_own_welfare(&self) -> bool {
        self.extras.welfare.is_some() || self.coverage().is_some()
    }

    /// The coverage game that this is, if it was given as one and has no other welfare.
    pub fn coverage(&self) -> Option<&Coverage> {
        match self.form.as_deref()? {
            Form::Coverage(game) if self.extras.welfare.is_none() => Some(game),
            _ => None,
        }
    }

    /// The games between neighbours, if this was given as a sum of them.
    pub(super) fn polymatrix(&self) -> Option<&Polymatrix> {
        if let Form::Polymatrix(game) = self.form.as_deref()? { Some(game) } else { None }
    }

    /// How the payoffs were written.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// The largest range of one player's payoffs.
    pub fn payoff_range(&self) -> Exact {
        let find = || match (&self.form, self.has_common_utility().then(|| self.potential())) {
            (_, Some(Ok(potential))) if potential.defect().is_zero() => potential.max() - potential.min(),
            (Some(form), _) => form.payoff_range(&self.shape),
            (None, _) => self.payoffs().range(),
        };
        self.payoff_range.get_or_init(find).clone()
    }

    /// The potential, or a cycle of four profiles that rules one out.
    pub fn potential(&self) -> std::result::Result<&Potential, &ImprovementCycle> {
        let find = || match self.form.as_ref().filter(|_| self.has_known_potential) {
            Some(form) => Ok(Potential::new(form.potential(&self.shape).into_table(), Exact::ZERO)),
            None => Potential::recover(&self.payoffs()),
        };
        self.potential.get_or_init(find).as_ref()
    }

    /// Whether the actions have names of their own.
    pub(crate) fn has_names(&self) -> bool {
        self.names.of(0).is_some()
    }

    /// The name of an action; unnamed actions count from 1.
    pub fn action_name(&self, player: usize, action: usize) -> String {
        self.names.name(player, action)
    }

    /// The names of the actions in `profile`.
    pub fn profile_names(&self, profile: usize) -> Vec<String> {
        self.names.of_profile(&self.shape, profile)
    }
}

impl Playable for Game {
    fn counts(&self) -> Vec<usize> {
        self.shape.counts().to_vec()
    }

    fn position(&self, actions: &[usize]) -> Box<dyn Position + '_> {
        match &self.form {
            Some(form) => form.playable().position(actions),
            None => Box::new(InTables { game: self, profile: self.shape.profile(actions) }),
        }
    }

    fn potential_at(&self, actions: &[usize]) -> Option<Exact> {
        Some(self.potential().ok()?.values()[self.shape.profile(actions)].clone())
    }

    fn welfare_at(&self, actions: &[usize]) -> Exact {
        self.welfare()[self.shape.profile(actions)].clone()
    }

    fn moves(&self) -> Option<&Moves> {
        self.extras.moves.as_ref()
    }

    fn name(&self, player: usize, action: usize) -> String {
        self.action_name(player, action)
    }
}

struct InTables<'a> {
    game: &'a Game,
    profile: usize,
}

impl Position for InTables<'_> {
    fn utility(&self, player: usize, action: usize) -> Exact {
        self.game.utilities(player)[self.game.shape.line(self.profile, player).profile(action)].clone()
    }

    fn switch(&mut self, player: usize, action: usize) {
        self.profile = self.game.shape.line(self.profile, player).profile(action);
    }
}
