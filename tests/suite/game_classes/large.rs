//! Games that are played without tables, against the exact law of a small one.

use logitchain::number::Scalar;
use logitchain::param::{BETA, Values};
use logitchain::study::{CurveOptions, OptionSet, Settings, SimulateOptions, StartAt, Study, curve, play};
use serde_json::json;

use super::{assert_near, game, number, run, run_on};

#[test]
fn runs_without_tables_follow_the_exact_curve_under_each_protocol() {
    let walkers = game(
        &run("generate coverage --graph path:3 --players 2 --reach 0 --detection 1/2 --utility equal-share --walk")
            .stdout,
    );
    let pairs = game(&run("generate polymatrix --players 3 --actions 2").stdout);
    let protocols = [
        ("log-linear", "", None),
        ("binary", "player_weights=1,3 beta_factors=2,1/2", None),
        ("metropolis", "schedule=round-robin", Some("t/2")),
        ("metropolis", "trial=uniform", None),
        ("fixed-share", "schedule=everybody xi=0.2", None),
        ("better-response", "schedule=independent mutation=0.1 inertia=0.3", None),
        ("custom", "choose=(u+1)^beta", None),
    ];
    for (index, (rule, options, anneal)) in protocols.into_iter().enumerate() {
        let any = if index % 2 == 1 || index == 2 { &walkers } else { &pairs };
        let option = |text: &str| {
            let (key, value) = text.split_once('=').unwrap();
            let param = OptionSet::Chain.params().into_iter().find(|param| param.key == key).unwrap();
            (param, param.parse(value).unwrap())
        };
        let values: Values = options.split_whitespace().map(option).collect();
        let values = if anneal.is_some() { values } else { values.with(&BETA, 1) };
        let settings = Settings { values, start: StartAt::State("all=1".into()), ..Settings::default() };
        let observe: Vec<_> =
            ["welfare", "a=action(1)*utility(2)", "b=count(2)"].map(|text| text.parse().unwrap()).into();
        let (rule, anneal) = (rule.parse().unwrap(), anneal.map(String::from));
        let (times, study) =
            ([0, 2, 4].map(Into::into).into(), Study::new(any.tabulate().unwrap(), settings.clone()).unwrap());
        let options = CurveOptions {
            rules: vec![rule],
            times,
            observe: observe.clone(),
            anneal: anneal.clone(),
            ..CurveOptions::default()
        };
        let exact = curve(&study, &options).unwrap();
        let options = SimulateOptions {
            rule: Some(rule),
            runs: 2000,
            steps: 4.into(),
            every: Some(2.into()),
            paths: 0,
            observe,
            anneal,
        };
        let drawn = play(any, &settings, &options).unwrap();
        for (at, point) in exact.curve.iter().enumerate() {
            for one in drawn.potential.iter().chain(&drawn.observed) {
                let (estimate, truth) =
                    (&one.curve[at], point.observed.get(&one.name).or(point.expected_potential.as_ref()));
                let allowed = 4.0 * estimate.standard_error.as_ref().unwrap().to_f64() + 1e-11;
                assert!(
                    (&estimate.mean - truth.unwrap()).abs().to_f64() <= allowed,
                    "{rule}, {}: {estimate:?}, {truth:?}",
                    one.name
                );
            }
        }
    }
}

/// On a long ring with the rewards 1 and 1, neighbours agree with the chance e^β/(1 + e^β).
#[test]
fn a_ring_of_hundreds_settles_where_it_should_on_any_number_of_threads() {
    let ring = run("generate graphical --graph ring:300 --stage 1,0,0,1").stdout;
    let line = "simulate - --beta 1 --runs 20 --steps 6000 --every 6000 --start all=1 --paths 2 --json";
    let result = run_on(line, &ring).json();
    assert_eq!(result, run_on(&format!("{line} --threads 1"), &ring).json());
    let (last, agreeing) = (&result["curve"][1], 300.0 / (1.0 + (-1f64).exp()));
    assert_near(&result["curve"][0]["mean"], 300.0);
    assert!((number(&last["mean"]) - agreeing).abs() < 4.0 * number(&last["standard_error"]), "{last}");
    assert_eq!(
        result["ends"].as_array().unwrap().iter().map(|end| end.as_array().unwrap().len()).collect::<Vec<_>>(),
        [300; 2]
    );
    for (options, code, cause) in [
        ("", 2, "pass --beta"),
        ("--beta 1 --rule noisy", 3, "needs tables"),
        ("--beta 1 --xi 0.1", 2, "needs --rule fixed-share"),
        ("--beta 1 --runs 1e6 --steps 1e6", 3, "revisions"),
        ("--beta 1 --observe x=gap", 3, "`gap` needs the game's tables"),
    ] {
        run_on(&format!("simulate - {options}"), &ring).fails(code, &[cause]);
    }
}

/// Players without neighbours change nothing for the others, but make the game too large for tables.
#[test]
fn no_regret_learners_on_a_graph_play_as_they_do_on_tables() {
    let small = run("generate polymatrix --actions 2,3,2 --graph complete").json();
    let mut large = small.clone();
    large["polymatrix"]["actions"].as_array_mut().unwrap().extend(vec![json!(2); 40]);
    for method in ["mwu", "swap-regret"] {
        let line = format!("learn - --method {method} --rounds 200 --json");
        let [small, large] = [&small, &large].map(|game| run_on(&line, &game.to_string()).json());
        (0..3).for_each(|player| {
            assert_near(&large["players"][player]["regret"], number(&small["players"][player]["regret"]))
        });
        assert_near(&large["equilibrium_gap_in_payoffs"], number(&small["equilibrium_gap_in_payoffs"]));
    }
}
