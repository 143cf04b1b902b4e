//! The slow eigenvalues of a chain that is not reversible, in doubles, one time scale after another.
//!
//! The QR algorithm on I − P settles the fast eigenvalues, and leaves the slow ones as a cluster at 0. The resolvent
//! σ(σ + I − P)⁻¹ is right in every entry, and spreads out those near σ. So σ falls until the cluster is one eigenvalue.
//! Each round sees all eigenvalues, so that none can be missed.

use ndarray::Array2;

use super::general::{decay_block, enclosed_eigenvalues, require_few};
use super::mode::Mode;
use super::reversible::core_chain;
use crate::linalg::{Complex, Side};
use crate::markov::Arithmetic;
use crate::number::{Scalar, Wide, largest};
use crate::solve::answer::Solver;
use crate::solve::cuts::symmetric_flows;
use crate::solve::flow_tree::{flow_tree, rank, rough_eigenvalues};
use crate::solve::green::{Green, Restriction};
use crate::solve::problem::Limit;
use crate::solve::refine::{Attempt, Setback, require_range};
use crate::solve::rounding::{ENTRY, Rounding};
use crate::solve::workspace::Workspace;

/// The rounds in a row that may settle nothing.
const PATIENCE: usize = 3;

/// Where an eigenvalue of I − P lies.
#[derive(Clone)]
struct Disc {
    centre: Complex<Wide>,
    radius: Wide,
    /// At most its modulus.
    nearest: Wide,
}

impl Disc {
    fn new(centre: Complex<Wide>, radius: Wide) -> Self {
        Self { nearest: largest([centre.square().sqrt() - radius]), centre, radius }
    }

    /// From the eigenvalue θ = σ/(σ + ℓ) of a resolvent, whose rates were off by the part `error`.
    fn of_resolvent(theta: &Complex<Wide>, radius: Wide, sigma: Wide, error: Wide) -> Self {
        let (modulus, one) = (theta.square().sqrt(), Wide::one());
        if modulus <= radius.times_power_of_two(1) {
            let nearest = sigma * largest([one / (modulus + radius) - one]);
            return Self { centre: Complex::real(nearest), radius: Wide::count(8), nearest };
        }
        let centre = theta.inverse().minus(&Complex::real(one)).scaled(&sigma);
        // The radius shows how much this eigenvalue magnifies an error in the entries.
        let inherited = centre.size() * error * largest([one, radius / Wide::new(ENTRY, -53)]);
        Self::new(centre, sigma * radius / (modulus * (modulus - radius)) + inherited)
    }

    fn modulus(&self) -> Wide {
        self.centre.square().sqrt()
    }

    /// About 1 − |1 − ℓ|, or in continuous time Re ℓ.
    fn gap(&self, continuous: bool) -> Wide {
        let modulus = Complex::real(Wide::one()).minus(&self.centre).square().sqrt();
        let discrete = (self.centre.re.times_power_of_two(1) - self.centre.square()) / (Wide::one() + modulus);
        if continuous { self.centre.re } else { discrete }
    }
}

/// Whether the first `count` of `discs` are all nearer to 0 than the others.
fn are_apart(discs: &[Disc], count: usize) -> bool {
    let furthest = largest(discs[..count].iter().map(|disc| disc.modulus() + disc.radius));
    discs[count..].iter().all(|disc| disc.nearest > furthest)
}

/// The eigenvalues of a chain that mixes and has no transient state, with the least `count` gaps within the part `allowed`.
pub fn modes_by_scale<S: Arithmetic>(
    space: &Workspace<S>,
    limit: &Limit,
    count: usize,
    allowed: Wide,
) -> Attempt<(Vec<Mode>, Rounding)> {
    let (problem, speed) = (&space.problem, space.transition()?.speed);
    require_few(space.transition()?.inner_states())?;
    let ((core, law), continuous) = (core_chain(space, limit)?, problem.facts.continuous);
    let (states, masses): (_, Vec<Wide>) = (law.len(), law.iter().map(S::convert).collect());
    let hints = rough_eigenvalues(flow_tree(&symmetric_flows(&core.map(S::convert), &masses), &masses), &masses);
    let mut rounding = Rounding::new(Solver::Schur, ENTRY);
    let enclose = |matrix: &Array2<S>| -> Attempt<Vec<(Complex<Wide>, Wide)>> {
        let found = enclosed_eigenvalues::<S, f64>(problem, matrix, Wide::new(ENTRY, -53), false)?.into_iter();
        Ok(found.map(|(value, radius)| (Complex { re: value.re.convert(), im: value.im.convert() }, radius)).collect())
    };
    let whole = decay_block(&core, &(0..states).collect::<Vec<usize>>());
    let mut open: Vec<Disc> = enclose(&whole)?.into_iter().map(|(centre, radius)| Disc::new(centre, radius)).collect();
    open.sort_by_key(|disc| rank(disc.modulus()));
    let (mut settled, mut idle): (Vec<Disc>, usize) = (Vec::new(), 0);
    loop {
        let mut uppers: Vec<Wide> =
            open.iter().chain(&settled).map(|disc| disc.gap(continuous).abs() + disc.radius).collect();
        uppers.sort_by_key(|upper| rank(*upper));
        let is_enough = |disc: &Disc| {
            let gap = disc.gap(continuous);
            disc.radius <= gap * allowed || gap - disc.radius > uppers[count.min(states) - 1]
        };
        let needed = 1 + open.iter().rposition(|disc| !is_enough(disc)).unwrap_or(0);
        let left = (needed..=open.len()).find(|&count| are_apart(&open, count)).expect("all are apart from none");
        idle = if left == open.len() { idle + 1 } else { 0 };
        settled.extend(open.drain(left..));
        if left == 1 {
            break;
        } else if idle == PATIENCE {
            return Err(Setback::tie(problem.precision));
        }
        let (last, hint) = (&open[needed.max(2) - 1], hints[needed.max(2) - 2]);
        let sigma = if last.nearest > last.radius {
            last.modulus()
        } else if hint < last.radius {
            hint
        } else {
            last.radius
        };
        require_range(!S::UNDERFLOWS || sigma.to_f64() > 1e-140)?;
        let (product, inside) = (std::slice::from_ref(&core), vec![true; states]);
        let green = Green::of(problem, Restriction { product, inside, balance: None, shift: (-sigma).convert() })?;
        let leaks = Array2::from_shape_fn((states, states), |(a, b)| if a == b { sigma.convert() } else { S::zero() });
        let found = enclose(&green.solve(Side::Column, leaks.view()))?;
        open = found
            .iter()
            .map(|(theta, radius)| Disc::of_resolvent(theta, *radius, sigma, green.rounding.size(53)))
            .collect();
        open.sort_by_key(|disc| rank(disc.modulus()));
        if !are_apart(&open, left) {
            return Err(Setback::tie(problem.precision));
        }
        open.truncate(left);
        rounding = rounding.max(green.rounding);
    }
    let mode = |Disc { centre, radius, .. }: Disc| {
        let [re, im, radius] = [centre.re, centre.im, radius].map(|part| part.times_power_of_two(speed).into_real());
        Mode::of_decay(&re, &im, &radius, continuous, 53)
    };
    Ok((settled.into_iter().map(mode).chain([Mode::of_gap(0.into(), 1, continuous)]).collect(), rounding))
}
