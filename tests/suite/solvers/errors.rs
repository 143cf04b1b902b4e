//! Reported errors against closed forms, on chains whose rounding leans one way: paths, stars, tori, flat blocks
//! and products. `LOGITCHAIN_STATES=1000000` runs them at about that size, and `--nocapture` shows each ratio.

use logitchain::chain::question::{Curve, Gap, HittingTime, Stationary};
use logitchain::chain::{Answer, Basis, Reversal};
use logitchain::game::Shape;
use logitchain::number::{Interval, Scalar, parse_exact};
use logitchain::{Chain, Exact, Game, Goal, LogLinear, Precision, Real, Rule, Start};

use super::answers::times;
use super::closed_forms::chain;

const TRUTH: Precision = Precision::Digits(40);
/// The most states that are also certified.
const CERTIFIED: usize = 600;

fn size() -> usize {
    std::env::var("LOGITCHAIN_STATES").map_or(420, |states| states.parse().unwrap())
}

pub fn number(text: &str) -> Real {
    TRUTH.real(&parse_exact(text).unwrap())
}

/// 1 − cos(π/`parts`), by its series.
pub fn versine(parts: usize) -> Real {
    let angle = Interval::pi(TRUTH.bits()).midpoint() / TRUTH.count(parts);
    let (mut term, mut total) = (-TRUTH.count(1), TRUTH.count(0));
    for k in 1..30 {
        term = -term * &angle * &angle / TRUTH.count(2 * k * (2 * k - 1));
        total += &term;
    }
    total
}

pub fn power(base: &Real, exponent: usize) -> Real {
    (base.ln() * TRUTH.count(exponent)).exp()
}

/// The `miss` is within the reported `error`, and that within the `promise`.
fn assert_covered(name: &str, miss: Real, error: Real, promise: Real) {
    println!("ratio {:.2e} {name}: off by {miss:.2}, reported {error:.2}", (&miss / &error).to_f64());
    assert!(miss <= error && error <= promise, "{name}: off by {miss:.3}, reported {error:.3}");
}

/// The estimate, and on a chain that is small enough the certificate.
fn goals(chain: &Chain) -> Vec<Chain> {
    let certified = chain.with_goal(Goal { certify: true, ..Goal::default() });
    [chain.clone()].into_iter().chain((chain.states() <= CERTIFIED).then_some(certified)).collect()
}

fn assert_number(name: &str, chain: &Chain, ask: impl Fn(&Chain) -> logitchain::Result<Answer<Real>>, truth: &Real) {
    for chain in goals(chain) {
        let (answer, name) = (ask(&chain).unwrap(), format!("{name}, {} states", chain.states()));
        let (miss, error) = ((&answer.value - truth).abs(), answer.error.absolute(&answer.value));
        assert_eq!(answer.basis == Basis::Proved, chain.goal().certify, "{name}");
        assert!(answer.interval().contains(truth) && miss <= truth * number("1e-11"), "{name}: {answer:?} for {truth}");
        if !chain.goal().certify {
            assert_covered(&format!("{name} by {}", answer.trace), miss, error, truth * number("1e-11"));
        }
    }
}

fn assert_law(name: &str, chain: &Chain, truth: impl Fn(usize) -> Real) {
    let states = chain.states();
    let state = |place: usize| place * (states - 1) / 7;
    (0..8).map(state).for_each(|state| {
        let mass = |chain: &Chain| Ok(chain.solve(Stationary)?.map(|law| law[state].clone()));
        assert_number(&format!("{name}, mass {state}"), chain, mass, &truth(state));
    });
}

fn assert_gap(name: &str, chain: &Chain, truth: &Real) {
    assert_number(&format!("{name}, gap"), chain, |chain| chain.solve(Gap(Reversal::Additive)), truth);
}

/// `truth(t)` is the total variation from `start`.
fn assert_curve(name: &str, chain: &Chain, start: &Start, list: &str, truth: impl Fn(&Exact) -> Real) {
    let answer = chain.solve(Curve { start, times: &times(list), objective: None, keep_laws: false }).unwrap();
    for point in answer.value {
        let name = format!("{name}, {} states, tv at {} by {}", chain.states(), point.t, answer.trace);
        assert_covered(&name, (point.tv.unwrap() - truth(&point.t)).abs(), point.errors.tv, number("1e-11"));
    }
}

pub fn walk(states: usize, up: f64, down: f64, staying: f64) -> Chain {
    let moves = |state: usize| [((state + 1).min(states - 1), up), (state.saturating_sub(1), down), (state, staying)];
    chain(states, false, (0..states).flat_map(|state| moves(state).map(|(next, chance)| (state, next, chance))))
}

#[test]
fn paths() {
    let states = size();
    for (up, down, staying) in [("0.2501", "0.25", "0.4999"), ("0.3", "0.2", "0.5"), ("0.1", "0.1000007", "0.7999993")]
    {
        let chain = walk(states, up.parse().unwrap(), down.parse().unwrap(), staying.parse().unwrap());
        let (name, up, down, one) = (format!("path {up} {down}"), number(up), number(down), number("1"));
        let ratio = &up / &down;
        assert_law(&name, &chain, |state| power(&ratio, state) * (&ratio - &one) / (power(&ratio, states) - &one));
        // The time to climb from k is (1 + r + … + r^k)/up, with r = down/up.
        let back = &one / ratio;
        let climbs = TRUTH.count(states - 1) - &back * (&one - power(&back, states - 1)) / (&one - &back);
        let to_top = |chain: &Chain| chain.solve(HittingTime { start: &Start::State(0), targets: &[states - 1] });
        assert_number(&format!("{name}, hitting time"), &chain, to_top, &(climbs / (&up - &down)));
        if states <= 20_000 {
            assert_gap(&name, &chain, &(&up + &down - number("2") * (&up * &down).sqrt() * (one - versine(states))));
        }
    }
}

