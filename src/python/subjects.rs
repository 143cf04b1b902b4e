//! Games and matrices.

use std::path::PathBuf;

use ndarray::{Ix1, Ix2};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use super::arguments::{Doubles, Named, Plain};
use super::job;
use super::tree::{Tree, Wanted};
use crate::chain::{MatrixOptions, StateNames};
use crate::error::Result;
use crate::format::{GameFormat, GameOptions, Payoffs, PlayersAxis};
use crate::game::{AnyGame, Table};
use crate::report::{Cell, write_dot};
use crate::study::Subject;

#[pyclass(frozen, module = "logitchain._core")]
pub(super) struct Game(pub AnyGame);

#[pyclass(frozen, module = "logitchain._core")]
pub(super) struct Matrix(crate::Matrix);

/// A game or a matrix, as an argument.
pub(super) enum Given {
    Game(Box<AnyGame>),
    Matrix(crate::Matrix),
}

impl FromPyObject<'_, '_> for Given {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.cast::<Matrix>() {
            Ok(matrix) => Ok(Self::Matrix(matrix.get().0.clone())),
            Err(_) => Ok(Self::Game(Box::new(value.cast::<Game>()?.get().0.clone()))),
        }
    }
}

impl Given {
    pub fn subject(self) -> Result<Subject> {
        match self {
            Self::Game(game) => Subject::new(*game),
            Self::Matrix(matrix) => Ok(matrix.into()),
        }
    }
}

fn numbers(table: &Table) -> Result<Tree> {
    Tree::of(&table.iter().map(Cell::from).collect::<Vec<_>>(), Wanted::All)
}

impl Game {
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(AnyGame) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let game = self.0.clone();
        job::run(py, None, || work(game))
    }
}

#[pymethods]
impl Game {
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: PathBuf,
        payoffs: Option<Named<Payoffs>>,
        players_axis: Option<Named<PlayersAxis>>,
    ) -> PyResult<Self> {
        let options = GameOptions { payoffs: payoffs.plain(), players_axis: players_axis.plain() };
        job::run(py, None, move || AnyGame::read_as(path, options)).map(Self)
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: String) -> PyResult<Self> {
        job::run(py, None, move || AnyGame::from_bytes(text.as_bytes(), GameFormat::named("json"))).map(Self)
    }

    #[staticmethod]
    fn from_csv(py: Python<'_>, text: String, payoffs: Named<Payoffs>) -> PyResult<Self> {
        let options = GameOptions { payoffs: Some(payoffs.plain()), players_axis: None };
        job::run(py, None, move || AnyGame::from_bytes_as(text.as_bytes(), GameFormat::named("csv"), options)).map(Self)
    }

    #[staticmethod]
    fn from_array(
        py: Python<'_>,
        array: Doubles,
        payoffs: Named<Payoffs>,
        players_axis: Option<Named<PlayersAxis>>,
        names: Option<Vec<Vec<String>>>,
        was_single: bool,
    ) -> PyResult<Self> {
        job::run(py, None, move || {
            let options = GameOptions { payoffs: Some(payoffs.plain()), players_axis: players_axis.plain() };
            let game = crate::Game::from_array(array.0.view(), options)?;
            let game = if was_single { game.without_single_rounding() } else { game };
            Ok(Self(names.into_iter().try_fold(game, crate::Game::with_names)?.into()))
        })
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes().into()
    }

    fn is_population(&self) -> bool {
        matches!(self.0, AnyGame::Population(_))
    }

    fn shape(&self) -> Vec<usize> {
        self.0.playable().counts()
    }

    fn action_name(&self, player: usize, action: usize) -> String {
        self.0.playable().name(player, action)
    }

    /// Φ over the profiles, if there is one.
    fn potential<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let values =
            |game: AnyGame| game.tabulate()?.potential().map_or(Ok(Tree::Missing), |phi| numbers(phi.values()));
        self.with(py, values)?.into_python(py)
    }

    fn utilities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let tables = |game: AnyGame| {
            let game = game.tabulate()?;
            game.require_utilities()?;
            numbers(&(0..game.shape().players()).flat_map(|player| game.utilities(player).iter().cloned()).collect())
        };
        self.with(py, tables)?.into_python(py)
    }

    fn welfare<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.with(py, |game| numbers(game.tabulate()?.welfare()))?.into_python(py)
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |game| Ok(game.to_json()))
    }

    fn to_dot(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |game| {
            let mut bytes = Vec::new();
            write_dot(&game.tabulate()?, &mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into())
        })
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |game| game.write(path))
    }
}

/// Whether the columns hold the moves, whether they are rates, and whether they are counts.
type Flags = (bool, bool, bool);

impl Matrix {
    fn make(
        py: Python<'_>,
        (transpose, rates, normalize): Flags,
        make: impl FnOnce(MatrixOptions) -> Result<crate::Matrix> + Send + 'static,
    ) -> PyResult<Self> {
        job::run(py, None, move || make(MatrixOptions { transpose, rates, normalize })).map(Self)
    }
}

#[pymethods]
impl Matrix {
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf, labels: Option<PathBuf>, flags: Flags) -> PyResult<Self> {
        Self::make(py, flags, |options| {
            labels.into_iter().try_fold(crate::Matrix::read(path, options)?, crate::Matrix::with_labels)
        })
    }

    #[staticmethod]
    fn from_text(py: Python<'_>, text: String, flags: Flags) -> PyResult<Self> {
        Self::make(py, flags, move |options| crate::Matrix::from_bytes(text.as_bytes(), options))
    }

    #[staticmethod]
    fn from_array(py: Python<'_>, array: Doubles, flags: Flags) -> PyResult<Self> {
        Self::make(py, flags, |options| crate::Matrix::from_array(array.with_axes::<Ix2>("a matrix")?, options))
    }

    /// The states count from 1, as those of a dense array do.
    #[staticmethod]
    fn from_triplets(
        py: Python<'_>,
        shape: (usize, usize),
        rows: PyBuffer<u64>,
        columns: PyBuffer<u64>,
        values: Doubles,
        flags: Flags,
    ) -> PyResult<Self> {
        let places = rows.to_vec(py)?.into_iter().zip(columns.to_vec(py)?);
        Self::make(py, flags, move |options| {
            crate::chain::require_square(shape.0, shape.1)?;
            let values = values.with_axes::<Ix1>("a list of entries")?;
            let triplets = places.zip(values).map(|((from, to), value)| (from as usize, to as usize, value));
            let mut matrix = crate::Matrix::from_triplets(shape.0, triplets, options)?;
            matrix.names = StateNames::From(1);
            Ok(matrix)
        })
    }

    fn with_names(&self, names: Vec<String>) -> PyResult<Self> {
        Ok(Self(self.0.clone().with_names(names)?))
    }

    fn states(&self) -> usize {
        self.0.states()
    }

    fn state_name(&self, state: usize) -> String {
        self.0.state_name(state)
    }

    fn continuous(&self) -> bool {
        self.0.is_continuous()
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes().into()
    }
}
