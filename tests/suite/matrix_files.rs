//! Transition matrices in and out.

use approx::assert_relative_eq;
use logitchain::number::parse_exact;
use logitchain::{Error, Goal, Law, Matrix, MatrixOptions, Precision, Real, Result};
use ndarray::{Array2, array, s};

use crate::support::{Scratch, run, run_on};

const PLAIN: MatrixOptions = MatrixOptions { transpose: false, rates: false, normalize: false };

fn parse(text: &str) -> Result<Matrix> {
    Matrix::from_bytes(text.as_bytes(), PLAIN)
}

fn doubles(matrix: Result<Matrix>) -> Array2<f64> {
    matrix.unwrap().chain().transition_matrix().unwrap()
}

fn weather() -> Array2<f64> {
    array![[0.8, 0.15, 0.05], [0.4, 0.5, 0.1], [0.3, 0.3, 0.4]]
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    match parse(text) {
        Err(Error::Input(message)) => assert!(message.contains(cause), "`{cause}` is not in: {message}"),
        other => panic!("{text} gave {other:?}"),
    }
}

#[test]
fn every_format_holds_the_same_weather() {
    for name in ["weather.csv", "weather-bare.csv", "weather-list.csv", "weather.mtx", "weather.npy"] {
        let path = format!("fixtures/files/{name}");
        assert_eq!(doubles(Matrix::read(&path, PLAIN)), weather(), "{name}");
        assert_eq!(doubles(Matrix::from_bytes(&std::fs::read(path).unwrap(), PLAIN)), weather(), "{name}");
    }
}

#[test]
fn a_matrix_reads_the_same_however_it_was_saved() {
    for (text, first_state) in [
        ("0.25,0.75\n1,0", "1"),
        ("\u{feff}Title\r\n\r\n0,25;0,75;\r\n1;0;\r\n;;", "1"),
        ("a,b\r\n0.25,0.75\r\n1,0\r\n", "a"),
        ("10,20\n0.25,0.75\n1,0", "10"),
        ("\"\",\"a\",\"b\"\n\"a\",0.25,0.75\n\"b\",1,0", "a"),
        (",0,1\n0,0.25,0.75\n1,1.0,0.0", "0"),
        (",a,b\n0,0.25,0.75\n1,1.0,0.0", "a"),
        ("state,1,2\n1,1/4,3/4\n2,1,0", "1"),
        ("from,B,A\na,0.75,0.25\nb,0,1", "a"),
        ("a,0.25,0.75\nb,1,0", "a"),
        (",b,e\u{301}\n\u{e9},0.75,0.25\nb,0,1", "\u{e9}"),
        ("from,to,p\n\u{e9},e\u{301},0.25\n\u{e9},b,0.75\nb,e\u{301},1", "\u{e9}"),
        ("'=a,b\n.25,.75\n1,0", "=a"),
        ("x y 0.75\ny x 1\nx x 0.25", "x"),
        ("7,5,1\n5,7,0.75\n5,5,0.25", "5"),
        ("0.0e+00 0.0e+00 2.5e-01\n0.0e+00 1.0e+00 7.5e-01\n1.0e+00 0.0e+00 1.0e+00", "0"),
        ("\"\",\"t0\",\"t1\",\"prob\"\n\"1\",\"a\",\"a\",0.25\n\"2\",\"a\",\"b\",0.75\n\"3\",\"b\",\"a\",1", "a"),
        ("P,To,From\n0.25,a,a\n0.5,b,a\n0.25,b,a\n1,a,b", "a"),
        ("%%MatrixMarket matrix array real general\n2 2\n0.25\n1\n0.75\n0", "1"),
        ("2 3\n0 1 0.75 go\n0 0 .25\n1 0 1", "0"),
        ("2 3\n0 0.25:0 0.75:1:go\n1 1:0", "0"),
        ("DtMc\n\n1 0 1\n1 1 0\n0 0 1/4\n 0\t1 3/4", "0"),
        ("[[0.25, \"3/4\"], [1, 0]]", "1"),
        (
            r#"[{"state_from": "a", "state_to": "b", "probability": 0.75}, {"state_from": "b", "state_to": "a", "probability": 1},
             {"state_from": "a", "state_to": "a", "probability": 0.25}]"#,
            "a",
        ),
    ] {
        let matrix = parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(matrix.state_name(0), first_state, "{text}");
        assert_eq!(doubles(Ok(matrix)), array![[0.25, 0.75], [1.0, 0.0]], "{text}");
    }
}

