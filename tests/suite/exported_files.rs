//! Random games and chains, written as pandas, NumPy and R write them, are read exactly or refused.

use logitchain::number::{exact_text, parse_exact};
use logitchain::{AnyGame, Matrix, MatrixOptions};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// `LOGITCHAIN_CASES` asks for more.
const CASES: u64 = 1500;
const WORDS: [[&str; 5]; 5] = [
    ["sun", "rain", "fog", "snow", "hail"],
    ["A", "B", "C", "D", "U"],
    ["start", "end", "next", "source", "rate"],
    ["s1", "s2", "s3", "s4", "s5"],
    ["very low", "high, late", "café", "#1", "n"],
];

fn pick<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
    items[rng.random_range(0..items.len())]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Pandas,
    /// `numpy.savetxt`, whose heading is a comment.
    NumPy,
    WriteCsv,
    /// R's `write.table`, whose heading lacks the corner.
    WriteTable,
}

#[derive(Clone, Debug)]
enum Cell {
    Text(String),
    Whole(i64),
    Real(f64),
}

/// A data frame. An edge that is `None` is not written.
struct Frame {
    corner: &'static str,
    heading: Option<Vec<Cell>>,
    index: Option<Vec<Cell>>,
    rows: Vec<Vec<Cell>>,
}

impl Tool {
    fn draw(rng: &mut ChaCha8Rng) -> Self {
        pick(rng, &[Self::Pandas, Self::Pandas, Self::NumPy, Self::WriteCsv, Self::WriteTable])
    }

    /// The labels that the tool gives an edge that has none.
    fn numbering(self, count: usize, are_columns: bool) -> Vec<Cell> {
        let label = |at: usize| match self {
            Self::Pandas | Self::NumPy => Cell::Whole(at as i64),
            _ => Cell::Text(format!("{}{}", if are_columns { "V" } else { "" }, at + 1)),
        };
        (0..count).map(label).collect()
    }

    fn text(self, cell: &Cell) -> String {
        match (self, cell) {
            (Self::NumPy, Cell::Whole(number)) => self.text(&Cell::Real(*number as f64)),
            (Self::NumPy, Cell::Real(number)) => {
                let text = format!("{number:e}");
                let (digits, exponent) = text.split_once('e').unwrap();
                let (digits, exponent) = (digits.parse::<f64>().unwrap(), exponent.parse::<i32>().unwrap());
                format!("{digits:.6}e{exponent:+03}")
            }
            (_, Cell::Whole(number)) => number.to_string(),
            (Self::Pandas, Cell::Real(number)) => format!("{number:?}"),
            (_, Cell::Real(number)) => number.to_string(),
            (Self::Pandas | Self::NumPy, Cell::Text(text)) if !text.contains(',') => text.clone(),
            (_, Cell::Text(text)) => format!("\"{text}\""),
        }
    }

    /// The file, perhaps saved again by Windows or by a spreadsheet.
    fn save(self, frame: &Frame, rng: &mut ChaCha8Rng) -> String {
        let is_opened = self != Self::WriteTable && self != Self::NumPy && rng.random_bool(0.4);
        let separator = match self {
            _ if is_opened => pick(rng, &[",", ";", "\t"]),
            Self::NumPy => pick(rng, &[",", " "]),
            Self::WriteTable => " ",
            _ => ",",
        };
        let text = |cell: &Cell| match cell {
            Cell::Real(number) if is_opened && separator == ";" => number.to_string().replace('.', ","),
            Cell::Real(number) if is_opened => number.to_string(),
            _ => if is_opened { Self::Pandas } else { self }.text(cell),
        };
        let line = |first: Option<&Cell>, rest: &[Cell]| {
            first.into_iter().chain(rest).map(text).collect::<Vec<_>>().join(separator)
        };
        let corner = (frame.index.is_some() && self != Self::WriteTable).then(|| Cell::Text(frame.corner.into()));
        let comment = if self == Self::NumPy { "# " } else { "" };
        // R's labels are text, even if they are numerals.
        let edge = |cells: &Vec<Cell>| -> Vec<Cell> {
            cells.iter().map(|cell| if self == Self::Pandas { cell.clone() } else { Cell::Text(name(cell)) }).collect()
        };
        let index = frame.index.as_ref().map(edge);
        let heading = frame.heading.iter().map(|names| format!("{comment}{}", line(corner.as_ref(), &edge(names))));
        let rows = frame.rows.iter().enumerate().map(|(at, row)| line(index.as_ref().map(|all| &all[at]), row));
        let mut lines: Vec<String> = heading.chain(rows).collect();
        if is_opened && rng.random_bool(0.3) {
            lines.push(separator.repeat(frame.rows[0].len()));
        }
        let (mark, end) = pick(rng, &[("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")]);
        format!("{mark}{}{end}", lines.join(end))
    }
}

