//! The order in which a sparse matrix is eliminated, and the dense fronts that result.

use std::ops::Range;

use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholeskyRaw, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::linalg::{SupernodalThreshold, SymbolicSupernodalParams};

use super::{Kernel, Sparse};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::Scalar;

/// Up to this size, finding an order costs more than it saves.
const ALWAYS_DENSE: usize = 192;

/// A front that is joined to at most this many later states is part of something like a path or a tree.
const NARROW: usize = 4;

/// States that are eliminated together. Positions count in the order of elimination.
pub(super) struct Front {
    pub pivots: Range<usize>,
    /// The later positions that the pivots are joined to, ascending.
    pub rest: Vec<u32>,
    /// The earlier fronts that change this one.
    pub updates: Vec<Update>,
}

pub(super) struct Update {
    pub front: usize,
    /// The part of that front's `rest` that is among this front's pivots.
    pub span: Range<usize>,
    /// Where each of its `rest` from that span on, and then the leak, stands in this front.
    pub places: Vec<u32>,
}

/// How to eliminate any matrix with one pattern.
pub struct EliminationOrder {
    /// The state at each position.
    pub(super) order: Vec<usize>,
    pub(super) position: Vec<usize>,
    /// The front of each position.
    pub(super) owner: Vec<usize>,
    pub(super) fronts: Vec<Front>,
    /// Runs of fronts that depend only on earlier runs.
    pub(super) waves: Vec<Range<usize>>,
}

/// A front while the tree is being shaped, in terms of states.
#[derive(Default)]
struct Node {
    pivots: Vec<usize>,
    rest: Vec<usize>,
    parent: Option<usize>,
    height: usize,
}

fn multiply_adds(pivots: f64, rest: f64) -> f64 {
    pivots * (pivots * pivots / 3.0 + pivots * rest + rest * rest)
}

fn entries(pivots: f64, rest: f64) -> f64 {
    pivots * (pivots + 2.0 * rest)
}

/// In multiply-adds: the products, scattering the update, storing and solving with the factors, and the calls.
fn cost<S: Kernel>(pivots: usize, rest: usize) -> f64 {
    let (pivots, rest) = (pivots as f64, rest as f64);
    // The slower the arithmetic, the less the calls weigh, and the smaller the quickest fronts are.
    let slowness = S::COST.min(40.0);
    slowness * (multiply_adds(pivots, rest) + 25.0 * rest * rest + 200.0 * entries(pivots, rest)) + 2e5
}

/// Whether a front of `pivots` costs less for each of them once it has `more`.
fn is_worth_growing<S: Kernel>(pivots: usize, more: usize, rest: usize) -> bool {
    cost::<S>(pivots + more, rest) / ((pivots + more) as f64) < cost::<S>(pivots, rest) / pivots as f64
}

impl EliminationOrder {
    /// One front, in the order of the states.
    fn dense(size: usize) -> Self {
        Self::from_nodes(size, vec![Node { pivots: (0..size).collect(), ..Node::default() }])
    }

    /// The matrix's own dissection, or else approximate minimum degree on the pattern of A + Aᵀ.
    /// Fronts are merged where that is cheaper.
    pub fn new<S: Kernel>(matrix: &Sparse<S>) -> Result<Self> {
        let size = matrix.rows();
        if size <= ALWAYS_DENSE || matrix.stored() > size * size / 16 {
            return Ok(Self::dense(size));
        }
        let mut nodes =
            matrix.dissection.as_ref().map_or_else(|| supernodes(matrix), |groups| Ok(dissected(matrix, groups)))?;
        let mut last_child: Vec<Option<usize>> = vec![None; nodes.len()];
        for child in 0..nodes.len() {
            let Some(parent) = nodes[child].parent else { continue };
            // Siblings that join the same states, as the leaves of a star do, can share a front.
            if let Some(sibling) =
                last_child[parent].replace(child).filter(|&other| nodes[other].rest == nodes[child].rest)
            {
                let ([own, other], rest) = ([child, sibling].map(|i| nodes[i].pivots.len()), nodes[child].rest.len());
                if other > 0 && is_worth_growing::<S>(other, own, rest) {
                    let pivots = std::mem::take(&mut nodes[sibling].pivots);
                    nodes[child].pivots.extend(pivots);
                    nodes[child].height = nodes[child].height.max(nodes[sibling].height);
                }
            }
            let [(own, own_rest), (above, rest)] =
                [child, parent].map(|i| (nodes[i].pivots.len(), nodes[i].rest.len()));
            let mut height = nodes[child].height;
            // Along a path, one more state always costs less than a front of its own, long after the front is too large.
            let may_grow = own_rest > NARROW || is_worth_growing::<S>(own.max(above), own.min(above), rest);
            if may_grow && cost::<S>(own + above, rest) < cost::<S>(own, own_rest) + cost::<S>(above, rest) {
                let pivots = std::mem::take(&mut nodes[child].pivots);
                nodes[parent].pivots.splice(0..0, pivots);
            } else {
                height += 1;
            }
            nodes[parent].height = nodes[parent].height.max(height);
        }
        nodes.retain(|node| !node.pivots.is_empty());
        nodes.sort_by_key(|node| node.height);
        Ok(Self::from_nodes(size, nodes))
    }

