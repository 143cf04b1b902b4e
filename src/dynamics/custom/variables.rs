//! The names in a formula for a choice.

use crate::error::Result;
use crate::formula::{Formula, Polynomial, Variables};

const NAMES: [&str; 5] = ["beta", "u", "u_now", "u_max", "stay"];
pub const BETA: usize = 0;
pub const U: usize = 1;
pub const U_NOW: usize = 2;
pub const U_MAX: usize = 3;
pub const STAY: usize = 4;
pub const UTILITIES: [usize; 3] = [U, U_NOW, U_MAX];

pub fn parse(text: &str) -> Result<Formula> {
    Formula::parse(text, &NAMES)
}

pub fn variable(place: usize) -> Polynomial {
    Polynomial::variable(place, 1)
}

/// Each name as itself; or with the utilities measured from the one numbered `origin`.
pub fn variables(origin: Option<usize>) -> Variables<'static> {
    let meaning = |place| match origin.filter(|_| UTILITIES.contains(&place)) {
        Some(origin) => &variable(place) - &variable(origin),
        None => variable(place),
    };
    std::array::from_fn(|place| (NAMES[place], meaning(place)))
}
