//! Making a game small: few players, few actions and short numbers.

use super::archive::Trial;
use super::axis::{Axis, DIGITS, to_f64};
use super::candidate::{Candidate, SCALE};
use super::payoffs::{Payoffs, UNIT};
use super::resize::Resize;
use super::space::Space;
use crate::claims::Strain;
use crate::error::Result;
use crate::param::BETA;

/// Shrinking a game tries as many others as the search might, within these ends.
const TRIES: [usize; 2] = [300, 3000];
/// A simpler game whose margin is within this of the present one's is tried at other β too.
const NEAR: f64 = 0.25;

struct Shrinking<'a> {
    space: &'a Space<'a>,
    is_good: &'a dyn Fn(&Strain) -> bool,
    best: Trial,
    /// The games that may still be tried.
    left: usize,
}

impl Shrinking<'_> {
    /// Takes the first of `others` that is simpler and good, if need be and if it `retunes` at another β.
    fn take_first(&mut self, others: impl IntoIterator<Item = Candidate>, retunes: bool) -> Result<bool> {
        let complexity = |candidate: &Candidate| (candidate.bulk(), candidate.length());
        let own = complexity(&self.best.candidate);
        for candidate in others.into_iter().take(self.left).filter(|candidate| complexity(candidate) < own) {
            let Some(mut trial) = self.measure(candidate)? else { continue };
            if retunes && trial.strain.margin < self.best.strain.margin + NEAR {
                trial = self.retuned(trial)?;
            }
            if (self.is_good)(&trial.strain) && complexity(&trial.candidate) < own {
                self.best = trial;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves β downhill, and turns back with a shorter step each time that it fails, until the game is good.
    fn retuned(&mut self, mut trial: Trial) -> Result<Trial> {
        let mut step: f64 = 0.25;
        for _ in 0..if self.space.axis(&BETA).is_some() { 7 } else { 0 } {
            if (self.is_good)(&trial.strain) {
                break;
            }
            match self.measure(self.space.cooled(&trial.candidate, step.exp()))? {
                Some(next) if next.strain.rank() < trial.strain.rank() => trial = next,
                _ => step *= -0.6,
            }
        }
        Ok(trial)
    }

    fn measure(&mut self, candidate: Candidate) -> Result<Option<Trial>> {
        if self.left == 0 || !self.space.admits(&candidate) {
            return Ok(None);
        }
        self.left -= 1;
        let target = self.best.target;
        let strain = self.space.strain(&candidate, target.link)?.ok().filter(Strain::applies);
        Ok(strain.map(|strain| Trial { target, candidate, strain }))
    }
}

impl Space<'_> {
    /// Takes each simplification whose strain `is_good`, until none is left.
    pub fn shrink(&self, best: Trial, budget: usize, is_good: impl Fn(&Strain) -> bool) -> Result<Trial> {
        let mut work = Shrinking { space: self, is_good: &is_good, best, left: budget.clamp(TRIES[0], TRIES[1]) };
        loop {
            // Sweeping changes come first, as each leaves less for the finer ones.
            let from = work.best.candidate.clone();
            if work.take_first(self.smaller(&from).into_iter().chain(covering_less(&from)), false)?
                || work.take_first(self.coarser(&from), true)?
            {
                continue;
            }
            for place in 0..if self.family.is_none() { from.payoffs.values().count() } else { 0 } {
                if work.left == 0 {
                    break;
                }
                let now = work.best.candidate.clone();
                work.take_first(plainer_at(&now.payoffs, place).map(|payoffs| now.with_payoffs(payoffs)), false)?;
            }
            // The parameters come last, and a few games are kept for them.
            let spare = std::mem::replace(&mut work.left, TRIES[0]);
            while work.take_first(self.rounder(&work.best.candidate), false)? {}
            work.left = spare;
            if spare == 0 || work.best.candidate.is_same(&from) {
                return Ok(work.best);
            }
        }
    }

    /// The smaller games in which one player has lost her last action and another has a copy of hers.
    pub fn reshaped(&self, from: &Candidate) -> Vec<Candidate> {
        let counts = from.payoffs.layout.counts();
        let pairs = (0..counts.len()).flat_map(|loser| (0..counts.len()).map(move |gainer| (loser, gainer)));
        let reshaped = pairs.filter_map(|(loser, gainer)| {
            let less = self.resized(from, Resize::DropAction(Some(loser), counts[loser] - 1))?;
            self.resized(&less, Resize::CopyAction(Some(gainer), counts[gainer] - 1))
        });
        reshaped.filter(|candidate| candidate.bulk() < from.bulk()).collect()
    }

    /// The games with one table for all players, with a player less, or with an action less.
    pub fn smaller(&self, from: &Candidate) -> Vec<Candidate> {
        let Payoffs { layout, tables, .. } = &from.payoffs;
        let shared = |table: &Vec<i32>| {
            from.with_payoffs(Payoffs { layout: layout.clone(), tables: vec![table.clone()], cover: None })
        };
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

    /// The payoffs on a scale of 1, stretched over it or on a coarser grid, with β making up for that.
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
                coarser.push(self.cooled(&form, *factor));
            }
        }
        coarser.dedup_by(|one, other| one.is_same(other));
        // Tenths are shorter as whole numbers.
        for (axis, times) in
            self.axis(&SCALE).into_iter().flat_map(|axis| [2.0, 5.0, 10.0, 20.0].map(|times| (axis, times)))
        {
            coarser.push(self.cooled(&from.with(&SCALE, axis.scaled(&from.scale(), times)), 1.0 / times));
        }
        coarser
    }

    /// The same with β times `factor`, if β varies.
    fn cooled(&self, from: &Candidate, factor: f64) -> Candidate {
        let beta = self.axis(&BETA).zip(from.number(&BETA));
        beta.map_or_else(|| from.clone(), |(axis, beta)| from.with(&BETA, axis.scaled(beta, factor)))
    }

    /// One of the parameters as a rounder number.
    fn rounder(&self, from: &Candidate) -> Vec<Candidate> {
        let along = |axis: &Axis| {
            let (param, values) = (axis.param, from.number(axis.param).map_or(Vec::new(), |value| axis.rounded(value)));
            values.into_iter().map(move |value| from.with(param, value))
        };
        self.axes.iter().flat_map(along).collect()
    }
}

/// The coverage games with a resource less, in all or in one strategy.
fn covering_less(from: &Candidate) -> impl Iterator<Item = Candidate> {
    let Payoffs { layout, tables, cover } = &from.payoffs;
    let simpler = cover.iter().flat_map(|cover| cover.simpler(&tables[0]));
    simpler.map(|(cover, table)| {
        from.with_payoffs(Payoffs { layout: layout.clone(), tables: vec![table], cover: Some(cover) })
    })
}

/// The payoff with this `place` among all, at an extreme, a neighbouring level or a rounder value: with all that equal
/// it if it is the first of them, and then alone.
fn plainer_at(payoffs: &Payoffs, place: usize) -> impl Iterator<Item = Payoffs> {
    let (states, levels) = (payoffs.tables[0].len(), payoffs.levels());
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
