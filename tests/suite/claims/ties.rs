//! Verdicts where the two sides are close or equal. None may come from agreement in digits.

use logitchain::claims::{Claim, Finding, Hypothesis, Verdict};
use logitchain::dynamics::RuleSpec;
use logitchain::dynamics::rules::{BINARY, FIXED_SHARE, LOG_LINEAR};
use logitchain::formula::Formula;
use logitchain::quantity::Quantities;
use logitchain::study::{Study, check};

use super::{finding, inline, settings, study};

const PENNIES: &str = r#"{"utilities": [[[1, 0], [0, 1]], [[0, 1], [1, 0]]]}"#;
const SLOPE: &str = r#"{"potential": [[1, 0.8], [0.8, 0]]}"#;
const UNEVEN: &str = r#"{"potential": [[1, 0.3, 0], [0.5, 0.2, 0.9]]}"#;

fn at(game: &str, beta: &str) -> Study {
    study(inline(game), settings("0.05", Some(beta)))
}

fn condition(text: &str) -> Formula {
    Formula::parse_condition(text, &Quantities).unwrap()
}

fn bound(study: &Study, text: &str, rule: &'static RuleSpec) -> Finding {
    check(study, &[&Claim::new("bound", condition(text))], &[rule]).unwrap().claims.remove(0)
}

/// In matching pennies one player is content at each profile, so P_aa = ½ exactly. With a stake of 2 for one
/// player, she holds more often than the other leaves, by about e^{−β}/2.
#[test]
fn a_holding_chance_that_exceeds_its_bound_in_the_53rd_digit() {
    let uneven = r#"{"utilities": [[[2, 0], [0, 2]], [[0, 1], [1, 0]]]}"#;
    let found = finding(&at(uneven, "120"), "hyp-7", LOG_LINEAR);
    assert_eq!((found.verdict, found.certified), (Verdict::Violated, true));
    assert_eq!(found.reason.unwrap(), format!("by {:.1e}", (-120f64).exp() / 2.0));
    assert_eq!(finding(&at(uneven, "2100"), "hyp-7", LOG_LINEAR).verdict, Verdict::Violated);
    assert_eq!(finding(&at(PENNIES, "120"), "hyp-7", LOG_LINEAR).verdict, Verdict::Holds);
}

/// The regret is 0.22 at a β whose first 54 digits these two share.
#[test]
fn a_regret_that_exceeds_its_bound_in_the_55th_digit() {
    let digits = "1.1302330066370323538486383849744917155789861893648543";
    let at = |last: &str| {
        finding(&study(inline(SLOPE), settings("0.22", Some(&format!("{digits}{last}")))), "lemma-4", LOG_LINEAR)
    };
    let found = at("8374");
    assert_eq!((found.verdict, found.reason.as_deref()), (Verdict::Violated, Some("by 8.4e-55")));
    assert_eq!(at("9999").verdict, Verdict::Holds);
}

#[test]
fn equalities_are_shown() {
    for (game, beta, rule, text) in [
        (UNEVEN, "0", LOG_LINEAR, "mu_min <= 1/states"),
        (UNEVEN, "0", FIXED_SHARE, "mu_min == mu_max"),
        (UNEVEN, "0", BINARY, "regret + expected_potential == 1 and regret == 31/60"),
        (UNEVEN, "7.5", BINARY, "mu_max/mu_min == exp(beta*range)"),
        (UNEVEN, "2100", LOG_LINEAR, "mu_min*exp(beta) >= mu_max"),
        (SLOPE, "0", LOG_LINEAR, "hitting_time == 5 and mixing_time == 1 and p_min == 1/2"),
        (PENNIES, "3", LOG_LINEAR, "mu_min == 1/4 and not reversible"),
        (PENNIES, "3", LOG_LINEAR, "beta < 1 or least_holding == 1/2"),
        (r#"{"potential": [0, 1]}"#, "3", BINARY, "gap == 1/2 and gap_pp_star == 3/4"),
    ] {
        let found = bound(&at(game, beta), text, rule);
        assert_eq!(found.verdict, Verdict::Holds, "{found:?}");
    }
    let strict = bound(&at(UNEVEN, "0"), "mu_min < 1/states", LOG_LINEAR);
    assert_eq!((strict.verdict, strict.certified), (Verdict::Violated, true), "{strict:?}");
    assert_eq!(bound(&at(UNEVEN, "1e-80"), "mu_min >= 1/states", LOG_LINEAR).verdict, Verdict::Violated);
    // Half of the profiles are left with a chance of ¼, so the bound is the one step that any chain takes.
    let found = finding(&at(SLOPE, "0"), "mixing-bottleneck", LOG_LINEAR);
    assert_eq!((found.verdict, found.vacuous), (Verdict::Holds, true));
}

#[test]
fn a_tie_that_nothing_decides_is_undecided_with_its_digits() {
    let found = bound(&at(SLOPE, "1"), "sqrt(mu_min)^2 <= mu_min", LOG_LINEAR);
    assert_eq!(found.verdict, Verdict::Undecided);
    assert!(found.reason.as_ref().unwrap().contains("digits do not tell the two sides apart"), "{found:?}");
}

#[test]
fn only_an_exact_identity_certifies() {
    let proved = |beta, text| bound(&at(UNEVEN, beta).with_certify(true), text, LOG_LINEAR);
    assert!(proved("0", "mu_min <= 1/states").certified);
    let probable = proved("2", "mu_max/mu_min == exp(beta*range)");
    assert_eq!((probable.verdict, probable.certified), (Verdict::Undecided, false));
}

#[test]
fn a_hypothesis_is_decided_like_a_claim() {
    let verdict = |beta| {
        let claim =
            Claim::new("bound", condition("gap > 0")).given([Hypothesis::Given(condition("mu_min == 1/states"))]);
        check(&at(UNEVEN, beta), &[&claim], &[LOG_LINEAR]).unwrap().claims[0].verdict
    };
    assert_eq!(["0", "1e-40"].map(verdict), [Verdict::Holds, Verdict::NotApplicable]);
    assert_eq!(bound(&at(UNEVEN, "0"), "regret <= log(states)/beta", LOG_LINEAR).verdict, Verdict::NotApplicable);
}

/// With one player μ^t is μ from t = 1 on, so every total variation on the grid is 0, and all that is computed is rounding.
#[test]
fn a_total_variation_below_its_error_is_given_as_a_bound() {
    let found = finding(&at(r#"{"potential": [0, 0.3, 1]}"#, "2"), "eq-14", LOG_LINEAR);
    let (measured, error) = (found.measured.unwrap().to_f64(), found.measured_error.unwrap().to_f64());
    assert!(0.0 < measured && measured <= error && error < 1e-11, "{measured} ± {error}");
    assert_eq!((found.verdict, found.slack.is_some()), (Verdict::Holds, true));
}
