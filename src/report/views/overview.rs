//! What the table of an analysis means, in a few sentences.

use super::in_words;
use crate::dynamics::rules;
use crate::number::{Exact, Precision, Real, Scalar};
use crate::quantity::{CONVERGENCE_TIME, EXPECTED_POTENTIAL, MIXING_TIME, Quantity};
use crate::report::{Block, Cell};
use crate::spelling::option;
use crate::study::{Analysis, Ending, Overview, RuleAnalysis, Terrain};

/// A paragraph is broken into lines of at most this many characters.
const LINE: usize = 110;
const INDENT: usize = 10;

pub(super) fn explain(analysis: &Analysis, overview: &Overview) -> Option<Block<'static>> {
    let paragraphs = [
        ("β", beta(analysis, overview)),
        ("Where", whereabouts(analysis)),
        ("How long", times(analysis)),
        ("Why", reasons(analysis, overview)),
    ];
    let lines: Vec<String> =
        paragraphs.iter().flat_map(|(title, sentences)| wrapped(title, &sentences.join(" "))).collect();
    (!lines.is_empty()).then_some(Block::Lines(lines))
}

fn wrapped(title: &str, text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < LINE => line.extend([" ", word]),
            Some(_) => lines.push(format!("{:INDENT$}{word}", "")),
            None => lines.push(format!("{:INDENT$}{word}", format!("{title}:"))),
        }
    }
    lines
}

/// Each different thing that `say` says, with the words ` under` and the rules that it says it of.
fn by_rule<T: PartialEq>(analysis: &Analysis, say: impl Fn(&RuleAnalysis) -> Option<T>) -> Vec<(T, String)> {
    let mut groups: Vec<(T, Vec<String>)> = Vec::new();
    for (said, rule) in analysis.rules.iter().filter_map(|rule| Some((say(rule)?, rule.parameters.rule.to_string()))) {
        match groups.iter_mut().find(|(known, _)| *known == said) {
            Some((_, rules)) => rules.push(rule),
            None => groups.push((said, vec![rule])),
        }
    }
    let under = |rules: &[String]| match rules.len() {
        _ if analysis.rules.len() == 1 => String::new(),
        all if all == analysis.rules.len() => " under each rule".into(),
        _ => format!(" under {}", in_words(rules)),
    };
    groups.into_iter().map(|(said, rules)| (said, under(&rules))).collect()
}

