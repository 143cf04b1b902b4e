//! The algorithms that answer questions about a chain.

#[allow(dead_code, reason = "the planner does not call it yet")]
pub mod certify;
#[cfg(test)]
mod examples;
#[allow(dead_code, reason = "the planner does not call it yet")]
pub mod identity;
#[allow(dead_code, reason = "the planner does not call it yet")]
pub mod reference;
