//! The chain of alpha-rank (Omidshafiei et al. 2019): a mutant appears in a uniform population, and takes it over or not.

use super::beta::Beta;
use super::dissection::dissection;
use super::duel::Duel;
use super::revisers::exact_potential;
use super::rows::from_ranged_rows;
use crate::chain::{Chain, Facts, Source, Sparse};
use crate::error::{Error, Result};
use crate::game::{Game, PopulationGame};
use crate::limits;
use crate::number::{Exact, IntoExact, Precision, Scalar, sum};
use crate::spelling::switch;

/// Alpha-rank, whose stationary law ranks the profiles of a game or the actions of one population.
///
/// ```
/// use logitchain::dynamics::AlphaRank;
///
/// let game = logitchain::Game::read("fixtures/populations/sexes.json")?;
/// let law = AlphaRank::new(100, 50)?.chain(&game)?.stationary()?;
/// assert_eq!(format!("{:.4}", law[1]), "4.102e-4257");
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AlphaRank {
    alpha: Beta,
    size: usize,
    /// Whether one population compares only the payoffs of a mutant and a resident against each other.
    is_local: bool,
}

/// Who is ranked.
enum Populations {
    /// The profiles of a game, with a population for each player.
    Several(Game),
    /// The actions of one population.
    One(PopulationGame),
}

struct AlphaRankChain {
    rank: AlphaRank,
    populations: Populations,
    /// −α, −(m − 1)α and −mα.
    rates: [Exact; 3],
    /// The number of mutants that a state can meet.
    mutants: usize,
    facts: Facts,
}

impl AlphaRankChain {
    fn new(rank: &AlphaRank, populations: Populations) -> Result<Self> {
        let (states, mutants, range, is_constrained) = match &populations {
            Populations::Several(game) => {
                let mutants = game.shape().counts().iter().map(|actions| actions - 1).sum();
                (game.shape().profiles(), mutants, game.payoff_range(), game.moves().is_some())
            }
            Populations::One(game) => (game.actions(), game.actions() - 1, game.payoff_range(), game.moves().is_some()),
        };
        if !rank.is_local && matches!(populations, Populations::Several(_)) {
            let cause = format!("{} is for one population", switch("no_local_selection"));
            return Err(Error::Input(format!("{cause}\nhelp: leave it out, or give a population game")));
        } else if is_constrained {
            let cause = "under alpha-rank a mutant may play any action, so moves cannot be constrained";
            return Err(Error::Input(format!("{cause}\nhelp: leave `moves` out of the game")));
        }
        rank.require_within_limits(&range, if rank.is_local { 0 } else { states * mutants })?;
        let rates = [1, rank.size - 1, rank.size].map(|times| -(rank.alpha.value() * Exact::from(times)));
        let gibbs = match &populations {
            Populations::Several(game) => exact_potential(game),
            Populations::One(_) => None,
        };
        let gibbs = gibbs.map(|potential| (-&rates[1], potential.clone()));
        let (moves, reversible) = (states * (mutants + 1), gibbs.is_some());
        let facts = Facts { states, moves, ergodic: true, reversible, gibbs, ..Facts::default() };
        Ok(Self { rank: rank.clone(), populations, rates, mutants, facts })
    }

    /// ρ(x) = (1 − e^{−αx})/(1 − e^{−mαx}) for the `gain` x, and 1 − ρ(x). As ρ(−x) = e^{−(m−1)αx}·ρ(x), no exponent is positive.
    fn local_fixation<S: Scalar>(&self, gain: Exact, bits: usize) -> [S; 2] {
        let [once, others, all] = &self.rates;
        if gain.is_zero() || once.is_zero() {
            return [1, self.rank.size - 1]
                .map(|part| S::from_exact(&(Exact::from(part) / Exact::from(self.rank.size)), bits));
        }
        let (is_loss, size) = (gain < Exact::ZERO, dashu_base::Abs::abs(gain));
        let whole = S::one_minus_exp_of_product(all, &size, bits);
        let fixes = S::one_minus_exp_of_product(once, &size, bits) / &whole;
        if is_loss {
            // It is below 1/2, so nothing cancels.
            let fixes = fixes * S::exp_of_product(others, &size, bits);
            return [fixes.clone(), S::one() - fixes];
        }
        [fixes, S::exp_of_product(once, &size, bits) * S::one_minus_exp_of_product(others, &size, bits) / whole]
    }

