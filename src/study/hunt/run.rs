//! A whole hunt: the search, the shrinking of its best game, and the verdict on that.

use serde::Serialize;

use super::archive::Trial;
use super::options::HuntOptions;
use super::search::{CLIMBS, Outset, ROUND, Search};
use super::sizes::{Growth, SizeSlack, least_slacks};
use super::space::Space;
use crate::claims::{Claim, Finding, Strain, Verdict};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::game::AnyGame;
use crate::number::Real;
use crate::param::Value;
use crate::spelling::option;
use crate::study::bounds::{BoundOptions, Bounds};
use crate::study::check::check;
use crate::study::notes::Notes;
use crate::study::settings::Settings;

/// A violation by this margin shows in the printed digits, and ends the search for one of a formula.
const CLEAR: f64 = 2e-3;
/// The rounds that a slighter violation is given to become clear.
const DEEPENING_ROUNDS: usize = 3;
/// The search for a smaller counterexample ends after so many rounds in a row without one.
const FRUITLESS_ROUNDS: usize = 2;
/// Shrinking may add this much to the margin of a claim that holds: about 1%.
const SHRINKING_ALLOWANCE: f64 = 0.01;
/// The games, at the end of a large budget, that are spread evenly over the sizes.
const LEVELLING: usize = 3 * ROUND / 2;

/// The result of [`hunt`].
#[derive(Clone, Debug, Serialize)]
pub struct Hunt {
    /// The seed of the search.
    pub seed: u64,
    /// The most games that were to be tried.
    pub budget: usize,
    /// The number that were tried before the best was shrunk. The search for a formula's violation ends at the first.
    pub tried: usize,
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
    /// The least slack at each size, unless the claim is violated.
    pub sizes: Vec<SizeSlack>,
    /// How that slack grows.
    pub growth: Growth,
    /// What was found of each claim. The other fields are about the one that is furthest from holding.
    pub claims: Vec<Hunted>,
    /// Remarks on the search.
    pub notes: Notes,
}

/// What a hunt found of one claim.
#[derive(Clone, Debug, Serialize)]
pub struct Hunted {
    /// The claim's id.
    pub id: String,
    /// The verdict on the game that strains it most.
    pub verdict: Verdict,
    /// The least slack that was met.
    pub least_slack: Option<Real>,
}

/// Searches over the size and payoffs of games, β and the options of the rules for the least slack of each claim of
/// `bounds`, and shrinks the best game. A claim with a threshold on β is kept there, unless β is given.
///
/// ```
/// use logitchain::claims::Verdict;
/// use logitchain::study::{BoundOptions, Bounds, HuntOptions, hunt};
///
/// let bounds = Bounds::new(BoundOptions { bounds: vec!["regret <= 1/beta".into()], ..BoundOptions::default() })?;
/// let found = hunt(&bounds, &HuntOptions::default())?;
/// assert_eq!((found.finding.verdict, found.finding.certified), (Verdict::Violated, true));
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn hunt(bounds: &Bounds, options: &HuntOptions) -> Result<Hunt> {
    options.validate()?;
    let spaces = |claim| options.rules_of(claim)?.into_iter().map(|rule| Space::new(claim, rule, options)).collect();
    let all: Vec<Vec<Space<'_>>> = bounds.claims().into_iter().map(spaces).collect::<Result<_>>()?;
    let (mut notes, mut hunts, mut claims) = (bounds.notes().clone(), Vec::new(), Vec::new());
    for param in options.given().filter(|param| !all.iter().flatten().any(|space| space.reads(param))) {
        notes.add_idle(param.key, "no claim, rule or family of this hunt reads it");
    }
    for spaces in &all {
        let id = spaces[0].claim.id.clone();
        claims.push(match hunt_one(spaces, bounds.options(), options) {
            Ok(hunt) => {
                let Hunt { finding, least_slack, .. } = &*hunts.push_mut(hunt);
                Hunted { id, verdict: finding.verdict, least_slack: least_slack.clone() }
            }
            Err(Error::Input(reason)) if all.len() > 1 => {
                notes.add(reason.replace("\nhelp:", ";"));
                Hunted { id, verdict: Verdict::NotApplicable, least_slack: None }
            }
            Err(error) => return Err(error),
        });
    }
    let order = |hunt: &Hunt| {
        (hunt.finding.verdict != Verdict::Violated, hunt.least_slack.as_ref().map_or(f64::INFINITY, Real::log10))
    };
    match hunts.into_iter().reduce(|worst, next| if order(&next) < order(&worst) { next } else { worst }) {
        Some(worst) => Ok(Hunt { claims, notes, ..worst }),
        None if all.is_empty() => Err(Error::Input(format!(
            "there is nothing to hunt for\nhelp: give {}, {} or {}",
            option("bound"),
            option("claim"),
            option("bounds")
        ))),
        None => Err(Error::Input(notes.lines().join("\n"))),
    }
}

