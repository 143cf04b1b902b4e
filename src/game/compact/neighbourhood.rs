//! One player of a polymatrix game against all her neighbours. They choose independently, so their extremes add up.

use std::collections::BTreeMap;

use crate::number::Exact;

pub(crate) struct Neighbourhood {
    pub actions: usize,
    /// For each neighbour, what she gets from him: a row for each of her actions, and a column for each of his.
    pub matrices: BTreeMap<usize, Vec<Vec<Exact>>>,
}

impl Neighbourhood {
    /// For each of her actions, the sum over the neighbours of the `extreme` of its row.
    pub fn extremes(&self, extreme: fn(&[Exact]) -> Option<&Exact>) -> Vec<Exact> {
        let total = |own: usize| {
            self.matrices.values().filter_map(|rows| extreme(&rows[own])).fold(Exact::ZERO, |sum, x| sum + x)
        };
        (0..self.actions).map(total).collect()
    }

    /// The range of her utility.
    pub fn range(&self) -> Exact {
        let most = self.extremes(|row| row.iter().max()).into_iter().max();
        most.unwrap_or_default() - self.extremes(|row| row.iter().min()).into_iter().min().unwrap_or_default()
    }

    /// The most that she can gain by leaving the action `from` for another, whatever the neighbours do; at least 0.
    pub fn largest_gain(&self, from: usize) -> Exact {
        let gain = |to: usize| {
            let most = |rows: &Vec<Vec<Exact>>| rows[to].iter().zip(&rows[from]).map(|(to, from)| to - from).max();
            self.matrices.values().filter_map(most).fold(Exact::ZERO, |sum, gain| sum + gain)
        };
        (0..self.actions).map(gain).max().unwrap_or_default()
    }
}
