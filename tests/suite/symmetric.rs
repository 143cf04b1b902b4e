//! Lumping against the full matrix, and the modified rule against its formula.

use logitchain::dynamics::Anonymous;
use logitchain::dynamics::{RuleSpec, rules};
use logitchain::game::{Counts, SymmetricGame, family};
use logitchain::number::{Scalar, parse_exact};
use logitchain::param::{BETA, Values};
use logitchain::study::{CurveOptions, Field, Settings, StartAt, Study, Subject, analyze, curve, stationary};
use logitchain::{Binary, Exact, Game, Goal, Law, LogLinear, Method, Real, Rule};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::{real, run, run_on};

const RULES: [&RuleSpec; 4] = [rules::LOG_LINEAR, rules::BINARY, rules::FIXED_SHARE, rules::METROPOLIS];

#[track_caller]
fn assert_close(name: &str, found: Option<&Real>, truth: Option<&Real>, relative: f64, absolute: f64) {
    let close = match (found, truth) {
        (Some(found), Some(truth)) => {
            (found - truth).abs() <= truth.abs() * Real::from(relative) + Real::from(absolute)
        }
        (found, truth) => found == truth,
    };
    assert!(close, "{name}: {found:?} is not {truth:?}");
}

#[track_caller]
fn assert_laws(name: &str, found: &Option<Law>, truth: &Option<Law>, absolute: f64) {
    let (found, truth) = (found.as_ref().unwrap(), truth.as_ref().unwrap());
    assert_eq!(found.len(), truth.len());
    found.iter().zip(truth.iter()).for_each(|(a, b)| assert_close(name, Some(a), Some(b), 1e-11, absolute));
}

/// A seeded symmetric game, as a table or compact, with a start and targets that may break its symmetry.
fn case(seed: u64) -> (Subject, Settings, &'static RuleSpec) {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let &(players, actions) = [(1, 3), (2, 2), (2, 5), (3, 3), (3, 4), (5, 2), (3, 1)].choose(random).unwrap();
    let counts = Counts::new(players, actions).unwrap();
    let levels = *[3, 1000].choose(random).unwrap();
    let values = (0..counts.states()).map(|_| Exact::from(random.random_range(0..=levels)) / Exact::from(levels));
    let game = SymmetricGame::new(counts.clone(), values.collect()).unwrap();
    let subject =
        if seed.is_multiple_of(2) { Subject::Game(game.tabulate().unwrap()) } else { Subject::Symmetric(game) };
    let mut profile =
        || (0..players).map(|_| random.random_range(1..=actions).to_string()).collect::<Vec<_>>().join(",");
    let (start, target) = (profile(), profile());
    let start = match random.random_range(0..4) {
        0 => StartAt::Uniform,
        1 => StartAt::State(vec!["1"; players].join(",")),
        2 => StartAt::State(start),
        _ => StartAt::Law((0..subject.states().count()).map(|_| random.random_range(1..4).into()).collect()),
    };
    let settings = Settings {
        values: Values::default()
            .with(&BETA, *[0, 3, 40, 900].choose(random).unwrap())
            .with(&rules::XI, parse_exact(["0.1", "1e-25"].choose(random).unwrap()).unwrap()),
        start,
        targets: random.random_bool(0.4).then_some(target).into_iter().collect(),
        ..Settings::default()
    };
    (subject, settings, *RULES.choose(random).unwrap())
}

#[test]
fn lumping_agrees_with_the_full_matrix() {
    let fields: Vec<Field> = Field::chosen(&[]).into_iter().filter(|field| *field != Field::Claims).collect();
    for seed in 0..60 {
        let (subject, settings, rule) = case(seed);
        let dense = Settings {
            goal: logitchain::chain::Goal { method: Method::Dense, ..Default::default() },
            ..settings.clone()
        };
        let studies = [settings, dense].map(|settings| Study::new(subject.clone(), settings).unwrap());
        assert_eq!(studies.each_ref().map(|study| study.model(rule).unwrap().lumped().is_some()), [true, false]);

        let without_targets = studies.each_ref().map(|study| {
            Study::new(subject.clone(), Settings { targets: Vec::new(), ..study.settings().clone() }).unwrap()
        });
        let [found, truth] = without_targets.each_ref().map(|study| stationary(study, Some(rule)).unwrap());
        assert_eq!(found.states.count(), subject.states().count());
        assert_laws(&format!("seed {seed}"), &found.stationary, &truth.stationary, 0.0);

        let [found, truth] = studies.each_ref().map(|study| analyze(study, &[rule], &fields).unwrap().rules.remove(0));
        for &field in logitchain::quantity::usual() {
            assert_close(&format!("seed {seed}, {field}"), found.number(field), truth.number(field), 1e-8, 0.0);
        }

        let times = [0u64, 1, 7, 1000, 10u64.pow(18)].map(Exact::from).into();
        let options = CurveOptions { rules: vec![rule], times, laws: true, ..CurveOptions::default() };
        let [found, truth] = without_targets.each_ref().map(|study| curve(study, &options).unwrap().curve);
        for (found, truth) in found.iter().zip(&truth) {
            let name = format!("seed {seed}, t = {}", truth.t);
            assert_laws(&name, &found.law, &truth.law, 1e-11);
            assert_close(&name, found.tv.as_ref(), truth.tv.as_ref(), 0.0, 1e-11);
            assert_close(&name, found.relative_entropy.as_ref(), truth.relative_entropy.as_ref(), 0.0, 1e-8);
            assert_close(&name, found.expected_potential.as_ref(), truth.expected_potential.as_ref(), 0.0, 1e-11);
        }
    }
}

