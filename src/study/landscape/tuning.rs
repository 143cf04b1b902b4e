//! Which β and ξ to use, beside the paper's β.

use serde::Serialize;

use super::family::Family;
use super::{LandscapeOptions, efficiency, fastest};
use crate::error::Result;
use crate::number::{Exact, Real, Scalar, serialize_optional};
use crate::param::BETA;
use crate::study::Notes;

/// About how many chains a search builds.
const SEARCHED_CHAINS: usize = 40;
/// About how many solves a convergence time comes to, near the fastest β and at the paper's.
const SHORT_TIME_SOLVES: usize = 4;
const LONG_TIME_SOLVES: usize = 20;

/// The parameters that reach ε, and the convergence times that they give from the start.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tuning {
    /// The least β whose stationary law is ε-efficient.
    pub least_beta: Option<Real>,
    /// The β with the shortest convergence time that a search found.
    #[serde(serialize_with = "serialize_optional")]
    pub fastest_beta: Option<Exact>,
    /// The convergence time at that β.
    pub fastest_time: Option<Real>,
    /// The paper's β, from Eq 6.
    #[serde(serialize_with = "serialize_optional")]
    pub paper_beta: Option<Exact>,
    /// The convergence time at the paper's β.
    pub paper_time: Option<Real>,
    /// That time as a multiple of the shortest.
    pub paper_slowdown: Option<Real>,
    /// The largest share ξ with which fixed-share, at the given β, has an ε-efficient stationary law.
    pub largest_xi: Option<Real>,
}

impl Tuning {
    pub(super) fn new(family: &Family, options: &LandscapeOptions, notes: &mut Notes) -> Result<Self> {
        let afford = |chains, solves| options.afford(&family.instance, chains, solves);
        let least = afford(if family.has_gibbs_law { 0 } else { SEARCHED_CHAINS }, 1)
            .and_then(|()| efficiency::least_beta(family));
        let least_beta = notes.keep_if_affordable("least_beta", least)?;

        let mut by_default = family.study.settings().clone();
        by_default.values.unset(&BETA);
        let paper_beta = family.study.with_settings(by_default)?.beta()?;
        let time = afford(1, LONG_TIME_SOLVES).and_then(|()| family.convergence_time(&family.at(paper_beta.clone())?));
        let paper_time = notes.keep_if_affordable("paper_time", time)?;

        let found = afford(SEARCHED_CHAINS, SHORT_TIME_SOLVES)
            .and_then(|()| fastest::fastest_beta(family, least_beta.as_ref()));
        let found = notes.keep_if_affordable("fastest_beta", found)?.map(|(beta, time)| match &paper_time {
            Some(paper_time) if *paper_time < time => (paper_beta.clone(), paper_time.clone()),
            _ => (beta, time),
        });
        let (fastest_beta, fastest_time) = found.unzip();
        let times = paper_time.as_ref().zip(fastest_time.as_ref().filter(|time| !time.is_zero()));
        let paper_slowdown = times.map(|(paper, fastest)| paper / fastest);

        let share = afford(SEARCHED_CHAINS, 1).and_then(|()| efficiency::largest_xi(family));
        let largest_xi = notes.keep_if_affordable("largest_xi", share)?;
        Ok(Self {
            least_beta,
            fastest_beta,
            fastest_time,
            paper_beta: Some(paper_beta),
            paper_time,
            paper_slowdown,
            largest_xi,
        })
    }
}
