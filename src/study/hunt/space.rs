//! The games and parameters that a search for one claim and one rule may try, and how each is drawn and measured.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::axis::{Axis, COLDEST, to_f64};
use super::candidate::{Candidate, SCALE};
use super::cover::Cover;
use super::options::HuntOptions;
use super::patterns::{Draw, PATTERNS, Source};
use super::payoffs::{Layout, Payoffs, UNIT};
use super::resize::Resize;
use crate::chain::Goal;
use crate::claims::{Claim, Hypothesis, Strain};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::{Counts, Design};
use crate::interrupt;
use crate::limits;
use crate::param::{BETA, EPSILON, Fallback, Param, SEED, Values};
use crate::quantity::{self, Subject};
use crate::study::generate::{DELTA, STAGE, UTILITY, design};
use crate::study::settings::Settings;
use crate::study::setup::Study;

/// The most players and actions that are tried unasked for a formula.
const USUAL_SIZE: [usize; 2] = [6, 8];
/// The most states that are tried unasked, on profiles and on count vectors.
const USUAL_STATES: [f64; 2] = [64.0, 128.0];

/// The family that imitation needs.
const POPULATION: &str = "population";

pub(super) struct Space<'a> {
    pub claim: &'a Claim,
    pub rule: &'static RuleSpec,
    /// The numbers that vary.
    pub axes: Vec<Axis>,
    /// The family that the games are kept to.
    pub family: Option<Source>,
    /// Whether all players have the same number of actions.
    pub is_square: bool,
    /// Whether each player may have utilities of her own.
    pub allows_utilities: bool,
    /// Whether the states are count vectors.
    on_counts: bool,
    /// Of every eight new games, how many are coverage games of any structure.
    coverage_share: u32,
    fixed: Values,
    players: RangeInclusive<usize>,
    actions: RangeInclusive<usize>,
    most_states: f64,
    /// The largest product of β and the range of the payoffs.
    coldest: f64,
}

impl<'a> Space<'a> {
    pub fn new(claim: &'a Claim, rule: &'static RuleSpec, options: &HuntOptions) -> Result<Self> {
        let needed = claim.hypotheses().iter().find_map(|hypothesis| match hypothesis {
            Hypothesis::Actions(least) => Some(*least),
            _ => None,
        });
        let least = needed.unwrap_or(2);
        // The paper's claims are tightest on small games, and many are dear to check.
        let usual = match claim.is_formula() {
            true => USUAL_SIZE,
            false if rule.is_continuous() => [USUAL_SIZE[0], least + 1],
            false => [3, least + 2],
        };
        let (family, coverage_share) = sources(claim, rule, options);
        let has_stage = matches!(family, Some(Source::Generated(family)) if family.takes(&STAGE));
        let on_counts =
            rule.is_continuous() || matches!(family, Some(Source::Generated(own)) if own.name() == POPULATION);
        let [own_players, own_actions] = match family {
            Some(Source::Generated(family)) => family.implied_size(&options.values)?,
            _ => [None, None],
        };
        // A sensor may have fewer places than there are cells.
        let fewest = |own: usize| if options.values.given(&STAGE).is_some() { own } else { least.min(own) };
        let players = options.players()?.or(own_players.map(|own| own..=own)).unwrap_or(2..=usual[0]);
        let actions = options.actions.clone().or(own_actions.map(|own| fewest(own)..=own));
        let actions = actions.unwrap_or(least..=usual[1].max(least));
        if *actions.start() < least {
            return Err(Error::Input(format!("{} needs at least {least} actions", claim.id)).at_option("actions"));
        }
        // A size that was asked for is reached, with the least of the other.
        let [most_players, most_actions] = [(&options.players()?, &players), (&options.actions, &actions)]
            .map(|(given, range)| if given.is_some() { *range.end() } else { *range.start() });
        let asked =
            states(on_counts, most_players, *actions.start()).max(states(on_counts, *players.start(), most_actions));
        if asked > limits::HUNT_STATES as f64 {
            let limit = limits::HUNT_STATES;
            let states = limits::size_past(asked, limit as f64);
            return Err(Error::Limit(format!("such games have {states} states; a hunt takes at most {limit}")));
        }
        let (axes, fixed) = axes(claim, rule, family, coverage_share > 0, options);
        let ranged = options.ranges.iter().find(|(param, _)| **param == BETA).map(|(_, span)| span.end().clone());
        let beta = options.values.number(&BETA).ok().or(ranged);
        let has_potential = claim.hypotheses().iter().any(|hypothesis| matches!(hypothesis, Hypothesis::Potential));
        Ok(Self {
            claim,
            rule,
            axes,
            family,
            is_square: needed.is_some() || on_counts || has_stage,
            on_counts,
            allows_utilities: !has_potential && !rule.is_continuous(),
            coverage_share,
            fixed,
            players,
            actions,
            most_states: asked.max(USUAL_STATES[usize::from(on_counts)]),
            // An Ising game on six players has a range of up to 18.
            coldest: beta.map_or(0.0, |beta| 18.0 * to_f64(&beta)).max(COLDEST),
        })
    }

