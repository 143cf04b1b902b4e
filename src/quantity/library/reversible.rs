//! Whether a chain is in detailed balance.

use super::entries::{Edge, edges, entry, moves};
use super::law::law;
use crate::error::{Error, Result};
use crate::number::{Equality, Interval, Residue, Scalar};
use crate::quantity::meter::{Kind, Lumping, Meter, Modular, Quantity};

pub static REVERSIBLE: Quantity = Quantity {
    kind: Kind::Truth,
    lumping: Lumping::Lost,
    ..Quantity::new("reversible", "Whether μ_a P_ab = μ_b P_ba for all states a and b", |meter, _| {
        meter.exactly(u8::from(meter.smallest()?.chain.facts().reversible || is_balanced(meter)?))
    })
};

/// Intervals can refute detailed balance, and only an identity can show it.
fn is_balanced(meter: &Meter<'_>) -> Result<bool> {
    let ((law, law_error), (moves, error)) = (law(meter, meter.full()?)?, moves(meter)?);
    let spread = meter.spread(&law_error) * meter.spread(&error) * meter.rounding(1);
    let mut edges = edges(&moves);
    edges.retain(|edge| !(law[edge.from].is_zero() && (law[edge.to].is_zero() || edge.back.is_zero())));
    let differs = |Edge { from, to, forth, back }: &Edge| {
        let [forth, back] = [&law[*from] * forth, &law[*to] * back].map(|flow| Interval::point(flow) * &spread);
        forth.compare(&back).is_some_and(|order| order.is_ne())
    };
    if edges.iter().any(differs) {
        return Ok(false);
    }
    match meter.all_vanish(|modular| imbalances(modular, &edges))? {
        Equality::Unknown => {
            Err(Error::Limit("the flows balance within rounding, but cannot be tested for equality".into()))
        }
        equality => Ok(equality != Equality::Different),
    }
}

/// Balance along a spanning tree of the `edges` fixes the weights. This is the imbalance of every edge under them.
fn imbalances(modular: &Modular<'_>, edges: &[Edge]) -> Result<Vec<Residue>> {
    let moves = modular.identity(modular.meter.full()?, 1)?.moves(modular.bits)?;
    let (mut neighbours, mut weights) = (vec![Vec::new(); moves.rows()], vec![None; moves.rows()]);
    for &Edge { from, to, .. } in edges {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut open: std::collections::VecDeque<_> =
        edges.first().map(|edge| (edge.from, Residue::one())).into_iter().collect();
    open.iter().for_each(|(root, weight)| weights[*root] = Some(weight.clone()));
    let mut imbalances = Vec::new();
    while let Some((from, weight)) = open.pop_front() {
        for &to in &neighbours[from] {
            let balancing = &weight * entry(&moves, from, to) / entry(&moves, to, from);
            match &weights[to] {
                Some(known) => imbalances.push(known - balancing),
                None => open.push_back((to, weights[to].insert(balancing).clone())),
            }
        }
    }
    Ok(imbalances)
}
