//! The quantities. A new one is a [`Quantity`] in a file here, and a line in [`ALL`].

mod distances;
mod entries;
mod ergodic;
mod game;
mod gaps;
mod gibbs;
mod incentives;
mod law;
mod log_sobolev;
mod means;
mod mixing;
mod protocol;
mod reversible;
mod times;
mod welfare;

use std::str::FromStr;

pub use distances::{MATRIX_DISTANCE, STATIONARY_DISTANCE};
pub(crate) use entries::{Edge, edges, holding, moves};
pub(crate) use ergodic::why_not_ergodic;
pub(crate) use game::BETA;
pub use gaps::{GAP, GAP_PP_STAR};
pub(crate) use gibbs::gibbs_weights;
pub use law::{EXPECTED_POTENTIAL, MU_MIN};
pub(crate) use law::{law, law_residues};
pub use log_sobolev::LOG_SOBOLEV;
pub(crate) use log_sobolev::{closed_form_rho, rho_by_comparison, rho_of_gibbs_rule, solved_rho, uniform_rho};
pub(crate) use reversible::REVERSIBLE;
pub use times::{CONVERGENCE_TIME, HITTING_TIME, MIXING_TIME, WORST_CONVERGENCE_TIME};
pub use welfare::EXPECTED_WELFARE;

use super::meter::{Kind, Meter, Quantity};
use super::model::Model;
use super::observable::PROFILE_NAMES;
use crate::chain::Answer;
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::formula::{Meaning, Names};
use crate::number::{Exact, Real};
use crate::param::{Domain, Param, by_name};

/// Every quantity, in the order in which they are reported.
pub static ALL: &[&Quantity] = &[
    &game::BETA,
    &law::EXPECTED_POTENTIAL,
    &law::MU_MIN,
    &gaps::GAP,
    &gaps::GAP_PP_STAR,
    &log_sobolev::LOG_SOBOLEV,
    &times::MIXING_TIME,
    &times::HITTING_TIME,
    &times::CONVERGENCE_TIME,
    &times::WORST_CONVERGENCE_TIME,
    &distances::STATIONARY_DISTANCE,
    &distances::MATRIX_DISTANCE,
    &times::T_MIX,
    &mixing::WORST_DISTANCE,
    &mixing::SEPARATION,
    &mixing::MAX_HIT,
    &mixing::KEMENY,
    &mixing::ABS_GAP,
    &mixing::LAMBDA_MIN,
    &mixing::BOTTLENECK,
    &law::REGRET,
    &law::MU_MAX,
    &means::MEAN,
    &welfare::EXPECTED_WELFARE,
    &welfare::MAX_WELFARE,
    &welfare::WORST_NASH_WELFARE,
    &entries::P_MIN,
    &entries::LEAST_HOLDING,
    &entries::MOST_HOLDING,
    &reversible::REVERSIBLE,
    &protocol::UNIFORM_REVISER,
    &ergodic::ERGODIC,
    &gibbs::GIBBS,
    &game::EPSILON,
    &game::PLAYERS,
    &game::ACTIONS,
    &game::STATES,
    &game::RANGE,
    &game::SCALE,
    &game::LARGEST_BARRIER,
    &incentives::LOCAL_CHANGE,
    &incentives::INTERACTION,
    &incentives::MAX_DEGREE,
    &incentives::CUTWIDTH,
    &incentives::HAS_POTENTIAL,
    &incentives::HAS_DOMINANT_ACTIONS,
    &incentives::IS_ISING,
    &welfare::IS_COVERAGE,
    &welfare::IS_CONCAVE,
];

/// What `analyze` reports unless it is told otherwise: the first of [`ALL`], up to the distances.
pub fn usual() -> &'static [&'static Quantity] {
    &ALL[..=MATRIX_DISTANCE.place()]
}

impl Quantity {
    /// Its place in [`ALL`].
    pub(crate) fn place(&self) -> usize {
        ALL.iter().position(|known| *known == self).unwrap_or(ALL.len())
    }

    /// Those that a result can have as fields, as they take no argument.
    pub fn fields() -> impl Iterator<Item = &'static Self> {
        ALL.iter().copied().filter(|quantity| quantity.arguments.is_empty())
    }
}

/// A quantity without arguments, by its name.
impl FromStr for &'static Quantity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        by_name("quantity", &Quantity::fields().collect::<Vec<_>>(), |quantity| quantity.name, text)
    }
}

impl Model {
    /// The value of `quantity` for these `arguments`, with its error.
    pub fn measure(&self, quantity: &Quantity, arguments: &[Exact]) -> Result<Answer<Real>> {
        if arguments.len() != quantity.arguments.len() {
            return Err(Error::Input(format!("{quantity} takes {} arguments", quantity.arguments.len())));
        }
        self.meter().answer(quantity, arguments)
    }

    /// A meter that knows every quantity.
    pub(crate) fn meter(&self) -> Meter<'_> {
        Meter::new(self, std::slice::from_ref(&ALL))
    }
}

/// The names that a formula about a [`Model`] may use: the quantities, and the numeric options of the rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quantities;

impl Names for Quantities {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        match ALL.iter().find(|quantity| quantity.name == name) {
            Some(Quantity { of_function: Some(_), .. }) => Some(Meaning::Mean(PROFILE_NAMES)),
            Some(Quantity { kind: Kind::Truth, arguments, .. }) => Some(Meaning::Condition(arguments.len())),
            Some(quantity) => Some(Meaning::Number(quantity.arguments.len())),
            None => Self::parameters().any(|param| param.key == name).then_some(Meaning::Number(0)),
        }
    }

    fn list(&self) -> Vec<String> {
        ALL.iter()
            .map(|quantity| quantity.name)
            .chain(Self::parameters().map(|param| param.key))
            .map(String::from)
            .collect()
    }
}

impl Quantities {
    /// The options of the rules that are numbers.
    pub(crate) fn parameters() -> impl Iterator<Item = &'static Param> {
        rules::params(&[]).into_iter().filter(|param| matches!(param.domain, Domain::Number(_)))
    }
}