    pub fn axis(&self, param: &Param) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.param == param)
    }

    /// Whether `param` has a part in the search.
    pub fn reads(&self, param: &Param) -> bool {
        (self.axis(param).is_some() || self.fixed.given(param).is_some())
            && (*param != EPSILON || reads_epsilon(self.claim))
    }

    /// The states of a game in which the players have these `counts` of actions, if such a game may be tried.
    pub fn layout(&self, counts: Vec<usize>) -> Option<Layout> {
        let fits = |count: &usize| self.actions.contains(count) && (!self.is_square || *count == counts[0]);
        let is_allowed = self.players.contains(&counts.len()) && counts.iter().all(fits) && self.is_small(&counts);
        is_allowed.then(|| Layout::new(counts, self.on_counts).ok()).flatten()
    }

    fn is_small(&self, counts: &[usize]) -> bool {
        let states = match self.on_counts {
            true => states(self.on_counts, counts.len(), counts[0]),
            false => counts.iter().map(|&count| count as f64).product(),
        };
        states <= self.most_states
    }

    /// Each number of players with each greatest number of actions that a game may have.
    pub fn sizes(&self) -> impl Iterator<Item = [usize; 2]> {
        let all = self.players.clone().flat_map(|players| self.actions.clone().map(move |actions| [players, actions]));
        all.filter(|&[players, actions]| states(self.on_counts, players, actions) <= self.most_states)
    }

    /// A game of some family, with few states more often than with many, and its parameters.
    pub fn draw(&self, random: &mut ChaCha8Rng) -> Option<Candidate> {
        let source = match self.family {
            Some(family) => family,
            None if self.coverage_share > 0 && random.random_ratio(self.coverage_share, 8) => Source::Coverage,
            None => Source::Pattern(&PATTERNS[random.random_range(0..PATTERNS.len())]),
        };
        let has_spins = matches!(source, Source::Pattern(pattern) if matches!(pattern.draw, Draw::Spins(_)));
        let sizes: Vec<[usize; 2]> = self.sizes().filter(|size| !has_spins || size[1] == 2).collect();
        let [one, other] = [*sizes.choose(random)?, *sizes.choose(random)?];
        let is_less = states(self.on_counts, other[0], other[1]) < states(self.on_counts, one[0], one[1]);
        let [players, actions] = if is_less && random.random() { other } else { one };
        let mut counts = vec![actions; players];
        if !self.is_square && random.random_ratio(1, 4) {
            counts[1..].fill_with(|| random.random_range(*self.actions.start()..=actions));
        }
        let origin = (source, random.random_range(0..1000));
        let payoffs = self.payoffs(origin, self.layout(counts)?)?;
        let mut values = self.fixed.clone();
        for axis in &self.axes {
            // Most games start with payoffs from 0 to 1.
            let is_plain = *axis.param == SCALE && (has_spins || random.random_ratio(3, 4));
            values.set(axis.param, if is_plain { 1.into() } else { axis.draw(random) });
        }
        let point = self.claim.variables().iter().map(|own| random.random_range(0..own.values.len())).collect();
        Some(Candidate { payoffs, origin, values, point })
    }

    /// The payoffs that a family and a seed give on `layout`, if the family has such games and they may be tried.
    pub fn payoffs(&self, (source, seed): (Source, u64), layout: Layout) -> Option<Payoffs> {
        let pattern = match source {
            Source::Pattern(pattern) => pattern,
            Source::Generated(_) => return Some(Payoffs { layout, tables: Vec::new(), cover: None }),
            Source::Coverage if self.rule.is_continuous() => return None,
            Source::Coverage => {
                let random = &mut ChaCha8Rng::seed_from_u64(seed);
                let design = design(&self.fixed).or(Design::ALL.choose(random).copied())?;
                let is_concave = random.random_ratio(if self.claim.uses("is_concave") { 7 } else { 4 }, 8);
                let (cover, table) = Cover::draw(layout.counts(), design, is_concave, UNIT, random);
                return Some(Payoffs { layout, tables: vec![table], cover: Some(cover) });
            }
        };
        let tables = match pattern.draw {
            Draw::Spins(_) if layout.size()[1] > 2 || self.rule.is_continuous() => return None,
            Draw::Utilities(_) if !self.allows_utilities => return None,
            draw => draw.tables(&layout, &mut ChaCha8Rng::seed_from_u64(seed)),
        };
        Some(Payoffs { layout, tables, cover: None })
    }

    /// The same game after a `change` of size.
    pub fn resized(&self, candidate: &Candidate, change: Resize) -> Option<Candidate> {
        let layout = self.layout(change.counts(candidate.payoffs.layout.counts()))?;
        self.family.is_none().then(|| candidate.with_payoffs(candidate.payoffs.resized(change, layout)))
    }

    /// The game of the same family and seed, at the size that `change` leads to.
    pub fn redrawn(&self, candidate: &Candidate, change: Resize) -> Option<Candidate> {
        let layout = self.layout(change.counts(candidate.payoffs.layout.counts()))?;
        Some(candidate.with_payoffs(self.payoffs(candidate.origin, layout)?))
    }

    /// Whether `candidate` is worth measuring.
    pub fn admits(&self, candidate: &Candidate) -> bool {
        candidate.coldness() <= self.coldest && (self.claim.is_formula() || !candidate.sits_on_a_tie())
    }

    /// The settings with which `check` repeats `candidate`.
    fn settings(&self, candidate: &Candidate) -> Settings {
        let is_read = |param: &Param| *param == BETA || *param == EPSILON || self.rule.takes(param);
        let values = candidate.values.iter().filter(|(param, _)| is_read(param));
        Settings { values: values.map(|(param, value)| (param, value.clone())).collect(), ..Settings::default() }
    }

    pub fn study(&self, candidate: &Candidate) -> Result<Study> {
        Study::new(Subject::new(candidate.game()?)?, self.settings(candidate))
    }

    /// How far `candidate` is from refuting the comparison numbered `link` of the claim. The inner error says why
    /// that has no answer, which is no reason to stop.
    pub fn strain(&self, candidate: &Candidate, link: usize) -> Result<Result<Strain>> {
        interrupt::checkpoint()?;
        let strain = self.study(candidate).and_then(|study| {
            let study = match self.claim.threshold().filter(|_| candidate.number(&BETA).is_none()) {
                Some(threshold) => study.at_threshold(self.rule, threshold)?,
                None => study,
            };
            let model = study.model(self.rule)?;
            self.claim.strain(&model.with_goal(Goal { keeps_precision: true, ..model.goal() }), &candidate.point, link)
        });
        if let Err(Error::Interrupted) = strain { Err(Error::Interrupted) } else { Ok(strain) }
    }
}

