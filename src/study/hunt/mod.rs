//! A search for the game that strains a claim most.

mod candidate;
mod shrink;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use serde::Serialize;

use super::{Notes, Settings, Study, Subject, check};
use crate::claims::{Claim, Finding, Hypothesis, Verdict};
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::game::AnyGame;
use crate::interrupt;
use crate::limits;
use crate::number::Real;
use crate::spelling::option;
use candidate::Candidate;

/// The number of games that one climb tries. A budget is spent on as many climbs as it covers.
const CLIMB: usize = 500;
/// A game is drawn larger than the least that was asked for only up to so many states.
const SMALL_PROFILES: f64 = 64.0;
const SMALL_COUNT_VECTORS: f64 = 256.0;
/// Shrinking may add this much to the log₁₀ of the slack: about 1%.
const SHRINKING_ALLOWANCE: f64 = 0.005;
/// The most that the far end of a bracket adds to the log₁₀ of a slack of 1.
const LEAD: f64 = 1e-3;

/// What [`hunt`] searches. The result depends on these alone, and not on the number of threads.
#[derive(Clone, Debug)]
pub struct HuntOptions {
    /// The rule; by default all that the claim speaks of.
    pub rule: Option<&'static RuleSpec>,
    /// N; by default 2 or 3, and up to 6 for the modified rule.
    pub players: Option<usize>,
    /// A; by default the least that the claim allows, or one or two more.
    pub actions: Option<usize>,
    /// The number of games to try.
    pub budget: usize,
    /// The seed of the search.
    pub seed: u64,
    /// Whether the verdict on the game that is found must be proved. The search is the same.
    pub certify: bool,
}

impl Default for HuntOptions {
    fn default() -> Self {
        Self { rule: None, players: None, actions: None, budget: 10_000, seed: 0, certify: false }
    }
}

/// The result of [`hunt`].
#[derive(Clone, Debug, Serialize)]
pub struct Hunt {
    /// The seed of the search.
    pub seed: u64,
    /// The number of games that were tried.
    pub budget: usize,
    /// The least slack that was met. Shrinking may have given some of it up.
    pub least_slack: Option<Real>,
    /// The verdict on the shrunk game, as [`check`] gives it.
    #[serde(flatten)]
    pub finding: Finding,
    /// The shrunk game.
    #[serde(skip)]
    pub game: AnyGame,
    /// The options with which `check` repeats the verdict on that game.
    pub arguments: Vec<String>,
    /// Remarks on the search.
    pub notes: Notes,
}

/// Climbs from random games, over payoffs, ε, β and ξ, towards the least slack of `claim`, and shrinks
/// the best one. A claim with a threshold on β is kept there.
pub fn hunt(claim: &Claim, options: &HuntOptions) -> Result<Hunt> {
    let search = Search::new(claim, options)?;
    let found = search.run()?;
    let (least, best) = found.first().filter(|(strain, _)| *strain < f64::INFINITY).cloned().ok_or_else(|| {
        Error::Input(format!("no game that was tried gives {} a slack\nhelp: raise {}", claim.id, option("budget")))
    })?;
    // A counterexample may give up most of its margin for being small.
    let allowed = if least < 0.0 { (least / 4.0).max(-0.3) } else { least + SHRINKING_ALLOWANCE };
    let good = found.iter().filter(|(strain, _)| *strain <= allowed).map(|(_, candidate)| candidate);
    let smallest = good.min_by_key(|candidate| candidate.potential.len()).unwrap_or(&best).clone();
    let small = shrink::shrink(smallest, search.fewest(), |candidate| Ok(search.strain(candidate)? <= allowed))?;
    let study = |candidate: &Candidate| Ok::<_, Error>(search.study(candidate)?.with_certify(options.certify));
    let verdict =
        |candidate: &_| Ok::<_, Error>(check(&study(candidate)?, &[claim], &[candidate.rule])?.claims.remove(0));
    let finding = verdict(&small)?;
    let slacks = [verdict(&best)?.slack, finding.slack.clone()].into_iter().flatten();
    Ok(Hunt {
        seed: options.seed,
        budget: options.budget,
        least_slack: slacks.reduce(|one, other| if other < one { other } else { one }),
        finding,
        game: small.game()?,
        arguments: arguments(claim, small.rule, study(&small)?.settings()),
        notes: Notes::default(),
    })
}

struct Search<'a> {
    claim: &'a Claim,
    options: &'a HuntOptions,
    rules: Vec<&'static RuleSpec>,
    least_actions: usize,
}

impl<'a> Search<'a> {
    fn new(claim: &'a Claim, options: &'a HuntOptions) -> Result<Self> {
        let usual = options.rule.map_or_else(|| rules::ALL.to_vec(), |asked| vec![asked]);
        let rules = usual.into_iter().filter(|rule| !rule.is_matrix() && claim.concerns(rule)).collect();
        let needed = claim.hypotheses().iter().find_map(|hypothesis| match hypothesis {
            Hypothesis::Actions(least) => Some(*least),
            _ => None,
        });
        let search = Self { claim, options, rules, least_actions: needed.unwrap_or(2) };
        search.validate().map(|()| search)
    }

    fn validate(&self) -> Result<()> {
        let (id, least, [players, actions]) = (&self.claim.id, self.least_actions, self.fewest());
        let refuse = |key, cause: String| Err(Error::Input(cause).at_option(key));
        match self.options.rule {
            Some(rule) if self.rules.is_empty() => return refuse("rule", format!("{id} is not about {rule}")),
            _ if actions < least => return refuse("actions", format!("{id} needs at least {least} actions")),
            _ if players == 0 => return refuse("players", "a game needs at least one player".into()),
            _ if self.options.budget == 0 => return refuse("budget", "at least one game must be tried".into()),
            _ => {}
        }
        let states = Candidate::states(self.rules[0], [players, actions]);
        if states > limits::HUNT_STATES as f64 {
            let limit = limits::HUNT_STATES;
            let states = limits::size_past(states, limit as f64);
            return Err(Error::Limit(format!("such games have {states} states; a hunt takes at most {limit}")));
        }
        Ok(())
    }

