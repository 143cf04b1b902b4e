//! A matrix or sample paths against P.

mod files;
mod matrices;
mod power;
mod simulator;
