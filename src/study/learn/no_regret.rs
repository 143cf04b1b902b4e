//! Multiplicative weights and swap regret, with each learner's regret against its bound.

use serde::Serialize;

use super::opponent::{Duel, Opponent, Yardsticks};
use crate::chain::Law;
use crate::dynamics::regret::{Algorithm, Learner, PairPlay, Rounds, SelfPlay};
use crate::equilibrium::{Correlation, Incentives, JointLaw};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Playable};
use crate::number::{Exact, Precision, Real, largest};
use crate::spelling::option;
use crate::study::{Notes, States, Subject, Summary};
use crate::{interrupt, limits};

const USUAL_ROUNDS: u64 = 10_000;
const POINTS_PER_DECADE: u32 = 20;

/// How [`no_regret`] runs.
#[derive(Clone, Debug)]
pub struct NoRegretOptions {
    /// How every learner updates.
    pub algorithm: Algorithm,
    /// T; by default 10,000, or the length of a given list of costs.
    pub rounds: Option<u64>,
    /// ε; by default the one that gives the least bound after T rounds.
    pub rate: Option<f64>,
}

/// The result of [`no_regret`]. Regrets and gaps are in costs scaled to [0, 1].
#[derive(Clone, Debug, Serialize)]
pub struct NoRegret {
    /// `mwu` or `swap-regret`.
    pub method: &'static str,
    /// `game`, `costs`, `punishing` or `random`.
    pub opponent: &'static str,
    /// The game, if one is played.
    pub game: Option<Summary>,
    /// T.
    pub rounds: u64,
    /// The seed of the random adversary.
    pub seed: Option<u64>,
    /// Each learner, after the last round.
    pub players: Vec<PlayerRegret>,
    /// The most that a player gains by deviating from the time-averaged play: to a fixed action for `mwu`,
    /// by a map of actions for `swap-regret`. It is 0 at a coarse correlated, or correlated, equilibrium.
    pub equilibrium_gap: Option<Real>,
    /// The same in the game's own payoffs.
    pub equilibrium_gap_in_payoffs: Option<Real>,
    /// What other ways of playing would have paid, for a single learner.
    pub yardsticks: Option<Yardsticks>,
    /// The profiles, in the order of `law`.
    pub states: Option<States>,
    /// The time-averaged play, (1/T) Σ_t σ^t.
    pub law: Option<Law>,
    /// The regrets on a log grid of rounds.
    pub curve: Vec<RegretPoint>,
    /// What was done to the input, and why anything is missing.
    pub notes: Notes,
}

/// One learner after the last round.
#[derive(Clone, Debug, Serialize)]
pub struct PlayerRegret {
    /// Her regret, or swap regret, per round.
    pub regret: f64,
    /// The bound on it: by default 2√(ln n/T), or for swap regret 2√(n ln n/T).
    pub bound: f64,
    /// Her ε.
    pub learning_rate: f64,
    /// What she would play next.
    pub strategy: Vec<Real>,
}

/// The learners after some rounds.
#[derive(Clone, Debug, Serialize)]
pub struct RegretPoint {
    /// The number of rounds.
    pub t: u64,
    /// Each learner's regret per round so far.
    pub regret: Vec<f64>,
    /// The bound on each.
    pub bound: Vec<f64>,
}

/// Runs one learner for each player of a game, or a single one against another `opponent`.
pub fn no_regret(opponent: &Opponent, options: &NoRegretOptions) -> Result<NoRegret> {
    let rounds = options.rounds.or(opponent.rounds()).unwrap_or(USUAL_ROUNDS);
    let NoRegretOptions { algorithm, rate, .. } = *options;
    let learner = |actions| Learner::new(algorithm, actions, rounds, rate);
    let mut duel = match *opponent {
        Opponent::Game(ref game) => {
            require_free(game.moves())?;
            game.require_utilities()?;
            let mut play = SelfPlay::new(game, learner)?;
            let entries = (game.shape().players() + 2) * game.shape().profiles();
            let mut result = NoRegret::play(&mut play, entries, opponent, algorithm, rounds)?;
            result.add_average_play(game, algorithm, &play.play)?;
            result.notes.merge(game.notes().into());
            return Ok(result);
        }
        Opponent::Polymatrix(ref game) => {
            require_free(game.moves())?;
            let mut play = PairPlay::new(game, learner)?;
            let entries = play.entries();
            let mut result = NoRegret::play(&mut play, entries, opponent, algorithm, rounds)?;
            result.notes.merge(game.extras.notes[..].into());
            result.add_largest_regret(&play.ranges);
            return Ok(result);
        }
        Opponent::Costs(ref table) => Duel::against_costs(learner(table.ncols())?, table, rounds)?,
        Opponent::Adversary { kind, actions, seed } => Duel::against_adversary(learner(actions)?, kind, seed),
    };
    let result = NoRegret::play(&mut duel, 0, opponent, algorithm, rounds)?;
    Ok(NoRegret { yardsticks: Some(duel.yardsticks()), notes: duel.notes, ..result })
}

