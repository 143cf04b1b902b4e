//! Imports run one way: down the list of layers, and never in a cycle of files.
//!
//! A name counts for the file that defines it, whichever `mod.rs` passes it on. Unit tests may import anything.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// Each may import only those before it.
const LAYERS: &str = "spelling error interrupt limits memo number param formula linalg markov solve chain game \
                      equilibrium dynamics quantity claims study format report testing plot cli python";

/// The words of a path, such as `["crate", "game", "Shape"]`.
type Words = Vec<String>;

/// The paths that a file mentions.
#[derive(Default)]
struct File {
    /// Each name that a `use` brings in, with its path.
    bound: BTreeMap<String, Words>,
    /// All but those that it only re-exports.
    used: Vec<Words>,
}

/// The files by their modules' paths from the root.
struct Crate(BTreeMap<Words, File>);

/// Words, `::` and single marks, without comments and strings.
fn tokens(code: &str) -> Vec<String> {
    let code = code.replace(r"\\", "").replace(r#"\""#, "").replace(r#"'"'"#, "");
    let (mut rest, mut tokens) = (code.trim(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("r#\"", "\"#"), ("\"", "\"")]
            .into_iter()
            .find_map(|(start, end)| Some(rest.strip_prefix(start)?.split_once(end).map_or("", |(_, after)| after)));
        let word = rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap_or(rest.len());
        let (token, after) = rest.split_at(if rest.starts_with("::") { 2 } else { word.max(first.len_utf8()) });
        tokens.extend(skipped.is_none().then(|| token.into()));
        rest = skipped.unwrap_or(after).trim_start();
    }
    tokens
}

/// Reads a path such as `a::{self, b::c as d}` into `found`, each branch with its name. Returns what follows it.
fn read_path<'a>(tokens: &'a [&'a str], mut path: Words, found: &mut Vec<(String, Words)>) -> &'a [&'a str] {
    let [word, rest @ ..] = tokens else { return tokens };
    if *word == "{" {
        let mut rest = rest;
        while let [next, after @ ..] = rest {
            rest = match *next {
                "}" => return after,
                "," => after,
                _ => read_path(rest, path.clone(), found),
            };
        }
        return rest;
    }
    path.push((*word).into());
    let (name, rest) = match rest {
        ["::", rest @ ..] if !rest.starts_with(&["<"]) => return read_path(rest, path, found),
        ["as", name, rest @ ..] => (*name, rest),
        _ => (path.iter().rfind(|word| *word != "self").map_or(*word, String::as_str), rest),
    };
    found.push((name.into(), path));
    rest
}

impl File {
    fn parse(code: &str) -> Self {
        let tokens = tokens(code.split("#[cfg(test)]\nmod tests {").next().unwrap());
        let (tokens, mut file) = (tokens.iter().map(String::as_str).collect::<Vec<_>>(), Self::default());
        let mut rest = &tokens[..];
        loop {
            let mut found = Vec::new();
            rest = match rest {
                [] => return file,
                ["pub", "use", path @ ..] | ["pub", "(", _, ")", "use", path @ ..] | ["use", path @ ..] => {
                    let after = read_path(path, Vec::new(), &mut found);
                    file.used.extend(found.iter().filter(|_| rest[0] == "use").map(|(_, path)| path.clone()));
                    file.bound.extend(found.into_iter().filter(|(name, path)| *name != path[0]));
                    after
                }
                ["." | "fn" | "mod", _, after @ ..] if rest[1] != "." => after,
                [word, next, ..] if *next == "::" || word.starts_with(char::is_uppercase) || *next == "(" => {
                    let after = if rest[0] == "{" { &rest[1..] } else { read_path(rest, Vec::new(), &mut found) };
                    file.used.extend(found.into_iter().map(|(_, path)| path).filter(|path| path[0] != "pub"));
                    after
                }
                [_, after @ ..] => after,
            };
        }
    }
}

impl Crate {
    fn read(&mut self, folder: &Path, module: &[String]) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let child = [module, &[name.into()]].concat();
            if path.is_dir() {
                self.read(&path, &child);
            } else if path.extension().is_some_and(|end| end == "rs") && !["main", "tests", "examples"].contains(&name)
            {
                let file = File::parse(&fs::read_to_string(&path).unwrap().replace('\r', ""));
                self.0.insert(if ["lib", "mod"].contains(&name) { module.into() } else { child }, file);
            }
        }
    }

    /// The module that defines what `path` means in `module`. What is not of this crate stays in `module`.
    fn resolve(&self, module: &[String], path: &[String]) -> Words {
        let [word, rest @ ..] = path else { return module.into() };
        let child = [module, &path[..1]].concat();
        match (word.as_str(), self.0[module].bound.get(word)) {
            ("crate" | "logitchain", _) => self.resolve(&[], rest),
            ("super", _) => self.resolve(&module[..module.len() - 1], rest),
            ("self", _) => self.resolve(module, rest),
            (_, bound) if self.0.contains_key(&child) && !(rest.is_empty() && bound.is_some()) => {
                self.resolve(&child, rest)
            }
            (_, Some(bound)) => self.resolve(module, &[bound, rest].concat()),
            _ => module.into(),
        }
    }

    /// For each file and each other that it imports, one of the names that it takes.
    fn imports(&self) -> BTreeMap<[Words; 2], &str> {
        let all = self.0.iter().flat_map(|(module, file)| file.used.iter().map(move |path| (module, path)));
        let all = all.map(|(module, path)| {
            let name = path.iter().find(|word| word.starts_with(char::is_uppercase)).or(path.last());
            ([module.clone(), self.resolve(module, path)], name.unwrap().as_str())
        });
        all.filter(|([from, to], _)| from != to && !from.is_empty() && !to.is_empty()).collect()
    }

    fn upward_imports(&self) -> Vec<String> {
        let rank = |module: &Words| {
            let rank = LAYERS.split_whitespace().position(|layer| layer == module[0]);
            rank.unwrap_or_else(|| panic!("add `{}` to LAYERS", module[0]))
        };
        self.imports().iter().filter(|([from, to], _)| rank(from) < rank(to)).map(describe).collect()
    }

    /// For each set of files that reach each other, the imports among them.
    fn cycles(&self) -> Vec<Vec<String>> {
        let (imports, modules) = (self.imports(), self.0.keys().collect::<Vec<_>>());
        let number = |module: &Words| modules.binary_search(&module).unwrap() as u32;
        let graph = DiGraph::<(), ()>::from_edges(imports.keys().map(|[from, to]| (number(from), number(to))));
        let sets = kosaraju_scc(&graph).into_iter().filter(|set| set.len() > 1);
        sets.map(|set| {
            let within = imports.iter().filter(|(ends, _)| ends.iter().all(|end| set.contains(&number(end).into())));
            within.map(describe).collect()
        })
        .collect()
    }
}