#[test]
fn symmetric_matrix_market_stores_one_triangle() {
    let expected = array![[0.5, 0.25, 0.25], [0.25, 0.0, 0.75], [0.25, 0.75, 0.0]];
    let coordinates = "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 .5\n2 1 .25\n3 1 .25\n3 2 .75";
    assert_eq!(doubles(parse(coordinates)), expected);
    assert_eq!(doubles(parse("%%MatrixMarket matrix array real symmetric\n3 3\n.5\n.25\n.25\n0\n.75\n0")), expected);
}

#[test]
fn rates_are_recognised_or_declared() {
    let rates = MatrixOptions { rates: true, ..PLAIN };
    for matrix in [
        parse("-3,3\n4,-4"),
        parse("from,to,rate\na,b,3\nb,a,4"),
        parse("ctmc\n0 0 9\n0 1 3\n1 0 4"),
        parse("# Transitions (CTMC)\n2 3\n0 1 1 a\n0 1 2 b\n1 0 4"),
        Matrix::from_bytes(b"2 2\n0 1 3\n1 0 4", rates),
        Matrix::from_array(array![[0.0, 3.0], [4.0, 7.0]], rates),
        Matrix::from_array(array![[-3.0, 4.0], [3.0, -4.0]], MatrixOptions { transpose: true, ..PLAIN }),
    ] {
        assert_eq!(doubles(matrix), array![[-3.0, 3.0], [4.0, -4.0]]);
    }
    assert_refused("2 2\n0 1 3\n1 0 4", "`rates`");
    assert_refused("-3,4\n3,-4", "`transpose`");
    assert_refused("-3,2\n4,-4", "row 1 sums to -1, not 0");
}

#[test]
fn only_the_rounding_of_printed_digits_is_rescaled() {
    let rounded = parse("0.333,0.666\n0.5,0.5").unwrap();
    assert!(rounded.notes()[0].contains("row 1 sums to 0.999") && rounded.notes()[0].contains("rescaled"));
    assert_relative_eq!(doubles(Ok(rounded))[[0, 0]], 1.0 / 3.0);
    assert!(parse("0.7,0.2,0.1\n0.7,0.2,0.1\n0.7,0.2,0.1").unwrap().notes().is_empty());
    assert!(parse("0.9999,0.0000,0.0000\n0,1,0\n0,0,1").is_ok());
    assert_refused("0.9999,0,0\n0,1,0\n0,0,1", "row 1 sums to 0.9999");
    assert_refused("0.5,0.5\n0.333000,0.666000", "row 2 sums to 0.999");
    assert_refused("0.33,0.66\n0.5,0.5", "row 1 sums to 0.99");
    assert_refused("1/3,1997/3000\n1,0", "row 1 sums to 0.999");
    let single_precision = Array2::from_elem((3, 3), f64::from(1.0f32 / 3.0));
    assert_relative_eq!(doubles(Matrix::from_array(single_precision, PLAIN))[[0, 0]], 1.0 / 3.0);
}

