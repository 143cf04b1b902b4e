use std::assert_matches;

use super::{Identity, all_vanish};
use crate::dynamics::rules::{Binary, FixedShare, LogLinear, Metropolis};
use crate::dynamics::{Beta, Rule};
use crate::game::{Game, Shape};
use crate::number::Equality::{self, Different, Unknown};
use crate::number::{Exact, Residue, Scalar};
use crate::solve::examples::{Fractions, every_rule, exact, random_game};
use crate::{Chain, Error, Start};

fn identity(chain: &Chain) -> Identity {
    Identity::new(chain.source(), chain.facts().clone())
}

fn is_equal(equality: Equality) -> bool {
    matches!(equality, Equality::Equal { failure } if failure <= 1e-18)
}

fn exacts(text: &str) -> Vec<Exact> {
    text.split_whitespace().map(exact).collect()
}

#[test]
fn exponentials_obey_their_law_and_no_other() {
    let vanishes = |beta: &str, nudge: &str| {
        all_vanish(|bits| {
            let exp = |power: Exact| Residue::exp_of_product(&exact(beta), &power, bits);
            let (a, b) = (exp(exact("1/3")), exp(exact("-0.12345678901234567890123456789")));
            let product = exp(exact("1/3") + exact("-0.12345678901234567890123456789") + exact(nudge));
            Ok(vec![(&a + &b) * (&a + &b) - &a * &a - &b * &b - product.times_power_of_two(1)])
        })
    };
    for beta in ["2100", "1.13023300663703235384863838497449171557898618936485438374", "1e-2000"] {
        assert!(is_equal(vanishes(beta, "0").unwrap()));
        assert_eq!(vanishes(beta, "1e-300"), Ok(Different));
    }
    let root = |bits| Residue::from_exact(&2.into(), bits).sqrt();
    assert_eq!(all_vanish(|bits| Ok(vec![root(bits) * root(bits) - Residue::count(2)])), Ok(Unknown));
}

#[test]
fn rules_share_a_law_or_a_matrix_only_where_they_do() {
    for beta in ["1e-60", "3", "2100"] {
        let (game, _) = random_game(&[2, 3], 1);
        let [plain, binary, metropolis, shared, noisy] = every_rule(&game, beta).each_ref().map(identity);
        assert!(is_equal(plain.same_law(&binary).unwrap()) && is_equal(metropolis.same_law(&plain).unwrap()));
        assert!(is_equal(shared.same_law(&shared).unwrap()));
        assert_eq!(
            [plain.same_law(&shared), noisy.same_law(&shared), plain.same_matrix(&binary)],
            [const { Ok(Different) }; 3]
        );
        let unshared = identity(&FixedShare::new(beta, 0).unwrap().chain(&game).unwrap());
        assert!(is_equal(plain.same_matrix(&unshared).unwrap()));
    }
}

#[test]
fn ties_in_total_variation_are_shown() {
    let game = Game::from_potential(Shape::new(vec![2, 2]).unwrap(), exacts("0 1 1 0.5")).unwrap();
    let chain = identity(&LogLinear::new(0).unwrap().chain(&game).unwrap());
    let (signs, opposite, start) = (exacts("1/2 1/2 1/2 -1/2"), exacts("-1/2 -1/2 -1/2 1/2"), Start::State(0));
    let is = |value: Exact| chain.linear_form_is(&start, &1.into(), &signs, &opposite, &value).unwrap();
    assert!(is_equal(is(exact("1/4"))));
    assert_eq!(is(exact("1/4") + exact("1e-140")), Different);
    let entries = chain.stationary_entries_at(&start, &1.into()).unwrap();
    assert_eq!(entries.into_iter().map(is_equal).collect::<Vec<bool>>(), [false, true, true, false]);
    // Equal payoffs are compared exactly.
    let plain = identity(&Binary::new(7).unwrap().chain(&game).unwrap());
    assert!(is_equal(identity(&Metropolis::new(7).unwrap().chain(&game).unwrap()).same_law(&plain).unwrap()));
}

#[test]
fn laws_are_followed_to_any_time() {
    let start = Start::State(0);
    let (cycle, late) = (identity(&Fractions::ring(7, "1").chain()), exact("1e40"));
    assert!(is_equal(cycle.linear_form_is(&start, &late, &exacts("0 1 2 3 4 5 6"), &[], &4.into()).unwrap()));
    assert_eq!(is_stationary_at(&cycle, &start, &late), Ok(Different));
    let two = identity(&Fractions::matrix("_ 1/3; 1/6 _").chain());
    let remainder = exact("2/3") * exact("1/2").pow(500);
    assert!(is_equal(two.linear_form_is(&start, &500.into(), &exacts("1 0"), &exacts("-1 0"), &remainder).unwrap()));
    let late_mixer = identity(&Fractions::matrix("0 1 0; 0 0 1; 0 0 1").chain());
    assert_eq!(is_stationary_at(&late_mixer, &start, &1.into()), Ok(Different));
    assert!(is_equal(is_stationary_at(&late_mixer, &start, &exact("1e400")).unwrap()));
    let rates = identity(&Fractions::rates("0 3; 1 0").chain());
    assert_eq!(rates.linear_form_is(&start, &exact("0.5"), &exacts("1 0"), &[], &exact("1/4")), Ok(Unknown));
}

#[test]
fn hitting_times_and_laws_are_their_fractions() {
    let leaking = identity(&Fractions::matrix("0 1 0 0; 1/2 0 1/2 0; 0 .9 0 .1; 0 0 0 1").chain());
    let misses = |bits| {
        let found = leaking.hitting_times(&[3], bits)?.into_iter().flatten().chain(leaking.law(bits)?);
        Ok(found
            .zip(exacts("41 40 37 0 0 0 0 1"))
            .map(|(found, truth)| found - Residue::from_exact(&truth, bits))
            .collect())
    };
    assert!(is_equal(all_vanish(misses).unwrap()));
    let split = identity(&Fractions::matrix("1 0 0 0; 0 1 0 0; 0 0 1 0; 0 0 0 1").chain());
    assert_matches!(leaking.same_law(&split), Err(Error::Undefined(_)));
}

#[test]
fn a_branch_that_cannot_be_decided_is_refused() {
    #[derive(Clone)]
    struct Fickle(Beta);
    impl Rule for Fickle {
        fn beta(&self) -> &Beta {
            &self.0
        }
        fn choose<S: Scalar>(&self, weights: &[S], _: usize, _: usize) -> Vec<S> {
            let total = weights[0].clone() + &weights[1];
            let first = if total.clone() - &weights[1] < weights[0] { 0.25 } else { 0.5 };
            vec![S::from_f64(first), S::from_f64(1.0 - first)]
        }
    }
    let game = Game::from_potential(Shape::new(vec![2]).unwrap(), exacts("0 1")).unwrap();
    let fickle = identity(&Fickle(Beta::new(1).unwrap()).chain(&game).unwrap());
    assert_eq!(fickle.same_matrix(&fickle), Ok(Unknown));
}

fn is_stationary_at(identity: &Identity, start: &Start, time: &Exact) -> crate::Result<Equality> {
    Ok(identity.stationary_entries_at(start, time)?.into_iter().fold(Equality::Equal { failure: 0.0 }, Equality::and))
}