    /// Fermi's ρ = 1/Σ_{k<m} exp(−α Σ_{l≤k} (f_mutant(l) − f_resident(l))), and 1 − ρ.
    fn fermi_fixation<S: Scalar>(&self, duel: &Duel<'_>, bits: usize) -> [S; 2] {
        let leads = (1..duel.size).scan(Exact::ZERO, |lead, mutants| {
            *lead += duel.payoff(0, mutants) - duel.payoff(1, mutants);
            Some(S::exp_of_product(&self.rates[0], lead, bits))
        });
        let odds = sum(leads);
        let total = S::one() + &odds;
        [S::one() / &total, odds / total]
    }

    /// Each state that a mutant can lead to from `state`, with the chances that it does and that it does not.
    fn invasions<S: Scalar>(&self, state: usize, bits: usize) -> Vec<(usize, [S; 2])> {
        match &self.populations {
            Populations::Several(game) => {
                let of_player = |player: usize| {
                    let (utility, line) = (game.gains(player), game.shape().line(state, player));
                    let others = line.profiles().filter(move |&next| next != state);
                    others.map(move |next| (next, self.local_fixation(&utility[next] - &utility[state], bits)))
                };
                (0..game.shape().players()).flat_map(of_player).collect()
            }
            Populations::One(game) => {
                let fixation = |mutant: usize| match self.rank.is_local {
                    true => self.local_fixation(game.entry(mutant, state) - game.entry(state, mutant), bits),
                    false => self.fermi_fixation(&Duel::new(game, [mutant, state], self.rank.size), bits),
                };
                (0..game.actions()).filter(|&mutant| mutant != state).map(|mutant| (mutant, fixation(mutant))).collect()
            }
        }
    }
}

impl AlphaRank {
    /// The ranking at the intensity `alpha`, in populations of this `size` m ≥ 2.
    pub fn new(alpha: impl IntoExact, size: usize) -> Result<Self> {
        if size < 2 {
            return Err(Error::Input(format!("m is {size}, but a population needs at least two agents")));
        }
        Ok(Self { alpha: Beta::new(alpha)?, size, is_local: true })
    }

    /// The same with the fixation probabilities of the Fermi process, for one population.
    #[must_use]
    pub fn without_local_selection(self) -> Self {
        Self { is_local: false, ..self }
    }

    /// The chain on the profiles of `game`, with a population for each player.
    pub fn chain(&self, game: &Game) -> Result<Chain> {
        AlphaRankChain::new(self, Populations::Several(game.clone())).map(Chain::new)
    }

    /// The chain on the actions of one population. The size of `game` is not used.
    pub fn population_chain(&self, game: &PopulationGame) -> Result<Chain> {
        AlphaRankChain::new(self, Populations::One(game.clone())).map(Chain::new)
    }

    /// Fermi's fixation probabilities take m terms for each of so many `pairs` of actions.
    fn require_within_limits(&self, range: &Exact, pairs: usize) -> Result<()> {
        self.alpha.require_range(range)?;
        let (product, limit) =
            (Precision::Double.real(&(self.alpha.value() * range * Exact::from(self.size))), limits::RANK_EXPONENT);
        if product.to_f64() > limit {
            return Err(Error::Limit(format!(
                "mα times the range of the payoffs is {product:.9}; the limit is {limit:e}"
            )));
        }
        limits::require_fixation_terms(pairs, self.size)
    }
}

impl Source for AlphaRankChain {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let mutants = S::Ranged::from_exact(&self.mutants.max(1).into(), bits);
        let matrix = from_ranged_rows::<S>(self.facts.states, self.facts.moves, |state| {
            let invasions = self.invasions::<S::Ranged>(state, bits);
            let repelled = sum(invasions.iter().map(|(_, [_, fails])| fails.clone()));
            let staying = if invasions.is_empty() { mutants.clone() } else { repelled };
            let row = invasions.into_iter().map(|(next, [fixes, _])| (next, fixes)).chain([(state, staying)]);
            Ok(row.map(|(next, chance)| (next, chance / &mutants)).collect())
        })?;
        Ok(match &self.populations {
            Populations::Several(game) => matrix.with_dissection(dissection(game.shape())),
            Populations::One(_) => matrix,
        })
    }

    /// e^{(m−1)αΦ}.
    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        let (rate, potential) = self.facts.gibbs.as_ref()?;
        Some(Beta::new(rate).ok()?.weights(potential, bits))
    }
}
