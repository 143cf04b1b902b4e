//! Aggregation multigrid, for chains that are too large to eliminate and mix too slowly to iterate.
//!
//! A reversible chain is a [`network`]. [`aggregation`] merges its nodes level by level into a [`hierarchy`], whose
//! cycle roughly inverts the network's Laplacian. Residuals are the [`currents`] across cuts, so they keep their digits
//! at any β. Krylov methods around that cycle give [`potentials`], the [`gap`] and the [`resolvent`].
//! The same hierarchy on the flows of any other chain gives its [`law`].

mod aggregation;
mod basis;
mod currents;
mod davidson;
mod gap;
mod gmres;
mod hierarchy;
mod law;
mod network;
mod potentials;
mod progress;
mod rates;
mod resolvent;
mod restart;
mod rough_law;
mod routes;
mod rows;
mod smoother;
mod solver;
mod value;

pub use resolvent::{Recycled, Resolvent};
pub use solver::Multigrid;
