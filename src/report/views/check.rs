//! A check: the verdict, what is violated or undecided, the tightest bounds, and a count of the rest.

use std::collections::HashSet;

use serde::Serialize;

use super::claims::{sheet, statements, verdicts};
use super::{describe_subject, in_words};
use crate::claims::{Finding, Relation, Status, Verdict};
use crate::number::{Real, Scalar};
use crate::report::{Block, Cell, Report, Table};
use crate::spelling::switch;
use crate::study::{Check, Notes};

/// The most lines of a page, with its notes.
const SCREEN: usize = 45;
/// How many of the claims that hold are shown where there is room, and where there is little.
const TIGHTEST: [usize; 2] = [12, 3];
/// A check of at most this many claims states them all, and a longer one only those that are violated.
const STATED: usize = 8;
/// The verdict names at most this many claims of a kind.
const NAMED: usize = 5;

/// A check whose page has every verdict, in the order of the claims.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct InFull(pub Check);

impl Check {
    /// The findings for the rules that their claims speak of, unless there are none.
    pub(crate) fn concerned(&self) -> Vec<&Finding> {
        let concerned: Vec<&Finding> = self.claims.iter().filter(|finding| finding.concerns_rule).collect();
        if concerned.is_empty() { self.claims.iter().collect() } else { concerned }
    }

    /// Those findings with the violated first, then the undecided, and then the rest from the tightest on.
    pub(crate) fn ranked(&self) -> Vec<&Finding> {
        // Slacks that differ by rounding keep the order of the claims.
        let slack =
            |one: &Finding| one.slack.as_ref().map_or(f64::INFINITY, |slack| (slack.log10() * 1e7).round() + 0.0);
        let mut findings = self.concerned();
        findings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(slack(a).total_cmp(&slack(b))));
        findings
    }

    /// At most so many `alarms`, which are violated or undecided, and so many claims that hold, each for its tightest rule.
    pub(crate) fn leading(&self, alarms: usize, holding: usize) -> Vec<&Finding> {
        let (ranked, mut seen) = (self.ranked(), HashSet::new());
        let is_first: Vec<bool> =
            ranked.iter().map(|finding| seen.insert((&finding.id, finding.verdict as u8))).collect();
        // Each claim gets a row before any gets its second.
        let mut places: Vec<usize> = (0..ranked.len()).filter(|&place| is_alarm(ranked[place])).collect();
        places.sort_by_key(|&place| !is_first[place]);
        places.truncate(alarms);
        places.sort_unstable();
        places.extend(
            (0..ranked.len()).filter(|&place| is_first[place] && ranked[place].verdict == Verdict::Holds).take(holding),
        );
        places.into_iter().map(|place| ranked[place]).collect()
    }

    /// The page with the findings `shown`, and the statements of their claims if it `states` any.
    fn page_of<'a>(&'a self, shown: &[&'a Finding], states: bool) -> Vec<Block<'a>> {
        let all = self.concerned();
        let beta = self.beta.as_ref().map_or(String::new(), |beta| format!(", β = {}", Cell::from(beta)));
        let settings = format!("ε = {}{beta}", Cell::from(&self.context.epsilon));
        let mut page = vec![Block::Lines(vec![verdict(&all), describe_subject(&self.context), settings])];
        let with_beta = self.beta.is_none() && shown.iter().any(|finding| finding.beta.is_some());
        page.extend(verdicts(shown, &all, with_beta, self.context.certify));
        let is_short = all.iter().map(|finding| &finding.id).collect::<HashSet<_>>().len() <= STATED;
        let is_shown = |finding: &&Finding| shown.iter().any(|other| std::ptr::eq(*other, *finding));
        let stated: Vec<&Finding> = all.iter().copied().filter(|finding| states && is_shown(finding)).collect();
        page.extend(statements(&stated, is_short));
        let kinds = [Verdict::Holds, Verdict::Violated, Verdict::Undecided, Verdict::NotApplicable];
        let counts = kinds.map(|verdict| format!("{verdict}: {}", count(&all, verdict))).join(", ");
        page.push(Block::Lines(left_out(shown, &all).into_iter().chain([counts]).collect()));
        page
    }

    fn fits(&self, page: &[Block<'_>]) -> bool {
        let height = |block: &Block<'_>| match block {
            Block::Text(text) => text.lines().count(),
            Block::Lines(lines) => lines.len(),
            Block::Table(table) => 1 + table.rows().count(),
        };
        let notes = self.notes.lines().len();
        page.iter().map(|block| height(block) + 1).sum::<usize>() + notes - usize::from(notes == 0) <= SCREEN
    }
}