/// The number of states of a game in which all `players` have so many `actions`.
fn states(on_counts: bool, players: usize, actions: usize) -> f64 {
    if on_counts { Counts::number(players, actions) } else { (actions as f64).powf(players as f64).round() }
}

/// The family that the games are kept to, and the eighths of them that are coverage games of any structure. Those stand
/// for the family `coverage`, unless an option of its sensors is given.
fn sources(claim: &Claim, rule: &RuleSpec, options: &HuntOptions) -> (Option<Source>, u32) {
    match options.family.map(|family| family.0) {
        Some(Source::Generated(family))
            if family.takes(&UTILITY)
                && options.given().all(|param| *param == UTILITY || !family.params.contains(&param)) =>
        {
            (None, 8)
        }
        None if rule.is_evolution() && rule.takes(&rules::MUTATION) => {
            (POPULATION.parse().ok().map(Source::Generated), 0)
        }
        None if claim.uses("is_coverage") || claim.uses("is_concave") => (None, 7),
        family => (family, 0),
    }
}

fn reads_epsilon(claim: &Claim) -> bool {
    let is_read = quantity::ALL.iter().any(|one| one.reads.contains(&EPSILON.key) && claim.uses(one.name));
    !claim.is_formula() || is_read && claim.variables().iter().all(|variable| variable.name != EPSILON.key)
}

/// The numbers that vary, and the options that are held. An option that is unset by default would make another rule,
/// so it varies only if it is given a range.
fn axes(
    claim: &Claim,
    rule: &'static RuleSpec,
    family: Option<Source>,
    has_coverage: bool,
    options: &HuntOptions,
) -> (Vec<Axis>, Values) {
    let of_family = match family {
        Some(Source::Generated(family)) => family.params,
        _ if has_coverage => &[&UTILITY],
        _ => &[],
    };
    // Unless Δ asks for coordination, the matrix is drawn.
    let has_delta = !of_family.contains(&&STAGE) || options.given().any(|param| *param == DELTA);
    let is_read = |param: &Param| *param != SEED && (*param != DELTA || has_delta);
    let common = [
        (&BETA, claim.threshold().is_none() && rule.has_beta(&options.values)),
        (&EPSILON, reads_epsilon(claim)),
        (&SCALE, family.is_none() && claim.is_formula()),
    ];
    let own = rule.params().filter(|param| rule.uses(param, &options.values));
    let own = own.chain(of_family.iter().copied().filter(|param| is_read(param)));
    let own = own.map(|param| (param, !matches!(param.default, Fallback::Unset)));
    let (mut axes, mut fixed) = (Vec::new(), Values::default());
    for (param, varies) in common.into_iter().chain(own) {
        match (options.values.given(param), options.ranges.iter().find(|(known, _)| *known == param)) {
            (Some(value), _) => fixed.set(param, value.clone()),
            (_, Some((_, span))) if span.start() == span.end() => fixed.set(param, span.start().clone()),
            (_, Some((_, span))) => axes.push(Axis::between(param, span)),
            _ => axes.extend(Axis::whole_range(param).filter(|_| varies)),
        }
    }
    (axes, fixed)
}
