//! Sets of states, as one flag for each.

use crate::number::Scalar;

/// Which of `size` states are among `states`.
pub fn membership<'a>(size: usize, states: impl IntoIterator<Item = &'a usize>) -> Vec<bool> {
    let mut members = vec![false; size];
    states.into_iter().for_each(|&state| members[state] = true);
    members
}

pub fn indicator<S: Scalar>(members: &[bool]) -> Vec<S> {
    members.iter().map(|&member| S::count(usize::from(member))).collect()
}

pub fn complement(members: &[bool]) -> Vec<bool> {
    members.iter().map(|member| !member).collect()
}