#[test]
fn damaged_matrices_are_refused_with_their_place() {
    assert_refused("0.5,0.5\n0.5,0.5\n0.5,0.5", "3 rows and 2 columns");
    assert_refused("0.5,0.5\n1.5,-0.5\n", "row 2: the entry -0.5 is negative");
    assert_refused("1.5,-0.5\n0.5,0.5", "line 1, column 2: the entry -0.5 is negative");
    assert_refused("0.5,0.5\nNaN,1", "line 2, column 1: `NaN`");
    assert_refused(",a,c\na,1,0\nb,0,1", "column `c` has no row");
    assert_refused("from,to,rate\na,b,n/a\nb,a,1\na,c,2", "line 2, column 3: `n/a`");
    assert_refused(",0.1,0.1\n0.2,0.6,0.2\n0.3,0.3,0.4", "row 1 sums to 0.2");
    assert_refused("%%MatrixMarket matrix coordinate real general\n2 2 2\n0 1 1\n2 2 1", "line 3: the index 0");
    assert_refused("%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n2 2 1", "3 entries expected, 2 found");
    assert_refused("%%MatrixMarket matrix coordinate complex general\n1 1 1\n1 1 1 0", "`complex`");
    assert_refused("2 3\n0 1 1\n1 0 1", "3 transitions expected, 2 found");
    assert_refused("2 2\n0 1 1\n1 2 1", "line 3: there is no state 2");
    assert_refused("mdp\n0 0 1 1", "decision process");
    assert_refused("2 2\n0 1 [0.4,0.6]\n1 0 1", "intervals");
    let untyped = Scratch::new();
    let path = untyped.file("choices.tra", "2 3 3\n0 0 1 1\n0 1 0 1\n1 0 0 1");
    run(&format!("stationary --matrix {path}")).fails(2, &["choices.tra", "decision process"]);
}

#[test]
fn damaged_arrays_are_refused() {
    let bytes = std::fs::read("fixtures/files/weather.npy").unwrap();
    let with_header = |old: &str, new: &str| {
        let header = String::from_utf8_lossy(&bytes[10..127]).replace(old, new);
        let changed = [&bytes[..10], format!("{:117}", header.trim_end()).as_bytes(), &bytes[127..]].concat();
        Matrix::from_bytes(&changed, PLAIN).unwrap_err()
    };
    assert!(Matrix::from_bytes(&bytes[..150], PLAIN).unwrap_err().to_string().contains("72 bytes of data, but 22"));
    assert!(with_header("<f8", "|O").to_string().contains("pickled"));
    assert!(with_header("(3, 3)", "(9,)").to_string().contains("two axes"));
    assert!(matches!(with_header("(3, 3)", "(1000000000, 1000000000)"), Error::Limit(_)));
}

#[test]
fn sizes_past_the_limit_are_refused_before_memory_is_taken() {
    for text in [
        "%%MatrixMarket matrix coordinate real general\n1000000000 1000000000 1\n1 1 1",
        "# Transitions (DTMC)\n1000000000 1\n0 0 1",
        "dtmc\n0 999999999 1",
        "1,1e-1000001\n0,1",
        "ctmc\n0 1 1e999999",
    ] {
        assert!(matches!(parse(text), Err(Error::Limit(_))), "{text}");
    }
}

#[test]
fn entries_keep_their_exact_values() {
    let real = |text: &str| text.parse::<Real>().unwrap();
    let law = parse("1,1e-400\n3e-90000,1").unwrap().chain().stationary().unwrap();
    assert_relative_eq!(law, Law::from_iter([real("3e-89600"), real("1")]), max_relative = 1e-14);
    let subnormal = Matrix::from_array(array![[1.0, 5e-324], [0.5, 0.5]], PLAIN).unwrap();
    assert_relative_eq!(subnormal.chain().stationary().unwrap()[1], real("9.8813129168249309e-324"));
    let precision = Precision::Digits(60);
    let chain = parse("0.9,0.1\n2/7,5/7").unwrap().chain().with_goal(Goal { precision, ..Goal::default() });
    assert_relative_eq!(
        chain.stationary().unwrap()[0],
        precision.real(&parse_exact("20/27").unwrap()),
        max_relative = 1e-60
    );
}