fn name(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Whole(number) => number.to_string(),
        Cell::Real(number) => number.to_string(),
    }
}

fn words(count: usize, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    let mut words = pick(rng, &WORDS);
    words.shuffle(rng);
    words[..count].iter().map(|word| Cell::Text(word.to_string())).collect()
}

fn numerals(count: usize, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    let (first, step) = pick(rng, &[(0, 1), (1, 1), (10, 10)]);
    (0..count as i64).map(|at| Cell::Whole(first + step * at)).collect()
}

fn labels(tool: Tool, count: usize, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    if tool == Tool::NumPy || rng.random_bool(0.4) { numerals(count, rng) } else { words(count, rng) }
}

/// Runs `case` on each seed. It gives the file, whether that must open, and whether it was read rightly.
fn assert_never_misread(case: fn(&mut ChaCha8Rng) -> (String, bool, logitchain::Result<bool>)) {
    let cases = std::env::var("LOGITCHAIN_CASES").map_or(CASES, |cases| cases.parse().unwrap());
    let (mut faults, mut opened) = (Vec::new(), 0);
    for seed in 0..cases {
        match case(&mut ChaCha8Rng::seed_from_u64(seed)) {
            (_, _, Ok(true)) => opened += 1,
            (text, _, Ok(false)) => faults.push(format!("misread: {text:?}")),
            (text, true, Err(error)) => faults.push(format!("refused: {text:?}: {error}")),
            (_, false, Err(_)) => {}
        }
    }
    faults.sort_by_key(|fault| (fault.starts_with("refused"), fault.len()));
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults[..faults.len().min(30)].join("\n"));
    println!("{opened} of {cases} opened");
    assert!(opened > cases * 3 / 4, "only {opened} opened");
}

/// Rows of sixteenths, which doubles add exactly.
fn stochastic(states: usize, rng: &mut ChaCha8Rng) -> Vec<Vec<f64>> {
    let parts = pick(rng, &[1, 2, 4, 16]);
    let row = |_| {
        let mut row = vec![0.0; states];
        (0..parts).for_each(|_| row[rng.random_range(0..states)] += 1.0 / f64::from(parts));
        row
    };
    (0..states).map(row).collect()
}

/// Whether `text` is read as `truth`: by the states' `names` if the file has them, and else in order.
fn is_chain(text: &str, truth: &[Vec<f64>], names: Option<&[Cell]>) -> logitchain::Result<bool> {
    let matrix = Matrix::from_bytes(text.as_bytes(), MatrixOptions::default())?;
    let (read, states) = (matrix.chain().transition_matrix()?, 0..matrix.states());
    let place = |at: usize| match names {
        Some(names) => states.clone().find(|&state| matrix.state_name(state) == name(&names[at])),
        None => Some(at),
    };
    let Some(places) = (0..truth.len()).map(place).collect::<Option<Vec<_>>>() else { return Ok(false) };
    let is_row = |(row, &from): (&Vec<f64>, &usize)| row.iter().zip(&places).all(|(&p, &to)| read[[from, to]] == p);
    Ok(states.len() == truth.len() && truth.iter().zip(&places).all(is_row))
}

