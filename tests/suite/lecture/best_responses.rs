//! The best-response graph, its endings, and single paths.

use logitchain::dynamics::best_response::{Graph, Outcome, Path};
use logitchain::equilibrium::pure;
use logitchain::game::family;
use logitchain::{Exact, Game, Start};
use serde_json::json;

use super::{LIGHTS, drawn, each, gain, game_of};
use crate::known_chains::assert_list;
use crate::support::{Scratch, run, run_on};

/// Where `player` may go from `profile`: nowhere else, if she already responds best.
fn responses(game: &Game, player: usize, profile: usize) -> Vec<usize> {
    let gains: Vec<Exact> = (0..game.shape().counts()[player]).map(|to| gain(game, player, profile, to)).collect();
    let most = gains.iter().max().unwrap();
    let line = game.shape().line(profile, player).profiles().zip(&gains);
    if most.is_zero() { vec![profile] } else { line.filter(|(_, gain)| *gain == most).map(|(to, _)| to).collect() }
}

#[test]
fn best_responses_never_cycle_in_a_potential_game() {
    for seed in 0..90 {
        let tied = drawn(seed, 3, 4);
        let game = match seed % 4 {
            0 => family::congestion(&[3, 4, 3], 4, false, seed).unwrap().tabulate().unwrap(),
            1 => family::max_cut(7, 12, true, seed).unwrap().tabulate().unwrap(),
            _ => Game::from_potential(tied.shape().clone(), tied.utilities(0).to_vec()).unwrap(),
        };
        let (graph, potential) = (Graph::new(&game).unwrap(), game.potential().unwrap().values());
        assert_eq!((graph.cycle(), graph.closed_classes().concat()), (None, pure(&game)), "seed {seed}");
        let mut rising: Vec<usize> = (0..graph.profiles()).collect();
        rising.sort_by_key(|&at| &potential[at]);
        let mut most_moves = vec![0; rising.len()];
        for from in rising {
            for to in (0..game.shape().players()).flat_map(|i| responses(&game, i, from)).filter(|&to| to != from) {
                most_moves[to] = usize::max(most_moves[to], most_moves[from] + 1);
            }
        }
        let longest = graph.longest_path().unwrap();
        assert_eq!(Some(longest.len() - 1), most_moves.into_iter().max(), "seed {seed}");
        assert!(longest.windows(2).all(|step| graph.moves(step[0]).any(|(_, to)| to == step[1])));
        let path = Path::follow(&game, &game.shape().actions(longest[0]), usize::MAX).unwrap();
        assert!(path.outcome == Outcome::Equilibrium && pure(&game).contains(&game.shape().profile(&path.end)));
    }
}

#[test]
fn endings_match_the_law_pushed_forward_step_by_step() {
    let mut cycling = 0;
    for seed in 0..45 {
        let game = drawn(seed, 2 + seed as usize % 2, 3);
        let (size, players) = (game.shape().profiles(), game.shape().players());
        let (start, mut law) = match seed % 4 {
            0 => (Start::State(0), (0..size).map(|at| f64::from(at == 0)).collect()),
            _ => (Start::Uniform, vec![1.0 / size as f64; size]),
        };
        let endings = Graph::new(&game).unwrap().endings(&start).unwrap();
        let moves: Vec<_> =
            (0..size * players).map(|k| (k / players, responses(&game, k % players, k / players))).collect();
        let mut expected = vec![[0.0; 2]; endings.len()];
        for step in 0..3000 {
            for (ending, [chance, time]) in endings.iter().zip(&mut expected) {
                let arrived: f64 = ending.profiles.iter().map(|&at| std::mem::take(&mut law[at])).sum();
                (*chance, *time) = (*chance + arrived, *time + arrived * f64::from(step));
            }
            let before = std::mem::replace(&mut law, vec![0.0; size]);
            for (from, nexts) in &moves {
                nexts.iter().for_each(|&to| law[to] += before[*from] / (players * nexts.len()) as f64);
            }
        }
        assert!(law.iter().sum::<f64>() < 1e-15, "seed {seed}");
        for (ending, [chance, time]) in endings.iter().zip(expected) {
            approx::assert_relative_eq!(ending.probability.to_f64(), chance, max_relative = 1e-11);
            assert_eq!(ending.mean_time.is_some(), chance > 0.0);
            ending
                .mean_time
                .iter()
                .for_each(|mean| approx::assert_relative_eq!(mean.to_f64(), time / chance, max_relative = 1e-11));
            cycling += usize::from(ending.profiles.len() > 1);
        }
    }
    assert!(cycling > 0);
}

