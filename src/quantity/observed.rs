//! A function of the profile on all the states of a chain, and its mean under a law.

use std::collections::BTreeMap;

use super::meter::Meter;
use super::model::Model;
use super::observable::{Observer, Players, Reading};
use super::space::StateSpace;
use super::states::States;
use super::subject::Subject;
use crate::chain::Law;
use crate::error::{Error, Result};
use crate::formula::Integrand;
use crate::game::{Counts, Game, Table};
use crate::interrupt;
use crate::number::{Exact, Interval, Real, Scalar, largest, sum};

/// The roundings of one term of a mean: it is rounded, multiplied, and added within a run and then in pairs.
const ROUNDINGS: usize = 80;

/// The values of a function on the states of one chain.
pub(crate) struct Observed {
    /// Few as a rule, since many states share one.
    pub values: Vec<Interval>,
    /// For each state, the place of its value.
    pub places: Vec<u32>,
}

/// Whether `function` may tell apart two profiles with the same counts.
fn tells_players_apart(model: &Model, function: Integrand<'_>) -> bool {
    let has_tables = matches!(model.input().subject, Subject::Game(_));
    function.uses("utility") || function.uses("action") || has_tables && function.uses("welfare")
}

impl Model {
    /// Whether the lumped chain fails to give the mean of `function`: under the stationary law, or `over_time`.
    pub(crate) fn needs_profiles(&self, function: Integrand<'_>, over_time: bool) -> Result<bool> {
        if self.lumped().is_none() || !tells_players_apart(self, function) {
            return Ok(false);
        }
        Ok(!matches!(self.input().subject, Subject::Game(_)) || over_time && !self.input().has_symmetric_start()?)
    }
}

impl Observed {
    /// A count vector of a game that has tables gets the mean over its profiles.
    pub fn new(meter: &Meter<'_>, space: &StateSpace, function: Integrand<'_>) -> Result<Self> {
        match (&space.states, &meter.input().subject) {
            (States::Profiles(game), _) => Self::on_profiles(meter, game, function),
            (States::Counts(lumped), Subject::Game(game)) if tells_players_apart(meter, function) => {
                Ok(Self::on_profiles(meter, game, function)?.gathered(lumped.counts(), game))
            }
            (States::Counts(game), subject) => {
                let (counts, welfare) = (game.counts(), function.uses("welfare").then(|| welfare_of(subject)));
                let read = |state: usize, reading| match reading {
                    Reading::Potential => Ok(space.objective()?.values()[state].clone()),
                    Reading::Welfare => Ok(welfare.clone().unwrap_or_else(|| welfare_of(subject))?[state].clone()),
                    Reading::Count(action) => Ok(counts.vector(state)[action].into()),
                    Reading::Utility(_) | Reading::Action(_) => Err(Error::Undefined(
                        "a count vector does not say who does what\nhelp: use count, potential or welfare".into(),
                    )),
                };
                let action_name = |_, action| game.action_name(action);
                let players = Players { counts: &vec![counts.actions(); counts.players()], action_name: &action_name };
                Self::on_states(meter, &space.states, function, &players, &read)
            }
            _ => Err(Error::Undefined("a function of the profile needs a chain on profiles or their counts".into())),
        }
    }

    fn on_profiles(meter: &Meter<'_>, game: &Game, function: Integrand<'_>) -> Result<Self> {
        let shape = game.shape();
        let read = |profile: usize, reading| {
            Ok(match reading {
                Reading::Potential => game.potential()?.values()[profile].clone(),
                Reading::Welfare => game.welfare()[profile].clone(),
                Reading::Utility(player) => game.utilities(player)[profile].clone(),
                Reading::Action(player) => (shape.action(profile, player) + 1).into(),
                Reading::Count(action) => {
                    (0..shape.players()).filter(|&player| shape.action(profile, player) == action).count().into()
                }
            })
        };
        let players =
            Players { counts: shape.counts(), action_name: &|player, action| game.action_name(player, action) };
        Self::on_states(meter, &States::Profiles(game.clone()), function, &players, &read)
    }

