//! The options of one job.

use std::sync::Arc;

use dashu_int::IBig;
use serde::{Serialize, Serializer};

use super::declaration::{Domain, Fallback, Param, Range};
use super::value::Value;
use crate::error::{Error, Result};
use crate::number::Exact;
use crate::spelling::option;

/// The options that are set. One that was given differs from one that is left at its default, even if the
/// value is the same, so that a job can tell its user when the first has no effect.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Vec<(&'static Param, Value)>);

impl Values {
    /// The same, with `param` at `value`.
    #[must_use]
    pub fn with(mut self, param: &'static Param, value: impl Into<Value>) -> Self {
        self.set(param, value);
        self
    }

    /// Sets `param` to `value`.
    pub fn set(&mut self, param: &'static Param, value: impl Into<Value>) {
        match self.0.iter_mut().find(|(known, _)| *known == param) {
            Some((_, old)) => *old = value.into(),
            None => self.0.push((param, value.into())),
        }
    }

    pub(crate) fn unset(&mut self, param: &Param) {
        self.0.retain(|(known, _)| *known != param);
    }

    /// The value that `param` was set to, if any.
    pub fn given(&self, param: &Param) -> Option<&Value> {
        self.0.iter().find(|(known, _)| *known == param).map(|(_, value)| value)
    }

    /// That value, or else the default if that is a constant.
    pub fn get(&self, param: &Param) -> Option<Value> {
        let value = match (self.given(param), param.default) {
            (Some(value), _) => value.clone(),
            (None, Fallback::Value(text)) => param.parse(text).ok()?,
            (None, Fallback::Derived(_) | Fallback::Unset) => return None,
        };
        match (param.domain, &value) {
            (Domain::Number(Range::Whole), Value::Number(number)) => number.trunc().try_into().ok().map(Value::Whole),
            _ => Some(value),
        }
    }

    /// [That](Self::get) as a number, or an error that asks for one.
    pub fn number(&self, param: &Param) -> Result<Exact> {
        match self.get(param) {
            Some(Value::Number(number)) => Ok(number),
            Some(Value::Whole(whole)) => Ok(whole.into()),
            _ => Err(Error::Input(format!("{} needs a number", option(param.key)))),
        }
    }

    /// The word or formula that `param` was set to, if any.
    pub fn text(&self, param: &Param) -> Option<&str> {
        if let Value::Text(text) = self.given(param)? { Some(text) } else { None }
    }

    /// The numbers that `param` was set to, if any.
    pub fn list(&self, param: &Param) -> Option<Arc<[Exact]>> {
        match self.given(param)? {
            Value::List(numbers) => Some(numbers[..].into()),
            Value::Number(number) => Some([number.clone()].into()),
            _ => None,
        }
    }

    /// The value of an option whose range is [whole](super::Range::Whole).
    pub(crate) fn whole<T: TryFrom<IBig>>(&self, param: &Param) -> Option<T> {
        T::try_from(self.number(param).ok()?.trunc()).ok()
    }

    /// Each option that is set, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.0.iter().map(|(param, value)| (*param, value))
    }

    /// The options that are set to something other than their default.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &'static Param> {
        self.iter().map(|(param, _)| param).filter(|param| Self::default().get(param) != self.get(param))
    }

    /// Refuses a value outside its domain, whether or not anything will use it.
    pub(crate) fn validate(&self) -> Result<()> {
        self.iter().try_for_each(|(param, value)| param.check(value))
    }
}

impl FromIterator<(&'static Param, Value)> for Values {
    fn from_iter<I: IntoIterator<Item = (&'static Param, Value)>>(pairs: I) -> Self {
        pairs.into_iter().fold(Self::default(), |values, (param, value)| values.with(param, value))
    }
}

/// An object with a field for each key.
impl Serialize for Values {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        to.collect_map(self.iter().filter(|(param, _)| param.is_reported()).map(|(param, value)| (param.key, value)))
    }
}
