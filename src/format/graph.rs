//! A graph as a list of edges, as networkx and pandas write it. Gset and DIMACS files are read too.

use std::collections::HashMap;
use std::path::Path;

use super::foreign::edge_list::{self, distinct, each_once};
use super::text::{decode_exact, is_json, quoted, some_of};
use super::{Noted, extension, read_with};
use crate::error::{Error, Result};
use crate::game::{Edge, Network, Topology, require_compact_players};
use crate::number::{Exact, parse_exact};
use crate::param::{Value, Values};
use crate::study::{GRAPH, Notes};

/// The headings of the two ends of an edge.
const ENDS: [[&str; 2]; 5] = [["source", "target"], ["from", "to"], ["node1", "node2"], ["src", "dst"], ["u", "v"]];

/// The lines among which a heading is looked for.
const TITLE_LINES: usize = 5;

/// Reads the edges at `path`. Vertices that are all whole numbers, or tuples of them, become players in ascending order,
/// and any others in the order in which they first occur.
pub fn read_network(path: &Path) -> Result<Noted<Network>> {
    read_with(path, |bytes| {
        let text = decode_exact(bytes)?;
        if is_json(&text) {
            let help = "write it with networkx.write_edgelist";
            return Err(Error::Input(format!("this is JSON, and not a list of edges\nhelp: {help}")));
        }
        let is_sized = matches!(&*extension(path), "gset" | "rudy" | "mc" | "dimacs" | "col" | "clq" | "gr");
        match (is_sized || edge_list::recognises(&text)).then(|| edge_list::network(&text)) {
            Some(read) if is_sized || read.is_ok() || text.lines().any(|line| line.starts_with("p edge")) => read,
            _ => parse(&text, extension(path) == "adjlist"),
        }
        .map(without_loops)
    })
}

/// If the option `graph` among `values` names a file, puts the graph of that file in its place.
pub fn read_graph_option(values: &mut Values) -> Result<Notes> {
    let mut notes = Notes::default();
    if let Some(Value::Text(text)) = values.given(&GRAPH)
        && !Topology::is_named(text)
        && (text == "-" || Path::new(text).exists() || text.contains(['.', '/']))
    {
        let network = read_network(Path::new(text)).map_err(|error| error.at_option(GRAPH.key))?.tell(&mut notes);
        values.set(&GRAPH, Value::Text(network.to_string()));
    }
    Ok(notes)
}

fn without_loops(mut read: Noted<Network>) -> Noted<Network> {
    let loops = read.value.edges.extract_if(.., |edge| edge.ends[0] == edge.ends[1]).count();
    if loops > 0 {
        read.notes.add(format!("edges from a vertex to itself were left out: {loops}"));
    }
    read
}

/// Where the ends and the weight stand among the cells of a line, if a heading says so.
struct Columns {
    ends: [usize; 2],
    weight: Option<usize>,
    /// The other headings.
    unread: Vec<String>,
}

impl Columns {
    fn of_heading(cells: &[&str]) -> Option<Self> {
        let find = |name: &str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let ends = ENDS.iter().find_map(|[one, other]| Some([find(one)?, find(other)?]))?;
        let weight = find("weight");
        let is_unread = |at: &usize| !ends.contains(at) && Some(*at) != weight && !cells[*at].is_empty();
        let unread = (0..cells.len()).filter(is_unread).map(|at| quoted(cells[at])).collect();
        // Without a heading for the weight, `u v` may as well be an edge.
        (cells[ends[0]].len() > 1 || weight.is_some()).then_some(Self { ends, weight, unread })
    }
}

fn no_edge() -> Error {
    Error::Input("the file lists no edge".into())
}

