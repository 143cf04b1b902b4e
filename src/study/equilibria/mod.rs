//! The equilibria of a game under each concept, and how far a given law is from them.

mod concept;
mod law_test;
mod records;

use serde::Serialize;

pub use concept::Concept;
pub use law_test::{Deviation, Distance, LawTest, test_law};
pub use records::{Breach, Correlated, MixedDetail, Prices, Profile, PureDetail, ValuedLaw};

use super::{Notes, States, Subject, Summary};
use crate::equilibrium::{self, Correlation, Extreme, Incentives, MixedEquilibrium};
use crate::error::Result;
use crate::game::{Game, Sense};
use crate::number::{Exact, Precision, Real, exact_text};

/// The result of [`equilibria`]. A concept that was not asked for is `None`, and is left out of the JSON;
/// one that was refused is `Some(None)`, which is `null`.
#[derive(Clone, Debug, Serialize)]
pub struct Equilibria {
    /// The game.
    pub game: Summary,
    /// `utilities` or `costs`. Unless the game has its own, welfare is the sum of the utilities, so costs make it negative.
    pub payoffs: &'static str,
    /// The highest welfare of any profile.
    pub optimal_welfare: Real,
    /// The pure Nash equilibria.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pure: Option<Vec<Profile>>,
    /// Under constrained moves, the profiles at which nobody can reach a better action. They include `pure`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restricted: Option<Vec<Profile>>,
    /// Those of `pure` that maximise the potential, or the welfare if there is no potential.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub efficient: Option<Vec<Profile>>,
    /// More on each pure equilibrium, if `pure` or `strong` was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pure_details: Option<Vec<PureDetail>>,
    /// The strong Nash equilibria.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub strong: Option<Option<Vec<Profile>>>,
    /// The other pure equilibria, each with a smallest coalition that breaks it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_strong: Option<Vec<Breach>>,
    /// Mixed Nash equilibria: each player's probabilities as fractions, or as decimals if they are rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mixed: Option<Option<Vec<Vec<Vec<String>>>>>,
    /// Each player's expected utility, for each of `mixed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mixed_payoffs: Option<Vec<Vec<Real>>>,
    /// Whether `mixed` holds every extreme equilibrium.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mixed_complete: Option<bool>,
    /// More on each of `mixed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mixed_details: Option<Vec<MixedDetail>>,
    /// The best and the worst correlated equilibrium.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlated: Option<Option<Correlated>>,
    /// The best and the worst coarse correlated equilibrium.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coarse_correlated: Option<Option<Correlated>>,
    /// The range of welfare and the prices of each concept that has equilibria, all of them known.
    pub prices: Vec<Prices>,
    /// The profiles, in the order of the laws.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<States>,
    /// Why anything is missing.
    pub notes: Notes,
    /// The game itself, for the names of its actions.
    #[serde(skip)]
    pub source: Game,
}

/// The equilibria of `game` under the concepts in `only`, or under all if it is empty.
/// A concept that is past a limit is left out with a note, and the others are still found.
pub fn equilibria(game: &Game, only: &[Concept]) -> Result<Equilibria> {
    game.require_utilities()?;
    let welfare = game.welfare();
    let optimum = welfare.iter().max().cloned().unwrap_or_default();
    let mut study =
        Study { game, named: !only.is_empty(), result: Equilibria::empty(game, &optimum), welfare, optimum };
    let pure = equilibrium::pure(game);
    if game.moves().is_some() {
        study
            .result
            .notes
            .add("an equilibrium allows for every deviation; only `restricted` keeps to the game's moves");
    }
    for concept in Concept::chosen(only) {
        log::info!("finding the {} equilibria", concept.words());
        match concept {
            Concept::Pure => study.add_pure(&pure),
            Concept::Strong => study.add_strong(&pure)?,
            Concept::Mixed => study.add_mixed()?,
            Concept::Correlated => study.result.correlated = Some(study.correlated(concept, Correlation::Fine)?),
            Concept::CoarseCorrelated => {
                study.result.coarse_correlated = Some(study.correlated(concept, Correlation::Coarse)?);
            }
        }
    }
    Ok(study.result)
}

impl Equilibria {
    fn empty(game: &Game, optimum: &Exact) -> Self {
        Self {
            game: Subject::from(game.clone()).summary(),
            payoffs: payoffs(game),
            optimal_welfare: real(optimum),
            pure: None,
            restricted: None,
            efficient: None,
            pure_details: None,
            strong: None,
            not_strong: None,
            mixed: None,
            mixed_payoffs: None,
            mixed_complete: None,
            mixed_details: None,
            correlated: None,
            coarse_correlated: None,
            prices: Vec::new(),
            states: None,
            notes: game.notes().into(),
            source: game.clone(),
        }
    }
}

fn payoffs(game: &Game) -> &'static str {
    if game.sense() == Sense::Costs { "costs" } else { "utilities" }
}

fn real(value: &Exact) -> Real {
    Precision::Double.real(value)
}

/// A refusal makes the result incomplete only if the concept was `named`.
fn keep<T>(notes: &mut Notes, named: bool, concept: Concept, value: Result<T>) -> Result<Option<T>> {
    if named { notes.keep(concept, value) } else { notes.keep_if_affordable(concept, value) }
}

struct Study<'a> {
    game: &'a Game,
    named: bool,
    welfare: &'a [Exact],
    optimum: Exact,
    result: Equilibria,
}

