//! Lists of edges, as networkx and pandas write them.

use logitchain::format::read_network;

use super::run;
use crate::support::Scratch;

/// The graph as text, and the notes.
fn read(name: &str, text: &str) -> logitchain::Result<(String, String)> {
    let scratch = Scratch::new();
    let read = read_network(scratch.file(name, text).as_ref())?;
    Ok((read.value.to_string(), read.notes.lines().join("\n")))
}

#[test]
fn every_form_gives_the_same_graph() {
    let plain = [
        "0 1 {}\n1 2 {}\n",
        "0 1\n1 2",
        "# made by a script\n1 2 # the first\n2 3\n3 2\n",
        "0,1,{}\r\n1,2,{'color': 'red, or {so}'}\r\n",
        "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n",
        "Mr Hi\tO'Neil\nO'Neil\tZoë\n",
        "u v\nv w\n",
        "source,target\n\"a, b\",c\nc,d\n",
        "-5 7\n7.0 10\n10 10\n",
        "p edge 3 2\ne 1 2\ne 2 3\n",
    ];
    let weighted = [
        "0 1 {}\n1 2 {'weight': 0.5}\n",
        "0 1 {'color': 'red'}\n1 2 {'color': 'a b', 'weight': np.float64(0.5)}\n",
        "0 1 1.0\n1 2 5e-1\n",
        "0;1;1\n1;0;1\n1;2;1/2\n2;1;1/2\n",
        "My roads\n\nsource;target;weight\na;b;\nb;c;0.5\n",
        ",source,target,weight\n0,a,b,1.0\n1,b,c,0.5\n",
        "weight\tto\tfrom\n1\t2\t1\n0.5\t3\t2\n",
        "3 2\n1 2 1\n2 3 0.5\n",
    ];
    for (texts, expected) in [(&plain[..], "edges:3:1-2,2-3"), (&weighted[..], "edges:3:1-2,2-3=0.5")] {
        texts.iter().for_each(|text| assert_eq!(read("g.txt", text).unwrap().0, expected, "{text}"));
    }
    assert_eq!(read("g.adjlist", "# three lines\n0 1 2\n1\n2\n3\n").unwrap().0, "edges:4:1-2,1-3");
}

#[test]
fn a_note_says_who_is_who() {
    assert_eq!(read("g", "2 1\n3 2").unwrap(), ("edges:3:2-1,3-2".into(), String::new()));
    let numbered = ("edges:3:3-2,2-1".into(), "players 1, 2, … are the vertices `0`, `9`, `10`".into());
    assert_eq!(read("g", "10 9\n9 0").unwrap(), numbered);
    assert!(read("g", "1 2 1\n2 1 3").unwrap().1.contains("add up"));
    assert_eq!(read("g", "source,target,cost\n1,2,5").unwrap().1, "columns that were passed over: `cost`");
    assert!(read("g", "1 2\n2 2").unwrap().1.contains("to itself"));
}

#[test]
fn a_line_that_is_no_edge_is_named() {
    for (text, cause) in [
        ("0 1\n2\n", "line 2: `2` is not an edge"),
        ("Mr Hi Bob\n", "line 1: the weight `Bob` is no number"),
        ("0 1 red 3\n", "line 1"),
        ("0 1 {}\n\n1 2 {'weight': nan}\n", "line 3"),
        ("0 1 {'weight': 2\n", "line 1"),
        ("0;1;0,5\n", "line 1"),
        ("i j\n1 2\n", "may be a heading"),
        ("# nothing\n", "no edge"),
        ("{\"nodes\": []}", "JSON"),
    ] {
        let error = read("g.txt", text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("g.txt"), "{text}: {error}");
    }
}

#[test]
fn a_file_is_a_graph_for_every_command() {
    let scratch = Scratch::new();
    let file = scratch.file("ring.edgelist", "0 1 {}\n1 2 {}\n0 2 {}\n");
    let [named, listed] = ["ring:3", &file].map(|graph| run(&format!("generate graphical --graph '{graph}'")));
    assert!(named.stdout == listed.stdout && listed.stderr.contains("the vertices `0`, `1`, `2`"));
    let swept = run(&format!("sweep --family graphical --graph '{file}' --beta 1 --only max_degree --json")).json();
    assert_eq!(swept["rows"][0]["max_degree"], 2.0);
    let hunted = run(&format!("hunt --family graphical --graph '{file}' --claim gibbs --budget 40 --json")).json();
    assert_eq!(hunted["game"]["graphical"]["players"], 3);
}
