//! The claims: their formulas, their counterexamples, and the commands that check them.

mod accuracy;
mod brackets;
mod commands;
mod counterexamples;
mod formulas;
mod hunt;
mod oracle;
mod pages;
mod survey;
mod ties;

use logitchain::claims::{Claim, Finding};
use logitchain::dynamics::RuleSpec;
use logitchain::number::parse_exact;
use logitchain::param::{BETA, EPSILON};
use logitchain::study::{Settings, Study, Subject, check};
use logitchain::{AnyGame, Real};

fn settings(epsilon: &str, beta: Option<&str>) -> Settings {
    let settings = Settings::default().with(&EPSILON, parse_exact(epsilon).unwrap());
    beta.into_iter().fold(settings, |settings, beta| settings.with(&BETA, parse_exact(beta).unwrap()))
}

fn study(game: impl Into<AnyGame>, settings: Settings) -> Study {
    Study::new(Subject::new(game.into()).unwrap(), settings).unwrap()
}

fn inline(json: &str) -> AnyGame {
    AnyGame::from_bytes(json.as_bytes(), None).unwrap()
}

fn finding(study: &Study, id: &str, rule: &'static RuleSpec) -> Finding {
    check(study, &[Claim::named(id).unwrap()], &[rule]).unwrap().claims.remove(0)
}

/// Asserts that `value` rounds to `expected`, in as many digits as that has.
#[track_caller]
fn assert_digits<'a>(value: impl Into<Option<&'a Real>>, expected: &str) {
    let mantissa = expected.split('e').next().unwrap();
    let digits = mantissa.trim_start_matches(['-', '0', '.']).chars().filter(char::is_ascii_digit).count();
    let found = format!("{:.*}", digits.max(1), value.into().unwrap());
    assert_eq!(parse_exact(&found), parse_exact(expected), "{found} is not {expected}");
}
