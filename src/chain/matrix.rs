//! From a given matrix to its chain, and back.

use nalgebra::DMatrix;

use super::handle::Chain;
use crate::error::Result;
use crate::markov::Matrix;

impl Matrix {
    /// The chain that moves by this matrix.
    pub fn chain(&self) -> Chain {
        Chain::new(self.source())
    }
}

impl Chain {
    /// [`Chain::transition_matrix`] as a nalgebra matrix.
    pub fn to_dmatrix(&self) -> Result<DMatrix<f64>> {
        let array = self.transition_matrix()?;
        Ok(DMatrix::from_fn(array.nrows(), array.ncols(), |from, to| array[[from, to]]))
    }
}
