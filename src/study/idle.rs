//! Options that were given and have no effect.
//!
//! Most get a note, so that a script may pass one line of options to each rule and each command in turn. One
//! that would seem to have changed the answer, such as a target for a stationary law, is refused.

use super::notes::Notes;
use super::setup::Study;
use crate::dynamics::{RuleSpec, rules};
use crate::error::{Error, Result};
use crate::param::{BETA, EPSILON, Param, SEED, Values};
use crate::quantity::{self, StartAt, Subject};
use crate::spelling::option;

/// What a job reads of its settings, besides β and what its rules take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Uses {
    pub start: bool,
    pub targets: bool,
    /// Whether it reads ε for more than the default β.
    pub epsilon: bool,
    /// Whether it draws anything itself.
    pub seed: bool,
}

impl Study {
    /// The same study as one point of a sweep.
    pub(super) fn into_part(mut self) -> Self {
        self.is_part = true;
        self
    }

    /// Refuses targets, for a job that never measures a time to them.
    pub(super) fn refuse_targets(&self) -> Result<()> {
        if self.settings().targets.is_empty() {
            return Ok(());
        }
        let help = "leave it out; `passage` gives the way to a target";
        Err(Error::Input(format!("this command takes no {}\nhelp: {help}", option("target"))))
    }

    /// The [notes](Self::notes) on the input, and one for each option that neither the job nor its `rules` use.
    pub(super) fn notes_on(&self, rules: &[&'static RuleSpec], uses: Uses) -> Notes {
        let (mut notes, settings) = (self.notes(), self.settings());
        if self.is_part {
            return notes;
        }
        let derives_beta = settings.beta().is_none() && !matches!(self.subject(), Subject::Matrix(_));
        let derives_beta =
            derives_beta && rules.iter().any(|rule| rule.has_beta(&settings.values) && rule.usual_beta().is_none());
        let uses = Uses { epsilon: uses.epsilon || derives_beta, ..uses };
        uses.note_idle(&settings.values, rules, &mut notes);
        uses.note_idle_states(settings.start != StartAt::Uniform, !settings.targets.is_empty(), &mut notes);
        notes
    }

    /// Says on which chain the paper's claims are checked, if that is not the one that the rest is about.
    pub(super) fn note_claims(&self, notes: &mut Notes) {
        if matches!(self.subject(), Subject::Population(game) if game.has_potential() && game.moves().is_none()) {
            notes
                .add("claims: under a rule of choice, the paper's are checked on profiles, with the agents told apart");
        }
    }
}

impl Uses {
    /// Besides these, what the quantities read whose names a job `measures`.
    pub fn and_measuring(self, measures: impl Fn(&str) -> bool) -> Self {
        let reads = |key| quantity::ALL.iter().any(|quantity| quantity.reads.contains(&key) && measures(quantity.name));
        let Self { start, targets, epsilon, seed } = self;
        Self {
            start: start || reads("start"),
            targets: targets || reads("target"),
            epsilon: epsilon || reads("epsilon"),
            seed,
        }
    }

    /// Notes each of the `given` options that neither the job nor its `rules` use.
    pub fn note_idle(self, given: &Values, rules: &[&'static RuleSpec], notes: &mut Notes) {
        for (param, _) in given.iter().filter(|(param, _)| !rules.iter().any(|rule| rule.uses(param, given))) {
            match param {
                _ if *param == BETA && !rules.is_empty() && !rules.iter().any(|rule| rule.has_beta(given)) => {
                    notes.add_idle(param.key, "the rule has no β");
                }
                _ if *param == BETA || *param == EPSILON && self.epsilon || *param == SEED && self.seed => {}
                _ if *param == EPSILON => notes.add_idle(param.key, "no number in this result depends on ε"),
                _ if *param == SEED => notes.add_idle(param.key, "nothing is drawn at random"),
                _ if rules.iter().any(|rule| rule.takes(param)) => {
                    notes.add_idle(param.key, "the rule's other options make it needless");
                }
                _ => notes.add_idle(param.key, &only_for("rule", "rules", &owners(param))),
            }
        }
    }

    /// Notes a start and targets that were given to a job that reads none.
    pub fn note_idle_states(self, has_start: bool, has_targets: bool, notes: &mut Notes) {
        if has_start && !self.start {
            notes.add_idle("start", "nothing in this result depends on the start");
        }
        if has_targets && !self.targets {
            notes.add_idle("target", "this result has no hitting time");
        }
    }
}

impl Notes {
    /// Says that the option `key` has no effect, and why.
    pub(crate) fn add_idle(&mut self, key: &str, reason: &str) {
        self.add(format!("{} has no effect, as {reason}", option(key)));
    }
}

/// The names of the built-in rules that take `param`.
pub(super) fn owners(param: &Param) -> Vec<&'static str> {
    rules::ALL.iter().filter(|rule| rule.takes(param)).map(|rule| rule.name()).collect()
}

/// Says that only these `owners` use an option.
pub(super) fn only_for(kind: &str, kinds: &str, owners: &[&str]) -> String {
    match owners {
        [] => format!("no {kind} here uses it"),
        [owner] => format!("only the {kind} {owner} uses it"),
        _ => format!("only the {kinds} {} use it", owners.join(", ")),
    }
}