    /// The fewest players and actions that a game may have.
    fn fewest(&self) -> [usize; 2] {
        [self.options.players.unwrap_or(2), self.options.actions.unwrap_or(self.least_actions)]
    }

    /// Small sizes are drawn most often, since they are the quickest and bounds are tightest there.
    fn start(&self, climb: usize, random: &mut ChaCha8Rng) -> Candidate {
        let (rule, [players, actions]) = (self.rules[climb % self.rules.len()], self.fewest());
        let [more_players, more_actions] = match random.random_range(0..8) {
            _ if rule.is_continuous() => [random.random_range(0..5), random.random_range(0..2)],
            0 => [1, 0],
            1 | 2 => [0, 1],
            3 => [0, 2],
            _ => [0, 0],
        };
        let size = [
            self.options.players.unwrap_or(players + more_players),
            self.options.actions.unwrap_or(actions + more_actions),
        ];
        let most = if rule.is_continuous() { SMALL_COUNT_VECTORS } else { SMALL_PROFILES };
        let is_small = Candidate::states(rule, size) <= most;
        Candidate::draw(rule, if is_small { size } else { [players, actions] }, random)
    }

    /// The end of each line of climbs, the best first. Half of the climbs start from random games, and the
    /// others, in a few rounds, carry on from the best so far.
    fn run(&self) -> Result<Vec<(f64, Candidate)>> {
        let climbs = self.options.budget.div_ceil(CLIMB);
        let (mut done, mut found) = (0, Vec::new());
        while done < climbs {
            let width = if done == 0 { climbs.div_ceil(2) } else { climbs.div_ceil(8).max(2).min(climbs - done) };
            let from = |place: usize| found.get(place).cloned();
            let round = (0..width).into_par_iter().map(|place| self.climb(done + place, from(place)));
            let round: Vec<_> = round.collect::<Result<_>>()?;
            found.splice(..width.min(found.len()), round);
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            done += width;
        }
        Ok(found)
    }

    /// Takes every step that is no worse, so that plateaus are crossed. It starts afresh while the
    /// claim has no slack.
    fn climb(&self, climb: usize, from: Option<(f64, Candidate)>) -> Result<(f64, Candidate)> {
        let mut random = ChaCha8Rng::seed_from_u64(self.options.seed);
        random.set_stream(climb as u64);
        let (mut least, mut best) = match from {
            Some(reached) => reached,
            None => {
                let start = self.start(climb, &mut random);
                (self.strain(&start)?, start)
            }
        };
        for _ in 1..CLIMB.min(self.options.budget - climb * CLIMB) {
            interrupt::checkpoint()?;
            let next = match least {
                f64::INFINITY => self.start(climb, &mut random),
                _ => best.nearby(self.claim.threshold().is_none(), &mut random),
            };
            let strain = if next == best { least } else { self.strain(&next)? };
            if strain <= least {
                (least, best) = (strain, next);
            }
        }
        log::info!("climb {} of {}: slack {:.4}", climb + 1, self.options.budget.div_ceil(CLIMB), 10f64.powf(least));
        Ok((least, best))
    }

    fn study(&self, candidate: &Candidate) -> Result<Study> {
        Study::new(Subject::new(candidate.game()?)?, candidate.settings(self.claim.threshold().is_none())?)
    }

    /// log₁₀ of the slack, which is negative only for a violation. Ties are not computed again. Where the
    /// safe end of a bracket has no slack left, the other end leads the search on, from just above 0.
    fn strain(&self, candidate: &Candidate) -> Result<f64> {
        if candidate.sits_on_a_tie() {
            return Ok(f64::INFINITY);
        }
        let study = self.study(candidate)?;
        let study = match self.claim.threshold() {
            Some(threshold) => study.at_threshold(candidate.rule, threshold)?,
            None => study,
        };
        let finding = study.findings(candidate.rule, &[self.claim], Claim::estimate)?.remove(0);
        let [slack, greatest] =
            [&finding.slack, &finding.greatest_slack()].map(|slack| slack.as_ref().map_or(f64::INFINITY, Real::log10));
        let lead = LEAD * (1.0 - 1.0 / (1.0 + greatest.max(0.0)));
        Ok(if finding.verdict == Verdict::Violated { slack } else { slack.max(lead) })
    }
}

/// These are a command line in every front end, so that a verdict can be cited.
fn arguments(claim: &Claim, rule: &'static RuleSpec, settings: &Settings) -> Vec<String> {
    let named = [("claim", claim.id.to_string()), ("rule", rule.to_string())];
    let options = named.into_iter().chain(settings.values.iter().map(|(param, value)| (param.key, value.to_string())));
    let flag = |key: &str| format!("--{}", key.replace('_', "-"));
    options.flat_map(|(key, value)| [flag(key), value]).chain(settings.goal.certify.then(|| flag("certify"))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_keeps_within_the_limit_on_states() {
        let claim = Claim::all().find(|claim| claim.concerns(rules::MODIFIED)).unwrap();
        let options = HuntOptions { rule: Some(rules::MODIFIED), actions: Some(60), ..HuntOptions::default() };
        let (search, mut random) = (Search::new(claim, &options).unwrap(), ChaCha8Rng::seed_from_u64(0));
        // Two players have 60·61/2 count vectors, and three would have 37,820.
        assert!((0..20).all(|climb| search.start(climb, &mut random).potential.len() == 1830));
    }
}
