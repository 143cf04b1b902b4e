//! What the form of a formula shows of its values. Where it shows nothing, nothing is assumed.

use super::variables::{BETA, STAY, UTILITIES};
use crate::formula::{Kind, Polynomial, Term};
use crate::number::Exact;

/// What happens to a term when c is added to all utilities. The rates are polynomials in β.
#[derive(Default)]
pub struct Shift {
    /// It gains c times this.
    gain: Option<Polynomial>,
    /// It is multiplied by e to c times this.
    growth: Option<Polynomial>,
}

impl Shift {
    pub fn of(term: &Term) -> Self {
        let parts: Vec<Self> = term.children().into_iter().map(Self::of).collect();
        let gains = || parts.iter().map(|part| part.gain.as_ref());
        let growths = || parts.iter().map(|part| part.growth.as_ref());
        let shift = match &term.kind {
            Kind::Polynomial(own) => {
                let rate = UTILITIES.iter().fold(Polynomial::default(), |rate, &place| &rate + &own.derivative(place));
                let is_even = !UTILITIES.iter().chain(&[STAY]).any(|&place| rate.uses(place));
                Self { gain: is_even.then_some(rate), growth: None }
            }
            _ if parts.iter().all(Self::is_none) => Self { gain: Some(Polynomial::default()), growth: None },
            Kind::Sum(signs) => Self { gain: signed_sum(signs, gains()), growth: common(growths()) },
            Kind::Product(signs) => Self { gain: None, growth: signed_sum(signs, growths()) },
            Kind::Call("exp", _) => Self { gain: None, growth: parts[0].gain.clone() },
            Kind::Call("log", _) => Self { gain: parts[0].growth.clone(), growth: None },
            Kind::Call("abs", _) => Self { gain: None, growth: parts[0].growth.clone() },
            Kind::Call("min" | "max", own) => {
                // Zero is as well multiplied by anything.
                let is_zero = |part: &Term| part.as_polynomial().is_some_and(Polynomial::is_zero);
                let others = growths().zip(own).filter(|(_, part)| !is_zero(part)).map(|(growth, _)| growth);
                Self { gain: common(gains()), growth: common(others) }
            }
            Kind::Sign(..) if parts[0].growth.is_some() => Self { gain: Some(Polynomial::default()), growth: None },
            _ => Self::default(),
        };
        let is_none = [&shift.gain, &shift.growth].into_iter().flatten().any(Polynomial::is_zero);
        if is_none { Self { gain: Some(Polynomial::default()), growth: Some(Polynomial::default()) } } else { shift }
    }

    /// Whether the term stays as it is.
    pub fn is_none(&self) -> bool {
        self.gain.as_ref().is_some_and(Polynomial::is_zero)
    }

    /// Whether it is multiplied by a factor that is the same for every action.
    pub fn is_a_factor(&self) -> bool {
        self.growth.is_some()
    }
}

fn signed_sum<'a>(signs: &[(bool, Term)], rates: impl Iterator<Item = Option<&'a Polynomial>>) -> Option<Polynomial> {
    signs.iter().zip(rates).try_fold(Polynomial::default(), |total, ((is_inverse, _), rate)| {
        Some(if *is_inverse { &total - rate? } else { &total + rate? })
    })
}

fn common<'a>(mut rates: impl Iterator<Item = Option<&'a Polynomial>>) -> Option<Polynomial> {
    let first = rates.next()??;
    rates.all(|rate| rate == Some(first)).then(|| first.clone())
}

/// What is known of the sign of a term, wherever it has a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Any,
    NotNegative,
    Positive,
}

impl Sign {
    pub fn of(term: &Term) -> Self {
        let parts: Vec<Self> = term.children().into_iter().map(Self::of).collect();
        let (least, most) = (parts.iter().copied().min(), parts.iter().copied().max());
        let sign = match &term.kind {
            Kind::Polynomial(own) => {
                let is_unsigned = |powers: &[i32]| UTILITIES.iter().all(|&place| powers[place] % 2 == 0);
                let adds = own.terms().all(|(powers, coefficient)| is_unsigned(powers) && *coefficient > Exact::ZERO);
                let has_constant = own.terms().any(|(powers, _)| powers.iter().all(|&power| power == 0));
                adds.then_some(if has_constant { Self::Positive } else { Self::NotNegative })
            }
            Kind::Sum(signs) => most.filter(|_| least > Some(Self::Any) && signs.iter().all(|part| !part.0)),
            Kind::Product(_) | Kind::Call("min", _) => least,
            Kind::Call("max", _) => most,
            Kind::Call("exp" | "e" | "pi" | "normal_cdf", _) => Some(Self::Positive),
            Kind::Call("abs" | "sqrt", _) => most.max(Some(Self::NotNegative)),
            Kind::Power(_) => Some(parts[0]),
            Kind::Sign(..) | Kind::Until(..) => Some(Self::NotNegative),
            Kind::Call(..) => None,
        };
        sign.unwrap_or(Self::Any)
    }
}

/// The whole numbers k with `exponent` = β · Σ k·utility, for u, u_now and u_max, if there are such small ones.
pub fn powers_of_weights(exponent: &Polynomial) -> Option<[i32; 3]> {
    let mut multiples = [0; 3];
    for (powers, coefficient) in exponent.terms() {
        let which = UTILITIES.iter().position(|&place| powers[place] == 1)?;
        let multiple =
            i32::try_from(coefficient.numerator()).ok().filter(|k| (-2..=2).contains(k) && coefficient.is_int());
        multiples[which] = multiple.filter(|_| powers[BETA] == 1 && powers.iter().sum::<i32>() == 2)?;
    }
    Some(multiples)
}
