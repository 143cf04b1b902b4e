//! The game that two neighbours play.

use crate::error::{Error, Result};
use crate::number::Exact;

/// A game of two players. Its tables have the first player outermost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bimatrix {
    size: [usize; 2],
    utilities: [Vec<Exact>; 2],
    potential: Option<Vec<Exact>>,
}

impl Bimatrix {
    /// The game in which the players have `size` actions, and these `utilities`.
    pub fn new(size: [usize; 2], utilities: [Vec<Exact>; 2]) -> Result<Self> {
        let [rows, columns] = size;
        if utilities.iter().any(|table| table.is_empty() || Some(table.len()) != rows.checked_mul(columns)) {
            return Err(Error::Input(format!("each table must have {rows}×{columns} entries, and at least one")));
        }
        // Φ(x, y) = U₁(x, y) − U₁(1, y) + U₂(1, y) fits the first player. It is the common table, if there is one.
        let [first, second] = &utilities;
        let values: Vec<Exact> =
            (0..first.len()).map(|at| &first[at] - &first[at % columns] + &second[at % columns]).collect();
        let fits = |(own, values): (&[Exact], &[Exact])| {
            let offset = &own[0] - &values[0];
            own.iter().zip(values).all(|(own, value)| own - value == offset)
        };
        let potential = second.chunks(columns).zip(values.chunks(columns)).all(fits).then_some(values);
        Ok(Self { size, utilities, potential })
    }

    /// The game in which a player gets `matrix[x][y]` from x against y, on either side.
    pub fn symmetric(matrix: Vec<Vec<Exact>>) -> Result<Self> {
        let actions = matrix.len();
        if actions == 0 || matrix.iter().any(|row| row.len() != actions) {
            return Err(Error::Input("the matrix must be square, with a row and a column for each action".into()));
        }
        let transposed = (0..actions * actions).map(|at| matrix[at % actions][at / actions].clone()).collect();
        Self::new([actions; 2], [matrix.concat(), transposed])
    }

    /// The players' numbers of actions.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The two tables of utilities.
    pub fn utilities(&self) -> &[Vec<Exact>; 2] {
        &self.utilities
    }

    /// An exact potential, if there is one.
    pub fn potential(&self) -> Option<&[Exact]> {
        self.potential.as_deref()
    }

    /// What the player on `side` 0 or 1 gets from her `own` action against the `other`'s.
    #[inline]
    pub fn utility(&self, side: usize, own: usize, other: usize) -> &Exact {
        &self.utilities[side][if side == 0 { own * self.size[1] + other } else { other * self.size[1] + own }]
    }
}