fn require_free(moves: Option<&Moves>) -> Result<()> {
    let cause = "a no-regret learner mixes over all her actions, so she cannot keep to the game's moves";
    moves.map_or(Ok(()), |_| Err(Error::Input(format!("{cause}\nhelp: best responses can"))))
}

impl NoRegret {
    /// Each round visits `entries` of a game's tables, besides what the learners do.
    fn play(
        play: &mut impl Rounds,
        entries: usize,
        opponent: &Opponent,
        algorithm: Algorithm,
        rounds: u64,
    ) -> Result<Self> {
        let work = rounds as f64 * (entries as f64 + play.learners().iter().map(Learner::work).sum::<f64>());
        if work > limits::LEARNING {
            let (work, limit) = (limits::size_past(work, limits::LEARNING), limits::LEARNING);
            return Err(Error::Limit(format!(
                "{rounds} rounds need about {work} operations; the limit is {limit:.0e}\nhelp: lower {}",
                option("rounds")
            )));
        }
        let (mut curve, mut played) = (Vec::new(), 0);
        let grid = (0..).map(|step| 10f64.powf(f64::from(step) / f64::from(POINTS_PER_DECADE)).round() as u64);
        for t in grid.take_while(|&t| t < rounds).chain([rounds]) {
            if t > played {
                log::info!("round {played} of {rounds}");
                (played..t).try_for_each(|_| interrupt::checkpoint().map(|()| play.round()))?;
                let each = |value: fn(&Learner) -> f64| play.learners().iter().map(value).collect();
                curve.push(RegretPoint { t, regret: each(Learner::regret), bound: each(Learner::bound) });
                played = t;
            }
        }
        Ok(Self {
            method: if algorithm == Algorithm::Mwu { "mwu" } else { "swap-regret" },
            opponent: opponent.name(),
            game: None,
            rounds,
            seed: opponent.seed(),
            players: play.learners().iter().map(PlayerRegret::of).collect(),
            equilibrium_gap: None,
            equilibrium_gap_in_payoffs: None,
            yardsticks: None,
            states: None,
            law: None,
            curve,
            notes: Notes::default(),
        })
    }

    /// The gap by the theorem, for players whose utilities have these `ranges`.
    fn add_largest_regret(&mut self, ranges: &[Exact]) {
        let regrets = || self.players.iter().map(|player| Real::from(player.regret));
        let in_payoffs = regrets().zip(ranges).map(|(regret, range)| regret * Precision::Double.real(range));
        (self.equilibrium_gap, self.equilibrium_gap_in_payoffs) = (Some(largest(regrets())), Some(largest(in_payoffs)));
        self.notes.add(
            "law: the profiles are too many to keep, so the gap is taken from the largest regret, which it equals",
        );
    }

    /// The gap is measured on the averaged law itself, with the game's exact payoffs. That it equals the
    /// largest regret is the theorem, and is not assumed.
    fn add_average_play(&mut self, game: &Game, algorithm: Algorithm, play: &[f64]) -> Result<()> {
        let correlation = if algorithm == Algorithm::Mwu { Correlation::Coarse } else { Correlation::Fine };
        let (law, incentives) = (JointLaw::from_doubles(game.shape(), play)?, Incentives::new(game)?);
        let (mut scaled, mut unscaled) = (Exact::ZERO, Exact::ZERO);
        for player in 0..game.shape().players() {
            let (gain, utilities) = (correlation.gain(&incentives, &law, player)?, game.utilities(player));
            if let (false, Some(best), Some(worst)) = (gain.is_zero(), utilities.iter().max(), utilities.iter().min()) {
                scaled = scaled.max(&gain / (best - worst));
            }
            unscaled = unscaled.max(gain);
        }
        let total = crate::number::sum(play.iter().copied());
        self.game = Some(Subject::from(game.clone()).summary());
        self.equilibrium_gap = Some(Precision::Double.real(&scaled));
        self.equilibrium_gap_in_payoffs = Some(Precision::Double.real(&unscaled));
        self.states = Some(States::Profiles(game.clone()));
        self.law = Some(play.iter().map(|mass| Real::from(mass / total)).collect());
        Ok(())
    }
}

impl PlayerRegret {
    fn of(learner: &Learner) -> Self {
        let (regret, bound) = (learner.regret(), learner.bound());
        Self { regret, bound, learning_rate: learner.rate(), strategy: learner.full_strategy() }
    }
}
