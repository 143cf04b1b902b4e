//! What bounds on mixing are stated in: distances from the worst start, passage times, eigenvalues and cuts.

use std::cmp::Ordering;

use super::gaps::GAP;
use super::law::law_residues;
use crate::chain::{Answer, Chain, ErrorBound, question};
use crate::error::{Error, Result};
use crate::formula::{Residues, no_identity};
use crate::limits;
use crate::number::{Exact, Interval, Precision, Real, Residue, Scalar, exact_text};
use crate::quantity::meter::{Kind, Lumping, Meter, Modular, Quantity};
use crate::quantity::space::StateSpace;

pub static WORST_DISTANCE: Quantity = Quantity {
    arguments: &["t"],
    lumping: Lumping::BoundsBelow,
    ..Quantity::new("d", "The total variation from μ at time t, from the worst start", |meter, arguments| {
        evolving(meter, "d", &arguments[0])?.solve(question::WorstDistance { t: &arguments[0] })
    })
};

pub static SEPARATION: Quantity = Quantity {
    arguments: &["t"],
    lumping: Lumping::BoundsBelow,
    ..Quantity::new("sep", "The separation at time t: the largest 1 − P^t(a,b)/μ(b)", |meter, arguments| {
        evolving(meter, "sep", &arguments[0])?.solve(question::Separation { t: &arguments[0] })
    })
};

pub static MAX_HIT: Quantity = Quantity {
    lumping: Lumping::BoundsBelow,
    residue: |modular, _| max_hit_residue(modular),
    ..Quantity::new("max_hit", "The longest mean time H(a,b) from one state to another", |meter, _| {
        meter.solver(meter.full()?)?.solve(question::MaxHit)
    })
};

pub static KEMENY: Quantity = Quantity {
    lumping: Lumping::Lost,
    residue: |modular, _| {
        let law = law_residues(modular, modular.meter.full()?)?;
        let mut terms = law.iter().enumerate();
        terms.try_fold(Residue::zero(), |total, (to, mass)| Ok(total + passage_residue(modular, 0, to)? * mass))
    },
    ..Quantity::new("kemeny", "Kemeny's constant Σ_b μ(b)H(a,b), with H(a,a) = 0", |meter, _| {
        meter.solver(meter.full()?)?.solve(question::Kemeny)
    })
};

pub static ABS_GAP: Quantity = Quantity {
    lumping: Lumping::BoundsAbove,
    residue: |modular, arguments| match modular.meter.full()?.chain.facts().positive_spectrum {
        true => (GAP.residue)(modular, arguments),
        false => Err(no_identity()),
    },
    ..Quantity::new("abs_gap", "1 − the largest modulus among the eigenvalues of P, omitting one 1", |meter, _| {
        meter.solver(meter.full()?)?.solve(question::AbsoluteGap)
    })
};

pub static LAMBDA_MIN: Quantity = Quantity {
    lumping: Lumping::BoundsAbove,
    residue: |modular, _| Ok(modular.fraction(least_by_structure(modular.meter)?.ok_or_else(no_identity)?)),
    ..Quantity::new("lambda_min", "The least eigenvalue of (P + P*)/2", |meter, _| match least_by_structure(meter)? {
        Some(least) => meter.exactly(least),
        None => meter.solver(meter.full()?)?.solve(question::LeastEigenvalue),
    })
};

pub static BOTTLENECK: Quantity = Quantity {
    kind: Kind::Bracket,
    lumping: Lumping::BoundsAbove,
    ..Quantity::new(
        "bottleneck",
        "The least chance under μ of leaving a set of mass up to ½ in a step",
        |meter, _| {
            let space = meter.full()?;
            let chain = match space.chain.states() {
                states if states <= limits::CUT_STATES => meter.chain(space, f64::from(4u32 << states)),
                _ => meter.solver(space),
            }?;
            let answer = chain.solve(question::Bottleneck)?.map(|(ratio, _)| ratio);
            Ok(Answer { error: ErrorBound::Within(answer.interval()), ..answer })
        },
    )
};

/// The full chain, for a look at the time `t`.
fn evolving(meter: &Meter<'_>, name: &str, t: &Exact) -> Result<Chain> {
    let space = meter.full()?;
    meter.chain(space, work_until(space, name, t)?)
}

/// The multiply-adds that take `space` to the time `t`, for the quantity `name`.
pub(super) fn work_until(space: &StateSpace, name: &str, t: &Exact) -> Result<f64> {
    if *t < Exact::ZERO || !(t.is_int() || space.chain.facts().continuous) {
        let need = if *t < Exact::ZERO { "a time that is not negative" } else { "a whole number of steps" };
        return Err(Error::Undefined(format!("`{name}` needs {need}, not {}", exact_text(t))));
    }
    let octaves = Precision::Double.real(t).log10().max(0.0) / 2f64.log10();
    Ok((space.chain.states() as f64).powi(3) * (2.0 + octaves))
}

/// Where the reviser draws from μ given the others' actions, P is the mean of N orthogonal projections. A player with
/// one action has the identity, and a product of one centred function for each other player, over μ, is in the kernel
/// of all the rest.
fn least_by_structure(meter: &Meter<'_>) -> Result<Option<Exact>> {
    let Ok(counts) = meter.action_counts() else { return Ok(None) };
    let projects = meter.smallest()?.chain.facts().positive_spectrum
        && meter.parameters().protocol()?.guarantees().memoryless
        && meter.departure()?.is_none();
    let idle = counts.iter().filter(|&&count| count == 1).count();
    Ok(projects.then(|| Exact::from(idle) / Exact::from(counts.len())))
}

fn passage_residue(modular: &Modular<'_>, from: usize, to: usize) -> Result<Residue> {
    let space = modular.meter.full()?;
    let identity = modular.identity(space, space.chain.states().pow(2))?;
    identity.hitting_times(&[to], modular.bits)?.swap_remove(from).ok_or_else(no_identity)
}

fn max_hit_residue(modular: &Modular<'_>) -> Result<Residue> {
    let meter = modular.meter;
    let Answer { value: times, error, .. } = meter.solver(meter.full()?)?.solve(question::PassageTimes)?;
    let enclosures: Vec<Interval> = times.iter().flatten().flatten().map(|time: &Real| error.around(time)).collect();
    modular.extreme(Ordering::Greater, &enclosures, &|pair| {
        passage_residue(modular, pair / times.len(), pair % times.len())
    })
}