fn describe(([from, to], name): (&[Words; 2], &&str)) -> String {
    format!("{} takes {name} from {}", from.join("/"), to.join("/"))
}

fn source() -> Crate {
    let mut source = Crate(BTreeMap::new());
    source.read(Path::new("src"), &[]);
    source
}

#[test]
fn a_layer_imports_only_those_before_it() {
    let upward = source().upward_imports();
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn no_files_import_each_other() {
    let mut cycles = source().cycles();
    // Every arithmetic converts to every other through `Real`, which is one of them. They are one unit in several files.
    let is_arithmetic = |import: &String| {
        ["big", "exact", "real", "scalar", "wide"].iter().any(|file| import.starts_with(&format!("number/{file} ")))
    };
    cycles.retain(|cycle| !cycle.iter().all(is_arithmetic));
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn imports_are_followed_through_re_exports_and_not_into_comments() {
    let files = [
        ("", "pub use game::Game;"),
        ("game", "mod shape; mod table; pub use {shape::Shape, table::Table as Game};"),
        ("game/shape", "fn of(game: &crate::Game) {}"),
        ("game/table", "use super::{self as parent, Shape};"),
        ("number", "use crate::game::Shape; // crate::Game\nconst A: (char, &str) = ('\"', \"crate::Game\");"),
    ];
    let module = |path: &str| path.split_terminator('/').map(String::from).collect();
    let source = Crate(files.map(|(path, code)| (module(path), File::parse(code))).into());
    assert_eq!(source.upward_imports(), ["number takes Shape from game/shape"]);
    let cycle = ["game/shape takes Game from game/table", "game/table takes Shape from game/shape"];
    assert_eq!(source.cycles(), [cycle]);
}