fn parse<'a>(text: &'a str, is_adjacency: bool) -> Result<Noted<Network>> {
    let is_data = |line: &&str| !line.trim_start().starts_with(['#', '%', '`']) && line.contains(char::is_alphanumeric);
    let all = || (1..).zip(text.lines()).filter(|(_, line)| is_data(line));
    let delimiter_of = |line| ['\t', ';', ','].into_iter().find(|&mark| cells(line, Some(mark)).len() > 1);
    let heading = |(skipped, (_, line)): (usize, (usize, &'a str))| {
        Some((skipped, Columns::of_heading(&cells(line, delimiter_of(line)))?))
    };
    let heading = all().take(if is_adjacency { 0 } else { TITLE_LINES }).enumerate().find_map(heading);
    let (titles, columns) = heading.map_or((0, None), |(skipped, columns)| (skipped, Some(columns)));
    let (_, first) = all().nth(titles).ok_or_else(no_edge)?;
    let (delimiter, lines) = (delimiter_of(first), all().skip(titles + usize::from(columns.is_some())));
    let (mut labels, mut edges, mut weighted) = (Labels::default(), Vec::new(), 0);
    for (number, line) in lines {
        let cells = cells(line, delimiter);
        if is_adjacency {
            let ends: Vec<usize> = cells.into_iter().map(|cell| labels.number(cell)).collect();
            edges.extend(ends.iter().skip(1).map(|&other| Edge { ends: [ends[0], other], weight: Exact::ONE }));
            continue;
        }
        let (ends, weight) = edge(&cells, columns.as_ref()).map_err(|error| error.at(format!("line {number}")))?;
        weighted += usize::from(weight.is_some());
        edges.push(Edge { ends: ends.map(|end| labels.number(end)), weight: weight.unwrap_or(Exact::ONE) });
    }
    require_compact_players(Some(labels.names.len()).filter(|&count| count > 0).ok_or_else(no_edge)?)?;
    labels.require_no_heading()?;
    let ((places, mut notes), is_weighted) = (labels.players(), weighted > 0);
    if titles > 0 {
        notes.add("the lines above the heading were passed over");
    }
    if let Some(Columns { unread, .. }) = columns.as_ref().filter(|columns| !columns.unread.is_empty()) {
        notes.add(format!("columns that were passed over: {}", some_of(unread)));
    }
    if weighted < edges.len() && (is_weighted || columns.is_some_and(|columns| columns.weight.is_some())) {
        notes.add(format!("edges that have no weight were given 1: {}", edges.len() - weighted));
    }
    edges.iter_mut().for_each(|edge| edge.ends = edge.ends.map(|end| places[end]));
    let (listed, edges) = (edges.len(), if is_weighted { each_once(edges) } else { distinct(edges) });
    if edges.len() < listed {
        notes.add(format!("edges that are listed more than once were taken once, which leaves {}", edges.len()));
    }
    if is_weighted && distinct(edges.clone()).len() < edges.len() {
        notes.add("the weights of edges between the same two vertices add up, whatever their direction");
    }
    Ok(Noted { value: Network { vertices: places.len(), edges }, notes })
}

/// The cells between `delimiter`s, or else between spaces, up to a comment. Brackets and quotes hold a cell together.
fn cells(line: &str, delimiter: Option<char>) -> Vec<&str> {
    let (mut cells, mut start, mut end, mut depth, mut quote) = (Vec::new(), 0, line.len(), 0usize, None);
    for (at, letter) in line.char_indices() {
        match letter {
            _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
            '"' => quote = Some(letter),
            '\'' if depth > 0 => quote = Some(letter),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '#' if depth == 0 && line[..at].ends_with(char::is_whitespace) => {
                end = at;
                break;
            }
            _ if depth == 0 && delimiter.map_or(letter.is_whitespace(), |mark| mark == letter) => {
                cells.push(&line[start..at]);
                start = at + letter.len_utf8();
            }
            _ => {}
        }
    }
    cells.push(&line[start..end]);
    let mut cells: Vec<&str> = cells.into_iter().map(|cell| cell.trim().trim_matches('"').trim()).collect();
    cells.retain(|cell| delimiter.is_some() || !cell.is_empty());
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

fn edge<'a>(cells: &[&'a str], columns: Option<&Columns>) -> Result<([&'a str; 2], Option<Exact>)> {
    let cell = |at: usize| cells.get(at).copied().filter(|cell| !cell.is_empty());
    let help = "a line is two vertices, and perhaps a weight or {'weight': 0.5}; names with spaces need tabs or commas";
    let malformed = || Error::Input(format!("{} is not an edge\nhelp: {help}", quoted(&cells.join(" "))));
    let (ends, weight) = match columns {
        Some(columns) => (columns.ends, columns.weight.and_then(cell)),
        None if cells.len() <= 3 => ([0, 1], cell(2)),
        None => return Err(malformed()),
    };
    let weight = match weight {
        Some(data) if data.starts_with('{') => weight_among(data.strip_circumfix('{', '}').ok_or_else(malformed)?),
        weight => weight,
    };
    let number = |text: &str| match parse_exact(text) {
        Err(Error::Input(_)) => Err(Error::Input(format!("the weight {} is no number\nhelp: {help}", quoted(text)))),
        read => read,
    };
    Ok(([cell(ends[0]).ok_or_else(malformed)?, cell(ends[1]).ok_or_else(malformed)?], weight.map(number).transpose()?))
}

/// The value of `weight` among the `members` of a Python dict. NumPy writes a number as `np.float64(0.5)`.
fn weight_among(members: &str) -> Option<&str> {
    let is_weight = |key: &str| key.trim().trim_matches(['\'', '"']) == "weight";
    let (_, value) = members.split(',').filter_map(|member| member.split_once(':')).find(|(key, _)| is_weight(key))?;
    let inner = value.trim().strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
    Some(inner.unwrap_or(value).trim())
}

/// The names of the vertices, numbered in the order in which they occur.
#[derive(Default)]
struct Labels<'a> {
    names: Vec<&'a str>,
    numbers: HashMap<Key<'a>, usize>,
}

