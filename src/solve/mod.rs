//! The algorithms that answer questions about a chain.

#[cfg(test)]
mod examples;
#[allow(dead_code, reason = "the planner does not call it yet")]
pub mod reference;
