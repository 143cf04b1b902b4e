//! ‖P₁ − P₂‖₂, however small.

use std::collections::BTreeMap;

use super::entries::{SPARE_BITS, enclosed_moves, greatest, leeway, point, total};
use crate::error::{Error, Result};
use crate::linalg::{Kernel, zeros};
use crate::markov::Facts;
use crate::markov::source::AnySource;
use crate::number::{Interval, Scalar};
use crate::solve::reference::elimination::require_room;
use crate::solve::reference::norm::spectral_norm;

type Pair<'a> = [(&'a dyn AnySource, &'a Facts); 2];

/// The difference is taken in as many bits as it needs, up to 16 times `bits`, and its norm in `S`.
/// What the entries leave open moves that norm by at most its own Frobenius norm.
pub fn matrix_distance<S: Kernel>(chains: Pair, bits: usize) -> Result<Interval> {
    let states = chains[0].1.states;
    require_room::<S>(states, 40.0, 5.0)?;
    let mut best = None;
    for factor in [1, 4, 16] {
        let Some(entries) = difference(chains, factor * (bits + SPARE_BITS))? else { continue };
        let size = greatest(entries.values().map(Interval::abs));
        let is_resolved =
            entries.values().all(|entry| entry.radius() <= size.lower().times_power_of_two(-(bits as i64)));
        best = Some(entries);
        if is_resolved {
            break;
        }
    }
    let entries = best.filter(|entries| entries.values().all(Interval::is_finite));
    let entries = entries.ok_or_else(|| Error::Accuracy("the moves cannot be enclosed".into()))?;
    let mut middle = zeros::<S>(states, states);
    let rest = total(entries.into_iter().map(|(place, entry)| {
        middle[place] = entry.with_bits(bits).midpoint().convert();
        (entry - point(&middle[place])).with_bits(53).powi(2)
    }));
    let norm = spectral_norm(middle.view(), bits)?;
    let distance =
        point(&norm.value) * leeway(norm.roundings, bits) + Interval::around(&Scalar::zero(), rest.sqrt().upper());
    Ok(distance.max(&0.into()))
}

/// The entries of P₁ − P₂, or Q₁ − Q₂. Each row sums to zero, which gives the diagonal without a difference of ones.
fn difference(chains: Pair, bits: usize) -> Result<Option<BTreeMap<(usize, usize), Interval>>> {
    let mut entries = BTreeMap::new();
    for ((source, facts), sign) in chains.into_iter().zip([1, -1].map(Interval::from)) {
        let Some(moves) = enclosed_moves(source, facts, bits)? else { return Ok(None) };
        for from in 0..moves.rows() {
            for (to, chance) in moves.row(from).filter(|(to, _)| *to != from) {
                let change = &chance.interval * &sign;
                *entries.entry((from, from)).or_insert_with(|| Interval::from(0)) -= &change;
                *entries.entry((from, to)).or_insert_with(|| Interval::from(0)) += change;
            }
        }
    }
    Ok(Some(entries))
}