/// `1`, `1.0` and `01` are one vertex, as a spreadsheet may write it in any of these ways.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Key<'a> {
    Numbers(Vec<i64>),
    Text(&'a str),
}

impl<'a> Key<'a> {
    fn of(name: &'a str) -> Self {
        let whole = |word: &str| {
            let (digits, fraction) = word.trim().split_once('.').unwrap_or((word.trim(), ""));
            digits.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
        };
        let numbers = name
            .strip_circumfix('(', ')')
            .map_or_else(|| Some(vec![whole(name)?]), |all| all.split(',').map(whole).collect());
        numbers.map_or(Self::Text(name), Self::Numbers)
    }
}

impl<'a> Labels<'a> {
    fn number(&mut self, name: &'a str) -> usize {
        *self.numbers.entry(Key::of(name)).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    /// Refuses two words on the first line above nothing but numbers.
    fn require_no_heading(&self) -> Result<()> {
        let is_word = |name: &&str| matches!(Key::of(name), Key::Text(_));
        match &self.names[..] {
            [one, other, rest @ ..]
                if is_word(one) && is_word(other) && !rest.is_empty() && !rest.iter().any(is_word) =>
            {
                let (one, other) = (quoted(one), quoted(other));
                Err(Error::Input(format!(
                    "{one} and {other} may be a heading\nhelp: call the columns source and target"
                )))
            }
            _ => Ok(()),
        }
    }

    /// The player of each vertex, and a note on who is who unless the vertices are 1, 2, ….
    fn players(&self) -> (Vec<usize>, Notes) {
        let mut order: Vec<(&Key<'_>, usize)> = self.numbers.iter().map(|(key, &number)| (key, number)).collect();
        let are_numbers = order.iter().all(|(key, _)| matches!(key, Key::Numbers(_)));
        order.sort_by_key(|&(key, number)| (are_numbers.then_some(key), number));
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(player, &(_, number))| places[number] = player);
        let is_plain = order.iter().zip(1..).all(|((key, _), player)| **key == Key::Numbers(vec![player]));
        let names: Vec<String> = order.iter().map(|&(_, number)| quoted(self.names[number])).collect();
        let note = (!is_plain).then(|| format!("players 1, 2, … are the vertices {}", some_of(&names)));
        (places, note.as_slice().into())
    }
}
