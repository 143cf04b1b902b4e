//! The `.lab` files of PRISM and Storm, which give labels to sets of states.

use std::collections::{BTreeMap, HashMap};

use crate::error::{Error, Result};
use crate::format::text::{line_of, parse_count, quoted};

/// The states of each label, ascending.
pub(super) fn parse(text: &str, states: usize) -> Result<BTreeMap<String, Vec<usize>>> {
    let (names, body) = declarations(text)?;
    let mut labels: BTreeMap<String, Vec<usize>> = names.values().map(|&name| (name.into(), Vec::new())).collect();
    for line in body.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let mut words = line.split(|c: char| c == ':' || c.is_whitespace()).filter(|word| !word.is_empty());
        let Some(first) = words.next() else { continue };
        let at_line = |error: Error| error.at(line_of(text, line));
        let state = parse_count(first, "a state's number").map_err(at_line)?;
        if state >= states {
            return Err(at_line(Error::Input(format!(
                "there is no state {state}: the states are 0 to {}",
                states - 1
            ))));
        }
        for word in words {
            let members = names.get(word).and_then(|&name| labels.get_mut(name));
            members
                .ok_or_else(|| at_line(Error::Input(format!("the label {} is not declared", quoted(word)))))?
                .push(state);
        }
    }
    for members in labels.values_mut() {
        members.sort_unstable();
        members.dedup();
    }
    Ok(labels)
}

/// The name behind each word that the lines may use, and those lines.
fn declarations(text: &str) -> Result<(HashMap<&str, &str>, &str)> {
    if let Some((names, body)) = text.trim_start().strip_prefix("#DECLARATION").and_then(|rest| rest.split_once("#END"))
    {
        return Ok((names.split_whitespace().map(|name| (name, name)).collect(), body));
    }
    let first =
        text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#')).unwrap_or(text);
    let names =
        first.split_whitespace().map(|word| word.split_once('=').map(|(key, name)| (key, name.trim_matches('"'))));
    let malformed = || Error::Input("expected the labels, as `0=\"init\" …` or between #DECLARATION and #END".into());
    let end = text.substr_range(first).map_or(0, |range| range.end);
    Ok((names.collect::<Option<_>>().ok_or_else(malformed)?, &text[end..]))
}
