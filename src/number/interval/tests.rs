use std::cmp::Ordering;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Interval;
use crate::number::{Exact, Real, Scalar, Wide, parse_exact};

fn exact(text: &str, bits: usize) -> Interval {
    Interval::exact(&parse_exact(text).unwrap(), bits)
}

fn between(lower: f64, upper: f64) -> Interval {
    Interval::new(lower.into(), upper.into())
}

fn holds(interval: &Interval, value: &Exact) -> bool {
    interval.lower().to_exact() <= *value && *value <= interval.upper().to_exact()
}

/// How many leading bits the ends share.
fn right_bits(interval: &Interval) -> f64 {
    -(interval.radius() / interval.midpoint().abs()).to_wide().log2()
}

#[test]
fn arithmetic_holds_the_exact_result_within_one_place() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for case in 0..1500 {
        let bits = [53, 70, 200][case % 3];
        let mut draw = || {
            let spread = [1, 60, 400][random.random_range(0..3)];
            let value = Wide::new(random.random_range(-1.0..1.0), random.random_range(-spread..=spread));
            let fraction = Real::from(value).to_exact() / Exact::from(3);
            Interval::point(Real::from_exact(&fraction, bits))
        };
        let (a, b) = (draw(), draw());
        let (x, y) = (a.lower().to_exact(), b.lower().to_exact());
        for (found, truth) in [(&a + &b, &x + &y), (&a - &b, &x - &y), (&a * &b, &x * &y), (&a / &b, &x / &y)] {
            assert_eq!(found, Interval::rounded(&truth, bits), "{a} and {b}");
            assert!(holds(&found, &truth) && right_bits(&found) >= bits as f64 - 2.0, "{a} and {b}: {found}");
        }
        let root = a.abs().sqrt();
        let size = a.abs().lower().to_exact();
        assert!(root.lower().to_exact().sqr() <= size && size <= root.upper().to_exact().sqr());
        assert!(right_bits(&root) >= bits as f64 - 2.0);
    }
}

#[test]
fn series_in_doubles_hold_the_values_in_200_bits() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let functions = [Interval::exp, Interval::exp_m1, Interval::ln, Interval::ln_1p, Interval::tanh];
    for case in 0..1500 {
        let exponent = [random.random_range(-1..3), random.random_range(-70..42)][case % 2];
        let x = Interval::point(Wide::new(random.random_range(-1.0..1.0), exponent).into());
        let function = functions[case % 5];
        let (found, truth) = (function(&x), function(&x.with_bits(200)));
        assert!(found.contains(&truth.midpoint()), "function {} of {x}: {found}, not {truth}", case % 5);
        assert!(!truth.is_finite() || right_bits(&found) > 46.0, "function {} of {x}: {found}", case % 5);
    }
}

#[test]
fn functions_match_published_values() {
    for bits in [53, 120] {
        let of = |text| exact(text, bits);
        for (found, truth) in [
            (Interval::pi(bits), "3.14159265358979323846264338327950288419716939937510"),
            (of("1").exp(), "2.71828182845904523536028747135266249775724709369995"),
            (of("2").ln(), "0.69314718055994530941723212145817656807550013436025"),
            (of("10").log2(), "3.32192809488736234787031942948939017586483139302458"),
            (of("2").pow(&of("1/3")), "1.25992104989487316476721060727822835057025146470150"),
            (of("1").tanh(), "0.76159415595576488811945828260479359041276859725793"),
            (of("1").normal_cdf(), "0.8413447460685429485852325456320379224779129667266"),
            (of("-10").normal_cdf(), "7.619853024160526065973343251599308363504033277957e-24"),
            (of("-40").normal_cdf(), "3.6558935409150297037489858026882836650539446199774e-350"),
        ] {
            assert!(holds(&found, &parse_exact(truth).unwrap()), "{found} misses {truth}");
            assert!(right_bits(&found) > bits as f64 - 8.0, "{found}");
        }
    }
}