#[test]
fn library_arrays_keep_their_orientation() {
    let states = 21;
    let weights = Array2::from_shape_fn((states, states), |(from, to)| (1 + (from * 7 + to * to) % 11) as f64);
    let matrix = &weights / &weights.sum_axis(ndarray::Axis(1)).insert_axis(ndarray::Axis(1));
    let by_columns = nalgebra::DMatrix::from_fn(states, states, |from, to| matrix[[from, to]]);
    let triplets = matrix.indexed_iter().map(|((from, to), &value)| (from, to, value));
    let padded = ndarray::concatenate![ndarray::Axis(0), weights, matrix, weights];
    let transposed = MatrixOptions { transpose: true, ..PLAIN };
    for built in [
        Matrix::from_array(matrix.clone(), PLAIN),
        Matrix::from_array(matrix.t().to_owned(), transposed),
        Matrix::from_array(matrix.t().as_standard_layout().into_owned(), transposed),
        Matrix::from_array(padded.slice_move(s![states..2 * states, ..]), PLAIN),
        Matrix::from_dmatrix(by_columns.clone(), PLAIN),
        Matrix::from_triplets(states, triplets, PLAIN),
    ] {
        assert_eq!(built.unwrap().chain().to_dmatrix().unwrap(), by_columns);
    }
    assert!(Matrix::from_triplets(2, [(0, 2, 1.0)], PLAIN).is_err());
    assert!(
        Matrix::from_array(array![[f64::NAN, 1.0], [0.5, 0.5]], PLAIN)
            .unwrap_err()
            .to_string()
            .contains("row 1, column 1")
    );
}

#[test]
fn what_is_written_reads_back_as_the_same_chain() {
    let scratch = Scratch::new();
    let outputs = ["P.csv", "N.csv --layout named", "L.csv --layout list", "P.mtx", "P.tra", "P.json", "P.npy"];
    for (input, outputs) in [
        ("fixtures/wells-4x4.json --rule fixed-share --beta 30", &outputs[..]),
        ("fixtures/wells-4x4.json --rule binary --beta 2100", &outputs[..6]),
        ("--matrix fixtures/files/queue.tra", &outputs[..]),
    ] {
        let law = run(&format!("stationary {input} --json")).json()["stationary"].to_string();
        for output in outputs {
            let output = scratch.path(output).display().to_string();
            assert_eq!(run(&format!("matrix {input} -o {output}")).code, 0);
            let path = output.split(' ').next().unwrap();
            let check = run_on(&format!("stationary --matrix {path} --expect - --rtol 1e-11"), &law);
            assert_eq!(check.code, 0, "{output}: {}{}", check.stdout, check.stderr);
        }
    }
}

#[test]
fn an_array_that_would_lose_an_entry_is_refused_and_the_old_file_stays() {
    let scratch = Scratch::new();
    let path = scratch.file("old.npy", "old");
    for command in ["matrix", "stationary"] {
        run(&format!("{command} fixtures/wells-4x4.json --beta 2100 -o {path}")).fails(3, &["--log10"]);
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
    }
    assert_eq!(run_on(&format!("stationary --matrix - -o {path} --log10"), "1,1e-400\n1,0").code, 0);
    let logarithms: ndarray::Array1<f64> = ndarray_npy::read_npy(&path).unwrap();
    assert_relative_eq!(logarithms.as_slice().unwrap(), &[0.0, -400.0][..], max_relative = 1e-15);
}

#[test]
fn a_diagonal_that_rounded_below_zero_is_zero() {
    let [rounded, clean] = [-1.1e-16, 0.0].map(|corner| array![[0.5, 0.5, 0.0], [0.5, 0.0, 0.5], [0.25, 0.75, corner]]);
    assert_eq!(doubles(Matrix::from_array(rounded, MatrixOptions::default())), clean);
    assert_eq!(doubles(parse("0.5,0.5,0\n0.5,0,0.5\n0.25,0.75,-1.1e-16\n")), clean);
}

#[test]
fn three_moves_do_not_pass_for_a_table_of_rates() {
    let line = "stationary --matrix - --rates";
    run_on(line, "0,1,3\n1,0,4\n1,2,3").fails(2, &["three moves", "from,to,rate"]);
    assert_eq!(run_on(line, "0,1,3\n1,0,4\n1,2,0").code, 0);
}

#[test]
fn a_size_far_beyond_the_entries_is_refused() {
    for text in [
        "16000000 1\n0 1 1",
        "ctmc\n0 15999999 1",
        "%%MatrixMarket matrix coordinate real general\n16000000 16000000 1\n1 2 1",
    ] {
        assert_refused(text, "16000000 states, but its entries mention at most 2");
    }
}
