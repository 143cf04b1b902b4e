//! A chain in one arithmetic, with what has been proved of it.

use super::entries::{SPARE_BITS, leeway, point, rounded, rounded_moves};
use super::evolution::Evolution;
use super::spectrum::Spectrum;
use crate::error::Result;
use crate::linalg::Kernel;
use crate::markov::Reversal;
use crate::markov::source::{AnySource, SourceIn};
use crate::markov::{Facts, Sparse};
use crate::memo::Memo;
use crate::number::{Enclosed, Interval, Wide, largest};
use crate::solve::reference::counted::{Counted, depth, pairwise_sum, unit};
use crate::solve::reference::elimination;
use crate::solve::reference::graph::Graph;

/// Flows that differ by more roundings than this are not taken to be in balance.
const MOST_IMBALANCE: f64 = 256.0;

pub struct Prover<S> {
    pub graph: Graph,
    moves: Sparse<S>,
    /// How far off each move may be.
    move_roundings: f64,
    continuous: bool,
    bits: usize,
    /// What the source offers as a multiple of the law. It is checked before it is used.
    weights: Option<Vec<S>>,
    law: Memo<Counted<Vec<S>>>,
    /// By [`Reversal`].
    spectra: [Memo<Spectrum<S>>; 2],
    evolution: Memo<Evolution<S>>,
}

impl<S: Kernel> Prover<S> {
    pub fn new(source: &dyn AnySource, facts: &Facts, bits: usize) -> Result<Self> {
        let (moves, move_roundings) = rounded_moves(source, facts, bits)?;
        let weights = SourceIn::<Enclosed>::weights(source, bits + SPARE_BITS);
        Ok(Self {
            graph: Graph::new(&moves, facts.continuous),
            moves,
            move_roundings,
            continuous: facts.continuous,
            bits,
            weights: weights.map(|weights| weights.iter().map(|weight| rounded(&weight.interval, bits).0).collect()),
            law: Memo::default(),
            spectra: Default::default(),
            evolution: Memo::default(),
        })
    }

    pub fn law(&self) -> Result<Vec<Interval>> {
        let law = self.counted_law()?;
        Ok(law.value.iter().map(self.encloser(law)).collect())
    }

    pub fn class_laws(&self) -> Result<Vec<Vec<Interval>>> {
        let of_class = |class: &Vec<usize>| {
            let law = match self.graph.classes.len() {
                1 => self.counted_law()?.clone(),
                _ => elimination::law(&self.moves, class)?,
            };
            Ok(class.iter().map(|&state| &law.value[state]).map(self.encloser(&law)).collect())
        };
        self.graph.classes.iter().map(of_class).collect()
    }

    pub fn hitting_times(&self, targets: &[usize]) -> Result<Vec<Option<Interval>>> {
        let times = elimination::hitting_times(&self.moves, &self.graph, targets)?;
        let enclose = self.encloser(&times);
        Ok(times.value.iter().map(|time| time.as_ref().map(&enclose)).collect())
    }

    pub fn visits(&self, inside: &[usize], start: &[Interval]) -> Result<Vec<Interval>> {
        let (start, roundings): (Vec<S>, Vec<f64>) = start.iter().map(|mass| rounded(mass, self.bits)).unzip();
        let mut visits = elimination::visits(&self.moves, inside, &start)?;
        visits.roundings += largest(roundings);
        Ok(visits.value.iter().map(self.encloser(&visits)).collect())
    }

    pub fn first_hit(&self, groups: &[Vec<usize>]) -> Result<Vec<Vec<Interval>>> {
        let chances = elimination::first_hit(&self.moves, &self.graph, groups)?;
        let (enclose, one) = (self.encloser(&chances), Interval::from(1));
        Ok(chances.value.iter().map(|group| group.iter().map(|chance| enclose(chance).min(&one)).collect()).collect())
    }

    pub fn spectrum(&self, of: Reversal) -> Result<&Spectrum<S>> {
        self.graph.require_gap(of == Reversal::Multiplicative)?;
        self.spectra[of as usize]
            .get(|| Spectrum::new(&self.moves, self.move_roundings, self.counted_law()?, of, self.bits))
    }

    pub fn evolution(&self) -> Result<&Evolution<S>> {
        self.evolution.get(|| Evolution::new(&self.moves, self.move_roundings, self.continuous, self.bits))
    }

    fn encloser<T>(&self, counted: &Counted<T>) -> impl Fn(&S) -> Interval + use<S, T> {
        let leeway = leeway(counted.total(self.move_roundings), self.bits);
        move |value| point(value) * &leeway
    }

    fn counted_law(&self) -> Result<&Counted<Vec<S>>> {
        let class = self.graph.only_class()?;
        self.law.get(|| self.law_by_balance(class).map_or_else(|| elimination::law(&self.moves, class), Ok))
    }

    /// If the flows w(a)P(a, b) and w(b)P(b, a) differ by at most 2r roundings, the moves are within r of a chain
    /// that is in detailed balance with w. By the Markov chain tree theorem the law is then within 2nr of w.
    fn law_by_balance(&self, class: &[usize]) -> Option<Counted<Vec<S>>> {
        let states = self.moves.rows();
        let weights = self.weights.as_ref().filter(|weights| weights.len() == states && class.len() == states)?;
        let (mut back, mut imbalance) = (vec![S::zero(); states], Wide::ZERO);
        for state in 0..states {
            let incoming = self.moves.transpose().row(state);
            incoming.clone().for_each(|(other, rate)| back[other] = weights[other].clone() * rate);
            for (other, rate) in self.moves.row(state).filter(|(_, rate)| !rate.is_zero()) {
                let back = Some(&back[other]).filter(|flow| !flow.is_zero())?;
                // Each pair is met from both sides, once with the lesser flow below the line.
                imbalance = largest([imbalance, ((weights[state].clone() * rate - back) / back).convert()]);
            }
            incoming.for_each(|(other, _)| back[other] = S::zero());
        }
        let imbalance =
            Some((imbalance / unit(self.bits)).to_f64()).filter(|&imbalance| imbalance <= MOST_IMBALANCE)?;
        let total = Some(pairwise_sum(weights)).filter(|total| !total.is_zero())?;
        Some(Counted {
            value: weights.iter().map(|weight| weight.clone() / &total).collect(),
            roundings: states as f64 * (imbalance + 3.0) + depth(states) + 1.0,
            sensitivity: 2.0 * states as f64,
        })
    }
}
