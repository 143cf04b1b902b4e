//! The graph of who influences whom: its largest degree and its cutwidth.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// The most vertices of a connected graph all of whose subsets are gone through.
const EXACT_VERTICES: usize = 20;

/// A simple graph.
pub(crate) enum Graph {
    /// Each vertex's neighbours.
    Lists(Vec<BTreeSet<usize>>),
    /// This many vertices, any two of which are joined.
    Complete(usize),
}

impl Graph {
    /// An edge may be given twice.
    pub fn with_edges(vertices: usize, edges: &[[usize; 2]]) -> Self {
        let mut neighbours = vec![BTreeSet::new(); vertices];
        for &[one, other] in edges {
            neighbours[one].insert(other);
            neighbours[other].insert(one);
        }
        Self::Lists(neighbours)
    }

    /// Whether two different vertices are neighbours.
    pub fn joins(&self, one: usize, other: usize) -> bool {
        match self {
            Self::Lists(neighbours) => neighbours[one].contains(&other),
            Self::Complete(vertices) => one.max(other) < *vertices,
        }
    }

    pub fn max_degree(&self) -> usize {
        match self {
            Self::Lists(neighbours) => neighbours.iter().map(BTreeSet::len).max().unwrap_or(0),
            Self::Complete(vertices) => vertices - 1,
        }
    }

    /// A lower and an upper bound on the least, over orderings, of the most edges that leave an initial segment.
    /// They are equal unless a component has more than [`EXACT_VERTICES`].
    pub fn cutwidth(&self) -> [usize; 2] {
        let neighbours = match self {
            Self::Lists(neighbours) => neighbours,
            Self::Complete(vertices) => return [vertices * vertices / 4; 2],
        };
        let (mut seen, mut bounds) = (vec![false; neighbours.len()], [0, 0]);
        for first in 0..neighbours.len() {
            if !seen[first] {
                let (component, _) = greedy_order(neighbours, first);
                component.iter().for_each(|&vertex| seen[vertex] = true);
                let [lower, upper] = component_cutwidth(neighbours, &component);
                bounds = [bounds[0].max(lower), bounds[1].max(upper)];
            }
        }
        bounds
    }
}

/// Any ordering bounds the cutwidth from above, and any subgraph from below.
fn component_cutwidth(neighbours: &[BTreeSet<usize>], component: &[usize]) -> [usize; 2] {
    if component.len() <= EXACT_VERTICES {
        return [exact_cutwidth(neighbours, component); 2];
    }
    let mut degrees: Vec<usize> = component.iter().map(|&vertex| neighbours[vertex].len()).collect();
    degrees.sort_unstable();
    // Of the edges at each of the first k vertices, at most k − 1 stay among them.
    let leaving = |k: usize| degrees[..k].iter().map(|degree| degree.saturating_sub(k - 1)).sum();
    let by_degrees = (1..degrees.len()).map(leaving).fold(degrees[degrees.len() - 1].div_ceil(2), usize::max);
    let upper = component.iter().map(|&first| greedy_order(neighbours, first).1).min().unwrap_or(0);
    [by_degrees.max(exact_cutwidth(neighbours, &component[..EXACT_VERTICES])), upper]
}

/// The component of `first`, ordered by always taking the neighbour that leaves the fewest edges cut, and its width.
fn greedy_order(neighbours: &[BTreeSet<usize>], first: usize) -> (Vec<usize>, usize) {
    let (mut order, mut cut, mut width) = (Vec::new(), 0, 0);
    let (mut behind, mut is_placed) = (vec![0; neighbours.len()], vec![false; neighbours.len()]);
    let mut frontier = BTreeSet::from([first]);
    let after = |cut: usize, behind: usize, vertex: usize| cut + neighbours[vertex].len() - 2 * behind;
    while let Some(&next) = frontier.iter().min_by_key(|&&one| (after(cut, behind[one], one), Reverse(behind[one]))) {
        cut = after(cut, behind[next], next);
        width = width.max(cut);
        order.push(next);
        is_placed[next] = true;
        frontier.remove(&next);
        for &other in neighbours[next].iter().filter(|&&other| !is_placed[other]) {
            behind[other] += 1;
            frontier.insert(other);
        }
    }
    (order, width)
}

/// Of the subgraph on `vertices`: width(S) = max(cut(S), min over v in S of width(S − v)).
fn exact_cutwidth(neighbours: &[BTreeSet<usize>], vertices: &[usize]) -> usize {
    let places = || 0..vertices.len();
    let mask = |vertex: &usize| -> usize {
        places().filter(|&place| neighbours[*vertex].contains(&vertices[place])).map(|place| 1 << place).sum()
    };
    let masks: Vec<usize> = vertices.iter().map(mask).collect();
    let mut widths = vec![0; 1 << vertices.len()];
    for set in 1..widths.len() {
        let (mut cut, mut before) = (0, u32::MAX);
        for place in places().filter(|place| set >> place & 1 == 1) {
            cut += (masks[place] & !set).count_ones();
            before = before.min(widths[set ^ (1 << place)]);
        }
        widths[set] = cut.max(before);
    }
    widths[widths.len() - 1] as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(vertices: usize, is_edge: impl Fn(usize, usize) -> bool) -> Graph {
        let pairs = (0..vertices).flat_map(|high| (0..high).map(move |low| [low, high]));
        Graph::with_edges(vertices, &pairs.filter(|&[low, high]| is_edge(low, high)).collect::<Vec<_>>())
    }

    fn ring(vertices: usize) -> Graph {
        graph(vertices, |low, high| high == low + 1 || high - low == vertices - 1)
    }

    fn grid(side: usize) -> Graph {
        graph(side * side, |low, high| high == low + side || high == low + 1 && high % side > 0)
    }

    #[test]
    fn small_graphs_have_their_known_cutwidths() {
        let (star, cube) = (graph(8, |low, _| low == 0), graph(16, |low, high| (low ^ high).count_ones() == 1));
        let triangles = graph(30, |low, high| low / 3 == high / 3);
        let graphs = [
            graph(3, |_, _| false),
            ring(9),
            star,
            grid(3),
            cube,
            graph(7, |_, _| true),
            Graph::Complete(7),
            triangles,
        ];
        assert_eq!(graphs.map(|graph| graph.cutwidth()), [0, 2, 4, 4, 10, 12, 12, 2].map(|width| [width; 2]));
    }

    #[test]
    fn a_large_graph_gets_bounds_on_both_sides() {
        assert_eq!(graph(24, |_, _| true).cutwidth(), [144, 144]);
        assert_eq!(ring(40).cutwidth(), [2, 2]);
        let [lower, upper] = grid(6).cutwidth();
        assert!((3..=7).contains(&lower) && (7..=12).contains(&upper), "{lower}, {upper}");
    }
}
