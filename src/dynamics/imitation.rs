//! Imitation in a population: in each step one agent, drawn uniformly, may take another's action or mutate.

use super::beta::Beta;
use crate::error::{Error, Result};
use crate::game::PopulationGame;
use crate::number::{Exact, IntoExact, Scalar, exact_text, sum};
use crate::param::Range;
use crate::spelling::option;

/// How an action's payoff f counts.
#[derive(Clone, Debug)]
enum Fitness {
    /// F = e^{βf}.
    Exponential(Beta),
    /// F = 1 − w + wf, for this w.
    Linear(Exact),
}

/// Whom the agent follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Process {
    /// She meets another, and moves from j to her action k with the chance F_k/(F_j + F_k).
    Fermi,
    /// She is replaced by the offspring of anyone, herself included, who is drawn in proportion to fitness.
    Moran,
}

/// The Fermi or the Moran process. A mutation, of rate u, picks another action uniformly.
///
/// ```
/// use logitchain::dynamics::Imitation;
/// use logitchain::game::PopulationGame;
///
/// let donation = PopulationGame::new(31, vec![vec![2.into(), (-1).into()], vec![3.into(), 0.into()]])?;
/// let law = Imitation::fermi(1, "1e-300")?.chain(&donation)?.stationary()?;
/// assert_eq!(format!("{:.4}", law[0]), "4.659e-15");
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Imitation {
    process: Process,
    fitness: Fitness,
    pub(super) mutation: Exact,
}

impl Imitation {
    /// The agent meets another, and takes her action with the chance 1/(1 + e^{−β·gain}).
    pub fn fermi(beta: impl IntoExact, mutation: impl IntoExact) -> Result<Self> {
        Self::new(Process::Fermi, Fitness::Exponential(Beta::new(beta)?), mutation)
    }

    /// The agent is replaced by the offspring of one who is drawn in proportion to the fitness e^{β·payoff}.
    pub fn moran(beta: impl IntoExact, mutation: impl IntoExact) -> Result<Self> {
        Self::new(Process::Moran, Fitness::Exponential(Beta::new(beta)?), mutation)
    }

    /// The same with the fitness 1 − w + w·payoff, for a `selection` w in [0, 1].
    pub fn linear_moran(selection: impl IntoExact, mutation: impl IntoExact) -> Result<Self> {
        Self::new(Process::Moran, Fitness::Linear(unit("w", selection)?), mutation)
    }

    fn new(process: Process, fitness: Fitness, mutation: impl IntoExact) -> Result<Self> {
        Ok(Self { process, fitness, mutation: unit("mutation", mutation)? })
    }

    pub(super) fn without_mutation(&self) -> Self {
        Self { mutation: Exact::ZERO, ..self.clone() }
    }

    /// Refuses a game in which the process has no meaning.
    pub(crate) fn require_fit(&self, game: &PopulationGame) -> Result<()> {
        if game.actions() < 2 {
            return Err(Error::Input("imitation needs at least two actions".into()));
        } else if game.moves().is_some() {
            let cause = "an agent who imitates takes whichever action she sees, so her moves cannot be constrained";
            return Err(Error::Input(format!("{cause}\nhelp: leave `moves` out of the game")));
        }
        let selection = match &self.fitness {
            Fitness::Exponential(beta) => return beta.require_range(&game.payoff_range()),
            Fitness::Linear(selection) => selection,
        };
        // A payoff is least where all the others play one action.
        let (place, least) =
            game.matrix().iter().enumerate().min_by_key(|(_, payoff)| *payoff).expect("it has entries");
        if linear(selection, least) > Exact::ZERO {
            return Ok(());
        }
        let [own, other] = [place / game.actions(), place % game.actions()].map(|action| game.action_name(action));
        let (fitness, most) = (exact_text(&linear(selection, least)), exact_text(&(Exact::ONE / (Exact::ONE - least))));
        Err(Error::Input(format!(
            "the fitness 1 − w + w·payoff of the action {own} against {other} is {fitness}, but it must be positive\n\
             help: take {} below {most}, or leave it out for the fitness e^(β·payoff)",
            option("selection")
        )))
    }

    /// One step from the count `vector`, where each action that is played has its `payoff`. It tells each move from j to
    /// k ≠ j that can happen, with its chance, and gives the chance of no change. Nothing is subtracted.
    pub(super) fn step<S: Scalar>(
        &self,
        vector: &[usize],
        payoff: impl Fn(usize) -> Exact,
        bits: usize,
        mut tell: impl FnMut(usize, usize, S),
    ) -> S {
        let (size, actions) = (vector.iter().sum::<usize>(), vector.len());
        let played = || (0..actions).filter(|&action| vector[action] > 0);
        let fitness = self.fitnesses::<S>(vector, payoff, bits);
        let [mutation, faithful] = S::mutation(&self.mutation, bits);
        let (stray, agents) = (mutation / S::count(actions - 1), S::from_exact(&size.into(), bits));
        // Under Moran's process the new action does not depend on the old one.
        let births: Vec<S> = match self.process {
            Process::Fermi => Vec::new(),
            Process::Moran => {
                let offspring = |parent: usize| S::count(vector[parent]) * &fitness[parent];
                let total = sum(played().map(offspring));
                let born = |k| sum(played().map(|l| offspring(l) * if l == k { &faithful } else { &stray })) / &total;
                (0..actions).map(born).collect()
            }
        };
        let meeting = faithful / S::count(size - 1);
        let meets = |k: usize, winner: usize, j: usize| {
            S::count(vector[k]) * &meeting * &fitness[winner] / (fitness[j].clone() + &fitness[k])
        };
        let mut staying = S::zero();
        for j in played() {
            let share = S::count(vector[j]) / &agents;
            for k in (0..actions).filter(|&k| k != j && (vector[k] > 0 || !self.mutation.is_zero())) {
                let chance = match self.process {
                    Process::Fermi if vector[k] == 0 => stray.clone(),
                    Process::Fermi => meets(k, k, j) + &stray,
                    Process::Moran => births[k].clone(),
                };
                tell(j, k, chance * &share);
            }
            staying += share
                * match self.process {
                    Process::Fermi => {
                        S::count(vector[j] - 1) * &meeting + sum(played().filter(|&k| k != j).map(|k| meets(k, j, j)))
                    }
                    Process::Moran => births[j].clone(),
                };
        }
        staying
    }

    /// A multiple of the fitness of each action that is played.
    fn fitnesses<S: Scalar>(&self, vector: &[usize], payoff: impl Fn(usize) -> Exact, bits: usize) -> Vec<S> {
        let mut first = None;
        let fitness = |action: usize| match (&self.fitness, &first) {
            _ if vector[action] == 0 => S::zero(),
            (Fitness::Linear(selection), _) => S::from_exact(&linear(selection, &payoff(action)), bits),
            (Fitness::Exponential(beta), Some(first)) => {
                S::fixed_exp_of_product(beta.value(), &(payoff(action) - first), bits)
            }
            (Fitness::Exponential(_), None) => {
                first = Some(payoff(action));
                S::from_exact(&Exact::ONE, bits)
            }
        };
        (0..vector.len()).map(fitness).collect()
    }
}

fn unit(symbol: &str, value: impl IntoExact) -> Result<Exact> {
    let value = value.into_exact().map_err(|error| error.at(symbol))?;
    Range::Unit.require(symbol, &value).map(|()| value)
}

fn linear(selection: &Exact, payoff: &Exact) -> Exact {
    Exact::ONE - selection + selection * payoff
}
