//! Making a game small: few players, few actions and short numbers.

use super::archive::Trial;
use super::axis::{DIGITS, to_f64};
use super::candidate::{Candidate, SCALE};
use super::payoffs::{Payoffs, Resize, UNIT};
use super::space::Space;
use crate::claims::Strain;
use crate::error::Result;
use crate::param::BETA;

/// The most games that are tried in shrinking one.
const MOST_TRIES: usize = 4000;

impl Space<'_> {
    /// Takes each simplification whose strain `is_good`, until none is left.
    pub fn shrink(&self, mut best: Trial, is_good: impl Fn(&Strain) -> bool) -> Result<Trial> {
        let mut tries = 0;
        let mut take_first = |best: &mut Trial, others: &mut dyn Iterator<Item = Candidate>| -> Result<bool> {
            let complexity = |candidate: &Candidate| (candidate.bulk(), candidate.length());
            let own = complexity(&best.candidate);
            for candidate in others.take(MOST_TRIES - tries) {
                if !self.admits(&candidate) || complexity(&candidate) >= own {
                    continue;
                }
                tries += 1;
                if let Some(strain) = self.strain(&candidate, best.target.link)?.ok().filter(&is_good) {
                    *best = Trial { target: best.target, candidate, strain };
                    return Ok(true);
                }
            }
            Ok(false)
        };
        loop {
            // Sweeping changes come first, as each leaves less for the finer ones.
            let from = best.candidate.clone();
            let mut sweeping = self.smaller(&from).into_iter().chain(self.coarser(&from)).chain(self.rounder(&from));
            if take_first(&mut best, &mut sweeping)? {
                continue;
            }
            for state in 0..if self.family.is_none() { from.payoffs.values().count() } else { 0 } {
                let now = best.candidate.clone();
                take_first(&mut best, &mut plainer_at(&now.payoffs, state).map(|payoffs| now.with_payoffs(payoffs)))?;
            }
            if best.candidate.is_same(&from) {
                return Ok(best);
            }
        }
    }

    /// The games with one table for all players, with a player less, or with an action less.
    pub fn smaller(&self, from: &Candidate) -> Vec<Candidate> {
        let Payoffs { layout, tables } = &from.payoffs;
        let shared =
            |table: &Vec<i32>| from.with_payoffs(Payoffs { layout: layout.clone(), tables: vec![table.clone()] });
        let mut smaller: Vec<Candidate> =
            tables.iter().filter(|_| tables.len() > 1 && self.family.is_none()).map(shared).collect();
        let each = || (0..layout.players()).flat_map(|player| (0..layout.counts()[player]).map(move |a| (player, a)));
        let changes = each().map(|(player, action)| Resize::HoldPlayer(player, action));
        let changes = changes.chain((0..layout.size()[1]).map(|action| Resize::DropAction(None, action)));
        for change in changes.chain(each().map(|(player, action)| Resize::DropAction(Some(player), action))) {
            let is_first = matches!(change, Resize::HoldPlayer(_, 0) | Resize::DropAction(_, 0));
            smaller.extend(self.resized(from, change));
            smaller.extend(is_first.then(|| self.redrawn(from, change)).flatten());
        }
        smaller
    }

    /// The payoffs on a scale of 1, stretched over it or on a coarser grid, each with β as it is or made up for that.
    fn coarser(&self, from: &Candidate) -> Vec<Candidate> {
        if self.family.is_some() {
            return Vec::new();
        }
        let [least, most] = from.payoffs.extremes();
        let stretch = f64::from(UNIT) / f64::from((most - least).max(1));
        let stretched = from.payoffs.mapped(|value| (f64::from(value - least) * stretch).round() as i32);
        let (mut forms, mut coarser) = (Vec::new(), Vec::new());
        for (payoffs, factor) in [(stretched, 1.0 / stretch), (from.payoffs.clone(), 1.0)] {
            let form = from.with_payoffs(payoffs);
            forms.extend(self.axis(&SCALE).map(|_| (form.with(&SCALE, 1.into()), factor * to_f64(&from.scale()))));
            forms.push((form, factor));
        }
        for step in [UNIT, UNIT / 2, UNIT / 5, UNIT / 10, UNIT / 20, UNIT / 100, UNIT / 1000, 1] {
            for (form, factor) in &forms {
                let form = form.with_payoffs(form.payoffs.mapped(|value| rounded(value, step)));
                let beta = self.axis(&BETA).zip(from.number(&BETA));
                coarser.extend(beta.map(|(axis, beta)| form.with(&BETA, axis.scaled(beta, *factor))));
                coarser.extend((beta.is_none() || *factor != 1.0).then_some(form));
            }
        }
        coarser
    }

    /// One of the parameters as a rounder number.
    fn rounder<'a>(&'a self, from: &'a Candidate) -> impl Iterator<Item = Candidate> {
        self.axes.iter().flat_map(move |axis| {
            let values = from.number(axis.param).map_or(Vec::new(), |value| axis.rounded(value));
            values.into_iter().map(move |value| from.with(axis.param, value))
        })
    }
}

/// The payoff with this `place` among all, at an extreme, a neighbouring level or a rounder value: with all that equal
/// it if it is the first of them, and then alone.
fn plainer_at(payoffs: &Payoffs, place: usize) -> impl Iterator<Item = Payoffs> {
    let (states, levels) = (payoffs.layout.states(), payoffs.levels());
    let own = payoffs.tables[place / states][place % states];
    let rank = levels.partition_point(|&level| level < own);
    let beside = levels[rank.saturating_sub(1)..(rank + 2).min(levels.len())].to_vec();
    let steps = (1..DIGITS.unsigned_abs()).map(|digits| UNIT / 10i32.pow(digits));
    let round = steps.flat_map(|step| [0, step / 2, -step / 2].map(|shift| rounded(own + shift, step)));
    let others = crate::param::distinct([0, UNIT].into_iter().chain(beside).chain(round).filter(|&other| other != own));
    let is_first = payoffs.values().position(|value| value == own) == Some(place);
    let together = if is_first { others.clone() } else { Vec::new() };
    let together =
        together.into_iter().map(move |other| payoffs.mapped(|value| if value == own { other } else { value }));
    together.chain(others.into_iter().take(4).map(move |other| {
        let mut changed = payoffs.clone();
        changed.tables[place / states][place % states] = other;
        changed
    }))
}

fn rounded(value: i32, step: i32) -> i32 {
    (value + step / 2).div_euclid(step) * step
}
