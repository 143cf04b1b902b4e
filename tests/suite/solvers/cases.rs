//! Seeded games and rules of every kind.

use logitchain::game::{Sense, Shape};
use logitchain::{
    Binary, Chain, Exact, FixedShare, Game, LogLinear, Matrix, MatrixOptions, Metropolis, Noisy, Objective, Rule, Start,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::answers::{Questions, times};

pub struct Case {
    pub name: String,
    pub chain: Chain,
    pub questions: Questions,
}

const FAMILIES: [&str; 7] = ["random", "ties", "wells", "plateau", "offset", "no potential", "flat"];

fn table(random: &mut ChaCha8Rng, shape: &Shape, family: &str) -> Vec<Exact> {
    let on_diagonal = |profile: usize| shape.actions(profile).windows(2).all(|pair| pair[0] == pair[1]);
    let value = |profile: usize| match family {
        "ties" => random.random_range(0..=4) * 2500,
        "wells" if on_diagonal(profile) => random.random_range(5000..=10_000),
        "wells" => random.random_range(0..1500),
        "plateau" => 10_000 * i64::from(profile == 0 || random.random_range(0..12) == 0),
        "offset" => 10_000_000_000_000 + 10 * random.random_range(0..=1000),
        "flat" => 7,
        _ => random.random_range(0..=10_000),
    };
    (0..shape.profiles()).map(value).map(|value: i64| Exact::from(value) / Exact::from(10_000)).collect()
}

fn questions(random: &mut ChaCha8Rng, values: Vec<Exact>, other: Option<Chain>) -> Questions {
    Questions {
        start: if random.random() { Start::Uniform } else { Start::State(random.random_range(0..values.len())) },
        allowed: Exact::from(*[1, 5, 10, 25].choose(random).unwrap()) / Exact::from(100),
        objective: Objective::new(values.into()),
        times: times("0,1,7,1000,1025,33000,1e6,1e9,1e13,1e19,1e25,1e40,1e100,1e400"),
        other,
    }
}

/// A matrix that is far from reversible: a one-way cycle through all the states, and one-way
/// shortcuts. The chances of its moves spread over up to `decades`. Some run in continuous time.
pub fn matrix_case(seed: u64, sizes: &[usize], decades: &[i32]) -> Case {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (states, decades) = (*sizes.choose(random).unwrap(), *decades.choose(random).unwrap());
    let (shortcuts, rates) = (*[0.0, 0.02, 0.3, 1.0].choose(random).unwrap(), random.random_bool(0.25));
    let mut moves = Vec::new();
    for state in 0..states {
        let others = [(); 2].map(|()| random.random_bool(shortcuts).then(|| random.random_range(0..states)));
        let mut staying = 1.0;
        for next in others.into_iter().flatten().chain([(state + 1) % states]).filter(|&next| next != state) {
            let chance = random.random_range(0.1..0.33) / 10f64.powi(random.random_range(0..=decades));
            moves.push((state, next, chance));
            staying -= chance;
        }
        moves.extend((!rates).then_some((state, state, staying)));
    }
    let values = table(random, &Shape::new(vec![states]).unwrap(), "ties");
    Case {
        name: format!("seed {seed}: {states} states, {decades} decades, shortcuts {shortcuts}, rates {rates}"),
        chain: Matrix::from_triplets(states, moves, MatrixOptions { rates, ..MatrixOptions::default() })
            .unwrap()
            .chain(),
        questions: questions(random, values, None),
    }
}

/// A matrix with one to three moves from each state, each rarer by one of `decades`. Most such chains have
/// transient states, several classes or a period.
pub fn degenerate_case(seed: u64, sizes: &[usize], decades: &[i32]) -> Case {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (states, rates) = (*sizes.choose(random).unwrap(), random.random_bool(0.25));
    let (most, mut moves) = (random.random_range(1..=3), Vec::new());
    for state in 0..states {
        let mut left = 1.0;
        for _ in 1..random.random_range(1..=most) {
            let chance = 0.25 / 10f64.powi(*decades.choose(random).unwrap());
            moves.push((state, random.random_range(0..states), chance));
            left -= chance;
        }
        moves.push((state, random.random_range(0..states), left));
    }
    moves.retain(|(from, to, _)| !rates || from != to);
    let values = table(random, &Shape::new(vec![states]).unwrap(), "ties");
    Case {
        name: format!("seed {seed}: {states} states with up to {most} moves, rates {rates}"),
        chain: Matrix::from_triplets(states, moves, MatrixOptions { rates, ..MatrixOptions::default() })
            .unwrap()
            .chain(),
        questions: questions(random, values, None),
    }
}

/// The case for `seed`, on one of `shapes` and at one of `betas`.
pub fn case(seed: u64, shapes: &[&[usize]], betas: &[u64]) -> Case {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let shape = Shape::new(shapes.choose(random).unwrap().to_vec()).unwrap();
    let family = *FAMILIES.choose_weighted(random, |family| if *family == "flat" { 1 } else { 6 }).unwrap();
    let values = table(random, &shape, family);
    let game = if family == "no potential" {
        Game::from_payoffs(
            shape.clone(),
            Sense::Utilities,
            (0..shape.players()).map(|_| table(random, &shape, family)).collect(),
        )
    } else {
        Game::from_potential(shape.clone(), values.clone())
    };
    let (game, beta) = (game.unwrap(), *betas.choose(random).unwrap());
    let xi = *["0.01", "0.3", "1e-4", "1e-9", "1e-30", "1e-200"].choose(random).unwrap();
    let plain = LogLinear::new(beta).unwrap().chain(&game).unwrap();
    let (rule, chain) = match random.random_range(0..7) {
        0 => ("log-linear", Ok(plain.clone())),
        1 => ("binary", Binary::new(beta).unwrap().chain(&game)),
        2 => ("metropolis", Metropolis::new(beta).unwrap().chain(&game)),
        3 | 4 => ("noisy", Noisy::drawn(beta, xi, seed).unwrap().chain(&game)),
        _ => ("fixed-share", FixedShare::new(beta, xi).unwrap().chain(&game)),
    };
    // The dense method subtracts two laws, which on a large chain takes long if they agree to many digits.
    let is_compared =
        ["noisy", "fixed-share"].contains(&rule) && (shape.profiles() <= 64 || ["0.01", "0.3"].contains(&xi));
    let questions = questions(random, values, is_compared.then_some(plain));
    Case {
        name: format!("seed {seed}: {rule} on {family} {:?}, β = {beta}, ξ = {xi}", shape.counts()),
        chain: chain.unwrap(),
        questions,
    }
}
