//! A max-cut game as a list of edges. Gset has `n m`, then m lines `i j w`. DIMACS has `p edge n m`, then
//! lines `e i j`, or `a i j w` for weighted arcs. Both number the vertices from 1.

use crate::error::{Error, Result};
use crate::format::Noted;
use crate::format::text::{is_whole, parse_count, quoted};
use crate::game::{AnyGame, Edge, MaxCut, Network};
use crate::number::{Exact, parse_exact};
use crate::study::Notes;

/// The number and the words of each line that is no comment and says nothing of single vertices.
fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let is_comment = |line: &str| line.trim_start().starts_with(['#', '%', '`']);
    (1..).zip(text.lines()).filter(move |(_, line)| !is_comment(line)).filter_map(|(number, line)| {
        let words = line.split(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';' | '"'));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        (!is_one_of(words.first()?, &["c", "n", "d", "v", "x"])).then_some((number, words))
    })
}

fn is_one_of(word: &str, tags: &[&str]) -> bool {
    tags.iter().any(|tag| word.eq_ignore_ascii_case(tag))
}

/// The numbers of vertices and of edges, if `words` give them.
fn sizes<'a>(words: &[&'a str]) -> Option<[&'a str; 2]> {
    match *words {
        [tag, _, vertices, edges] if is_one_of(tag, &["p"]) => Some([vertices, edges]),
        [vertices, edges] => Some([vertices, edges]),
        _ => None,
    }
    .filter(|sizes| sizes.iter().all(|size| is_whole(size)))
}

/// The lines from the sizes on, past any title.
fn body(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    lines(text).skip_while(|(_, words)| sizes(words).is_none() && edge(words, usize::MAX).is_err())
}

/// Whether a text with no telling extension is a list of edges, and no plain table.
pub(in crate::format) fn recognises(text: &str) -> bool {
    let mut lines = body(text);
    let Some((_, header)) = lines.next() else { return false };
    let vertices = sizes(&header).and_then(|[vertices, _]| vertices.parse().ok()).unwrap_or(0);
    let is_weighted_edge = |words: &[&str]| words.len() == 3 && edge(words, vertices).is_ok();
    vertices > 1 && (header.len() == 4 || lines.next().is_some_and(|(_, words)| is_weighted_edge(&words)))
}

pub(super) fn parse(text: &str) -> Result<AnyGame> {
    let Noted { value: Network { vertices, edges }, notes } = network(text)?;
    Ok(AnyGame::from(MaxCut::new(vertices, edges)?).with_notes(notes.lines().to_vec()))
}

pub(in crate::format) fn network(text: &str) -> Result<Noted<Network>> {
    let mut lines = body(text);
    let header = lines.next().map(|(_, words)| words).unwrap_or_default();
    let Some([vertices, announced]) = sizes(&header) else {
        let help = "start the list with `n m` or `p edge n m`, for n vertices and m edges";
        return Err(Error::Input(format!("no line before the edges gives the size of the graph\nhelp: {help}")));
    };
    let (vertices, announced) = (parse_count(vertices, "a number of vertices")?, parse_count(announced, "a count")?);
    let mut is_weighted = header.len() == 2;
    let edges = lines.map(|(number, words)| {
        is_weighted |= words.len() != 3 || !is_one_of(words[0], &["e"]);
        edge(&words, vertices).map_err(|error| error.at(format!("line {number}")))
    });
    let edges: Vec<Edge> = edges.collect::<Result<_>>()?;
    let (listed, edges) = (edges.len(), if is_weighted { each_once(edges) } else { distinct(edges) });
    // The DSJC graphs of DIMACS count each edge twice.
    let is_doubled = !is_weighted && announced == 2 * edges.len();
    if announced != listed && announced != edges.len() && !is_doubled {
        return Err(Error::Input(format!("the header announces {announced} edges, but {listed} follow")));
    }
    let (count, mut notes) = (edges.len(), Notes::default());
    if count < listed.max(announced) {
        notes.add(format!("edges that are listed or counted more than once were taken once, which leaves {count}"));
    }
    if text.lines().any(|line| line.starts_with("n ")) {
        notes.add("the weights of vertices, in lines that start with `n`, were passed over");
    }
    Ok(Noted { value: Network { vertices, edges }, notes })
}

/// A graph without weights is a set of edges.
pub(in crate::format) fn distinct(mut edges: Vec<Edge>) -> Vec<Edge> {
    let mut seen = std::collections::HashSet::new();
    edges.retain(|&Edge { ends: [a, b], .. }| seen.insert((a.min(b), a.max(b))));
    edges
}

/// Many files list every edge in both directions. Such a list stands for one half of it, and not for double weights.
pub(in crate::format) fn each_once(mut edges: Vec<Edge>) -> Vec<Edge> {
    let directed = |from: usize, to: usize| edges.iter().filter(move |edge| edge.ends[from] < edge.ends[to]);
    let sorted = |from: usize, to: usize| {
        let mut half: Vec<_> = directed(from, to).map(|edge| (edge.ends[from], edge.ends[to], &edge.weight)).collect();
        half.sort_unstable();
        half
    };
    if directed(0, 1).count() == directed(1, 0).count() && sorted(0, 1) == sorted(1, 0) {
        edges.retain(|edge| edge.ends[0] <= edge.ends[1]);
    }
    edges
}

fn edge(words: &[&str], vertices: usize) -> Result<Edge> {
    let vertex = |word: &str| match parse_count(word, "a vertex")? {
        vertex if (1..=vertices).contains(&vertex) => Ok(vertex - 1),
        vertex => Err(Error::Input(format!("there is no vertex {vertex}: they are numbered from 1 to {vertices}"))),
    };
    match words[usize::from(is_one_of(words[0], &["e", "a"]))..] {
        [a, b] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: Exact::ONE }),
        [a, b, weight] => Ok(Edge { ends: [vertex(a)?, vertex(b)?], weight: parse_exact(weight)? }),
        _ => Err(Error::Input(format!(
            "expected two vertices and perhaps a weight with a decimal point, found {}",
            quoted(&words.join(" "))
        ))),
    }
}