#[test]
fn fractions_stay_exact() {
    let of = |text| exact(text, 53);
    for (found, truth) in [
        (of("1/3") + of("1/6"), "0.5"),
        (of("0.1") * of("3"), "0.3"),
        (of("4/9").sqrt(), "2/3"),
        (of("-2/3").powi(-3), "-27/8"),
        (of("4/9").pow(&of("1.5")), "8/27"),
        (of("0").exp() / of("3"), "1/3"),
        (of("1").ln(), "0"),
        (of("1/8").log2(), "-3"),
        (of("0").normal_cdf(), "1/2"),
        (of("10").ln().ceil() / of("7"), "3/7"),
        (of("-1e-30").floor(), "-1"),
        (of("-1/3").abs().min(&of("1/2")), "1/3"),
        (of("-1").pow(&of("100000000000000000001")), "-1"),
        (of("0").pow(&of("0")), "1"),
    ] {
        assert_eq!(found.compare(&of(truth)), Some(Ordering::Equal), "{found} is not {truth}");
    }
    assert_eq!((of("1/3") + of("1e-100")).compare(&of("1/3")), Some(Ordering::Greater));
    assert!(right_bits(&(of("1/3") * Interval::pi(300))) > 295.0);
    assert!(right_bits(&(of("1") + of("1e-400")).ln()) > 48.0);
}

#[test]
fn overlapping_intervals_do_not_compare() {
    let root = exact("2", 500).sqrt();
    assert_eq!(root.compare(&root), None);
    assert_eq!(between(0.0, 1.0).compare(&between(1.0, 2.0)), None);
    assert_eq!(between(0.0, 1.0).is_at_most(&between(1.0, 2.0)), Some(true));
    assert_eq!(between(0.0, 1.0).compare(&between(1.5, 2.0)), Some(Ordering::Less));
    assert_eq!(between(0.0, 2.0).intersection(&between(1.0, 3.0)), Some(between(1.0, 2.0)));
    assert_eq!(between(-3.0, 2.0).powi(2), between(0.0, 9.0));
    assert_eq!(between(-3.0, 2.0).powi(3), between(-27.0, 8.0));
    assert_eq!(between(-3.0, 2.0) * between(-5.0, 4.0), between(-12.0, 15.0));
    assert_eq!(between(-3.0, 2.0) / between(-4.0, -2.0), between(-1.0, 1.5));
    assert_eq!(between(1.0, 2.0) / between(0.0, 4.0), between(0.25, f64::INFINITY));
}

#[test]
fn extremes_saturate_and_nothing_panics() {
    for bits in [53, 100] {
        let (huge, tiny) = (exact("1e30", bits).exp(), exact("-1e30", bits).exp());
        assert!(huge.lower().is_finite() && !huge.upper().is_finite());
        assert!(tiny.lower().is_zero() && !tiny.upper().is_zero() && !(&tiny * &tiny).upper().is_zero());
        let infinite = Interval::point(f64::INFINITY.into());
        let far = exact("-1e12", bits).exp();
        let all =
            [huge, tiny, far, infinite, Interval::whole(), exact("0", bits), exact("-3", bits), between(-1.0, 0.0)];
        for a in &all {
            let mut results = vec![a.sqrt(), a.ln(), a.ln_1p(), a.exp(), a.exp_m1(), a.tanh(), a.log2()];
            results.extend([
                a.floor(),
                a.ceil(),
                a.normal_cdf(),
                a.powi(i64::MIN),
                Interval::around(&a.midpoint(), &a.radius()),
            ]);
            results.extend(all.iter().flat_map(|b| [a + b, a - b, a * b, a / b, a.pow(b), a.hull(b)]));
            for result in results {
                assert!(result.lower() <= result.upper(), "{a} gave {result}");
            }
        }
    }
}

#[test]
fn printed_ends_still_hold_the_number() {
    assert_eq!(format!("{:.3}", exact("2/3", 53)), "[0.666, 0.667]");
    assert_eq!(format!("{:.3}", exact("-1/4", 53)), "[-0.25, -0.25]");
    assert_eq!(serde_json::to_string(&between(0.25, 2.0)).unwrap(), r#"{"lower":0.25,"upper":2}"#);
}