/// The `spaces` are those of one claim.
fn hunt_one(spaces: &[Space<'_>], texts: &BoundOptions, options: &HuntOptions) -> Result<Hunt> {
    let (claim, mut search) = (spaces[0].claim, Search::new(spaces, options.seed));
    explore(&mut search, options.budget)?;
    let (tried, sizes) = (search.archive.tried, least_slacks(&search.archive));
    let Trial { target, candidate, .. } = smallest(&mut search, options.budget)?;
    let space = &spaces[target.space];
    let study = space.study(&candidate)?.with_certify(options.certify);
    let finding = check(&study, &[claim], &[space.rule])?.claims.remove(0);
    let slacks = sizes.iter().map(|size| size.least_slack.clone()).chain(finding.slack.clone());
    let least_slack = slacks.reduce(|one, other| if other < one { other } else { one });
    let sizes = if finding.verdict == Verdict::Violated { Vec::new() } else { sizes };
    Ok(Hunt {
        seed: options.seed,
        budget: options.budget,
        tried,
        least_slack,
        finding,
        game: candidate.game()?,
        arguments: arguments(claim, texts, space.rule, study.settings()),
        growth: Growth::of(&sizes),
        sizes,
        claims: Vec::new(),
        notes: Notes::default(),
    })
}

/// Spends the `budget`, or for a formula as much of it as a clear violation takes.
fn explore(search: &mut Search<'_>, budget: usize) -> Result<()> {
    let (claim, mut left, mut rounds, mut violated_rounds) = (search.spaces[0].claim, budget, 0, 0);
    let kept = if budget >= 4 * LEVELLING { LEVELLING } else { 0 };
    while left > kept {
        // A small budget still takes a few rounds, so that the later ones can build on the first.
        let games = ROUND.min(budget.div_ceil(4)).min(left - kept);
        // The paper's claims are searched for their least slack, so their later rounds all go deep.
        let is_deep = rounds % 2 == 1 && rounds > 1 || left < budget / 2 && !claim.is_formula();
        search.round(games, CLIMBS[usize::from(is_deep)], Vec::new())?;
        (left, rounds) = (left - games, rounds + 1);
        let Some(Trial { strain, .. }) = search.archive.applicable().next() else { continue };
        let slack = strain.slack.as_ref().map_or(String::new(), |slack| format!(", least slack {slack:.4}"));
        log::info!("{}: {} of {budget} games{slack}", claim.id, budget - left);
        violated_rounds += usize::from(strain.is_violated());
        if claim.is_formula() && (strain.margin <= -CLEAR || violated_rounds > DEEPENING_ROUNDS) {
            return Ok(());
        }
    }
    search.level(kept)
}

/// The smallest and simplest game that is about as good as the best.
fn smallest(search: &mut Search<'_>, budget: usize) -> Result<Trial> {
    let (spaces, claim) = (search.spaces, search.spaces[0].claim);
    let best = search.archive.applicable().next().cloned().ok_or_else(|| nothing_applies(search))?;
    let (least, is_violated) = (best.strain.margin, best.strain.is_violated());
    // A counterexample may give up most of its margin for being small.
    let allowed = match is_violated {
        true => (least / 4.0).max(if claim.is_formula() { -CLEAR } else { -0.65 }),
        false => least + SHRINKING_ALLOWANCE,
    };
    // A game on which rounding leaves the verdict open says less than one on which it does not.
    let is_decided = |trial: &Trial| trial.strain.margin <= allowed && trial.strain.holds.is_some();
    let holds = search.archive.applicable().any(is_decided).then_some(!is_violated);
    let is_good =
        |strain: &Strain| strain.applies() && strain.margin <= allowed && (holds.is_none() || strain.holds == holds);
    let least_good = |search: &Search<'_>| {
        let good = search.archive.applicable().filter(|trial| is_good(&trial.strain));
        good.min_by_key(|trial| trial.candidate.bulk()).cloned()
    };
    let shrink = |trial: Trial| spaces[trial.target.space].shrink(trial, budget, is_good);
    let mut small = shrink(least_good(search).unwrap_or(best))?;
    // A smaller counterexample often needs another β or other payoffs, which only a search finds.
    let mut fruitless = 0;
    while is_violated && claim.is_formula() && fruitless < FRUITLESS_ROUNDS {
        let (space, bulk) = (&spaces[small.target.space], small.candidate.bulk());
        let smaller = space.smaller(&small.candidate);
        if smaller.is_empty() {
            break;
        }
        log::info!("{}: violated on {} states; looking for fewer", claim.id, small.candidate.payoffs.layout.states());
        let stride = smaller.len().div_ceil(5);
        let near = space.reshaped(&small.candidate).into_iter().take(3);
        let near = near.chain(smaller.into_iter().skip(fruitless).step_by(stride));
        let outsets = near.map(|candidate| Outset::From(small.target, candidate)).collect();
        search.keep_below(bulk);
        search.round(ROUND.min(budget), CLIMBS[0], outsets)?;
        match least_good(search) {
            Some(trial) => (small, fruitless) = (shrink(trial)?, 0),
            None => fruitless += 1,
        }
    }
    Ok(small)
}

