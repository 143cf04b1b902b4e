//! The integration tests, as one binary so that they link once.

mod figures;
mod solvers;
mod support;
mod wells;
