//! Products, elimination and Lanczos. Nothing here knows chains.
//!
//! Vectors travel in blocks: an n×k array holds k of them, whichever [`Side`] they multiply from.

mod all_pairs;
mod bands;
mod block_lanczos;
mod complex;
mod dense;
mod factors;
mod jacobi;
mod lanczos;
mod ordering;
mod product;
mod product_big;
mod product_wide;
mod schur;
mod sparse;
mod sparse_product;
mod tridiagonal;
mod vector;

pub(crate) use all_pairs::AllPairs;
pub(crate) use bands::{Bands, HEIGHT, Slice, padded};
pub(crate) use block_lanczos::{BlockLanczos, BlockOperator, RitzValue};
pub(crate) use complex::{Complex, complex_product};
pub(crate) use dense::invert_small;
pub(crate) use factors::Factors;
pub(crate) use lanczos::{Eigenpair, Lanczos};
pub(crate) use ordering::EliminationOrder;
pub(crate) use product::{Kernel, product};
pub(crate) use schur::{Diagonalisation, diagonalise};
pub use sparse::Sparse;
pub(crate) use sparse_product::LANES;
pub(crate) use vector::{add_multiple, block_of, dot, norm, random_vector, scaled, vector_of, zeros};

/// How vectors meet a matrix A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// xA, as a law moves forward.
    Row,
    /// Ax, as a function is averaged.
    Column,
}

impl Side {
    /// The matrix that acts on a block from the left.
    pub fn view<S>(self, matrix: ndarray::ArrayView2<'_, S>) -> ndarray::ArrayView2<'_, S> {
        if self == Self::Row { matrix.reversed_axes() } else { matrix }
    }
}
