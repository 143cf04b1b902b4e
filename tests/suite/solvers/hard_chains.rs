//! Chains on which a small residual, equal digits or a grid of times gives a wrong number, or none.

use approx::assert_relative_eq;
use logitchain::chain::question::{ConvergenceTime, MatrixDistance, MixingTime, StationaryDistance};
use logitchain::chain::{Basis, Solver};
use logitchain::game::Shape;
use logitchain::number::{Scalar, parse_exact};
use logitchain::{Exact, FixedShare, Game, Goal, LogLinear, Matrix, Method, Objective, Real, Rule, Start};

use super::answers::times;
use super::closed_forms::chain;
use super::errors::{blocks, number, power, versine, walk};
use crate::support::{Scratch, real, run};

/// The chains differ only where the mass is 20^−139.
#[test]
fn laws_that_differ_in_the_142nd_digit_are_told_apart() {
    let hub = |swap: &str| {
        let mut rows: Vec<String> = (1..=140).map(|state| format!("0,{state},1/140")).collect();
        rows.extend((1..139).map(|state| format!("{state},{state},1/2")));
        rows.extend((1..140).map(|state| format!("{state},{},1/20\n{state},0,9/20", state + 1)));
        let staying = Exact::ONE / Exact::from(2) - parse_exact(swap).unwrap();
        rows.push(format!("140,0,1/2\n139,139,{staying}\n140,140,{staying}\n139,140,{swap}\n140,139,{swap}"));
        let (scratch, text) = (Scratch::new(), format!("from,to,probability\n{}", rows.join("\n")));
        Matrix::read(scratch.file("hub.csv", text), Default::default()).unwrap().chain()
    };
    assert_relative_eq!(
        hub("0").stationary_distance(&hub("1/4")).unwrap(),
        number("1.530618021132e-142"),
        max_relative = 1e-8
    );
}

#[test]
fn a_singular_value_is_told_from_a_thousand_close_ones() {
    let pairs = |staying: &dyn Fn(usize) -> (f64, f64)| {
        chain(
            2000,
            false,
            (0..2000).flat_map(|state| [(state, state, staying(state).0), (state, state ^ 1, staying(state).1)]),
        )
    };
    let (even, sticky) =
        (pairs(&|_| (0.5, 0.5)), pairs(&|state| if state < 2 { (0.75000001, 0.24999999) } else { (0.75, 0.25) }));
    assert!(even.solve(MatrixDistance(&sticky)).unwrap().interval().contains(&number("0.50000002")));
}

/// While ξ is far below every move, the change in the law is in proportion to it.
#[test]
fn a_tiny_perturbation_of_a_large_chain_is_solved_for() {
    let game = logitchain::game::family::planted(Shape::new(vec![2; 9]).unwrap(), 0.1, 1).unwrap();
    let plain = LogLinear::new(5).unwrap().chain(&game).unwrap();
    let shared = |xi: &str| FixedShare::new(5, xi).unwrap().chain(&game).unwrap();
    let dense = plain
        .with_goal(Goal { method: Method::Dense, ..Goal::default() })
        .stationary_distance(&shared("1e-3"))
        .unwrap();
    let [small, tiny] = ["1e-12", "1e-200"].map(|xi| plain.stationary_distance(&shared(xi)).unwrap() / number(xi));
    assert_relative_eq!(small, tiny, max_relative = 1e-8);
    assert_relative_eq!(small, dense / number("1e-3"), max_relative = 1e-2);
}

/// At β = 0 every rule draws uniformly, and in a flat game at any β.
#[test]
fn equal_chains_are_shown_to_be_equal() {
    let flat = Game::from_potential(Shape::new(vec![3, 4]).unwrap(), vec![Exact::ONE; 12]).unwrap();
    for (game, beta) in [(blocks(2, 3), 0), (flat, 70)] {
        let (plain, shared) =
            (LogLinear::new(beta).unwrap().chain(&game), FixedShare::new(beta, 0.3).unwrap().chain(&game));
        let (plain, shared) = (plain.unwrap(), shared.unwrap());
        for answer in
            [plain.solve(MatrixDistance(&shared)), plain.solve(StationaryDistance { other: &shared, sizes: None })]
        {
            let answer = answer.unwrap();
            assert!(answer.value.is_zero() && answer.basis != Basis::Estimated, "{answer:?}");
        }
    }
}

#[test]
fn a_distance_of_exactly_a_quarter_is_met_by_every_method() {
    let chain = LogLinear::new(0).unwrap().chain(&blocks(1, 1)).unwrap();
    for (method, certify) in [(Method::Auto, false), (Method::Dense, false), (Method::Auto, true)] {
        let chain = chain.with_goal(Goal { method, certify, ..Goal::default() });
        let answer = chain.solve(MixingTime { distance: &parse_exact("1/4").unwrap() }).unwrap();
        assert_eq!(answer.value, Real::from(1.0));
        assert!(answer.interval().is_point() && (answer.basis == Basis::Proved) == certify, "{answer:?}");
        assert!(certify || answer.trace.solvers.contains(Solver::Identity));
    }
}