fn nothing_applies(search: &Search<'_>) -> Error {
    let (id, tried) = (&search.spaces[0].claim.id, search.archive.tried);
    let narrower =
        format!("help: give a {}, other sizes or ranges, or a larger {}", option("family"), option("budget"));
    Error::Input(match &search.archive.failure {
        _ if tried == 0 => format!("no game of this family and size can be tried for {id}"),
        Some(error) if search.archive.ranked().is_empty() => {
            format!("none of the {tried} games that were tried gives {id} a verdict; on the first, {error}")
        }
        _ => format!("none of the {tried} games that were tried meets the hypotheses of {id}\n{narrower}"),
    })
}

/// These are a command line in every front end, so that a verdict can be cited.
fn arguments(claim: &Claim, texts: &BoundOptions, rule: &'static RuleSpec, settings: &Settings) -> Vec<String> {
    let own = (1..).zip(&texts.bounds).find(|(number, _)| claim.id == format!("bound-{number}"));
    let mut options: Vec<(&str, String)> = match own {
        Some((_, bound)) => vec![("bound", bound.clone())],
        None => {
            texts.files.iter().map(|file| ("bounds", file.name.clone())).chain([("claim", claim.id.clone())]).collect()
        }
    };
    for (key, texts) in [("given", &texts.given), ("for", &texts.variables), ("let", &texts.definitions)] {
        options.extend(texts.iter().map(|text| (key, text.clone())));
    }
    options.push(("rule", rule.to_string()));
    let flag = |key: &str| format!("--{}", key.replace('_', "-"));
    let mut words: Vec<String> = options.into_iter().flat_map(|(key, value)| [flag(key), value]).collect();
    for (param, value) in settings.values.iter() {
        words.push(flag(param.key));
        words.extend((*value != Value::Switch).then(|| value.to_string()));
    }
    words.extend(settings.goal.certify.then(|| flag("certify")));
    words
}
