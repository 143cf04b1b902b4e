//! The graph, its endings and single paths, against their definitions.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{Graph, Outcome, Path};
use crate::chain::Start;
use crate::equilibrium::pure;
use crate::game::{Game, Sense, Shape, family};
use crate::number::Exact;

/// Generic payoffs, payoffs with many ties, and payoffs of 0 and 1, by turns.
fn drawn(seed: u64, players: usize, most_actions: usize) -> Game {
    let (mut random, fewest) = (ChaCha8Rng::seed_from_u64(seed), 1 + (seed % 5).min(1) as usize);
    let shape = Shape::new((0..players).map(|_| random.random_range(1..=most_actions).max(fewest)).collect()).unwrap();
    let mut payoff = |_| Exact::from(random.random_range(0..[10_000i64, 4, 2][seed as usize % 3]));
    let tables = (0..players).map(|_| (0..shape.profiles()).map(&mut payoff).collect()).collect();
    Game::from_payoffs(shape, Sense::Utilities, tables).unwrap()
}

/// Where `player` may go from `profile`: nowhere else, if she already responds best.
fn responses(game: &Game, player: usize, profile: usize) -> Vec<usize> {
    let (utility, line) = (game.utilities(player), game.shape().line(profile, player));
    let most = line.profiles().map(|to| &utility[to]).max().unwrap();
    if utility[profile] == *most { vec![profile] } else { line.profiles().filter(|&to| utility[to] == *most).collect() }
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
    let ones = (0..1u32 << 14).map(|profile| profile.count_ones().into()).collect();
    let graph = Graph::new(&Game::from_potential(Shape::new(vec![2; 14]).unwrap(), ones).unwrap()).unwrap();
    let [ending] = &graph.endings(&Start::State(0)).unwrap()[..] else { panic!("there is one equilibrium") };
    let expected: f64 = (1..=14).map(|k| 14.0 / f64::from(k)).sum();
    approx::assert_relative_eq!(ending.probability.to_f64(), 1.0, max_relative = 1e-12);
    approx::assert_relative_eq!(ending.mean_time.as_ref().unwrap().to_f64(), expected, max_relative = 1e-12);
}

#[test]
fn a_path_on_a_graph_too_large_to_tabulate_ends_in_a_local_maximum() {
    let graph = family::max_cut(3000, 12_000, true, 5).unwrap();
    let path = Path::follow(&graph, &[0; 3000], usize::MAX).unwrap();
    let (mut gains, mut cut) = (vec![Exact::ZERO; 3000], Exact::ZERO);
    for edge in graph.0.edges() {
        let crosses = path.end[edge.ends[0]] != path.end[edge.ends[1]];
        edge.ends.iter().for_each(|&end| gains[end] += if crosses { -&edge.weight } else { edge.weight.clone() });
        cut += if crosses { edge.weight.clone() } else { Exact::ZERO };
    }
    assert!(gains.iter().all(|gain| *gain <= Exact::ZERO));
    assert_eq!(path.moves.into_iter().fold(Exact::ZERO, |total, step| total + step.gain), cut);
}