/// The counts drift from 0 to 5,000, and pass through the band in a few hundred steps.
#[test]
fn a_narrow_band_that_the_law_passes_through_is_not_missed() {
    let level = |count: usize| if (2822..=2880).contains(&count) { "1" } else { "0.9" };
    let values: Vec<String> = (0..=10_000)
        .map(|count| format!(r#"{{"counts": [{count}, {}], "value": {}}}"#, 10_000 - count, level(count)))
        .collect();
    let scratch = Scratch::new();
    let game = format!(r#"{{"symmetric": {{"players": 10000, "actions": 2, "potential": [{}]}}}}"#, values.join(","));
    let line = format!("analyze {} --rule log-linear --beta 0 --start counts=0,10000", scratch.file("band.json", game));
    assert_eq!(
        real(&run(&format!("{line} --only convergence_time --json")).json()["rules"][0]["convergence_time"]),
        8371.0.into()
    );
}

/// A thousandth of the mass goes down a corridor, and only at its step 777 is the regret within what is allowed.
#[test]
fn an_excursion_of_one_step_and_little_mass_is_not_missed() {
    let corridor = (2..900).map(|state| (state, if state == 899 { 1 } else { state + 1 }, 1.0));
    let chain = chain(900, false, corridor.chain([(0, 1, 0.999), (0, 2, 0.001), (1, 1, 1.0)]));
    let objective = Objective::new((0..900).map(|state| u8::from(state == 778).into()).collect());
    let question =
        ConvergenceTime { start: &Start::State(0), objective: &objective, allowed: &parse_exact("0.9995").unwrap() };
    assert_eq!(chain.solve(question).unwrap().value, Real::from(777.0));
}

#[test]
fn long_sums_of_equal_terms_keep_the_promise() {
    let shared = FixedShare::new(7.5, 0.001).unwrap().chain(&blocks(100, 100)).unwrap();
    assert_relative_eq!(shared.gap_pp_star().unwrap(), number("0.0027187162424030877"));
    let wide = LogLinear::new(30).unwrap().chain(&blocks(1, 4000)).unwrap();
    let tv = wide.curve(&Start::Uniform, &times("1025"), None, false).unwrap().remove(0).tv.unwrap();
    assert_relative_eq!(tv, number("0.4525741263651063"));
}

/// In doubles each of its moves is rounded the same way, and the least mass is a product of them all.
#[test]
fn a_long_path_is_solved_in_more_digits() {
    let (ratio, one) = (number("1.0004"), number("1"));
    let truth = (&ratio - &one) / (power(&ratio, 30_000) - one);
    assert_relative_eq!(walk(30_000, 0.2501, 0.25, 0.4999).stationary().unwrap()[0], truth, max_relative = 1e-15);
}

#[test]
fn gaps_of_long_paths_are_found_however_their_modes_crowd() {
    assert_relative_eq!(walk(6000, 0.25, 0.25, 0.5).gap_pp_star().unwrap(), number("1.37077831074713e-7"));
    let truth = number("0.5") - number("0.24").sqrt() * (number("1") - versine(5000));
    assert_relative_eq!(walk(5000, 0.3, 0.2, 0.5).gap().unwrap(), truth);
}

/// The hub's block holds 7/12 of its mass on the hub, so it is left at the rate 7e-8/12.
#[test]
fn a_large_star_with_a_rare_exit_has_a_late_curve() {
    let spokes = (2..16_002).flat_map(|leaf| [(0, leaf, 0.000_031_25), (leaf, 0, 0.7), (leaf, leaf, 0.3)]);
    let star =
        chain(16_002, false, spokes.chain([(0, 1, 1e-8), (1, 0, 1e-8), (0, 0, 0.499_999_99), (1, 1, 0.999_999_99)]));
    let lumped =
        [(0, 2, 0.5), (2, 0, 0.7), (2, 2, 0.3), (0, 1, 1e-8), (1, 0, 1e-8), (0, 0, 0.499_999_99), (1, 1, 0.999_999_99)];
    let [law, truth] =
        [star, chain(3, false, lumped)].map(|chain| chain.law_at(&Start::State(0), &times("1e8")[0]).unwrap());
    assert_relative_eq!(law[1], truth[1]);
}

/// The law at time t is Poisson's, wrapped round the ring.
#[test]
fn a_one_way_ring_in_continuous_time_mixes_when_its_poisson_law_is_flat() {
    let time = chain(600, true, (0..600).map(|state| (state, (state + 1) % 600, 1.0))).mixing_time().unwrap().to_f64();
    let distance = |time: f64| {
        let mode = |k: usize| std::f64::consts::TAU * k as f64 / 600.0;
        let wave = |state: usize, k: usize| {
            (-time * 2.0 * (mode(k) / 2.0).sin().powi(2)).exp() * (time * mode(k).sin() - mode(k) * state as f64).cos()
        };
        (0..600).map(|state| (1..20).map(|k| wave(state, k)).sum::<f64>().abs()).sum::<f64>() / 600.0
    };
    assert!(distance(time * (1.0 - 1e-8)) > 0.25 && distance(time * (1.0 + 1e-8)) < 0.25);
}