#[test]
fn stars() {
    let leaves = 10usize.pow((size() / 4).ilog10()) * if size() / 10usize.pow(size().ilog10()) < 4 { 10 } else { 4 };
    let spokes = (1..=leaves).flat_map(|leaf| [(0, leaf, 0.5 / leaves as f64), (leaf, 0, 0.7), (leaf, leaf, 0.3)]);
    let chain = chain(leaves + 1, false, spokes.chain([(0, 0, 0.5)]));
    assert_law("star", &chain, |state| if state == 0 { number("7/12") } else { number("5/12") / TRUTH.count(leaves) });
    assert_gap("star", &chain, &number("0.7"));
    let to_leaf = |chain: &Chain| chain.solve(HittingTime { start: &Start::State(0), targets: &[1] });
    assert_number(
        "star, hitting time",
        &chain,
        to_leaf,
        &(TRUTH.count(2 * leaves) + TRUTH.count(leaves - 1) / number("0.7")),
    );
    let steps = |t: &Exact| usize::try_from(t.floor()).unwrap();
    assert_curve("star", &chain, &Start::State(0), "1,5,2000", |t| number("5/12") * power(&number("0.2"), steps(t)));
}

/// The walk drifts, so it is not reversible. Its law is uniform all the same.
#[test]
fn tori() {
    let side = size().isqrt() / 2 * 2;
    let at = |row: usize, column: usize| row % side * side + column % side;
    let moves = |state: usize| {
        let (row, column) = (state / side, state % side);
        let nexts =
            [at(row + 1, column), at(row + side - 1, column), at(row, column + 1), at(row, column + side - 1), state];
        nexts.into_iter().zip([0.2, 0.1, 0.15, 0.15, 0.4]).map(move |(next, chance)| (state, next, chance))
    };
    let chain = chain(side * side, false, (0..side * side).flat_map(moves));
    assert_law("torus", &chain, |_| number("1") / TRUTH.count(side * side));
    assert_gap("torus", &chain, &(number("0.3") * versine(side / 2)));
}

/// The 2×2 game with wells at 1 and 0.9, in which each action is copied so many times.
pub fn blocks(rows: usize, columns: usize) -> Game {
    let corners = times("1,0,0,0.9");
    let value = |profile: usize| corners[profile / (2 * rows * columns) * 2 + profile / columns % 2].clone();
    let shape = Shape::new(vec![2 * rows, 2 * columns]).unwrap();
    Game::from_potential(shape, (0..4 * rows * columns).map(value).collect()).unwrap()
}

fn in_many_digits(beta: &str, game: &Game) -> Chain {
    LogLinear::new(beta).unwrap().chain(game).unwrap().with_goal(Goal { precision: TRUTH, ..Goal::default() })
}

#[test]
fn flat_blocks() {
    let side = size().isqrt() / 2;
    for ((rows, columns), beta) in [((side, side), "7.5"), ((side, side), "300"), ((1, (size() / 4).min(4000)), "30")] {
        let (chain, name) =
            (LogLinear::new(beta).unwrap().chain(&blocks(rows, columns)).unwrap(), format!("blocks at {beta}"));
        let small = in_many_digits(beta, &blocks(1, 1));
        assert_gap(&name, &chain, &small.gap().unwrap());
        let tv = |t: &Exact| {
            small.curve(&Start::Uniform, std::slice::from_ref(t), None, false).unwrap().remove(0).tv.unwrap()
        };
        assert_curve(&name, &chain, &Start::Uniform, "1,1000,1025,32000,1e12,1e117", tv);
    }
}

/// Each pair of players has a game of its own, and revises a share of the time.
#[test]
fn products() {
    let (pairs, corners) = ((size().ilog2() as usize).div_ceil(2), times("1,0,0,0.9"));
    let value =
        |profile: usize| (0..pairs).fold(Exact::ZERO, |total, pair| total + &corners[profile >> (2 * pair) & 3]);
    let game =
        Game::from_potential(Shape::new(vec![2; 2 * pairs]).unwrap(), (0..1 << (2 * pairs)).map(value).collect());
    for beta in if pairs <= 7 { &["1", "2100"][..] } else { &["1"] } {
        let (chain, small) = (
            LogLinear::new(*beta).unwrap().chain(game.as_ref().unwrap()).unwrap(),
            in_many_digits(beta, &blocks(1, 1)),
        );
        let (name, law) = (format!("product at {beta}"), small.stationary().unwrap());
        assert_law(&name, &chain, |state| {
            (0..pairs).fold(number("1"), |mass, pair| mass * &law[state >> (2 * pair) & 3])
        });
        assert_gap(&name, &chain, &(small.gap().unwrap() / TRUTH.count(pairs)));
    }
}
