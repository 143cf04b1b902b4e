use std::assert_matches;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{Definitions, Formula, Meaning};
use crate::error::{Error, Result};
use crate::number::{Interval, parse_exact};

fn names() -> Definitions<[&'static str; 4]> {
    let mut names = Definitions::new(["gap", "mixing_time", "rough", "tiny"]);
    names.declare("double", Meaning::Number(1)).unwrap();
    names.declare("reversible", Meaning::Condition(0)).unwrap();
    names.define("mean(x, y) = (x + y)/2").unwrap();
    names
}

fn values(name: &str, arguments: &[Interval]) -> Result<Interval> {
    match name {
        "gap" => Ok(0.into()),
        "reversible" => Ok(1.into()),
        "rough" => Ok(Interval::new(1.0.into(), 3.0.into())),
        "tiny" => Ok(Interval::rounded(&parse_exact("1e-400")?, 53)),
        "double" => Ok(&arguments[0] + &arguments[0]),
        _ => Err(Error::Undefined("the chain is periodic".into())),
    }
}

fn truth(text: &str) -> Result<Option<bool>> {
    Formula::parse_condition(text, &names())?.truth(&values, 53)
}

fn message(text: &str) -> String {
    truth(text).unwrap_err().to_string()
}

#[test]
fn operators_bind_as_on_paper() {
    for text in [
        "1 + 2*3 == 7",
        "2 - 3 - 4 == -5",
        "12/3/2 == 2",
        "-2^2 == -4",
        "2^3^2 == 2**9",
        "2^-2*3 == .75",
        "0.1 + 0.2 == 3e-1",
        "1 < 2 <= 2 ≤ 3 != 4",
        "not 1 < 2 < 2",
        "1 > 2 and 1 > 2 or reversible",
        "(1 < 2) + (3 < 2) == 1",
        "min(3, 1, 2) + max(1, 5) + abs(-1) == 7",
        "ceil(log(10)) + floor(pi) + log2(8) + sqrt(1/4) == 9.5",
        "factorial(0) + factorial(5) == 121",
        "2.718281828 < e < 2.718281829",
        "mean(double(2), mean(0, 4)) == 3",
        "(-8)^3 == -512",
        "exp(1e30) > 10^10^6 > 1e10000",
        "0.36787944117 < (1 - tiny)^(1/tiny) < 0.36787944118",
        "0.999999999 < log(1 + tiny)/tiny < 1.000000001",
    ] {
        assert_eq!(truth(text), Ok(Some(true)), "{text}");
    }
}

#[test]
fn what_the_intervals_leave_open_stays_open() {
    for (text, expected) in [
        ("rough <= 2", None),
        ("rough <= 3", Some(true)),
        ("rough < 3", None),
        ("not rough <= 2", None),
        ("rough <= 2 or 1 < 2", Some(true)),
        ("rough <= 2 and 2 < 1", Some(false)),
        ("sqrt(2)^2 == 2", None),
        ("gap > 0 and 1/gap < 5", Some(false)),
        ("rough > 2 and 1/gap < 5", None),
    ] {
        assert_eq!(truth(text), Ok(expected), "{text}");
    }
    let close = Formula::parse("log(1 + 1e-30) < 1e-30", &[]).unwrap();
    assert_eq!([53, 200].map(|bits| close.truth(&values, bits)), [Ok(None), Ok(Some(true))]);
}

#[test]
fn what_has_no_value_says_why() {
    for (text, reason) in [
        ("1/gap < 1", "division by `gap`, which is 0"),
        ("gap^-1 < 1", "division by `gap`, which is 0"),
        ("log(gap) < 1", "`log(gap)` is undefined, as `gap` is 0"),
        ("1 < sqrt(1 - 2)", "`sqrt(1 - 2)` is undefined, as `1 - 2` is negative"),
        ("(-8)^0.5 < 1", "`(-8)^0.5` is undefined, as `-8` is negative"),
        ("mixing_time < 1", "the chain is periodic"),
    ] {
        assert_eq!(truth(text), Err(Error::Undefined(reason.into())), "{text}");
    }
    assert_matches!(truth("0*log(rough - 2) <= 1"), Err(Error::Accuracy(_)));
    assert_matches!(truth("0/(rough - 2) <= 1"), Err(Error::Accuracy(_)));
}

