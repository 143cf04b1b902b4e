//! The time reversal P*(a,b) = μ(b)P(b,a)/μ(a).

/// A reversible chain made from P, whose gap and log-Sobolev constant can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reversal {
    /// (P + P*)/2, which is P itself when that is reversible.
    Additive,
    /// PP*.
    Multiplicative,
}
