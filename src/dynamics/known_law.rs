//! The stationary laws that theorems give, from schedule, choice and game together.

use rayon::prelude::*;

use super::beta::Beta;
use super::choice::Choice;
use super::revisers::{Revisers, exact_potential};
use super::schedule::Schedule;
use super::trial::Trial;
use crate::game::{Game, Sense, Shape, Table};
use crate::number::{Exact, Scalar, sum};

/// The most payoffs that are scaled by unequal β, in the hope of a potential.
const SCALED_PAYOFFS: usize = 1 << 20;

/// A stationary law in terms of w = e^{βΨ}, where βΨ is a potential of the utilities β_i U_i.
pub(super) struct KnownLaw {
    beta: Beta,
    potential: Table,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// μ ∝ w. Each player's own step is in detailed balance with it.
    Gibbs,
    /// μ ∝ w · Π_i #C(a_i). The same, for uniform trials under constraints.
    TimesReach,
    /// μ ∝ w² · Π_i Σ_b w(b, a_−i)/w, for simultaneous logit on a sum of pairwise terms (Auletta et al. 2015).
    /// P is in detailed balance with it.
    Simultaneous,
}

impl KnownLaw {
    pub fn of(revisers: &Revisers, schedule: &Schedule) -> Option<Self> {
        let guarantees = revisers.choice.guarantees();
        let form = match (&revisers.moves, schedule.update_probability()) {
            _ if !guarantees.gibbs => return None,
            (None, None) => Form::Gibbs,
            // Logit is the only choice that forgets her action and keeps the Gibbs law.
            (None, Some(probability)) if guarantees.memoryless && probability == Exact::ONE => Form::Simultaneous,
            (Some(moves), None) if guarantees.tries_one_action && moves.is_connected() => {
                if revisers.trial == Trial::Symmetric { Form::Gibbs } else { Form::TimesReach }
            }
            _ => return None,
        };
        let (beta, potential) = scaled_potential(revisers)?;
        (form != Form::Simultaneous || is_pairwise(&potential, revisers.shape())).then_some(Self {
            beta,
            potential,
            form,
        })
    }

    /// β and Ψ, if the law is w itself.
    pub fn gibbs(&self) -> Option<(Exact, Table)> {
        (self.form == Form::Gibbs).then(|| (self.beta.value().clone(), self.potential.clone()))
    }

    /// A multiple of the law.
    pub fn weights<S: Scalar>(&self, revisers: &Revisers, bits: usize) -> Vec<S> {
        let (shape, plain) = (revisers.shape(), self.beta.weights::<S>(&self.potential, bits));
        let players = 0..shape.players();
        match self.form {
            Form::Gibbs => plain,
            Form::TimesReach => {
                let reach = |profile, player| revisers.reach(player, shape.action(profile, player)).len();
                let choices = |profile| S::count(players.clone().map(|player| reach(profile, player)).product());
                plain.into_iter().enumerate().map(|(profile, weight)| weight * choices(profile)).collect()
            }
            Form::Simultaneous => {
                let mut law: Vec<S> = plain.iter().map(|weight| weight.clone() * weight).collect();
                for line in players.filter(|&player| shape.counts()[player] > 1).flat_map(|player| shape.lines(player))
                {
                    let total = sum(line.profiles().map(|profile| plain[profile].clone()));
                    line.profiles().for_each(|at| law[at] = total.clone() / &plain[at] * &law[at]);
                }
                law
            }
        }
    }
}

/// β and Ψ. Where all players share β, Ψ is the game's own potential.
fn scaled_potential(revisers: &Revisers) -> Option<(Beta, Table)> {
    let (Revisers { game, betas, .. }, shape) = (revisers, revisers.shape());
    if betas.iter().all(|beta| *beta == betas[0]) {
        return Some((betas[0].clone(), exact_potential(game)?.clone()));
    }
    if shape.players() * shape.profiles() > SCALED_PAYOFFS {
        return None;
    }
    let scaled = |(player, beta): (usize, &Beta)| game.gains(player).iter().map(|u| u * beta.value()).collect();
    let game = Game::from_payoffs(shape.clone(), Sense::Utilities, betas.iter().enumerate().map(scaled).collect());
    Some((Beta::new(1).ok()?, exact_potential(&game.ok()?)?.clone()))
}

/// Whether `potential` is a sum of terms of two players each. Such a sum is fixed by its values where at most two
/// players are off their first actions, and at every other profile by one vanishing difference of the third order.
fn is_pairwise(potential: &[Exact], shape: &Shape) -> bool {
    (0..shape.profiles()).into_par_iter().with_min_len(256).all(|profile| {
        let mut offsets = (0..shape.players())
            .map(|player| profile - shape.line(profile, player).profile(0))
            .filter(|&step| step > 0);
        let (Some(a), Some(b), Some(c)) = (offsets.next(), offsets.next(), offsets.next()) else { return true };
        let total =
            |steps: [usize; 4]| steps.iter().fold(Exact::ZERO, |total, step| total + &potential[profile - step]);
        total([0, a + b, a + c, b + c]) == total([a, b, c, a + b + c])
    })
}