    fn on_states(
        meter: &Meter<'_>,
        states: &States,
        function: Integrand<'_>,
        players: &Players<'_>,
        read: &dyn Fn(usize, Reading) -> Result<Exact>,
    ) -> Result<Self> {
        let mut observer = Observer::new(function, players, meter, meter.bits());
        let place = |state: usize| {
            interrupt::checkpoint()?;
            let place = observer.place(&|reading| read(state, reading));
            place.map_err(|error| error.at(format_args!("`{}` at {}", function.text(), states.label(state))))
        };
        let places = (0..states.count()).map(place).collect::<Result<_>>()?;
        Ok(Self { values: observer.values, places })
    }

    /// From the profiles of `game` to the means over those of each count vector.
    fn gathered(self, counts: &Counts, game: &Game) -> Self {
        let mut orbits = vec![BTreeMap::<u32, usize>::new(); counts.states()];
        for (orbit, place) in counts.states_of_profiles(game.shape()).zip(self.places) {
            *orbits[orbit].entry(place).or_default() += 1;
        }
        let mean = |orbit: &BTreeMap<u32, usize>| {
            let terms = orbit.iter().map(|(&place, &times)| &self.values[place as usize] * Interval::from(times));
            terms.fold(Interval::from(0), |total, term| total + term) / Interval::from(orbit.values().sum::<usize>())
        };
        Self { values: orbits.iter().map(mean).collect(), places: (0..counts.states() as u32).collect() }
    }

    /// The least and the greatest value.
    pub fn ends(&self) -> [Interval; 2] {
        let extreme = |which: fn(&Interval, &Interval) -> Interval| {
            self.values[1..].iter().fold(self.values[0].clone(), |best, value| which(&best, value))
        };
        [extreme(Interval::min), extreme(Interval::max)]
    }

    /// The values as differences from `centre`. Those near it then lose nothing to the error of their masses.
    pub fn about(&self, centre: Interval) -> Deviations<'_> {
        let difference = |value: &Interval| {
            let difference = value - &centre;
            (difference.midpoint(), difference.radius())
        };
        let (middles, radii): (Vec<Real>, Vec<Real>) = self.values.iter().map(difference).unzip();
        let widest = largest(middles.iter().zip(&radii).map(|(middle, radius)| middle.abs() + radius));
        Deviations { places: &self.places, centre, middles, radii, widest }
    }
}

/// The values of a function, less a constant.
pub(crate) struct Deviations<'a> {
    places: &'a [u32],
    centre: Interval,
    middles: Vec<Real>,
    radii: Vec<Real>,
    widest: Real,
}

impl Deviations<'_> {
    /// The function's mean under a `law` whose masses are each off by the `relative` error, and by `in_all` besides.
    pub fn mean(&self, meter: &Meter<'_>, law: &Law, relative: &Real, in_all: &Real) -> Interval {
        let total = |term: &dyn Fn(usize) -> Real| {
            sum(law.iter().zip(self.places).map(|(mass, &place)| mass * term(place as usize)))
        };
        let (mean, size) = (total(&|at| self.middles[at].clone()), total(&|at| self.middles[at].abs()));
        let blur =
            if self.radii.iter().all(Real::is_zero) { Real::zero() } else { total(&|at| self.radii[at].clone()) };
        let error = (relative + meter.rounding_error(ROUNDINGS)) * (size + &blur) + blur + in_all * &self.widest;
        // The factor covers the rounding of the error itself.
        &self.centre + Interval::around(&mean, &(error * Real::from(1.001)))
    }
}

/// The welfare on the states of `subject`.
pub(crate) fn welfare_of(subject: &Subject) -> Result<Table> {
    match subject {
        Subject::Game(game) => Ok(game.welfare().clone()),
        Subject::Symmetric(game) => Ok(game.welfare()),
        Subject::Population(game) => game.welfare(),
        Subject::Matrix(_) => Err(Error::Undefined("a matrix has no game".into())),
    }
}
