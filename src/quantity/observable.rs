//! Functions of the profile, such as `count(2)/players`, and their values at one profile after another.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::error::{Error, Result};
use crate::formula::{Integrand, OwnNames, Values};
use crate::number::{Exact, Interval, Real, Scalar, exact_text};

/// What a function of the profile can name, each with its number of arguments.
pub(crate) const PROFILE_NAMES: OwnNames =
    &[("potential", 0), ("welfare", 0), ("utility", 1), ("action", 1), ("count", 1)];

/// A value that rounding has blurred is computed again with this many times the bits, and then again.
const MORE_BITS: [usize; 3] = [1, 4, 32];

/// One thing that is read off a profile. Players and actions are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Potential,
    Welfare,
    Utility(usize),
    /// Its value is the number of the action from 1.
    Action(usize),
    Count(usize),
}

pub(crate) type Profile<'a> = &'a dyn Fn(Reading) -> Result<Exact>;

/// The players of the game whose profiles are observed.
pub(crate) struct Players<'a> {
    /// Each one's number of actions.
    pub counts: &'a [usize],
    pub action_name: &'a dyn Fn(usize, usize) -> String,
}

/// Evaluates a function once for each combination of the readings that it makes.
pub(crate) struct Observer<'a> {
    function: Integrand<'a>,
    context: Context<'a>,
    bits: usize,
    /// The place among `values` for each list of the values of the readings.
    places: HashMap<Vec<Exact>, u32>,
    pub values: Vec<Interval>,
}

/// What is the same at every profile.
struct Context<'a> {
    /// The values of the other names.
    outer: &'a dyn Values,
    players: &'a Players<'a>,
    most_actions: usize,
    /// Those that the function has been seen to make.
    readings: RefCell<Vec<Reading>>,
    action_numbers: RefCell<HashMap<String, usize>>,
    means: RefCell<HashMap<(usize, Vec<Exact>), Interval>>,
}

impl<'a> Observer<'a> {
    pub fn new(function: Integrand<'a>, players: &'a Players<'a>, outer: &'a dyn Values, bits: usize) -> Self {
        let most_actions = players.counts.iter().copied().max().unwrap_or(0);
        let (readings, action_numbers, means) = Default::default();
        let context = Context { outer, players, most_actions, readings, action_numbers, means };
        Self { function, context, bits, places: HashMap::new(), values: Vec::new() }
    }

    /// The place of the function's value at `profile` among the [values](Self::values).
    pub fn place(&mut self, profile: Profile<'_>) -> Result<u32> {
        let read = || self.context.readings.borrow().iter().map(|&reading| profile(reading)).collect();
        let key: Result<Vec<Exact>> = read();
        if let Some(&place) = self.places.get(&key?) {
            return Ok(place);
        }
        self.values.push(self.evaluate(profile)?);
        // Keys from before a new reading was met are shorter, and so are never found again.
        let place = self.values.len() as u32 - 1;
        self.places.insert(read()?, place);
        Ok(place)
    }

    /// Frees the values that have been found.
    pub fn forget(&mut self) {
        self.places.clear();
        self.values.clear();
    }

    fn evaluate(&self, profile: Profile<'_>) -> Result<Interval> {
        let at_bits = |bits| self.function.enclose(&AtProfile { context: &self.context, profile, bits }, bits);
        let is_sharp = |value: &Interval| {
            value.is_point() || value.radius() <= value.midpoint().abs().times_power_of_two(6 - self.bits as i64)
        };
        let mut value = Err(Error::Interrupted);
        for factor in MORE_BITS {
            value = at_bits(factor * self.bits);
            if value.as_ref().map_or_else(|error| !matches!(error, Error::Accuracy(_)), is_sharp) {
                break;
            }
        }
        let unbounded = || Error::Undefined(format!("`{}` has no finite value", self.function.text()));
        Some(value?.with_bits(self.bits)).filter(Interval::is_finite).ok_or_else(unbounded)
    }
}

impl Context<'_> {
    /// The number from 1 of the action called `name`, which must be the same for all players who have it.
    fn action_number(&self, name: &str) -> Result<usize> {
        if let Some(&number) = self.action_numbers.borrow().get(name) {
            return Ok(number);
        }
        let Players { counts, action_name } = self.players;
        let of = |(player, &count): (usize, &usize)| (0..count).find(|&action| action_name(player, action) == name);
        let mut found = counts.iter().enumerate().filter_map(of);
        let shown = name.escape_debug();
        let first = found.next().ok_or_else(|| Error::Undefined(format!("no action is named `{shown}`")))?;
        if found.any(|other| other != first) {
            return Err(Error::Undefined(format!("the players list `{shown}` in different places; use its number")));
        }
        self.action_numbers.borrow_mut().insert(name.into(), first + 1);
        Ok(first + 1)
    }
}

struct AtProfile<'a> {
    context: &'a Context<'a>,
    profile: Profile<'a>,
    bits: usize,
}

impl Values for AtProfile<'_> {
    fn value(&self, name: &str, arguments: &[Interval]) -> Result<Interval> {
        let Context { outer, players, most_actions, readings, .. } = self.context;
        let reading = match (name, arguments) {
            ("potential", []) => Reading::Potential,
            ("welfare", []) => Reading::Welfare,
            ("utility", [player]) => Reading::Utility(index(name, player, "a player", players.counts.len())?),
            ("action", [player]) => Reading::Action(index(name, player, "a player", players.counts.len())?),
            ("count", [action]) => Reading::Count(index(name, action, "an action", *most_actions)?),
            _ => match name.strip_prefix('"') {
                Some(action) => return self.context.action_number(action).map(Interval::from),
                None => return outer.value(name, arguments),
            },
        };
        let value = (self.profile)(reading)?;
        if !readings.borrow().contains(&reading) {
            readings.borrow_mut().push(reading);
        }
        Ok(Interval::exact(&value, self.bits))
    }

    fn mean(&self, function: Integrand<'_>, time: &[Interval]) -> Result<Interval> {
        let (part, arguments) = function.identity();
        let key = arguments.iter().chain(time).map(Interval::to_exact).collect::<Option<_>>().map(|all| (part, all));
        if let Some(known) = key.as_ref().and_then(|key| self.context.means.borrow().get(key).cloned()) {
            return Ok(known);
        }
        let mean = self.context.outer.mean(function, time)?;
        self.context.means.borrow_mut().extend(key.map(|key| (key, mean.clone())));
        Ok(mean)
    }
}

/// The index from 0 for a `number` from 1 to `most`, which `name` takes for `what`.
fn index(name: &str, number: &Interval, what: &str, most: usize) -> Result<usize> {
    let exact = number.to_exact();
    let whole = exact.as_ref().filter(|number| number.is_int()).and_then(|number| number.trunc().try_into().ok());
    whole.filter(|number| (1..=most).contains(number)).map(|number: usize| number - 1).ok_or_else(|| {
        let given = exact.as_ref().map_or_else(|| Real::to_string(&number.midpoint()), exact_text);
        Error::Undefined(format!("`{name}` takes the number of {what}, from 1 to {most}, not {given}"))
    })
}
