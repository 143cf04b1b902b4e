//! Where random best responses end, and when.
//!
//! Each step one player is drawn uniformly. If she can do better she moves to a best response, drawn
//! uniformly too. Let a run that has ended start afresh: the stationary law of that chain is in
//! proportion to the visits g(s) that one run pays to each profile, and to the chance p_e of each ending.
//! With h_e(s) the chance of e from s, E[T; e] = Σ_s g(s) h_e(s), which is E[T] times the chance of e from
//! a start in proportion to g. So two stationary laws serve for every ending, however many there are.
//! Where play cannot cycle on its way, as in a potential game, one pass over the graph gives the visits.

use super::Graph;
use crate::chain::{Chain, Facts, Source, Sparse, Start};
use crate::error::Result;
use crate::number::{Exact, Real, Scalar, Wide, sum};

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
            if let Some(visits) = self.visits_in_order(start.iter().map(Real::convert).collect(), &ended) {
                return Ok(visits.into_iter().map(Real::from).collect());
            }
            let source = Restarting::new(self, &ended, start);
            let (states, mut visits) = (source.states.clone(), vec![Real::zero(); self.profiles()]);
            let law = Chain::new(source).stationary()?;
            for (visits, state) in visits.iter_mut().zip(states).filter(|(_, state)| *state != RESTART) {
                *visits = &law[state] / &law[RESTART];
            }
            Ok(visits)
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

    /// The mean visits to each profile of a run from the law `start` that stops where it has `ended`;
    /// `None` if it can cycle before that. Eliminating the profiles in the order of play fills nothing in.
    fn visits_in_order(&self, start: Vec<Wide>, ended: &[bool]) -> Option<Vec<Wide>> {
        let (mut visits, count) = (start, |count: usize| Wide::from_f64(count as f64));
        for component in self.components_in_order_of_play().filter(|component| !ended[component[0]]) {
            let &[profile] = component.as_slice() else { return None };
            let moves: Vec<_> = self.moves(profile).collect();
            let movers = || moves.chunk_by(|a, b| a.0 == b.0);
            let each_mover = visits[profile] / count(movers().count());
            for responses in movers() {
                let flow = each_mover / count(responses.len());
                responses.iter().for_each(|&(_, next)| visits[next] += flow);
            }
            visits[profile] = each_mover * count(self.players());
        }
        Some(visits)
    }
}

/// The state that every ending leads to, and which draws a new start.
const RESTART: usize = 0;

/// The chain on that state and the profiles that a run can reach. It is irreducible, so iteration can
/// balance it where elimination would fill the matrix in.
struct Restarting {
    graph: Graph,
    ended: Vec<bool>,
    start: Vec<Real>,
    /// The profile of each state after [`RESTART`].
    profiles: Vec<usize>,
    /// The state of each profile; [`RESTART`] if it has none.
    states: Vec<usize>,
}

impl Restarting {
    fn new(graph: &Graph, ended: &[bool], start: Vec<Real>) -> Self {
        let mut reached: Vec<bool> = start.iter().map(|mass| !mass.is_zero()).collect();
        let mut open: Vec<usize> = (0..reached.len()).filter(|&profile| reached[profile]).collect();
        while let Some(profile) = open.pop() {
            let nexts = graph.moves(profile).map(|(_, next)| next).filter(|_| !ended[profile]);
            open.extend(nexts.filter(|&next| !std::mem::replace(&mut reached[next], true)));
        }
        let profiles: Vec<usize> = (0..reached.len()).filter(|&profile| reached[profile]).collect();
        let mut states = vec![RESTART; reached.len()];
        (1..).zip(&profiles).for_each(|(state, &profile)| states[profile] = state);
        Self { graph: graph.clone(), ended: ended.to_vec(), start, profiles, states }
    }
}

impl Source for Restarting {
    fn facts(&self) -> Facts {
        let states = self.profiles.len() + 1;
        Facts { states, moves: self.graph.edges() + 2 * states, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let (Facts { states, moves, .. }, players) = (self.facts(), self.graph.players());
        let turn = S::from_exact(&Exact::from_parts(1.into(), players.into()), bits);
        Ok(Sparse::from_rows(states, states, moves, |state, entries| {
            let Some(profile) = state.checked_sub(1).map(|index| self.profiles[index]) else {
                let possible = self.start.iter().zip(&self.states).filter(|(mass, _)| !mass.is_zero());
                return entries.extend(possible.map(|(mass, &state)| (state, mass.convert())));
            };
            if self.ended[profile] {
                return entries.push((RESTART, S::one()));
            }
            let (moves, mut content): (Vec<_>, _) = (self.graph.moves(profile).collect(), players);
            for responses in moves.chunk_by(|a, b| a.0 == b.0) {
                let chance = turn.clone() / &S::from_f64(responses.len() as f64);
                entries.extend(responses.iter().map(|&(_, next)| (self.states[next], chance.clone())));
                content -= 1;
            }
            entries.extend((content > 0).then(|| (state, turn.clone() * &S::from_f64(content as f64))));
        }))
    }
}
