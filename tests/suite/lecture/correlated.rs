//! Correlated and coarse correlated equilibria, and the hierarchy of all the concepts.

use std::assert_matches;
use std::collections::BTreeSet;

use logitchain::equilibrium::{Correlation, Extreme, JointLaw, correlated, mixed, pure};
use logitchain::game::{Sense, Shape};
use logitchain::study::test_law;
use logitchain::{Error, Exact, Game};
use nalgebra::DMatrix;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{drawn, gain, game_of, total};

const BOTH: [Correlation; 2] = [Correlation::Fine, Correlation::Coarse];

fn masses(game: &Game, law: &JointLaw) -> Vec<Exact> {
    (0..game.shape().profiles()).map(|at| law.mass([at])).collect()
}

fn welfare(game: &Game) -> Vec<Exact> {
    let at = |at: usize| total((0..game.shape().players()).map(|player| game.utilities(player)[at].clone()));
    (0..game.shape().profiles()).map(at).collect()
}

/// The mass of each profile when the players draw from their `strategies` independently.
fn product(game: &Game, strategies: &[Vec<Exact>]) -> Vec<Exact> {
    let mass = |at| game.shape().actions(at).iter().zip(strategies).fold(Exact::ONE, |mass, (&a, own)| mass * &own[a]);
    (0..game.shape().profiles()).map(mass).collect()
}

fn double(value: &Exact) -> f64 {
    value.to_f64().value()
}

/// The best and the worst welfare, once each law is checked against the definition.
fn checked(game: &Game, correlation: Correlation, tolerance: f64) -> [f64; 2] {
    let (shape, found) = (game.shape(), correlated(game, correlation).unwrap());
    [found.best, found.worst].map(|Extreme { law, welfare: reported }| {
        let masses = masses(game, &law);
        for (player, &count) in shape.counts().iter().enumerate() {
            for (told, to) in (0..count).flat_map(|told| (0..count).map(move |to| (told, to))) {
                let applies = |at: &usize| correlation == Correlation::Coarse || shape.action(*at, player) == told;
                let gains =
                    law.support().filter(applies).map(|at| double(&masses[at]) * double(&gain(game, player, at, to)));
                assert!(gains.sum::<f64>() <= tolerance, "player {player}, from {told} to {to}");
            }
        }
        let mean = total(masses.iter().zip(welfare(game)).map(|(mass, welfare)| mass * welfare));
        assert!(double(&(mean - &reported)).abs() <= tolerance);
        double(&reported)
    })
}

#[test]
fn each_concept_lies_inside_the_next() {
    for seed in 0..36 {
        let game = drawn(seed, [2, 2, 2, 3][seed as usize % 4], [4, 6, 8, 3][seed as usize % 4]);
        let (tolerance, welfare) = (1e-11 * double(&game.payoff_range()), welfare(&game));
        let [[best, worst], [coarse_best, coarse_worst]] = BOTH.map(|kind| checked(&game, kind, tolerance));
        let nash = mixed(&game).unwrap().equilibria;
        let mut laws: Vec<Vec<Exact>> = nash.iter().map(|found| product(&game, &found.strategies)).collect();
        assert!(pure(&game).iter().all(|&at| laws.iter().any(|law| law[at].is_one())), "seed {seed}");
        for value in laws.iter().map(|law| double(&total(law.iter().zip(&welfare).map(|(mass, own)| mass * own)))) {
            let chain = [coarse_worst, worst, value, best, coarse_best];
            assert!(chain.is_sorted_by(|low, high| *low <= high + tolerance), "seed {seed}: {chain:?}");
        }
        laws.drain(1..laws.len().max(2) - 1);
        let mut narrowest = vec![2; laws.len()];
        narrowest.extend([3, 4]);
        laws.extend(BOTH.map(|kind| masses(&game, &correlated(&game, kind).unwrap().worst.law)));
        for (law, narrowest) in laws.iter().zip(narrowest) {
            let judged = test_law(&game, law, &[]).unwrap().concepts;
            let holds = [1, 0, 2, 3, 4].map(|concept| judged[concept].1.as_ref().unwrap().holds);
            assert!(holds.is_sorted() && holds[narrowest], "seed {seed}: {holds:?}");
        }
    }
}

/// Chicken, where each action has `copies` that pay alike, and last an action that costs both players
/// `penalty` unless both take it and get 5. It is never dominated, and leaves the best welfare at 21/2.
fn padded_chicken(copies: usize, penalty: i64) -> Game {
    game_of(&[2 * copies + 1; 2], |player, actions| match [actions[player] / copies, actions[1 - player] / copies] {
        [2, 2] => 5,
        [2, _] | [_, 2] => -penalty,
        [own, other] => [[6, 2], [7, 0]][own][other],
    })
}

