//! Pure, strong and mixed Nash equilibria against their definitions.

use std::assert_matches;
use std::collections::BTreeSet;

use logitchain::equilibrium::{MixedEquilibrium, mixed, pure};
use logitchain::study::{Concept, equilibria};
use logitchain::{Error, Exact, Game};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{drawn, gain, game_of, total};

/// The most that a player gains by deviating, summed profile by profile.
fn regret(game: &Game, found: &MixedEquilibrium) -> Exact {
    assert!(found.strategies.iter().all(|own| total(own.clone()).is_one() && own.iter().all(|p| *p >= Exact::ZERO)));
    let shape = game.shape();
    let mass = |at| shape.actions(at).iter().zip(&found.strategies).fold(Exact::ONE, |mass, (&a, own)| mass * &own[a]);
    let law: Vec<(usize, Exact)> =
        (0..shape.profiles()).map(|at| (at, mass(at))).filter(|(_, p)| !p.is_zero()).collect();
    let deviations = (0..shape.players()).flat_map(|player| (0..shape.counts()[player]).map(move |to| (player, to)));
    deviations.map(|(player, to)| total(law.iter().map(|(at, p)| p * gain(game, player, *at, to)))).max().unwrap()
}

/// The one solution of these equations, each with its right-hand side last, by Gauss and Jordan.
fn solve(mut rows: Vec<Vec<Exact>>) -> Option<Vec<Exact>> {
    for k in 0..rows.len() {
        let usable = (k..rows.len()).find(|&row| !rows[row][k].is_zero())?;
        rows.swap(k, usable);
        let top: Vec<Exact> = rows[k].iter().map(|entry| entry / &rows[k][k]).collect();
        for row in &mut rows {
            *row = row.iter().zip(&top).map(|(entry, top)| entry - &row[k] * top).collect();
        }
        rows[k] = top;
    }
    rows.iter().map(|row| row.last().cloned()).collect()
}

/// Each strategy of `player` that a choice of unplayed actions and of best replies pins down.
fn corners(game: &Game, player: usize) -> BTreeSet<Vec<Exact>> {
    let (own, other) = (game.shape().counts()[player], game.shape().counts()[1 - player]);
    let payoff = |a: usize, reply: usize| {
        game.utilities(1 - player)[if player == 0 { a * other + reply } else { reply * own + a }].clone()
    };
    let equation = |label: usize| match label.checked_sub(own) {
        None => (0..own + 2).map(|a| u8::from(a == label).into()).collect(),
        Some(reply) => (0..own).map(|a| payoff(a, reply)).chain([-Exact::ONE, Exact::ZERO]).collect(),
    };
    let corner = |labels: u32| {
        let sum = (0..own + 2).map(|a| u8::from(a != own).into()).collect();
        let mut x =
            solve((0..own + other).filter(|label| labels >> label & 1 == 1).map(equation).chain([sum]).collect())?;
        let value = x.pop()?;
        let is_best = (0..other).all(|reply| total((0..own).map(|a| &x[a] * payoff(a, reply))) <= value);
        (is_best && x.iter().all(|p| *p >= Exact::ZERO)).then_some(x)
    };
    (0..1u32 << (own + other)).filter(|labels| labels.count_ones() as usize == own).filter_map(corner).collect()
}