#[test]
fn a_mistake_is_shown_with_a_caret() {
    assert_eq!(
        message("1 ≤ mixng_time"),
        "nothing is named `mixng_time`\n    1 ≤ mixng_time\n        ^^^^^^^^^^\nhelp: did you mean `mixing_time`?"
    );
    for (text, part) in [
        ("", "the formula ends"),
        ("gap <= (1", "ends where an operator or `)`"),
        ("2 gap < 1", "to multiply, write *"),
        ("gap = 1", "compare with"),
        ("ln(2) < 1", "did you mean `log`?"),
        ("log(1, 2) < 1", "`log` takes one argument, and has 2"),
        ("double < 1", "`double` takes one argument, and has 0"),
        ("gap", "this is a number"),
        ("gap and reversible", "this is a number"),
        ("gap < \u{1b}[2J", "gap < \\u{1b}[2J"),
    ] {
        assert!(message(text).contains(part), "{}", message(text));
    }
}

#[test]
fn limits_are_refusals() {
    for text in ["(".repeat(900), "-".repeat(900), "2^".repeat(900), "not ".repeat(400), "1+".repeat(9000)] {
        assert_matches!(truth(&text), Err(Error::Limit(_)));
    }
    assert_matches!(truth("1e10001 > 1e99999999999999999999"), Err(Error::Limit(_)));
    let mut names = names();
    assert_matches!((0..40).try_for_each(|_| names.define("gap = gap + gap").map(drop)), Err(Error::Limit(_)));
    assert_matches!(names.define("log = 1"), Err(Error::Input(_)));
    assert_matches!(names.define("fresh = fresh + 1"), Err(Error::Input(_)));
}

#[test]
fn a_chain_has_a_link_for_each_comparison() {
    let links = Formula::parse("gap/2 <= (rough + 1)*2 < 9 and tiny > 0", &names()).unwrap().links().unwrap();
    let texts: Vec<_> = links.iter().map(|link| format!("{} {} {}", link.left, link.relation, link.right)).collect();
    assert_eq!(texts, ["gap/2 <= (rough + 1)*2", "(rough + 1)*2 < 9", "tiny > 0"]);
}

fn random_formula(random: &mut ChaCha8Rng, depth: usize) -> String {
    let mut pick = |choices: &str| choices.split(' ').collect::<Vec<_>>().choose(random).unwrap().to_string();
    let (leaf, operator) = (pick("0 1 2 0.3 1e-400 1e400 1e15 e pi gap rough tiny"), pick("+ - * / ^ < =="));
    let function = pick("log log2 exp sqrt tanh abs floor ceil normal_cdf -");
    match random.random_range(0..4).min(depth) {
        0 => leaf,
        1 => format!("{function}({})", random_formula(random, depth - 1)),
        _ => format!("({} {operator} {})", random_formula(random, depth - 1), random_formula(random, depth - 1)),
    }
}

#[test]
fn random_formulas_never_panic_and_agree_across_precisions() {
    let (mut random, names, mut compared) = (ChaCha8Rng::seed_from_u64(0), names(), 0);
    for _ in 0..500 {
        let text = random_formula(&mut random, 4);
        let formula = Formula::parse(&text, &names).unwrap();
        if let [Ok(coarse), Ok(fine)] = [53, 100].map(|bits| formula.enclose(&values, bits)) {
            assert!(coarse.intersection(&fine).is_some(), "{text}: {coarse} and {fine}");
            compared += 1;
        }
        let mut letters: Vec<char> = text.chars().collect();
        for _ in 0..4 {
            let place = random.random_range(0..letters.len());
            letters[place] =
                *['(', ')', ',', '.', 'e', '*', '=', ' ', '≤', 'β', '\0', '\u{a0}'].choose(&mut random).unwrap();
            if let Err(error) = Formula::parse(&letters.iter().collect::<String>(), &names) {
                assert!(error.to_string().contains('^'), "{error}");
            }
        }
    }
    assert!(compared > 300);
}
