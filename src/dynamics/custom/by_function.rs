//! The choice that a function in another language gives, as log-weights.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::dynamics::beta::Beta;
use crate::dynamics::choice::{Choice, Revision, in_proportion};
use crate::dynamics::guarantees::Guarantees;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::limits;
use crate::number::{Exact, Leading, Scalar};
use crate::param::LogWeights;

/// What a table takes for one question, besides its numbers.
const ROW_BYTES: f64 = 100.0;

/// The function is asked each question once. Its answers, taken as exact, then define the chain in every arithmetic.
pub struct ByFunction {
    function: LogWeights,
    beta: Option<Beta>,
    /// By the bits of the utilities and of β, and her action.
    answers: Mutex<HashMap<Vec<u64>, Arc<[f64]>>>,
}

impl ByFunction {
    pub fn new(function: LogWeights, beta: Beta) -> Self {
        Self { beta: function.reads_beta.then_some(beta), function, answers: Mutex::default() }
    }

    fn log_weights(&self, utilities: &[f64], current: usize, beta: f64) -> Result<Arc<[f64]>> {
        let current = if self.function.reads_current { current } else { 0 };
        let key = utilities.iter().chain([&beta]).map(|number| number.to_bits()).chain([current as u64]).collect();
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers.get(&key) {
            return Ok(Arc::clone(known));
        }
        let (answer, name) = ((self.function.call)(utilities, current, beta)?, &self.function.name);
        let is_far = |weight: &&f64| weight.is_finite() && weight.abs() > limits::LOG_WEIGHT;
        if answer.len() != utilities.len() {
            Err(Error::Input(format!("{name} gives {} log-weights for {} actions", answer.len(), utilities.len())))
        } else if let Some(weight) = answer.iter().find(|weight| weight.is_nan() || **weight == f64::INFINITY) {
            Err(Error::Input(format!("{name} gives the log-weight {weight}")))
        } else if answer.iter().all(|weight| weight.is_infinite()) {
            Err(Error::Input(format!("{name} gives every action the log-weight -inf, so none can be chosen")))
        } else if let Some(weight) = answer.iter().find(is_far) {
            let (limit, help) = (limits::LOG_WEIGHT, "give -inf to an action that is never taken");
            Err(Error::Limit(format!("{name} gives the log-weight {weight:e}; the limit is ±{limit:e}\nhelp: {help}")))
        } else {
            Ok(answers.entry(key).or_insert(answer.into()).clone())
        }
    }
}

impl Choice for ByFunction {
    fn rationality(&self) -> Option<&Beta> {
        self.beta.as_ref()
    }

    fn chances<S: Scalar>(&self, at: &Revision<'_, S>) -> Result<Vec<S>> {
        if TypeId::of::<S>() == TypeId::of::<Leading>() {
            return Err(Error::Undefined(
                "it is not known how fast the chances of a function vanish as β grows".into(),
            ));
        }
        let double = |value: &Exact| value.to_f64().value();
        let utilities: Vec<f64> = at.utilities.iter().copied().map(double).collect();
        let logarithms = self.log_weights(&utilities, at.current, double(at.beta))?;
        let top = Exact::try_from(logarithms.iter().copied().fold(f64::MIN, f64::max)).unwrap_or_default();
        let weight = |logarithm: Exact| S::exp_of_product(&Exact::ONE, &(logarithm - &top), at.bits);
        let weights: Vec<S> = logarithms.iter().map(|&own| Exact::try_from(own).map_or(S::zero(), weight)).collect();
        Ok(in_proportion(&weights))
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { memoryless: !self.function.reads_current, ..Guarantees::default() }
    }

    /// Refuses a game whose table of answers would not fit.
    fn observe(&self, game: &Game) -> Result<Game> {
        let of_player = |&actions: &usize| {
            let questions = game.shape().profiles() / if self.function.reads_current { 1 } else { actions };
            questions as f64 * (ROW_BYTES + 16.0 * actions as f64)
        };
        let bytes = game.shape().counts().iter().map(of_player).sum();
        limits::require_memory(format_args!("a table of the log-weights of {}", self.function.name), bytes)?;
        Ok(game.clone())
    }
}