#[test]
fn extreme_equilibria_are_those_of_a_brute_force_search() {
    for seed in 0..240 {
        let game = drawn(seed, 2, 5);
        let (xs, ys) = (corners(&game, 0), corners(&game, 1));
        let pairs = xs.iter().flat_map(|x| ys.iter().map(move |y| vec![x.clone(), y.clone()]));
        let pairs = pairs.map(|strategies| MixedEquilibrium { strategies, regret: Exact::ZERO });
        let expected: Vec<_> = pairs.filter(|pair| regret(&game, pair).is_zero()).map(|pair| pair.strategies).collect();
        let mut found: Vec<_> = mixed(&game).unwrap().equilibria.into_iter().map(|found| found.strategies).collect();
        found.sort();
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn coordination_has_an_equilibrium_for_each_set_of_actions() {
    let game = game_of(&[8, 8], |_, a| if a[0] == a[1] { 10i64.pow(17) + a[0] as i64 } else { 0 });
    let found = mixed(&game).unwrap();
    assert_eq!((found.equilibria.len(), found.complete), (255, true));
    assert!(found.equilibria.iter().step_by(17).all(|found| regret(&game, found).is_zero()));
}

#[test]
fn a_long_thin_game_is_listed_whichever_player_is_long() {
    for counts in [[300, 4], [4, 300]] {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let game = game_of(&counts, |_, _| random.random_range(0..1_000_000_000));
        let found = mixed(&game).unwrap().equilibria;
        // A generic game has an odd number of equilibria.
        assert!(found.len() % 2 == 1 && found.iter().all(|found| regret(&game, found).is_zero()));
    }
}

#[test]
fn one_player_has_her_best_actions_unless_they_are_too_many_to_list() {
    let found = mixed(&game_of(&[5000], |_, a| (a[0] % 2000) as i64)).unwrap().equilibria;
    let played: Vec<_> = found.iter().map(|found| found.strategies[0].iter().position(Exact::is_one)).collect();
    assert_eq!(played, [Some(1999), Some(3999)]);
    assert_matches!(mixed(&game_of(&[5000], |_, _| 0)), Err(Error::Limit(_)));
}

#[test]
fn too_many_pure_equilibria_refuse_the_list_of_mixed_ones() {
    assert_matches!(mixed(&game_of(&[136, 136], |_, _| 0)), Err(Error::Limit(cause)) if cause.contains("18496"));
}

#[test]
fn more_players_get_at_least_one_equilibrium_with_its_true_regret() {
    for seed in 0..24 {
        let game = drawn(seed, 3 + seed as usize % 2, 3 - seed as usize % 2);
        let found = mixed(&game).unwrap();
        assert!(!found.complete && !found.equilibria.is_empty());
        for found in &found.equilibria {
            assert_eq!(regret(&game, found), found.regret, "seed {seed}");
            assert!(&found.regret * Exact::from(10u64.pow(12)) <= game.payoff_range(), "seed {seed}");
        }
    }
}

#[test]
fn pure_and_strong_equilibria_follow_their_definitions() {
    let mut verdicts = [0, 0];
    for seed in 0..150 {
        let game = drawn(seed, 2 + seed as usize % 4 % 3, 3);
        let (shape, players) = (game.shape(), 0..game.shape().players());
        let breaks = |members: &[usize], from: usize, to: usize| {
            let change = |&i: &usize| game.utilities(i)[to].cmp(&game.utilities(i)[from]);
            players.clone().all(|i| members.contains(&i) || shape.action(from, i) == shape.action(to, i))
                && members.iter().map(change).all(|change| change.is_ge())
                && members.iter().map(change).any(|change| change.is_gt())
        };
        let fewest = |from: usize| {
            let sets =
                (1..1 << players.end).map(|set| players.clone().filter(|i| set >> i & 1 == 1).collect::<Vec<_>>());
            sets.filter(|set| (0..shape.profiles()).any(|to| breaks(set, from, to))).map(|set| set.len()).min()
        };
        let stable = pure(&game);
        assert_eq!(stable, (0..shape.profiles()).filter(|&at| fewest(at) != Some(1)).collect::<Vec<_>>());
        let broken = equilibria(&game, &[Concept::Strong]).unwrap().not_strong.unwrap();
        for &from in &stable {
            let breach = broken.iter().find(|breach| breach.profile == game.profile_names(from));
            assert_eq!(breach.map(|breach| breach.coalition.len()), fewest(from), "seed {seed}");
            verdicts[usize::from(breach.is_some())] += 1;
            let Some(breach) = breach else { continue };
            let to = (0..shape.profiles()).find(|&to| game.profile_names(to) == breach.to).unwrap();
            assert!(breaks(&breach.coalition.iter().map(|player| player - 1).collect::<Vec<_>>(), from, to));
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}
