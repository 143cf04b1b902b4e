//! Where random best responses end, and when.
//!
//! Each step one player is drawn uniformly. If she can do better she moves to a best response, drawn
//! uniformly too. Let a run that has ended start afresh: the stationary law of that chain is in
//! proportion to the visits g(s) that one run pays to each profile, and to the chance p_e of each ending.
//! With h_e(s) the chance of e from s, E[T; e] = Σ_s g(s) h_e(s), which is E[T] times the chance of e from
//! a start in proportion to g. So two stationary laws serve for every ending, however many there are.

use super::Graph;
use crate::chain::{Chain, Facts, Source, Sparse, Start};
use crate::error::Result;
use crate::number::{Exact, Real, Scalar, sum};

/// A closed class of the best-response graph, as the end of a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// Its profiles: one, if it is an equilibrium.
    pub profiles: Vec<usize>,
    /// The chance that a run ends here.
    pub probability: Real,
    /// The mean steps of the runs that do, counting those in which the player drawn stays; `None` if none does.
    pub mean_time: Option<Real>,
}

impl Graph {
    /// Each closed class, with the chance and the mean time of reaching it from `start`.
    pub fn endings(&self, start: &Start) -> Result<Vec<Ending>> {
        let classes = self.closed_classes();
        let mut ended = vec![false; self.profiles()];
        classes.iter().flatten().for_each(|&profile| ended[profile] = true);
        let visits_from = |start: Vec<Real>| -> Result<Vec<Real>> {
            let law = Chain::new(Restarting { graph: self.clone(), ended: ended.clone(), start }).stationary()?;
            Ok(law[..self.profiles()].iter().map(|mass| mass / &law[self.profiles()]).collect())
        };
        let visits = visits_from(start.law(self.profiles(), 53)?)?;
        let on_the_way = || visits.iter().zip(&ended).map(|(g, &ended)| if ended { Real::zero() } else { g.clone() });
        let time = sum(on_the_way());
        let timed =
            if time.is_zero() { visits.clone() } else { visits_from(on_the_way().map(|g| g / &time).collect())? };
        let ending = |profiles: Vec<usize>| {
            let [probability, timed] = [&visits, &timed].map(|law| sum(profiles.iter().map(|&at| law[at].clone())));
            let mean_time = (!probability.is_zero()).then(|| &time * timed / &probability);
            Ending { profiles, probability, mean_time }
        };
        Ok(classes.into_iter().map(ending).collect())
    }
}

/// The chain on the profiles and one last state, which every ending leads to and which draws a new start.
struct Restarting {
    graph: Graph,
    ended: Vec<bool>,
    start: Vec<Real>,
}

impl Source for Restarting {
    fn facts(&self) -> Facts {
        let states = self.graph.profiles() + 1;
        Facts { states, moves: self.graph.edges() + 2 * states, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let Facts { states, moves, .. } = self.facts();
        let (restart, players) = (states - 1, self.graph.players());
        let share = |top: usize, bottom: usize| S::from_exact(&Exact::from_parts(top.into(), bottom.into()), bits);
        Ok(Sparse::from_rows(states, states, moves, |state, entries| {
            if state == restart {
                let possible = self.start.iter().enumerate().filter(|(_, mass)| !mass.is_zero());
                return entries.extend(possible.map(|(profile, mass)| (profile, mass.cast())));
            }
            if self.ended[state] {
                return entries.push((restart, S::one()));
            }
            let (moves, mut content): (Vec<_>, _) = (self.graph.moves(state).collect(), players);
            for responses in moves.chunk_by(|a, b| a.0 == b.0) {
                let chance = share(1, players * responses.len());
                entries.extend(responses.iter().map(|&(_, next)| (next, chance.clone())));
                content -= 1;
            }
            entries.extend((content > 0).then(|| (state, share(content, players))));
        }))
    }
}
