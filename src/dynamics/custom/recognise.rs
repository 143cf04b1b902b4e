//! Formulas that are a built-in choice at every β, and so have its theorems and its speed.

use super::by_formula::Role;
use super::structure::{Shift, Sign, powers_of_weights};
use super::variables::{BETA, STAY, U, U_NOW, variable, variables};
use crate::formula::{Formula, Kind, Polynomial, Term};
use crate::number::Exact;

/// Past this degree, a quotient of polynomials is not followed.
const MOST_DEGREE: i32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Logit,
    Binary,
    Metropolis,
}

impl Known {
    pub fn of(formula: &Formula, role: Role) -> Option<Self> {
        let (term, gain) = (Term::new(formula, &variables(None)), &variable(BETA) * &variable(U));
        if role == Role::Choose {
            // What is the same for all of her actions is divided out.
            let rest = &logarithm(&term, true)? - &gain;
            return (!rest.uses(U) && !rest.uses(STAY)).then_some(Self::Logit);
        }
        if !Shift::of(&term).is_none() {
            return None;
        }
        // With u_now at 0, x = e^{βu} is the ratio of the two weights.
        let mut from_now = variables(None);
        from_now[U_NOW].1 = Polynomial::default();
        let (term, x, one) = (Term::new(formula, &from_now), variable(U), Polynomial::constant(1));
        let is = |part: &Term, top: &Polynomial, bottom: &Polynomial| {
            quotient(part).is_some_and(|[own_top, own_bottom]| &own_top * bottom == top * &own_bottom)
        };
        let is_metropolis = match &term.kind {
            Kind::Call("exp", exponent) => is_least_of(&exponent[0], |part, which| {
                part.as_polynomial().is_some_and(|own| if which { *own == gain } else { own.is_zero() })
            }),
            _ => is_least_of(&term, |part, which| is(part, if which { &x } else { &one }, &one)),
        };
        if is_metropolis { Some(Self::Metropolis) } else { is(&term, &x, &(&one + &x)).then_some(Self::Binary) }
    }
}

/// Whether `term` is the lesser of two parts, of which one `is` so for `true` and the other for `false`.
fn is_least_of(term: &Term, is: impl Fn(&Term, bool) -> bool) -> bool {
    let Kind::Call("min", parts) = &term.kind else { return false };
    matches!(&parts[..], [one, other] if [true, false].into_iter().any(|which| is(one, which) && is(other, !which)))
}

/// The logarithm of `term`, if it is a polynomial; `up_to_a_constant`, positive factors are passed over.
fn logarithm(term: &Term, up_to_a_constant: bool) -> Option<Polynomial> {
    match &term.kind {
        Kind::Call("exp", exponent) => exponent[0].as_polynomial().cloned(),
        Kind::Polynomial(own) if up_to_a_constant => (own.as_constant()? > Exact::ZERO).then(Polynomial::default),
        Kind::Power(parts) => {
            Some(&logarithm(&parts[0], false)? * parts[1].as_polynomial()?).filter(|own| own.degree() <= 2)
        }
        Kind::Product(parts) => parts.iter().try_fold(Polynomial::default(), |total, (divides, part)| {
            let own = logarithm(part, up_to_a_constant)?;
            Some(if *divides { &total - &own } else { &total + &own })
        }),
        _ => None,
    }
}

/// `term` as a quotient of two polynomials in x = e^{βu}, which stands in the place of u. No divisor may be 0.
fn quotient(term: &Term) -> Option<[Polynomial; 2]> {
    let one = || Polynomial::constant(1);
    let quotient = match &term.kind {
        Kind::Polynomial(own) => [Polynomial::constant(own.as_constant()?), one()],
        Kind::Call("exp", exponent) => match powers_of_weights(exponent[0].as_polynomial()?)? {
            [power, 0, 0] => [Polynomial::variable(U, power), one()],
            _ => return None,
        },
        Kind::Sum(parts) => parts.iter().try_fold([Polynomial::default(), one()], |[top, bottom], (minus, part)| {
            let [own_top, own_bottom] = quotient(part)?;
            let (left, right) = (&top * &own_bottom, &own_top * &bottom);
            Some([if *minus { &left - &right } else { &left + &right }, &bottom * &own_bottom])
        })?,
        Kind::Product(parts) => parts.iter().try_fold([one(), one()], |[top, bottom], (divides, part)| {
            let own = quotient(part).filter(|_| !divides || Sign::of(part) == Sign::Positive)?;
            Some([&top * &own[usize::from(*divides)], &bottom * &own[usize::from(!divides)]])
        })?,
        _ => return None,
    };
    quotient.iter().all(|own| own.degree() <= MOST_DEGREE).then_some(quotient)
}
