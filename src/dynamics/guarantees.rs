//! What is known of a rule without computing.

/// What a choice guarantees where one player revises at a time, with free moves. Each guarantee lets the solvers take a shortcut; none is needed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Guarantees {
    /// Every action always has a positive probability.
    pub explores: bool,
    /// The new action does not depend on the old one.
    pub memoryless: bool,
    /// The player draws one trial action uniformly, and weighs it against her own alone.
    pub tries_one_action: bool,
    /// In a potential game the chain is reversible, with the Gibbs law ∝ e^{βΦ}.
    pub gibbs: bool,
    /// That reversible chain has no negative eigenvalue.
    pub positive_spectrum: bool,
    /// Where all actions are equally good, as at β = 0, the stationary law is uniform.
    pub unbiased: bool,
}