/// Each player has a dominant action, so the time is that of collecting 14 coupons.
#[test]
fn fourteen_players_take_the_coupon_collectors_time() {
    let graph = Graph::new(&game_of(&[2; 14], |player, actions| actions[player] as i64)).unwrap();
    let [ending] = &graph.endings(&Start::State(0)).unwrap()[..] else { panic!("there is one equilibrium") };
    let expected: f64 = (1..=14).map(|k| 14.0 / f64::from(k)).sum();
    assert_list(&json!([ending.probability, ending.mean_time]), &format!("1 {expected}"));
}

#[test]
fn the_traffic_lights_end_either_way() {
    let result = run(&format!("learn {LIGHTS} --method best-response --start go,go --json")).json();
    assert_eq!(result["sinks"], json!([["stop", "go"], ["go", "stop"]]));
    assert_eq!([&result["edges"], &result["longest_path_length"]], [4, 1]);
    assert_list(&each(&result["endings"], "probability"), "1/2 1/2");
    assert_list(&each(&result["endings"], "mean_time"), "1 1");
    assert_eq!(result["path"]["end"], json!(["stop", "go"]));
    run(&format!("learn {LIGHTS} --start go,wait")).fails(2, &["--start", "wait"]);
    run(&format!("learn {LIGHTS} --learning-rate 0.1")).fails(2, &["--method mwu"]);
}

#[test]
fn weighted_congestion_can_cycle() {
    let result = run("learn fixtures/weighted-cycle.json --json").json();
    assert_eq!(result["cycle"], json!([["1", "1"], ["1", "2"], ["2", "2"], ["2", "1"]]));
    assert_eq!([&result["has_potential"], &result["sinks"]], [&json!(false), &json!([])]);
    assert_eq!([&result["path"]["outcome"], &result["path"]["cycle_length"]], [&json!("cycle"), &json!(4)]);
    assert_eq!(run("learn fixtures/weighted-cycle.json --dot").stdout.matches("color=red").count(), 4);
    assert!(run("learn fixtures/weighted-cycle.json --path").stdout.contains("none is known"));
}

#[test]
fn a_path_on_a_graph_too_large_to_tabulate_ends_in_a_local_maximum() {
    let graph = family::max_cut(3000, 12_000, true, 5).unwrap();
    let path = Path::follow(&graph, &[0; 3000], usize::MAX).unwrap();
    let (mut gains, mut cut) = (vec![Exact::ZERO; 3000], Exact::ZERO);
    for edge in graph.edges() {
        let crosses = path.end[edge.ends[0]] != path.end[edge.ends[1]];
        edge.ends.iter().for_each(|&end| gains[end] += if crosses { -&edge.weight } else { edge.weight.clone() });
        cut += if crosses { edge.weight.clone() } else { Exact::ZERO };
    }
    assert!(gains.iter().all(|gain| *gain <= Exact::ZERO));
    assert_eq!(super::total(path.moves.into_iter().map(|step| step.gain)), cut);
    let crowd = run("generate congestion --players 300 --resources 20").stdout;
    let ends = |options: &str| run_on(&format!("learn - --json {options}"), &crowd).json()["path"]["outcome"].clone();
    assert_eq!([ends(""), ends("--rounds 5")], ["equilibrium", "stopped"]);
}

#[test]
fn names_stay_text_in_dot() {
    let scratch = Scratch::new();
    let game = scratch.file("game.json", r#"{"actions": [["a\"]; x [\\", "&lt;\n"]], "potential": [0, 1]}"#);
    assert_eq!(run(&format!("learn {game} -o {}", scratch.path("graph.dot").display())).code, 0);
    let dot = std::fs::read_to_string(scratch.path("graph.dot")).unwrap();
    assert!(
        dot.contains(r#"0 [label="a\"]; x [\\"];"#) && dot.contains(r#"label="&amp;lt; ", peripheries=2"#),
        "{dot}"
    );
}
