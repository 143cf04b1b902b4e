//! What is counted along paths, be they the user's or simulated ones.

use super::rows::{LATER, Rows, STAY};

/// A sum over steps of a value in [0, 1], with the sums of its mean and variance given the steps before.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    pub seen: f64,
    pub mean: f64,
    pub variance: f64,
}

/// What a [`Sum`] adds up.
#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// Steps of one of the kinds that [`Rows`] knows.
    Kind(usize),
    /// Steps that keep the state after a step that did.
    StayAgain,
    /// Moves by the player who moved in the step before.
    MoveAgain,
    /// How likely the moves were that were made.
    Likeliness,
}

pub(super) struct Tally<'a> {
    pub rows: &'a Rows,
    /// How often each move was made.
    pub counts: Vec<u64>,
    /// How many steps began in each state.
    pub visits: Vec<u64>,
    /// The states that have any.
    pub visited: Vec<usize>,
    /// Stays and moves that repeat the step before.
    repeats: [Sum; 2],
    last_kind: Option<usize>,
}

impl Sum {
    fn add_trials(&mut self, trials: f64, chance: f64, successes: f64) {
        self.seen += successes;
        self.mean += trials * chance;
        self.variance += trials * chance * (1.0 - chance);
    }
}

impl<'a> Tally<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        let (counts, visits) = (vec![0; rows.moves.len()], vec![0; rows.states()]);
        Self { rows, counts, visits, visited: Vec::new(), repeats: Default::default(), last_kind: None }
    }

    pub fn start_run(&mut self) {
        self.last_kind = None;
    }

    /// Counts the move with this `number`, which leaves `from`.
    pub fn add(&mut self, from: usize, number: usize) {
        if self.visits[from] == 0 {
            self.visited.push(from);
        }
        self.visits[from] += 1;
        self.counts[number] += 1;
        let kinds = self.rows.moves[number].kinds;
        if let Some(kind) = self.last_kind {
            let (chance, is_repeated) = (self.rows.kind_chance(from, kind), kinds >> kind & 1);
            self.repeats[usize::from(kind != STAY)].add_trials(1.0, chance, is_repeated.into());
        }
        self.last_kind = Some((kinds & !(1 << LATER)).trailing_zeros() as usize);
    }

    /// Each feature, summed over all states.
    pub fn features(&self) -> Vec<(Feature, Sum)> {
        let (mut kinds, mut likeliness) = (vec![Sum::default(); self.rows.kinds()], Sum::default());
        for &state in &self.visited {
            let (visits, mut mean, mut square) = (self.visits[state] as f64, 0.0, 0.0);
            for (kind, sum) in kinds.iter_mut().enumerate() {
                sum.add_trials(visits, self.rows.kind_chance(state, kind), 0.0);
            }
            for number in self.rows.row(state) {
                let (one, count) = (&self.rows.moves[number], self.counts[number] as f64);
                mean += one.chance * one.likeliness;
                square += one.chance * one.likeliness * one.likeliness;
                likeliness.seen += count * one.likeliness;
                let mut left = if count > 0.0 { one.kinds } else { 0 };
                while left != 0 {
                    kinds[left.trailing_zeros() as usize].seen += count;
                    left &= left - 1;
                }
            }
            likeliness.mean += visits * mean;
            likeliness.variance += visits * (square - mean * mean).max(0.0);
        }
        let [stays, moves] = self.repeats;
        let others = [(Feature::StayAgain, stays), (Feature::MoveAgain, moves), (Feature::Likeliness, likeliness)];
        (0..).map(Feature::Kind).zip(kinds).chain(others).collect()
    }
}
