//! The compact forms against their definitions, which are worked out here from the JSON alone.

use logitchain::game::{Design, Sense, Shape};
use logitchain::number::parse_exact;
use logitchain::{Exact, Game};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::{PATH, analyzed, drawn_coverage, game, run_on};

fn exact(value: &Value) -> Exact {
    parse_exact(&value.as_str().map_or_else(|| value.to_string(), String::from)).unwrap()
}

fn total(terms: impl IntoIterator<Item = Exact>) -> Exact {
    terms.into_iter().fold(Exact::ZERO, |total, term| total + term)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn index(value: &Value) -> usize {
    value.as_u64().unwrap() as usize - 1
}

/// Each player's utility at `at`, and the welfare.
fn by_definition(json: &Value, at: &[usize]) -> (Vec<Exact>, Exact) {
    let (kind, form) = json.as_object().unwrap().iter().next().unwrap();
    let mut utilities = vec![Exact::ZERO; at.len()];
    match &**kind {
        "graphical" => list(&form["edges"]).iter().for_each(|edge| {
            for [own, other] in [[0, 1], [1, 0]].map(|ends| ends.map(|end| index(&edge[end]))) {
                utilities[own] += exact(&form["matrix"][at[own]][at[other]]) * exact(&edge[2]);
            }
        }),
        "polymatrix" => list(&form["edges"]).iter().for_each(|edge| {
            let ends = [0, 1].map(|end| index(&edge["players"][end]));
            (0..2).for_each(|side| utilities[ends[side]] += exact(&edge["utilities"][side][at[ends[0]]][at[ends[1]]]));
        }),
        "population" => (0..at.len()).for_each(|own| {
            let met =
                (0..at.len()).filter(|&other| other != own).map(|other| exact(&form["matrix"][at[own]][at[other]]));
            utilities[own] = total(met) / Exact::from(at.len() - 1);
        }),
        _ => {
            let covered = |player: usize| list(&form["players"][player]["strategies"][at[player]]);
            let users = |name: &str| (0..at.len()).filter(|&player| covered(player).contains(&json!(name))).count();
            let worth = |name: &str, users| {
                list(&form["resources"][name]).iter().take(users).next_back().map_or(Exact::ZERO, exact)
            };
            let welfare = total(["a", "b", "c"].map(|name| worth(name, users(name))));
            let share = |name: &str| match form["utility"].as_str() {
                Some("marginal") => worth(name, users(name)) - worth(name, users(name) - 1),
                _ => worth(name, users(name)) / Exact::from(users(name)),
            };
            let utility = |player| match form["utility"] == "identical" {
                true => welfare.clone(),
                false => total(covered(player).iter().map(|name| share(name.as_str().unwrap()))),
            };
            return ((0..at.len()).map(utility).collect(), welfare);
        }
    }
    (utilities.clone(), total(utilities))
}

/// With `huge` numbers, no common denominator fits in a machine integer.
fn drawn(seed: u64) -> Value {
    let (random, is_huge) = (&mut ChaCha8Rng::seed_from_u64(seed), seed % 7 == 6);
    let table = |random: &mut ChaCha8Rng, rows: usize, columns: usize| -> Vec<Vec<String>> {
        let mut entry = |_| match random.random_range(-4..5) {
            top if is_huge && top % 2 == 0 => format!("{top}e-45"),
            top => format!("{top}/{}", random.random_range(1..4)),
        };
        (0..rows).map(|_| (0..columns).map(&mut entry).collect()).collect()
    };
    let (players, actions) = (random.random_range(2..=5), random.random_range(1..=3));
    // Edges may repeat, in either direction.
    let pair = |random: &mut ChaCha8Rng| {
        let first = random.random_range(0..players);
        [first, (first + random.random_range(1..players)) % players]
    };
    let edges = 0..random.random_range(0..7);
    match seed % 4 {
        0 => {
            let edge = |_| Some(pair(random)).map(|[i, j]| json!([i + 1, j + 1, table(random, 1, 1)[0][0]]));
            let edges: Vec<_> = edges.map(edge).collect();
            json!({"graphical": {"players": players, "edges": edges, "matrix": table(random, actions, actions)}})
        }
        1 => {
            let counts: Vec<usize> = (0..players).map(|_| random.random_range(1..=3)).collect();
            let edge = |_| {
                let [i, j] = pair(random);
                let first = table(random, counts[i], counts[j]);
                let second = if seed % 8 == 1 { first.clone() } else { table(random, counts[i], counts[j]) };
                json!({"players": [i + 1, j + 1], "utilities": [first, second]})
            };
            json!({"polymatrix": {"edges": edges.map(edge).collect::<Vec<_>>(), "actions": counts}})
        }
        2 => json!({"population": {"size": players.min(4), "matrix": table(random, actions, actions)}}),
        _ => drawn_coverage(random, Design::NAMES[seed as usize / 4 % 3], false),
    }
}

/// The same game as plain tables.
fn tables(json: &Value) -> Game {
    let shape = Shape::new(game(json).playable().counts()).unwrap();
    let (utilities, welfare): (Vec<_>, _) =
        (0..shape.profiles()).map(|at| by_definition(json, &shape.actions(at))).unzip();
    let of = |player: usize| utilities.iter().map(|all: &Vec<Exact>| all[player].clone()).collect();
    let game = Game::from_payoffs(shape.clone(), Sense::Utilities, (0..shape.players()).map(of).collect()).unwrap();
    game.with_welfare(welfare).unwrap()
}

#[test]
fn tables_and_positions_follow_the_definitions() {
    for seed in 0..120 {
        let json = drawn(seed);
        let (any, plain) = (game(&game(&json).to_json()), tables(&json));
        let (lazy, playable, shape) = (any.tabulate().unwrap(), any.playable(), plain.shape());
        assert_eq!((lazy.welfare(), lazy.payoff_range()), (plain.welfare(), plain.payoff_range()), "{json}");
        assert_eq!(lazy.potential().is_ok(), plain.potential().is_ok(), "{json}");
        if let Ok(potential) = lazy.potential() {
            let verified = plain.clone().with_potential(potential.values().to_vec()).unwrap();
            assert!(verified.potential().unwrap().defect().is_zero(), "{json}");
        }
        let mut position = playable.position(&shape.actions(0));
        for (profile, actions) in (0..shape.profiles()).map(|profile| (profile, shape.actions(profile))) {
            actions.iter().enumerate().for_each(|(player, &action)| position.switch(player, action));
            for (player, &action) in actions.iter().enumerate() {
                let truth = &plain.utilities(player)[profile];
                assert_eq!(
                    (&lazy.utilities(player)[profile], &position.utility(player, action)),
                    (truth, truth),
                    "{json}"
                );
            }
            assert_eq!(playable.welfare_at(&actions), plain.welfare()[profile], "{json}");
            if let Some(potential) = playable.potential_at(&actions) {
                assert_eq!(potential, lazy.potential().unwrap().values()[profile], "{json}");
            }
        }
    }
}

#[test]
fn what_is_read_off_a_form_is_what_its_tables_give() {
    let fields = "local_change,interaction,max_degree,cutwidth,has_dominant_actions,is_ising,max_welfare,\
                  worst_nash_welfare,expected_welfare";
    let ising = json!({"population": {"size": 3, "matrix": [[2, -2], [-2, 2]]}});
    for json in (0..32).map(drawn).chain([ising]) {
        let options = format!("--rule log-linear --beta 1 --only {fields}");
        let plain = logitchain::AnyGame::from(tables(&json)).to_json();
        let [own, truth] = [json.to_string(), plain].map(|text| analyzed(&options, &text));
        for field in fields.split(',') {
            let is_near = own[field].as_f64().zip(truth[field].as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-11);
            assert!(own[field] == truth[field] || is_near, "{field}: {} and {} in {json}", own[field], truth[field]);
        }
    }
}

#[test]
fn the_potential_of_a_graphical_game_is_its_symmetric_part() {
    // [[4, 0], [3, 2]] is [[4, 3], [3, 5]] less 3 against a hare.
    let lazy = game(&PATH).tabulate().unwrap();
    let expected = ["6", "5.5", "4.5", "5.5", "5", "4.5", "6.5", "7.5"].map(|text| parse_exact(text).unwrap());
    assert_eq!(lazy.potential().unwrap().values()[..], expected);
    assert_eq!(lazy.profile_names(1), ["stag", "stag", "hare"]);
}

#[test]
fn a_game_of_a_million_profiles_opens_without_its_utilities() {
    let edges: Vec<[usize; 2]> = (1..=20).map(|player| [player, player % 20 + 1]).collect();
    let ring = game(&json!({"graphical": {"edges": edges, "matrix": [[1, -1], [-1, 1]]}})).tabulate().unwrap();
    let potential = ring.potential().unwrap();
    assert_eq!((potential.max(), potential.min(), ring.payoff_range()), (&20.into(), &(-20).into(), 4.into()));
    assert!(ring.has_common_gains() && std::sync::Arc::ptr_eq(ring.gains(7), potential.values()));
}

#[test]
fn a_key_that_is_close_to_a_form_not_in_use_is_passed_over() {
    assert_eq!(game(&r#"{"potential": [0, 1], "average": 0.5}"#).notes(), ["keys that were passed over: `average`"]);
    run_on("convert -", r#"{"potential": [0, 1], "wellfare": [1, 0]}"#).fails(2, &["is it `welfare`?"]);
}

#[test]
fn a_mistake_is_refused_with_its_place() {
    let pair = |edge: &str| format!(r#"{{"polymatrix": {{"actions": [2, 1], "edges": [{edge}]}}}}"#);
    let cover = |rest: &str| format!(r#"{{"coverage": {{"resources": {{"a": [1]}}, {rest}}}}}"#);
    let cases: [(String, i32, &str); 16] = [
        (r#"{"graphical": {"edges": [[1, 1]], "matrix": [[1]]}}"#.into(), 2, "edge 1 joins a player to herself"),
        (r#"{"graphical": {"edges": [[0, 1]], "matrix": [[1]]}}"#.into(), 2, "column 27: there is no vertex 0"),
        (r#"{"graphical": {"players": 2, "edges": [[1, 3]], "matrix": [[1]]}}"#.into(), 2, "outside the 2 vertices"),
        (r#"{"graphical": {"edges": [[1, 2]], "matrix": [[1, 2]]}}"#.into(), 2, "column 45: the matrix is 1×2"),
        (r#"{"graphical": {"edges": [], "matrix": [[1]]}}"#.into(), 2, "at least one player"),
        (r#"{"graphical": {"players": 1e9, "edges": [], "matrix": [[1]]}}"#.into(), 3, "the limit is 10000000"),
        (r#"{"polymatrix": {"actions": [1e12], "edges": []}}"#.into(), 3, "actions in all"),
        (pair(r#"{"players": [1, 3], "utilities": []}"#), 2, "there is no player 3"),
        (
            pair(r#"{"players": [1, 2], "utilities": [[[1], [2]], [[1, 2]]]}"#),
            2,
            "the table is 1×2, but the game is 2×1",
        ),
        (r#"{"population": {"size": 1, "matrix": [[1]]}}"#.into(), 2, "at least two agents"),
        (r#"{"population": {"size": 3, "matrix": [[1]], "actions": ["a", "b"]}}"#.into(), 2, "there are 2 actions"),
        (r#"{"population": {"size": 3, "matrix": [[1]]}, "welfare": [1, 2]}"#.into(), 2, "1 count vectors"),
        (cover(r#""utility": "fair", "players": []"#), 2, "`fair` is not a utility design"),
        (cover(r#""players": [{"strategies": [["a"]]}]"#), 2, "`utility` is missing"),
        (cover(r#""utility": "marginal", "players": [{"strategies": [["b"]]}]"#), 2, "there is no resource `b`"),
        (r#"{"potential": [[1, 2], [3, 4]], "welfare": [[1, 2]]}"#.into(), 2, "welfare is 1×2, but the game is 2×2"),
    ];
    cases.into_iter().for_each(|(text, code, cause)| run_on("convert -", &text).fails(code, &[cause]));
}
