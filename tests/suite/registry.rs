//! A user's rule in every study, and options that have no effect.

use std::path::Path;

use logitchain::claims::{Claim, Verdict};
use logitchain::dynamics::{Anonymous, Beta, Guarantees, Protocol, RuleSpec, rules};
use logitchain::game::{Shape, family};
use logitchain::number::Scalar;
use logitchain::param::{BETA, Domain, Fallback, Param, Range};
use logitchain::study::{self, CurveOptions, GameSource, LandscapeOptions, OptionSet, Settings, SimulateOptions};
use logitchain::study::{Study, Subject, Sweep, SweepOptions};
use logitchain::{Error, Exact, Game, Rule};
use serde_json::{Value, json};

/// Takes action b in proportion to its weight, times `bias` if b is the first. It forgets to divide if `bias` is 0.
#[derive(Clone)]
struct Biased(Beta, Exact);

impl Rule for Biased {
    fn beta(&self) -> &Beta {
        &self.0
    }

    fn choose<S: Scalar>(&self, weights: &[S], _current: usize, bits: usize) -> Vec<S> {
        let mut weights = weights.to_vec();
        if self.1.is_zero() {
            return weights;
        }
        weights[0] = weights[0].clone() * S::from_exact(&self.1, bits);
        let total = weights.iter().fold(S::zero(), |total, weight| total + weight);
        weights.into_iter().map(|weight| weight / &total).collect()
    }

    fn guarantees(&self) -> Guarantees {
        Guarantees { explores: true, ..Guarantees::default() }
    }
}

impl Anonymous for Biased {}

const BIAS: Param = Param {
    key: "bias",
    symbol: "b",
    doc: "",
    domain: Domain::Number(Range::NonNegative),
    default: Fallback::Value("3"),
};

static BIASED: &RuleSpec = &RuleSpec::new("biased", &[&BIAS], |beta, values| {
    Ok(Protocol::anonymous(Biased(Beta::new(beta)?, values.number(&BIAS)?)))
});

fn game() -> Game {
    Game::from_potential(Shape::new(vec![2, 2]).unwrap(), [0, 1, 2, 4].map(Into::into).into()).unwrap()
}

fn at(beta: i32) -> Study {
    Study::new(game(), Settings::default().with(&BETA, beta)).unwrap()
}

fn as_json(result: impl serde::Serialize) -> Value {
    serde_json::to_value(result).unwrap()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= 1e-12 * expected.abs(), "{found} is not {expected}");
}

/// The law is ∝ bias^(players on the first action) · e^{βΦ}: at β = 0, 9:3:3:1.
#[test]
fn a_users_rule_reaches_every_study() {
    let study = at(0);
    let law = as_json(study::stationary(&study, Some(BIASED)).unwrap());
    assert_eq!((&law["rule"], law["bias"].as_f64()), (&json!("biased"), Some(3.0)));
    assert_near(&law["stationary"][0], 9.0 / 16.0);

    let analysis = as_json(study::analyze(&study, &[BIASED], &[]).unwrap());
    assert_near(&analysis["rules"][0]["expected_potential"], 13.0 / 16.0);
    // Every built-in rule is uniform at β = 0, and this one is not.
    assert_near(&analysis["rules"][0]["stationary_distance_l2"], 0.375);

    let check = study::check(
        &at(1),
        &["lemma-8", "lemma-5-corrected", "lemma-4"].map(|id| Claim::named(id).unwrap()),
        &[BIASED],
    );
    let claims = check.unwrap().claims;
    let verdict = |id: &str| claims.iter().find(|finding| finding.id == id).unwrap().verdict;
    assert_eq!(
        ["lemma-8", "lemma-5-corrected", "lemma-4"].map(verdict),
        [Verdict::Holds, Verdict::Holds, Verdict::NotApplicable]
    );

    let options = CurveOptions { rules: vec![BIASED], times: vec![1000.into()], ..CurveOptions::default() };
    assert_near(&as_json(study::curve(&study, &options).unwrap())["curve"][0]["optimal_mass"], 1.0 / 16.0);
    assert_near(&as_json(study::matrix(&study, Some(BIASED)).unwrap())["matrix"][0][0], 0.75);
    let runs = study::simulate(&study, &SimulateOptions { rule: Some(BIASED), steps: 30.into(), ..Default::default() });
    assert!((500..625).contains(&runs.unwrap().counts[0]));
    let landscape = study::landscape(&study, &LandscapeOptions { rule: Some(BIASED), ..Default::default() }).unwrap();
    assert!(landscape.stochastically_stable.is_none());
    // The regret (36 + 9x + 6x²)/(9 + 3x + 3x² + x⁴), with x = e^β, has fallen to εs = 0.2 there.
    let x = landscape.tuning.least_beta.unwrap().to_f64().exp();
    assert!(((36.0 + 9.0 * x + 6.0 * x * x) / (9.0 + 3.0 * x + 3.0 * x * x + x.powi(4)) - 0.2).abs() < 1e-9);
}

