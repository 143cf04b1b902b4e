//! The reference cases, computed independently in thousands of bits, through the command line.

use logitchain::Real;
use logitchain::number::Scalar;
use rayon::prelude::*;
use serde_json::Value;

use crate::support::{real, run};

struct Case {
    arguments: String,
    expected: Value,
}

impl Case {
    fn ask(&self, command: &str) -> Value {
        run(&format!("{command} {} --json", self.arguments)).json()
    }

    #[track_caller]
    fn assert_near(&self, name: &str, found: &Value, expected: &Value, allowed: impl Fn(&Real) -> Real) {
        let agree = match (found, expected) {
            (Value::Null, _) | (_, Value::Null) => found == expected,
            _ => (real(found) - real(expected)).abs() <= allowed(&real(expected)),
        };
        assert!(agree, "{}: {name} is {found}, not {expected}", self.arguments);
    }

    fn check_law(&self) {
        let found = self.ask("stationary");
        assert_eq!(list(&found["stationary"]).len(), list(&self.expected["stationary"]).len());
        for (found, expected) in list(&found["stationary"]).iter().zip(list(&self.expected["stationary"])) {
            self.assert_near("a stationary mass", found, expected, relative(1e-11));
        }
    }

    fn check_analysis(&self) {
        let found = self.ask("analyze");
        let check = |field: &str, allowed: &dyn Fn(&Real) -> Real| {
            if let Some(expected) = self.expected.get(field) {
                self.assert_near(field, &found["rules"][0][field], expected, allowed);
            }
        };
        check("expected_potential", &absolute(1e-11 * range(&found)));
        for field in ["gap", "gap_pp_star", "hitting_time"] {
            check(field, &relative(1e-11));
        }
        for field in ["mixing_time", "convergence_time", "worst_convergence_time"] {
            check(field, &|time| if time.to_f64() < 1e6 { Real::zero() } else { relative(1e-8)(time) });
        }
        for field in ["stationary_distance_l2", "matrix_distance_l2"] {
            check(field, &relative(1e-8));
        }
    }

    fn check_curve(&self) {
        let points = list(&self.expected["curve"]);
        let times: Vec<&str> = points.iter().map(|point| point["t"].as_str().unwrap()).collect();
        let found = self.ask(&format!("curve --laws --times {}", times.join(",")));
        let least = list(&self.expected["stationary"]).iter().map(|mass| real(mass).log10()).fold(0.0, f64::min);
        let entropy = 1.0 - least * std::f64::consts::LN_10;
        let scales = [
            ("t", 0.0),
            ("tv", 1.0),
            ("optimal_mass", 1.0),
            ("relative_entropy", entropy),
            ("expected_potential", range(&found)),
        ];
        assert_eq!(list(&found["curve"]).len(), points.len());
        for (found, expected) in list(&found["curve"]).iter().zip(points) {
            for (field, scale) in scales {
                self.assert_near(field, &found[field], &expected[field], absolute(1e-11 * scale));
            }
            let pairs = list(&found["law"]).iter().zip(list(&expected["law"]));
            let distance: f64 = pairs.map(|(a, b)| (real(a) - real(b)).abs().to_f64()).sum();
            assert!(distance <= 1e-11, "{}: the law at {} is off by {distance}", self.arguments, expected["t"]);
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn relative(error: f64) -> impl Fn(&Real) -> Real {
    move |expected| expected.abs() * Real::from(error)
}

fn absolute(error: f64) -> impl Fn(&Real) -> Real {
    move |_| Real::from(error)
}

fn range(result: &Value) -> f64 {
    let end = |name: &str| result["game"][name].as_f64().unwrap_or(0.0);
    end("max_potential") - end("min_potential")
}

fn check_all(method: &str) {
    let read = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let options = case["options"].as_str().unwrap().replace("--noise ", "--noise fixtures/");
        let arguments = format!("fixtures/{} {options} --method {method}", case["game"].as_str().unwrap());
        Case { arguments, expected: case["expected"].take() }
    };
    let cases: Vec<Case> = include_str!("../../fixtures/cases.jsonl").lines().map(read).collect();
    assert_eq!(cases.len(), 20);
    cases.par_iter().for_each(|case| {
        case.check_law();
        case.check_analysis();
        case.check_curve();
    });
}

#[test]
fn the_default_method_keeps_the_promise() {
    check_all("auto");
}

#[test]
fn the_dense_method_keeps_the_promise() {
    check_all("dense");
}
