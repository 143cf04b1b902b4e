//! The names that a formula may use, besides its own functions.

use super::syntax::Formula;

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A number that [`Values`](super::Values) gives, for this many arguments.
    Number(usize),
    /// The same for something that is true or false.
    Condition(usize),
    /// A formula with this many parameters.
    Defined(usize, Formula),
}

/// The names that a formula may use.
pub trait Names {
    /// What `name` stands for, if it is known.
    fn meaning(&self, name: &str) -> Option<Meaning>;
    /// Every name, among which the nearest to a misspelled one is found.
    fn list(&self) -> Vec<String>;
}

/// Numbers without arguments.
impl<const COUNT: usize> Names for [&str; COUNT] {
    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.contains(&name).then_some(Meaning::Number(0))
    }

    fn list(&self) -> Vec<String> {
        self.map(String::from).into()
    }
}