#[test]
fn a_users_option_is_an_axis_of_a_sweep() {
    let sweep = Sweep::new(SweepOptions {
        games: vec![GameSource::given("game".into(), Ok(game().into()))],
        axes: vec![(&BIAS, vec![1.into(), 3.into()]), (&BETA, vec![0.into()])],
        rules: vec![BIASED],
        only: vec!["mu_min".parse().unwrap()],
        ..SweepOptions::default()
    });
    let result = as_json(sweep.unwrap().run(Vec::new(), |_| Ok(())).unwrap());
    for (row, (bias, least)) in [(1.0, 0.25), (3.0, 0.0625)].into_iter().enumerate() {
        assert_near(&result["rows"][row]["bias"], bias);
        assert_near(&result["rows"][row]["mu_min"], least);
    }
    assert_eq!(result["notes"], json!([]));
}

#[test]
fn a_users_rule_is_checked() {
    let refusal = |subject: Subject, bias: i32, rule| {
        let study = Study::new(subject, Settings::default().with(&BETA, 0).with(&BIAS, bias));
        match study.and_then(|study| study::stationary(&study, Some(rule))) {
            Err(Error::Input(message)) => message,
            _ => panic!("it is not refused"),
        }
    };
    assert_eq!(refusal(game().into(), -1, BIASED), "bias: b is -1, but it cannot be negative");
    let on_profiles = refusal(game().into(), 0, BIASED);
    assert!(
        on_profiles.starts_with("player 1 at the profile 1,1: the rule gives chances that sum to 2"),
        "{on_profiles}"
    );
    assert!(refusal(Subject::Symmetric(family::funnel(30, 2, 3).unwrap()), 0, BIASED).contains("sum to 2"));
    static IMPOSTOR: &RuleSpec =
        &RuleSpec::new("binary", &[], |beta, _| logitchain::LogLinear::new(beta).map(Protocol::new));
    assert!(refusal(game().into(), 1, IMPOSTOR).contains("built-in"));
}

/// The exit code, and standard output followed by standard error.
fn run(words: &str) -> (i32, String) {
    let words = words.replace("GAME", "fixtures/overshoot-2x2.json");
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_logitchain")).args(words.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn an_option_with_no_effect_gets_a_note() {
    for (command, idle) in [
        ("stationary GAME --beta 1 --start 1,2 --epsilon 0.1 --seed 0", "start epsilon seed"),
        ("stationary GAME --epsilon 0.1 --rule noisy --seed 1 --xi 0.01", "xi"),
        ("matrix GAME --beta 1 --start 1,2", "start"),
        ("simulate GAME --beta 1 --runs 2 --steps 2 --start 1,2 --seed 3 --digits 20", "digits"),
        ("curve GAME --beta 1 --times 1 --start 1,2 --seed 3", "seed"),
        ("curve GAME --beta 1 --times 1 --simulate 2 --seed 3", ""),
        (
            "analyze GAME --beta 1 --only gap --start 1,2 --target 1,1 --epsilon 0.1 --alpha 2",
            "start target epsilon alpha",
        ),
        ("analyze GAME --beta 1 --only hitting_time --start 1,2 --target 1,1 --seed 2", ""),
        ("check GAME --claim lemma-4 --rule binary --start 1,2 --noise-bound 0.1", "start noise-bound"),
        ("compare GAME GAME --beta 1 --epsilon 0.1", "epsilon"),
        ("landscape GAME --seed 1 --start 1,2", "seed"),
        ("generate funnel --players 2 --radius 1 --seed 1", "seed"),
        ("sweep --family random --actions 2 --radius 1,2 --rule binary --xi 0.1 --seed 1 --only gap", "radius xi"),
        ("sweep GAME --rule binary --beta 1 --seed 1,2 --epsilon 0.1 --start 1,1 --only gap", "seed epsilon start"),
        ("sweep --family random,wells --actions 2 --wells 1 --beta 1 --xi 0.1 --only gap", ""),
        ("learn GAME --method mwu --rounds 5 --seed 1", "seed"),
        ("learn GAME --start 1,1 --seed 1", "seed"),
        ("learn GAME --dot --start 1,1 --rounds 3", "start rounds"),
        ("learn GAME --seed 1", ""),
    ] {
        let (code, text) = run(command);
        let noted = text.lines().filter_map(|line| line.split_once(" has no effect")?.0.rsplit_once("--"));
        let mut noted: Vec<&str> = noted.map(|(_, flag)| flag).collect();
        let mut expected: Vec<&str> = idle.split_whitespace().collect();
        noted.sort_unstable();
        expected.sort_unstable();
        assert_eq!((code, noted), (0, expected), "{command}\n{text}");
    }
}

