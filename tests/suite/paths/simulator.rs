//! Log-linear learning as a user would write it, with its own random numbers, and with bugs to plant.

use logitchain::game::Shape;
use logitchain::number::parse_exact;
use logitchain::testing::Reference;
use logitchain::{Game, LogLinear};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((z ^ z >> 31) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.uniform() * count as f64) as usize
    }

    pub fn pick(&mut self, weights: &[f64]) -> usize {
        let mut left = self.uniform() * weights.iter().sum::<f64>();
        let is_hit = |weight: &f64| {
            left -= weight;
            left < 0.0
        };
        weights.iter().position(is_hit).unwrap_or(weights.len() - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    None,
    /// β is 10% too large.
    Beta,
    /// The first player is drawn a tenth more often than is fair.
    BiasedPlayer,
    /// The reviser sees the others' actions of the step before.
    StalePayoffs,
    /// In one step of a thousand, everybody revises at once.
    Simultaneous,
    /// The players revise in turn, which leaves the law and the mean counts of all moves as they should be.
    InTurn,
    /// The present action is left out of the choice.
    NeverStays,
    /// One choice in fifty is uniform.
    Trembles,
    /// One step in twenty is skipped, but recorded.
    Lazy,
    /// One payoff is too high by a quarter of the range.
    WrongPayoff,
    /// A trial action is accepted as Metropolis would.
    Metropolis,
}

pub const BUGS: [Bug; 10] = [
    Bug::Beta,
    Bug::BiasedPlayer,
    Bug::StalePayoffs,
    Bug::Simultaneous,
    Bug::InTurn,
    Bug::NeverStays,
    Bug::Trembles,
    Bug::Lazy,
    Bug::WrongPayoff,
    Bug::Metropolis,
];

pub struct Simulator {
    players: usize,
    actions: usize,
    beta: f64,
    potential: Vec<f64>,
}

impl Simulator {
    /// A game whose potential is drawn from 0, 0.01, …, 0.99.
    pub fn new(players: usize, actions: usize, beta: f64) -> Self {
        let mut random = Random(7);
        let potential = (0..actions.pow(players as u32)).map(|_| random.below(100) as f64 / 100.0).collect();
        Self { players, actions, beta, potential }
    }

    pub fn reference(&self) -> Reference {
        let values = self.potential.iter().map(|value| parse_exact(&value.to_string()).unwrap());
        let game =
            Game::from_potential(Shape::new(vec![self.actions; self.players]).unwrap(), values.collect::<Vec<_>>());
        Reference::new(&game.unwrap(), &LogLinear::new(self.beta).unwrap()).unwrap()
    }

    fn choose(&self, seen: &[usize], player: usize, bug: Bug, random: &mut Random) -> usize {
        let weight = |action: usize| {
            let profile =
                (0..self.players).fold(0, |at, i| at * self.actions + if i == player { action } else { seen[i] });
            let payoff = self.potential[profile] + if bug == Bug::WrongPayoff && profile == 5 { 0.25 } else { 0.0 };
            (self.beta * if bug == Bug::Beta { 1.1 } else { 1.0 } * payoff).exp()
        };
        let mut weights: Vec<f64> = (0..self.actions).map(weight).collect();
        match bug {
            Bug::NeverStays => weights[seen[player]] = 0.0,
            Bug::Trembles if random.uniform() < 0.02 => weights.fill(1.0),
            Bug::Lazy if random.uniform() < 0.05 => return seen[player],
            Bug::Metropolis => {
                let trial = random.below(self.actions);
                return if random.uniform() < weights[trial] / weights[seen[player]] { trial } else { seen[player] };
            }
            _ => {}
        }
        random.pick(&weights)
    }

    /// The start, and the profile after each step.
    pub fn path(&self, steps: usize, bug: Bug, seed: u64) -> Vec<Vec<usize>> {
        let mut random = Random(seed.wrapping_mul(0x2545_f491_4f6c_dd1d));
        let mut path = vec![(0..self.players).map(|_| random.below(self.actions)).collect::<Vec<_>>()];
        for step in 0..steps {
            let player = match bug {
                Bug::InTurn => step % self.players,
                Bug::BiasedPlayer if random.uniform() < 0.1 / (self.players - 1) as f64 => 0,
                _ => random.below(self.players),
            };
            let seen = &path[if bug == Bug::StalePayoffs { step.saturating_sub(1) } else { step }];
            let is_everybody = bug == Bug::Simultaneous && random.uniform() < 0.001;
            let mut next = path[step].clone();
            for mover in (0..self.players).filter(|&mover| is_everybody || mover == player) {
                next[mover] = self.choose(seen, mover, bug, &mut random);
            }
            path.push(next);
        }
        path
    }
}