#[test]
fn a_table_of_probabilities() {
    assert_never_misread(|rng| {
        let (tool, states) = (Tool::draw(rng), rng.random_range(2..=5));
        let (truth, names) = (stochastic(states, rng), labels(tool, states, rng));
        let [has_heading, has_index] = [(); 2].map(|()| tool != Tool::NumPy && rng.random_bool(0.7));
        let (is_named, mut order) = (rng.random_bool(0.7), Vec::from_iter(0..states));
        if is_named && has_heading && has_index {
            order.shuffle(rng);
        }
        let heading = order.iter().map(|&to| names[to].clone()).collect();
        let frame = Frame {
            corner: if tool == Tool::Pandas { pick(rng, &["", "", "from", "grade"]) } else { "" },
            heading: has_heading.then(|| if is_named { heading } else { tool.numbering(states, true) }),
            index: has_index.then(|| if is_named { names.clone() } else { tool.numbering(states, false) }),
            rows: truth.iter().map(|row| order.iter().map(|&to| Cell::Real(row[to])).collect()).collect(),
        };
        let text = tool.save(&frame, rng);
        let is_right = is_chain(&text, &truth, (is_named && (has_heading || has_index)).then_some(&names));
        (text, has_heading && has_index && frame.corner.is_empty(), is_right)
    });
}

/// The frame of `rows`, in any order of rows, and of columns too if it has a heading.
fn long_frame(tool: Tool, heading: Option<&[&str]>, mut rows: Vec<Vec<Cell>>, rng: &mut ChaCha8Rng) -> Frame {
    let mut order = Vec::from_iter(0..rows[0].len());
    if heading.is_some() && rng.random_bool(0.3) {
        order.shuffle(rng);
    }
    if rng.random_bool(0.3) {
        rows.shuffle(rng);
    }
    Frame {
        corner: "",
        heading: heading.map(|names| order.iter().map(|&at| Cell::Text(names[at].into())).collect()),
        index: (tool != Tool::NumPy && rng.random_bool(0.5)).then(|| tool.numbering(rows.len(), false)),
        rows: rows.iter().map(|row| order.iter().map(|&at| row[at].clone()).collect()).collect(),
    }
}

#[test]
fn a_list_of_moves() {
    const HEADINGS: [[&str; 3]; 5] = [
        ["from", "to", "probability"],
        ["state", "next_state", "prob"],
        ["t0", "t1", "prob"],
        ["i", "j", "p"],
        ["source", "target", "weight"],
    ];
    assert_never_misread(|rng| {
        let (tool, states) = (Tool::draw(rng), rng.random_range(2..=5));
        let (truth, names) = (stochastic(states, rng), labels(tool, states, rng));
        let (heading, keeps_zeros) = (rng.random_bool(0.7).then(|| pick(rng, &HEADINGS)), rng.random_bool(0.2));
        let moves = (0..states * states).map(|at| (at / states, at % states));
        let moves = moves.filter(|&(from, to)| keeps_zeros || truth[from][to] > 0.0);
        let rows = moves.map(|(from, to)| vec![names[from].clone(), names[to].clone(), Cell::Real(truth[from][to])]);
        let frame = long_frame(tool, heading.as_ref().map(|names| &names[..]), rows.collect(), rng);
        let text = tool.save(&frame, rng);
        let is_right = is_chain(&text, &truth, Some(&names));
        (text, heading.is_some(), is_right)
    });
}

fn payoffs(count: usize, rng: &mut ChaCha8Rng) -> Vec<Cell> {
    let kind = rng.random_range(0..3);
    let draw = |_| match kind {
        0 => Cell::Whole(rng.random_range(0..6)),
        1 => Cell::Whole(rng.random_range(-99..99)),
        _ => Cell::Real(f64::from(rng.random_range(-40..40)) / 4.0),
    };
    (0..count).map(draw).collect()
}