#[test]
fn an_option_that_would_seem_to_change_the_answer_is_refused() {
    let targets = ["stationary", "spectrum", "simulate", "matrix", "landscape", "compare GAME"]
        .map(|command| (format!("{command} GAME"), "--target 1,1"));
    let families =
        [("random", "--delta 0.2"), ("planted", "--wells 2"), ("funnel", "--weighted"), ("max-cut", "--radius 1")]
            .map(|(family, option)| (format!("generate {family}"), option));
    for (command, option) in targets.into_iter().chain(families) {
        let (code, text) = run(&format!("{command} {option}"));
        let flag = option.split(' ').next().unwrap();
        assert!(code == 2 && text.contains(&format!("takes no {flag}\n")), "{command}: {text}");
    }
}

#[test]
fn the_help_lists_every_rule_and_option() {
    for (command, set) in [("analyze", OptionSet::Chain), ("generate", OptionSet::Family), ("sweep", OptionSet::Sweep)]
    {
        let (_, help) = run(&format!("{command} --help"));
        assert!(
            set.params().iter().all(|param| help.contains(&format!("--{}", param.key.replace('_', "-")))),
            "{help}"
        );
        assert!(set == OptionSet::Family || rules::ALL.iter().all(|rule| help.contains(rule.name())), "{help}");
        for param in set.params() {
            assert!(!matches!(param.default, Fallback::Value(text) if param.parse(text).is_err()), "{}", param.key);
        }
    }
}

/// The ids are those that version 0.1.0 wrote.
#[test]
fn the_ids_of_a_sweep_stay() {
    let (_, rows) = run("sweep --family wells --players 2 --actions 2 --delta 0.2 --wells 2 --seed 3 --beta 1,2 \
        --noise-bound 0.1 --alpha 2 --rule noisy,fixed-share --only mu_min");
    let starts: Vec<&str> = rows.lines().filter_map(|line| line.split_once(',')).map(|(id, _)| id).take(5).collect();
    assert_eq!(starts, ["id", "rcbdb81351dfc0a69", "rb5357d501c886a53", "r3300158cd4f357f8", "re259aa04d19b1fba"]);
    assert!(
        rows.starts_with("id,game,players,actions,delta,wells,seed,epsilon,beta,xi,noise_bound,alpha,rule"),
        "{rows}"
    );
}

/// Half of the uniform start is caught 2ε below the maximum, so at a large β the regret rests on ε.
/// The least time, 74, is that of pushing the law forward step by step at each β from 10 to 30, in steps of 0.1.
#[test]
fn the_search_for_the_fastest_beta_does_not_decide_ties() {
    let game = family::planted(Shape::new(vec![3, 3]).unwrap(), "0.1", 7).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    logitchain::AnyGame::from(game).write(&path).unwrap();
    let (code, log) = run(&format!("landscape {} --json -v", path.display()));
    assert!(code == 0 && log.contains("\"fastest_time\": 74,"), "{log}");
    assert!(!log.contains("arbitrary precision"), "{log}");
}

#[test]
fn flags_are_named_only_by_the_command_line() {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    let mut found = Vec::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            let entries = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
            paths.extend(entries.filter(|path| !path.ends_with("cli")));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let is_flag = |(at, _): (usize, &str), line: &str| {
                line[at + 2..].starts_with(|next: char| next.is_ascii_lowercase()) && !line[..at].ends_with(['-', '!'])
            };
            let names_flag = |line: &&str| line.match_indices("--").any(|dashes| is_flag(dashes, line));
            let lines = code.lines().filter(|line| !line.trim_start().starts_with("//")).filter(names_flag);
            found.extend(lines.map(|line| format!("{}: {}", path.display(), line.trim())));
        }
    }
    assert!(found.is_empty(), "use logitchain::spelling in place of these flags:\n{}", found.join("\n"));
}
