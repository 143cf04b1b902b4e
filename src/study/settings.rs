//! The options that studies share.

use std::sync::Arc;

use dashu_base::BitTest;

use crate::chain::Options;
use crate::dynamics::RuleName;
use crate::error::{Error, Result};
use crate::game::Table;
use crate::limits;
use crate::number::{Exact, exact_text};

/// Where the chains start.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum StartAt {
    /// The same mass on every profile, or on every state of a matrix.
    #[default]
    Uniform,
    /// One state, as [`States::find`](super::States::find) reads it.
    State(String),
    /// One probability for each state.
    Law(Arc<[Exact]>),
    /// Distinct profiles as actions from 0, each with its weight. A compact game has no states for them.
    Profiles(Arc<[(Vec<usize>, Exact)]>),
}

/// The parameters of the rules, and how the work is done.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The target precision ε, in units of the scale s.
    pub epsilon: Exact,
    /// The rationality β; by default Eq 6 for ε.
    pub beta: Option<Exact>,
    /// The share ξ of `fixed-share`.
    pub xi: Exact,
    /// The bound ξ of `noisy`; by default 1/(2β), and at most 0.01 of the payoffs' range.
    pub noise_bound: Option<Exact>,
    /// Each player's table of noise; by default drawn from `seed`.
    pub noise: Option<Vec<Table>>,
    /// The seed of whatever is drawn.
    pub seed: u64,
    /// The clock rate α of `modified`.
    pub alpha: Exact,
    /// The law at time 0.
    pub start: StartAt,
    /// The states that a hitting time is measured to; by default the maximisers of Φ.
    pub targets: Vec<String>,
    /// The digits and the method.
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            epsilon: Exact::ONE / Exact::from(20),
            beta: None,
            xi: Exact::ONE / Exact::from(100),
            noise_bound: None,
            noise: None,
            seed: 0,
            alpha: Exact::ONE,
            start: StartAt::Uniform,
            targets: Vec::new(),
            options: Options::default(),
        }
    }
}

impl Settings {
    /// Refuses a parameter outside its range, whether or not a rule will use it.
    pub(super) fn validate(&self) -> Result<()> {
        let (zero, one) = (&Exact::ZERO, &Exact::ONE);
        let require = |name: &str, value: Option<&Exact>, range: &str, within: &dyn Fn(&Exact) -> bool| match value {
            Some(value) if decimal_places(value) > limits::PARAMETER_PLACES => Err(Error::Limit(format!(
                "{name} has about {} decimal places; the limit is {}",
                decimal_places(value),
                limits::PARAMETER_PLACES
            ))),
            Some(value) if !within(value) => {
                Err(Error::Input(format!("{name} is {}, but it {range}", exact_text(value))))
            }
            _ => Ok(()),
        };
        require("--beta: β", self.beta.as_ref(), "cannot be negative", &|beta| beta >= zero)?;
        require("--epsilon: ε", Some(&self.epsilon), "must be above 0 and below 1", &|e| zero < e && e < one)?;
        require("--xi: ξ", Some(&self.xi), "must be between 0 and 1", &|xi| zero <= xi && xi <= one)?;
        require("--noise-bound: ξ", self.noise_bound.as_ref(), "cannot be negative", &|bound| bound >= zero)?;
        require("--alpha: α", Some(&self.alpha), "must be positive", &|alpha| alpha > zero)
    }

    /// Each option that is set and belongs to one rule, with that rule.
    pub(super) fn rule_options(&self) -> impl Iterator<Item = (&'static str, RuleName)> + use<> {
        let usual = Self::default();
        let options = [
            (self.xi != usual.xi, "--xi", RuleName::FixedShare),
            (self.noise_bound.is_some(), "--noise-bound", RuleName::Noisy),
            (self.noise.is_some(), "--noise", RuleName::Noisy),
            (self.alpha != usual.alpha, "--alpha", RuleName::Modified),
        ];
        options.into_iter().filter_map(|(is_set, option, rule)| is_set.then_some((option, rule)))
    }

    /// Refuses the parameters of the rules, none of which could change a matrix.
    pub(super) fn require_no_rule(&self) -> Result<()> {
        let of_one_rule = self.rule_options().next().map(|(option, _)| option);
        match self.beta.as_ref().map(|_| "--beta").or(of_one_rule) {
            Some(option) => Err(Error::Input(format!(
                "{option} is a parameter of a learning rule, and a matrix has none\nhelp: leave it out, or give a game"
            ))),
            None => Ok(()),
        }
    }
}

/// The logarithm of the denominator, rounded up to within a bit: k for 10⁻ᵏ.
fn decimal_places(value: &Exact) -> usize {
    ((value.denominator().bit_len() - 1) as f64 * std::f64::consts::LOG10_2).ceil() as usize
}

/// The memory that the digits of `value` take.
pub(super) fn exact_bytes(value: &Exact) -> f64 {
    (value.numerator().bit_len() + value.denominator().bit_len()) as f64 / 8.0
}