/// Whether `text` is read as the game of two players with these `tables`: by the actions' names where it has them.
fn is_game(
    text: &str,
    counts: [usize; 2],
    tables: [&[Cell]; 2],
    names: Option<&[Vec<Cell>; 2]>,
) -> logitchain::Result<bool> {
    let game = AnyGame::from_bytes(text.as_bytes(), logitchain::format::GameFormat::named("csv"))?.tabulate()?;
    let profiles = 0..counts[0] * counts[1];
    let is_right = |at: usize| {
        let place = match names {
            Some([rows, columns]) => {
                let wanted = [name(&rows[at / counts[1]]), name(&columns[at % counts[1]])];
                profiles.clone().find(|&profile| game.profile_names(profile) == wanted)
            }
            None => Some(at),
        };
        let truth = |player: usize| exact_text(&parse_exact(&name(&tables[player][at])).unwrap());
        place.is_some_and(|place| (0..2).all(|player| exact_text(&game.utilities(player)[place]) == truth(player)))
    };
    Ok(game.shape().counts() == counts && profiles.clone().all(is_right))
}

#[test]
fn a_table_of_payoffs() {
    assert_never_misread(|rng| {
        let (tool, counts) = (Tool::draw(rng), [(); 2].map(|()| rng.random_range(2..=5)));
        let table = payoffs(counts[0] * counts[1], rng);
        let [has_index, has_heading] = [(); 2].map(|()| tool != Tool::NumPy && rng.random_bool(0.7));
        // Along one edge alone, nothing could tell the labels 10, 20 from payoffs, nor R's 1, 2 without their quotes.
        let has_heading = has_heading || (has_index && tool == Tool::WriteCsv && counts[0] == 2);
        let [index, heading] = [0, 1].map(|axis| match rng.random_range(0..3) {
            0 => tool.numbering(counts[axis], axis == 1),
            1 if has_index && has_heading && tool != Tool::WriteTable => numerals(counts[axis], rng),
            _ => words(counts[axis], rng),
        });
        let frame = Frame {
            corner: if tool == Tool::Pandas { pick(rng, &["", "", "action"]) } else { "" },
            heading: has_heading.then(|| heading.clone()),
            index: has_index.then(|| index.clone()),
            rows: table.chunks(counts[1]).map(<[Cell]>::to_vec).collect(),
        };
        let (text, names) = (tool.save(&frame, rng), [index, heading]);
        let is_right = is_game(&text, counts, [&table; 2], (has_index && has_heading).then_some(&names));
        // Where all cells are like `3,5`, they may be pairs.
        let may_be_pairs = table.iter().all(|payoff| name(payoff).contains('.'));
        (text, has_index && has_heading && !may_be_pairs, is_right)
    });
}

#[test]
fn a_row_for_each_profile() {
    const HEADINGS: [[&str; 4]; 3] =
        [["player1", "player2", "u1", "u2"], ["a1", "a2", "payoff1", "payoff2"], ["row", "col", "u1", "u2"]];
    assert_never_misread(|rng| {
        let (tool, counts) = (Tool::draw(rng), [(); 2].map(|()| rng.random_range(2..=4)));
        let names = counts.map(|count| labels(tool, count, rng));
        let tables = [(); 2].map(|()| payoffs(counts[0] * counts[1], rng));
        let (is_common, heading) = (rng.random_bool(0.3), rng.random_bool(0.8).then(|| pick(rng, &HEADINGS)));
        let heading = heading.map(|all| if is_common { vec![all[0], all[1], "potential"] } else { all.to_vec() });
        let row = |at: usize| {
            let cells = [&names[0][at / counts[1]], &names[1][at % counts[1]], &tables[0][at], &tables[1][at]];
            cells.into_iter().take(4 - usize::from(is_common)).cloned().collect()
        };
        let frame = long_frame(tool, heading.as_deref(), (0..tables[0].len()).map(row).collect(), rng);
        let text = tool.save(&frame, rng);
        let is_right = is_game(&text, counts, [&tables[0], &tables[usize::from(!is_common)]], Some(&names));
        (text, heading.is_some(), is_right)
    });
}