#[test]
fn the_lumped_gap_and_mixing_time_are_only_bounds() {
    // Players who shun each other are slow to swap places, which their counts do not show.
    let game = SymmetricGame::new(Counts::new(2, 2).unwrap(), [0, 1, 0].map(Exact::from).into()).unwrap();
    let rule = LogLinear::new(10).unwrap();
    let (lumped, full) = (rule.lump(&game).unwrap(), rule.chain(&game.tabulate().unwrap()).unwrap());
    assert!(lumped.gap().unwrap().to_f64() > 0.9 && full.gap().unwrap().to_f64() < 1e-4);
    let reported = run_on("analyze - --beta 10 --rule log-linear --json", r#"{"potential": [[0, 1], [1, 0]]}"#).json();
    assert_eq!(real(&reported["rules"][0]["mixing_time"]), full.mixing_time().unwrap());
    assert!(lumped.mixing_time().unwrap() < full.mixing_time().unwrap());
}

#[test]
fn a_game_too_large_to_unfold_reports_bounds_apart() {
    // At β = 0 the count on one action is a lazy Ehrenfest urn, whose gap is 1/N.
    let game = run("generate funnel --players 50 --actions 2").stdout;
    let rule = &run_on("analyze - --beta 0 --rule log-linear --json", &game).json()["rules"][0];
    assert!(rule["gap"].is_null() && rule["mixing_time"].is_null());
    assert_close("gap", Some(&real(&rule["lumped"]["gap"])), Some(&0.02.into()), 1e-11, 0.0);
    assert_close("mu_min", Some(&real(&rule["mu_min"])), Some(&0.5f64.powi(50).into()), 1e-11, 0.0);

    let uneven = format!("curve - --beta 0 --times 0 --start 2{} --json", ",1".repeat(49));
    let point = &run_on(&uneven, &game).json()["curve"][0];
    assert!(point["tv"].is_null() && (real(&point["expected_potential"]).to_f64() - 2.0 / 3.0).abs() < 1e-12);
    assert!(run_on("curve - --beta 0 --times 0 --start 49,1 --json", &game).json()["curve"][0]["tv"].is_number());
}

#[test]
fn only_a_fully_symmetric_table_is_lumped() {
    let game = family::coordination(3, 3, 0.1, 1).unwrap().tabulate().unwrap();
    assert_eq!(SymmetricGame::detect(&game).unwrap().counts().states(), 10);
    // The first two players can still be exchanged.
    let mut values = game.utilities(0).to_vec();
    values[game.shape().profile(&[0, 0, 1])] += Exact::ONE;
    assert!(SymmetricGame::detect(&Game::from_potential(game.shape().clone(), values).unwrap()).is_none());
}

#[test]
fn two_hundred_players_have_the_multinomial_gibbs_law() {
    let game = family::coordination(200, 3, 0.1, 0).unwrap();
    let chain = Binary::new(300).unwrap().lump(&game).unwrap();
    let solved = logitchain::FixedShare::new(300, "1e-200").unwrap().lump(&game).unwrap();
    assert!(chain.facts().reversible && !solved.facts().reversible);
    assert_laws("200 players", &solved.stationary().ok(), &chain.stationary().ok(), 0.0);
}

#[test]
fn the_modified_rule_has_its_generator_and_the_law_without_multiplicities() {
    let game = SymmetricGame::new(Counts::new(2, 2).unwrap(), [1, 0, 2].map(Exact::from).into()).unwrap();
    let study = Study::new(Subject::Symmetric(game.clone()), Settings::default().with(&BETA, 1).with(&rules::ALPHA, 3));
    let chain = study.unwrap().model(rules::MODIFIED).unwrap().full().unwrap().chain.clone();
    let e = std::f64::consts::E;
    let (up, down, left, right) =
        (6.0 / (1.0 + e), 6.0 / (1.0 + e * e), 6.0 * e / (1.0 + e), 6.0 * e * e / (1.0 + e * e));
    let generator = ndarray::array![[-up, up, 0.0], [left, -left - right, right], [0.0, down, -down]];
    let found = chain.transition_matrix().unwrap();
    approx::assert_relative_eq!(found.as_slice().unwrap(), generator.as_slice().unwrap(), max_relative = 1e-14);
    let solved = chain.with_goal(Goal { method: Method::Dense, ..Goal::default() });
    let gibbs = [e, 1.0, e * e].map(|weight| Real::from(weight / (1.0 + e + e * e)));
    for chain in [chain, solved] {
        assert_laws("modified", &chain.stationary().ok(), &Some(gibbs.iter().cloned().collect()), 0.0);
    }
}

#[test]
fn the_modified_rule_runs_in_continuous_time() {
    // One player's clock rings at the rate α, and its first ring gives the stationary law.
    let line = "curve - --rule modified --alpha 2 --beta 0 --start 1 --json";
    let curve = run_on(line, r#"{"potential": [1, 0]}"#).json();
    let points = curve["curve"].as_array().unwrap();
    assert!(points.len() > 20 && real(&points[1]["t"]).to_f64() < 0.5);
    for point in points {
        let truth = (-2.0 * real(&point["t"]).to_f64()).exp() / 2.0;
        assert_close("tv", Some(&real(&point["tv"])), Some(&truth.into()), 0.0, 1e-11);
    }
}

#[test]
fn a_target_profile_is_not_its_whole_count_vector() {
    let game = run("generate coordination --players 2 --actions 2 --form compact").stdout;
    // At β = 0 the walk on the square moves every second step, and reaches the far corner in four moves.
    for (target, steps) in [("1,2", 8.0), ("counts=1,1", 0.0)] {
        let line =
            format!("analyze - --beta 0 --rule log-linear --start 2,1 --target {target} --only hitting_time --json");
        assert!((real(&run_on(&line, &game).json()["rules"][0]["hitting_time"]).to_f64() - steps).abs() < 1e-12);
    }
}
