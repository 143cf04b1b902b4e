//! The graphs on which games are played: by name, as in `ring:16`, or edge by edge.

use std::fmt;
use std::str::FromStr;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::index::sample;

use super::compact::{Edge, require_compact_players};
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, exact_text, parse_exact};

/// A graph with weights on its edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The number of vertices.
    pub vertices: usize,
    /// The edges.
    pub edges: Vec<Edge>,
}

/// A kind of graph, perhaps with its size. It is written `ring:16`, `path:5`, `star:9`, `complete:6`, `grid:4x4`,
/// `torus:4x4`, `random:12` or `random:12:20` with 20 edges, or `edges:3:1-2,2-3=0.5` for three vertices and these edges.
///
/// ```
/// use logitchain::game::Topology;
///
/// let grid = "grid:2x3".parse::<Topology>()?.network(6, 0)?;
/// assert_eq!((grid.vertices, grid.edges.len()), (6, 7));
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    kind: Kind,
    vertices: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    Ring,
    Path,
    /// The first vertex is the centre.
    Star,
    Complete,
    /// Its vertices go row by row. Without a size it is as near to a square as can be.
    Grid {
        columns: Option<usize>,
        wraps: bool,
    },
    /// Uniform among the graphs with so many edges.
    Random(Option<usize>),
    Listed(Vec<Edge>),
}

const KINDS: [&str; 8] = ["ring", "path", "star", "complete", "grid", "torus", "random", "edges"];
const EXAMPLES: &str = "ring:16, path:5, grid:4x4, torus:4x4, star:9, complete:6, random:12, or a file of edges";

impl Topology {
    /// Whether `text` starts with the name of a kind, and so is no file's name.
    pub fn is_named(text: &str) -> bool {
        KINDS.iter().any(|kind| text.split(':').next().is_some_and(|name| name.trim().eq_ignore_ascii_case(kind)))
    }

    /// The number of vertices, if it was given.
    pub fn vertices(&self) -> Option<usize> {
        self.vertices
    }

    /// The number of columns, if this is a grid of so many `vertices`.
    pub(crate) fn columns(&self, vertices: usize) -> Option<usize> {
        let Kind::Grid { columns, .. } = self.kind else { return None };
        let rows = || (1..=vertices.isqrt()).rfind(|&rows| vertices.is_multiple_of(rows));
        columns.or_else(|| Some(vertices / rows()?))
    }

    /// The graph on so many `vertices`, which must be its own number if it has one. A random one is drawn from `seed`.
    pub fn network(&self, vertices: usize, seed: u64) -> Result<Network> {
        require_compact_players(vertices)?;
        if let Some(own) = self.vertices.filter(|&own| own != vertices) {
            return Err(Error::Input(format!("the graph has {own} vertices, but there are {vertices} players")));
        }
        let pairs = match &self.kind {
            Kind::Listed(edges) => return Ok(Network { vertices, edges: edges.clone() }),
            Kind::Ring => steps(vertices, true).collect(),
            Kind::Path => steps(vertices, false).collect(),
            Kind::Star => (1..vertices).map(|leaf| [0, leaf]).collect(),
            Kind::Complete => {
                require_edges(vertices * (vertices - 1) / 2)?;
                (0..vertices).flat_map(|low| (low + 1..vertices).map(move |high| [low, high])).collect()
            }
            &Kind::Grid { wraps, .. } => {
                let columns = self.columns(vertices).unwrap_or(1);
                let rows = vertices / columns;
                let across =
                    steps(columns, wraps).flat_map(|ends| (0..rows).map(move |row| ends.map(|at| row * columns + at)));
                let down =
                    steps(rows, wraps).flat_map(|ends| (0..columns).map(move |at| ends.map(|row| row * columns + at)));
                let mut pairs: Vec<[usize; 2]> = across.chain(down).collect();
                pairs.sort_unstable();
                pairs
            }
            Kind::Random(edges) => {
                let mut random = ChaCha8Rng::seed_from_u64(seed);
                // Stream 0 is left to the payoffs, which have the same seed.
                random.set_stream(1);
                random_pairs(vertices, edges.unwrap_or(usual_edges(vertices)), &mut random)?
            }
        };
        Ok(Network { vertices, edges: pairs.into_iter().map(|ends| Edge { ends, weight: Exact::ONE }).collect() })
    }
}

