//! The growing set of rows and profiles on which the program is solved, since few of either matter at the optimum.

/// The rows and the profiles of a part of the program, each ascending.
#[derive(Default)]
pub(super) struct WorkingSet {
    pub rows: Vec<usize>,
    pub profiles: Vec<usize>,
}

/// Adds to `chosen` the others with the highest `scores` above `threshold`. Were there any?
/// A few that only come close are added with them, which saves the rounds in which they would trickle in.
pub(super) fn extend<T: PartialOrd>(chosen: &mut Vec<usize>, scores: &[T], threshold: &T) -> bool {
    let is_new =
        |index: &usize| scores[*index].partial_cmp(threshold).is_some() && chosen.binary_search(index).is_err();
    let mut others: Vec<usize> = (0..scores.len()).filter(is_new).collect();
    let above = others.iter().filter(|&&index| scores[index] > *threshold).count();
    if above == 0 {
        return false;
    }
    let count = (above + 16 + chosen.len() / 16).min(64.max(chosen.len() / 2)).min(others.len());
    others.select_nth_unstable_by(count - 1, |&a, &b| scores[b].partial_cmp(&scores[a]).expect("no score is NaN"));
    chosen.extend(&others[..count]);
    chosen.sort_unstable();
    true
}