fn is_alarm(finding: &Finding) -> bool {
    matches!(finding.verdict, Verdict::Violated | Verdict::Undecided)
}

/// An identity is not a tight bound, and a vacuous bound is not one at all.
fn rank(finding: &Finding) -> u8 {
    let is_identity = matches!(finding.relation, None | Some(Relation::Equal | Relation::Unequal))
        || finding.status == Status::True && finding.slack == Some(Real::one());
    match finding.verdict {
        Verdict::Violated => 0,
        Verdict::Undecided => 1,
        Verdict::Holds if !is_identity && !finding.vacuous => 2,
        Verdict::Holds => 3,
        Verdict::NotApplicable => 4,
    }
}

fn count(findings: &[&Finding], verdict: Verdict) -> usize {
    findings.iter().filter(|finding| finding.verdict == verdict).count()
}

/// The first line, such as `verdict: lemma-4 is violated`.
fn verdict(findings: &[&Finding]) -> String {
    let claims = |verdict: Verdict| {
        let mut ids: Vec<String> =
            findings.iter().filter(|one| one.verdict == verdict).map(|one| one.id.clone()).collect();
        ids.dedup();
        ids
    };
    let alarm = |verdict: Verdict| {
        let mut ids = claims(verdict);
        let verb = if ids.len() == 1 { "is" } else { "are" };
        if ids.len() > NAMED {
            let more = ids.split_off(NAMED - 1).len();
            ids.push(format!("{more} more"));
        }
        (!ids.is_empty()).then(|| format!("{} {verb} {verdict}", in_words(&ids)))
    };
    let sentence = match (alarm(Verdict::Violated), alarm(Verdict::Undecided)) {
        (Some(violated), Some(undecided)) => format!("{violated}; {undecided}"),
        (Some(violated), None) => violated,
        (None, Some(undecided)) => format!("nothing is found violated, but {undecided}"),
        (None, None) => match (&claims(Verdict::Holds)[..], count(findings, Verdict::NotApplicable)) {
            ([], _) => "no claim applies here".into(),
            ([only], 0) => format!("{only} holds"),
            (_, 0) => "every claim holds".into(),
            _ => "every claim that applies holds".into(),
        },
    };
    format!("verdict: {sentence}")
}

/// What a page that has not `all` the findings leaves out.
fn left_out(shown: &[&Finding], all: &[&Finding]) -> Vec<String> {
    let kinds = [
        (Verdict::Violated, "violated"),
        (Verdict::Undecided, "undecided"),
        (Verdict::Holds, "holding"),
        (Verdict::NotApplicable, "not applicable"),
    ];
    let hidden = kinds.map(|(verdict, words)| (count(all, verdict) - count(shown, verdict), words));
    let hidden: Vec<String> =
        hidden.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")).collect();
    if hidden.is_empty() {
        return Vec::new();
    }
    let tightest =
        "Of the claims that hold, these are the tightest, each for its tightest rule. A slack of 1 is equality.";
    let rest = format!("Not shown: {}. {} lists every verdict.", in_words(&hidden), switch("all"));
    (count(shown, Verdict::Holds) > 0).then(|| tightest.into()).into_iter().chain([rest]).collect()
}

impl Report for Check {
    fn page(&self) -> Vec<Block<'_>> {
        let whole = (self.concerned().len() < SCREEN).then(|| self.page_of(&self.ranked(), true));
        // The bounds that hold give way first, then the statements, and the alarms last.
        let [most, few] = TIGHTEST;
        let roomy = (few..=most).rev().map(|holding| (SCREEN, holding, true));
        let cuts = roomy.chain((1..=SCREEN).rev().map(|alarms| (alarms, few, false)));
        let brief = cuts.map(|(alarms, holding, states)| self.page_of(&self.leading(alarms, holding), states));
        let fitting = whole.into_iter().chain(brief).find(|page| self.fits(page));
        fitting.unwrap_or_else(|| self.page_of(&self.leading(few, few), false))
    }

    fn sheet(&self) -> Table<'_> {
        sheet(&self.claims)
    }

    fn notes(&self) -> &Notes {
        &self.notes
    }
}

impl Report for InFull {
    fn page(&self) -> Vec<Block<'_>> {
        self.0.page_of(&self.0.concerned(), true)
    }

    fn sheet(&self) -> Table<'_> {
        self.0.sheet()
    }

    fn notes(&self) -> &Notes {
        self.0.notes()
    }
}