/// Such as `12 steps under binary, 7 steps under noisy`.
fn listed(analysis: &Analysis, say: impl Fn(&RuleAnalysis) -> Option<String>) -> Option<String> {
    let parts: Vec<String> = by_rule(analysis, say).into_iter().map(|(said, under)| said + &under).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

fn real(value: &Exact) -> Real {
    Precision::Double.real(value)
}

/// εs, within which the mean potential counts as converged.
fn allowed(analysis: &Analysis) -> Option<Exact> {
    Some(&analysis.context.epsilon * analysis.context.game.scale.as_ref()?)
}

fn beta(analysis: &Analysis, overview: &Overview) -> Vec<String> {
    let sentence = |((beta, is_own), under): ((Exact, bool), String)| {
        let (beta, other) = (format!("{:.6}", real(&beta)), option("beta"));
        match allowed(analysis) {
            _ if overview.is_beta_given => format!("{beta}, as given."),
            Some(allowed) if !is_own => format!(
                "{beta}{under}: what the paper's Eq 6 asks for, to keep log-linear learning's mean potential within {} of its \
                 maximum in the long run. {other} sets another.",
                Cell::from(&allowed)
            ),
            _ => format!("{beta}{under}: the rule's own default. {other} sets another."),
        }
    };
    let betas =
        by_rule(analysis, |rule| Some((rule.parameters.beta.clone()?, rule.parameters.rule.usual_beta().is_some())));
    let is_one = betas.len() == 1;
    betas.into_iter().map(|(beta, under)| sentence((beta, if is_one { String::new() } else { under }))).collect()
}

/// A share of the time, which rounding does not make the whole.
fn percent(mass: &Real) -> String {
    if mass.to_f64() >= 0.9995 { "over 99.9%".into() } else { format!("{:.3}%", mass * Real::from(100.0)) }
}

fn ending(rule: &RuleAnalysis) -> Option<&Ending> {
    rule.overview.as_ref()?.ending.as_ref()
}

fn whereabouts(analysis: &Analysis) -> Vec<String> {
    let place = |rule: &RuleAnalysis| match ending(rule)? {
        Ending::Likeliest { place, others, is_best, .. } => {
            let others = match others {
                0 => String::new(),
                1 => " or one other state that is as likely".into(),
                _ => format!(" or {others} other states that are as likely"),
            };
            let best = is_best.map_or("", |is| {
                if is { ", where the potential is highest" } else { ", which is not where the potential is highest" }
            });
            Some(format!("{place}{others}{best}"))
        }
        Ending::Classes(_) => None,
    };
    let at = |(own, _): (String, String)| {
        let share = |rule: &RuleAnalysis| match ending(rule)? {
            Ending::Likeliest { mass, .. } if place(rule)? == own => Some(format!("{} of the time", percent(mass))),
            _ => None,
        };
        Some(format!("In the long run play is most often at {own}: {}.", listed(analysis, share)?))
    };
    let mut sentences: Vec<String> = by_rule(analysis, place).into_iter().filter_map(at).collect();
    let classes =
        by_rule(analysis, |rule| if let Ending::Classes(count) = ending(rule)? { Some(*count) } else { None });
    sentences.extend(classes.into_iter().map(|(count, under)| {
        format!("Play ends{under} in one of {count} sets of states that it never leaves, so the start matters; `stationary` lists them.")
    }));
    let Some((max, allowed)) = analysis.context.game.max_potential.as_ref().zip(allowed(analysis)) else {
        return sentences;
    };
    let is_near = |rule: &RuleAnalysis| Some(*rule.number(&EXPECTED_POTENTIAL)? >= real(&(max - &allowed)));
    let groups = by_rule(analysis, is_near);
    let (max, allowed) = (Cell::from(max), Cell::from(&allowed));
    sentences.extend(
        match [true, false].map(|near| groups.iter().find(|group| group.0 == near).map(|group| &group.1)) {
            [Some(near), Some(far)] => {
                Some(format!("The mean potential settles within {allowed} of its maximum, {max},{near}, but not{far}."))
            }
            [Some(near), None] => {
                Some(format!("The mean potential settles within {allowed} of its maximum, {max}{}.", comma(near)))
            }
            [None, Some(far)] => {
                Some(format!("The mean potential settles more than {allowed} below its maximum, {max}{}.", comma(far)))
            }
            [None, None] => None,
        },
    );
    sentences
}

fn comma(under: &str) -> String {
    if under.is_empty() { String::new() } else { format!(",{under}") }
}

fn times(analysis: &Analysis) -> Vec<String> {
    let time = |quantity: &'static Quantity| {
        listed(analysis, |rule| {
            let time = rule.number(quantity)?;
            let is_continuous = rule.parameters.rule.is_continuous() || analysis.context.game.continuous == Some(true);
            let unit = if is_continuous {
                "units of time"
            } else if *time == Real::one() {
                "step"
            } else {
                "steps"
            };
            let digits = if is_continuous || time.log10() >= 6.0 { 3 } else { 6 };
            Some(format!("{time:.digits$} {unit}"))
        })
    };
    let converges = time(&CONVERGENCE_TIME).zip(allowed(analysis)).map(|(times, allowed)| {
        format!(
            "From the start, the mean potential first comes within {} of its maximum after {times}.",
            Cell::from(&allowed)
        )
    });
    let mixes = time(&MIXING_TIME).map(|times| format!("Play forgets any start (it mixes) in {times}."));
    converges.into_iter().chain(mixes).collect()
}

fn reasons(analysis: &Analysis, overview: &Overview) -> Vec<String> {
    let gibbs = by_rule(analysis, |rule| {
        rule.parameters.beta.clone().filter(|_| rule.overview.as_ref().is_some_and(|own| own.is_gibbs))
    });
    let mut sentences = Vec::new();
    match &overview.terrain {
        Some(Terrain::Open) => {
            sentences.push(
                "The potential has no trap: from anywhere, single moves lead to its maximum without lowering it."
                    .into(),
            );
        }
        Some(Terrain::Trap { well, beyond, is_best, barrier }) => {
            let (trap, other) =
                if *is_best { ("maximiser", "another") } else { ("local maximum", "which is at least as good") };
            sentences.push(format!(
                "The deepest trap is the {trap} at {well}: every way by single moves from there to {beyond}, {other}, first \
                 lowers the potential by {} or more.",
                Cell::from(barrier)
            ));
            sentences.extend(gibbs.iter().map(|(beta, under)| {
                let (factor, barrier) = (Real::exp_of_product(beta, barrier, 0), Cell::from(barrier));
                format!("The wait for that grows{under} like e^({barrier}·β), which is {factor:.2} here.")
            }));
        }
        None => {}
    }
    let shares = by_rule(analysis, |rule| {
        rule.parameters
            .values
            .number(&rules::XI)
            .ok()
            .filter(|xi| !xi.is_zero() && rule.parameters.rule == rules::FIXED_SHARE)
    });
    sentences.extend(shares.into_iter().map(|(xi, under)| {
        format!(
            "A share {} of the choices{under} is uniform at any β, so play leaves traps and the maximum alike.",
            Cell::from(&xi)
        )
    }));
    let more = if overview.terrain.is_some() {
        "`landscape` shows every trap."
    } else {
        "`spectrum` shows the slowest modes, and `passage` the way between states."
    };
    sentences.extend((!matches!(overview.terrain, Some(Terrain::Open))).then(|| more.into()));
    sentences
}