/// The edges of a path, and the one that closes it if it `wraps` and that is a new one.
fn steps(vertices: usize, wraps: bool) -> impl Iterator<Item = [usize; 2]> {
    (1..vertices).map(|next| [next - 1, next]).chain((wraps && vertices > 2).then(|| [0, vertices - 1]))
}

fn require_edges(edges: usize) -> Result<()> {
    limits::require_memory("the game", 256.0 * edges as f64)
}

/// Half of all pairs, but at most five for each vertex.
pub(crate) fn usual_edges(vertices: usize) -> usize {
    (vertices * vertices.saturating_sub(1)).div_ceil(4).min(5 * vertices)
}

/// So many `edges`, drawn uniformly from the pairs of `vertices`.
pub(super) fn random_pairs(vertices: usize, edges: usize, random: &mut ChaCha8Rng) -> Result<Vec<[usize; 2]>> {
    let pairs = vertices.saturating_mul(vertices.saturating_sub(1)) / 2;
    if edges > pairs {
        return Err(Error::Input(format!("{vertices} vertices have room for {pairs} edges, not {edges}")));
    }
    require_edges(edges)?;
    let mut chosen = sample(random, pairs, edges).into_vec();
    chosen.sort_unstable();
    let ends = |pair: usize| {
        // The pair (a, b) with a < b has the number b(b − 1)/2 + a.
        let b = (8 * pair + 1).isqrt().div_ceil(2);
        [pair - b * (b - 1) / 2, b]
    };
    Ok(chosen.into_iter().map(ends).collect())
}

impl FromStr for Topology {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shown: String = text.chars().take(40).flat_map(char::escape_debug).collect();
        let malformed = || Error::Input(format!("`{shown}` is not a graph\nhelp: use {EXAMPLES}"));
        let count = |word: &str| word.trim().parse::<usize>().map_err(|_| malformed());
        let mut parts = text.splitn(3, ':');
        let (name, size, more) = (parts.next().unwrap_or_default().trim().to_lowercase(), parts.next(), parts.next());
        let (vertices, columns) = match size.map(|size| (size, size.split_once(['x', 'X', '×']))) {
            Some((_, Some((rows, columns)))) => {
                (Some(count(rows)?.saturating_mul(count(columns)?)), Some(count(columns)?))
            }
            Some((size, None)) => (Some(count(size)?), None),
            None => (None, None),
        };
        vertices.map(require_compact_players).transpose()?;
        let kind = match (&*name, columns, more) {
            ("ring", None, None) => Kind::Ring,
            ("path", None, None) => Kind::Path,
            ("star", None, None) => Kind::Star,
            ("complete", None, None) => Kind::Complete,
            // `grid:4` might mean 4x4 or 2x2.
            ("grid" | "torus", _, None) if columns.is_some() == vertices.is_some() => {
                Kind::Grid { columns, wraps: name == "torus" }
            }
            ("random", None, edges) => Kind::Random(edges.map(count).transpose()?),
            ("edges", None, Some(list)) => {
                let end =
                    |word: &str| count(word)?.checked_sub(1).filter(|&end| Some(end) < vertices).ok_or_else(malformed);
                let edge = |word: &str| {
                    let (ends, weight) = word.split_once('=').unwrap_or((word, "1"));
                    let (one, other) = ends.split_once('-').ok_or_else(malformed)?;
                    Ok(Edge { ends: [end(one)?, end(other)?], weight: parse_exact(weight)? })
                };
                Kind::Listed(list.split(',').filter(|word| !word.is_empty()).map(edge).collect::<Result<_>>()?)
            }
            _ => return Err(malformed()),
        };
        Ok(Self { kind, vertices })
    }
}

/// As a [`Topology`] that lists its edges.
impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "edges:{}:", self.vertices)?;
        for (index, Edge { ends: [one, other], weight }) in self.edges.iter().enumerate() {
            write!(f, "{}{}-{}", if index == 0 { "" } else { "," }, one + 1, other + 1)?;
            if !weight.is_one() {
                write!(f, "={}", exact_text(weight))?;
            }
        }
        Ok(())
    }
}