#[test]
fn the_solvers_find_the_extremes_of_a_padded_game_however_large_its_penalty() {
    for penalty in [10, 1_000_000, 10i64.pow(12), 10i64.pow(18)] {
        let game = padded_chicken(6, penalty);
        let [best, _] = checked(&game, Correlation::Fine, 1e-10);
        assert!((best - 10.5).abs() < 1e-9, "{penalty}: {best}");
    }
}

/// The worst law mixes over a hundred profiles, so exact pivoting could not quietly stand in for a solver that failed.
#[test]
fn the_solvers_alone_finish_a_game_of_17_digits() {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let game = game_of(&[8, 8, 8], |_, _| random.random_range(0..10i64.pow(17)));
    let [[best, worst], [coarse_best, coarse_worst]] = BOTH.map(|kind| checked(&game, kind, 1e5));
    assert!(coarse_worst < worst && worst < best && best <= coarse_best + 1e5);
}

#[test]
fn scattered_penalties_do_not_hide_small_gains() {
    for seed in 0..2 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut payoff = || if random.random_bool(0.1) { -10i64.pow(15) } else { random.random_range(0..10) };
        let game = game_of(&[6, 7], |_, _| payoff());
        let best = correlated(&game, Correlation::Fine).unwrap().best;
        let judged = test_law(&game, &masses(&game, &best.law), &["correlated".parse().unwrap()]).unwrap();
        assert!(judged.concepts[0].1.as_ref().unwrap().gap.to_f64() < 1e-9, "seed {seed}");
        let (welfare, nash) = (welfare(&game), mixed(&game).unwrap().equilibria);
        assert!(nash.iter().all(|found| double(&(found.mean(game.shape(), &welfare) - &best.welfare)) < 1e-9));
    }
}

#[test]
fn only_a_coarse_equilibrium_plays_dominated_actions() {
    // The third action dominates the fourth. Some mass on matching the first two pays for using it.
    let own = [[10, -10, 0, 0], [-10, 10, 0, 0], [4, 4, 4, -1], [3, 3, 3, -2]];
    let game = game_of(&[4, 4], |player, actions| own[actions[player]][actions[1 - player]]);
    assert_eq!(checked(&game, Correlation::Fine, 1e-14)[1], 8.0);
    assert!(checked(&game, Correlation::Coarse, 1e-14)[1] < 4.0);
}

#[test]
fn one_player_with_thousands_of_actions_takes_a_best_one() {
    let game = game_of(&[5000], |_, a| (a[0] % 2000) as i64);
    for found in BOTH.map(|kind| correlated(&game, kind).unwrap()) {
        assert_eq!([found.best.welfare, found.worst.welfare], [1999.into(), 1999.into()]);
        assert_eq!(found.worst.law.support().collect::<Vec<_>>(), [1999]);
    }
}

/// No profile may be likelier than the matches in its row and its column, so the worst law is uniform.
#[test]
#[ignore = "takes ten seconds"]
fn a_large_program_is_solved_only_if_it_is_sparse() {
    let game = game_of(&[52, 52], |_, actions| i64::from(actions[0] == actions[1]));
    let worst = correlated(&game, Correlation::Fine).unwrap().worst;
    assert!((double(&worst.welfare) - 2.0 / 52.0).abs() < 1e-11);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let dense = game_of(&[64, 64], |_, _| random.random_range(0..10_000));
    assert_matches!(correlated(&dense, Correlation::Fine), Err(Error::Limit(_)));
}

/// The vertices of the correlated polytope, and its dimension. An onlooker with one action changes no
/// constraint, and her payoffs turn the welfare in any direction.
pub(super) fn polytope(game: &Game, directions: usize) -> (usize, usize) {
    let (shape, welfare, mut random) = (game.shape(), welfare(game), ChaCha8Rng::seed_from_u64(0));
    let watched = Shape::new([shape.counts(), &[1]].concat()).unwrap();
    let mut vertices = BTreeSet::new();
    for _ in 0..directions {
        let mut tables: Vec<_> = (0..shape.players()).map(|player| game.utilities(player).to_vec()).collect();
        tables.push(welfare.iter().map(|own| Exact::from(random.random_range(0..1 << 20)) - own).collect());
        let turned = Game::from_payoffs(watched.clone(), Sense::Utilities, tables).unwrap();
        let found = correlated(&turned, Correlation::Fine).unwrap();
        vertices.extend([found.best, found.worst].map(|extreme| masses(game, &extreme.law)));
    }
    let entries = vertices.iter().flatten().map(double);
    (vertices.len(), DMatrix::from_iterator(shape.profiles(), vertices.len(), entries).rank(1e-9) - 1)
}

#[test]
fn the_battle_of_the_sexes_has_five_extreme_correlated_equilibria() {
    let game = game_of(&[2, 2], |player, a| if a[0] == a[1] { 2 + i64::from(a[0] == player) } else { 0 });
    assert_eq!(polytope(&game, 60), (5, 3));
}