    fn from_nodes(size: usize, nodes: Vec<Node>) -> Self {
        let order: Vec<usize> = nodes.iter().flat_map(|node| node.pivots.iter().copied()).collect();
        let mut position = vec![0; size];
        order.iter().enumerate().for_each(|(place, &state)| position[state] = place);
        let (mut owner, mut fronts, mut waves) = (Vec::new(), Vec::new(), Vec::new());
        for wave in nodes.chunk_by(|a, b| a.height == b.height) {
            waves.push(fronts.len()..fronts.len() + wave.len());
            for node in wave {
                let mut rest: Vec<u32> = node.rest.iter().map(|&state| position[state] as u32).collect();
                rest.sort_unstable();
                let pivots = owner.len()..owner.len() + node.pivots.len();
                owner.resize(pivots.end, fronts.len());
                fronts.push(Front { pivots, rest, updates: Vec::new() });
            }
        }
        for front in 0..fronts.len() {
            let (earlier, later) = fronts.split_at_mut(front + 1);
            let (rest, mut start) = (&earlier[front].rest, 0);
            for run in rest.chunk_by(|a, b| owner[*a as usize] == owner[*b as usize]) {
                let target = &mut later[owner[run[0] as usize] - front - 1];
                let places = rest[start..].iter().map(|&position| target.place(position as usize));
                let places = places.chain([target.width()]).map(|place| place as u32).collect();
                target.updates.push(Update { front, span: start..start + run.len(), places });
                start += run.len();
            }
        }
        Self { order, position, owner, fronts, waves }
    }

    fn total(&self, of: fn(f64, f64) -> f64) -> f64 {
        self.fronts.iter().map(|front| of(front.pivots.len() as f64, front.rest.len() as f64)).sum()
    }

    /// The number of entries in the factors.
    pub fn entries(&self) -> f64 {
        self.total(entries)
    }

    /// The most terms that are added one after another in an elimination or a solve. Products sum in panels.
    pub fn longest_sum(&self) -> usize {
        self.fronts.iter().map(|front| front.updates.len() + front.width().min(512)).max().unwrap_or(0)
    }

    /// The work of an elimination in `S`.
    pub fn work<S: Kernel>(&self) -> f64 {
        self.total(multiply_adds) * S::COST
    }

    /// Refuses an elimination in `S` that is past a limit.
    pub fn require_fit<S: Kernel>(&self) -> Result<()> {
        let job = format_args!("eliminating {} states", self.order.len());
        limits::require_memory(job, self.entries() * S::BYTES)?;
        limits::require_work(job, self.work::<S>())
    }
}

impl Front {
    /// The number of pivots and of later positions together.
    pub fn width(&self) -> usize {
        self.pivots.len() + self.rest.len()
    }

    /// Where `position` stands among the pivots and then the rest.
    #[inline]
    pub fn place(&self, position: usize) -> usize {
        if position < self.pivots.end {
            return position - self.pivots.start;
        }
        self.pivots.len() + self.rest.partition_point(|&other| (other as usize) < position)
    }
}

/// The elimination tree by supernodes, children first.
fn supernodes<S: Scalar>(matrix: &Sparse<S>) -> Result<Vec<Node>> {
    let size = matrix.rows();
    let mut upper: Vec<Vec<usize>> = vec![Vec::new(); size];
    for row in 0..size {
        matrix.row(row).for_each(|(column, _)| upper[row.max(column)].push(row.min(column)));
    }
    let (mut starts, mut rows) = (vec![0], Vec::new());
    for mut column in upper {
        column.sort_unstable();
        column.dedup();
        rows.extend(column);
        starts.push(rows.len());
    }
    let pattern = SymbolicSparseColMatRef::new_checked(size, size, &starts, None, &rows);
    let settings = CholeskySymbolicParams {
        supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
        supernodal_params: SymbolicSupernodalParams { relax: None },
        ..Default::default()
    };
    let symbolic = factorize_symbolic_cholesky(pattern, faer::Side::Upper, SymmetricOrdering::Amd, settings)
        .map_err(|cause| Error::Limit(format!("ordering {size} states failed: {cause}")))?;
    let (SymbolicCholeskyRaw::Supernodal(tree), Some(permutation)) = (symbolic.raw(), symbolic.perm()) else {
        // faer keeps a matrix with nothing off its diagonal simplicial.
        return Ok((0..size).map(|state| Node { pivots: vec![state], ..Node::default() }).collect());
    };
    let (states, ends) = (permutation.arrays().0, tree.supernode_end());
    let node = |index: usize| {
        let later = tree.supernode(index).pattern();
        Node {
            pivots: states[tree.supernode_begin()[index]..ends[index]].to_vec(),
            rest: later.iter().map(|&position| states[position]).collect(),
            parent: later.iter().min().map(|first| ends.partition_point(|end| end <= first)),
            height: 0,
        }
    };
    Ok((0..tree.n_supernodes()).map(node).collect())
}

/// The elimination tree of `groups`, children first.
fn dissected<S: Scalar>(matrix: &Sparse<S>, groups: &[Vec<usize>]) -> Vec<Node> {
    let mut group_of = vec![0; matrix.rows()];
    groups.iter().enumerate().for_each(|(index, group)| group.iter().for_each(|&state| group_of[state] = index));
    let mut nodes: Vec<Node> = groups.iter().map(|group| Node { pivots: group.clone(), ..Node::default() }).collect();
    for row in 0..matrix.rows() {
        for (column, _) in matrix.row(row) {
            let [earlier, later] = if group_of[row] < group_of[column] { [row, column] } else { [column, row] };
            nodes[group_of[earlier]].rest.push(later);
        }
    }
    let mut listed_by = vec![usize::MAX; matrix.rows()];
    for index in 0..nodes.len() {
        let (done, later) = nodes.split_at_mut(index + 1);
        let node = &mut done[index];
        node.rest.retain(|&state| group_of[state] > index && std::mem::replace(&mut listed_by[state], index) != index);
        node.parent = node.rest.iter().map(|&state| group_of[state]).min();
        node.parent.inspect(|parent| later[parent - index - 1].rest.extend(&node.rest));
    }
    nodes
}