impl Study<'_> {
    /// Each player's utilities, in profile order.
    fn utilities(&self) -> impl Iterator<Item = &[Exact]> {
        (0..self.game.shape().players()).map(|player| &self.game.utilities(player)[..])
    }

    fn details(&self, pure: &[usize]) -> Vec<PureDetail> {
        let potential = self.game.potential().ok();
        let detail = |&profile: &usize| {
            let optimal = self.welfare[profile] == self.optimum;
            PureDetail {
                profile: self.game.profile_names(profile),
                welfare: real(&self.welfare[profile]),
                payoffs: self.utilities().map(|utilities| real(&utilities[profile])).collect(),
                potential: potential.map(|potential| real(&potential.values()[profile])),
                efficient: potential.map_or(optimal, |potential| potential.values()[profile] == *potential.max()),
                optimal_welfare: optimal,
                strong: None,
            }
        };
        pure.iter().map(detail).collect()
    }

    fn add_pure(&mut self, pure: &[usize]) {
        let details = self.details(pure);
        self.result.pure = Some(details.iter().map(|detail| detail.profile.clone()).collect());
        self.result.efficient = Some(details.iter().filter(|d| d.efficient).map(|d| d.profile.clone()).collect());
        self.result.pure_details = Some(details);
        let restricted =
            || equilibrium::restricted(self.game).into_iter().map(|at| self.game.profile_names(at)).collect();
        self.result.restricted = self.game.moves().map(|_| restricted());
        self.add_prices(Concept::Pure, pure.iter().map(|&profile| self.welfare[profile].clone()).collect());
    }

    fn add_strong(&mut self, pure: &[usize]) -> Result<()> {
        let coalitions = equilibrium::breaking_coalitions(self.game, pure);
        self.result.strong = Some(None);
        let Some(coalitions) = keep(&mut self.result.notes, self.named, Concept::Strong, coalitions)? else {
            return Ok(());
        };
        let (mut strong, mut broken) = (Vec::new(), Vec::new());
        let mut details = self.result.pure_details.take().unwrap_or_else(|| self.details(pure));
        for ((&profile, coalition), detail) in pure.iter().zip(coalitions).zip(&mut details) {
            detail.strong = Some(coalition.is_none());
            match coalition {
                None => strong.push(profile),
                Some(coalition) => broken.push(Breach::new(self.game, profile, &coalition)),
            }
        }
        self.result.strong = Some(Some(strong.iter().map(|&profile| self.game.profile_names(profile)).collect()));
        (self.result.not_strong, self.result.pure_details) = (Some(broken), Some(details));
        self.add_prices(Concept::Strong, strong.iter().map(|&profile| self.welfare[profile].clone()).collect());
        Ok(())
    }

    fn add_mixed(&mut self) -> Result<()> {
        let mixed = keep(&mut self.result.notes, self.named, Concept::Mixed, equilibrium::mixed(self.game))?;
        self.result.mixed = Some(None);
        let Some(mixed) = mixed else { return Ok(()) };
        let (mut texts, mut details, mut welfares) = (Vec::new(), Vec::new(), Vec::new());
        for found in &mixed.equilibria {
            let (exact, welfare) = (found.regret.is_zero(), found.mean(self.game.shape(), self.welfare));
            let text = if exact { Exact::to_string } else { exact_text };
            texts.push(found.strategies.iter().map(|strategy| strategy.iter().map(text).collect()).collect());
            details.push(MixedDetail { welfare: real(&welfare), exact, regret: real(&found.regret) });
            welfares.push(welfare);
        }
        (self.result.mixed, self.result.mixed_details) = (Some(Some(texts)), Some(details));
        let payoffs = |found: &MixedEquilibrium| {
            self.utilities().map(|utilities| real(&found.mean(self.game.shape(), utilities))).collect()
        };
        self.result.mixed_payoffs = Some(mixed.equilibria.iter().map(payoffs).collect());
        self.result.mixed_complete = Some(mixed.complete);
        if mixed.complete {
            // Welfare is bilinear on each product of polytopes of equilibria, so its extremes are at vertices.
            self.add_prices(Concept::Mixed, welfares);
        } else {
            self.result.notes.add("mixed: with three or more players the list is not complete, so it gives no prices");
        }
        Ok(())
    }

    fn correlated(&mut self, concept: Concept, correlation: Correlation) -> Result<Option<Correlated>> {
        let found = equilibrium::correlated(self.game, correlation);
        let Some(found) = keep(&mut self.result.notes, self.named, concept, found)? else { return Ok(None) };
        let incentives = Incentives::new(self.game)?;
        let valued = |Extreme { law, welfare }: &Extreme| {
            let masses = (0..self.welfare.len()).map(|profile| real(&law.mass([profile]))).collect();
            let violation = correlation.gap(&incentives, law);
            violation.map(|gap| ValuedLaw { welfare: real(welfare), violation: real(&gap), law: masses })
        };
        let laws = Correlated { best: valued(&found.best)?, worst: valued(&found.worst)? };
        self.add_prices(concept, vec![found.best.welfare, found.worst.welfare]);
        self.result.states = Some(States::Profiles(self.game.clone()));
        Ok(Some(laws))
    }

    fn add_prices(&mut self, concept: Concept, welfares: Vec<Exact>) {
        let (Some(best), Some(worst)) = (welfares.iter().max(), welfares.iter().min()) else { return };
        let [stability, anarchy] =
            [best, worst].map(|reached| equilibrium::price(&self.optimum, reached).as_ref().map(real));
        if anarchy.is_none() {
            self.result
                .notes
                .add("prices: a price needs the optimum and the equilibrium to be both above 0 or both below it");
        }
        let (best_welfare, worst_welfare) = (real(best), real(worst));
        self.result.prices.push(Prices { concept, best_welfare, worst_welfare, anarchy, stability });
    }
}
