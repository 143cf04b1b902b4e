//! From the labels in a file to the states of a chain.

use std::collections::HashSet;
use std::ops::{AddAssign, Div};

use super::index::Index;
use super::written::{Headed, Written};
use crate::dynamics::CountGame;
use crate::error::{Error, Result};
use crate::format::names::is_numbering;
use crate::format::text::quoted;
use crate::game::Counts;
use crate::study::{States, symmetric_profile};

impl Written {
    /// A number for each of `states`. Profiles add up in their count vector, which is in turn split evenly among them.
    pub fn numbers<T>(&mut self, states: &States, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>>
    where
        T: Clone + Div<Output = T> + for<'a> AddAssign<&'a T>,
    {
        if let (States::Counts(game), Some(profiles)) = (states, self.profiles(states)?) {
            let mut totals = vec![parse("0")?; states.count()];
            for (profile, value) in profiles.into_iter().zip(self.as_listed(&parse)?) {
                totals[game.counts().state_of_actions(profile)] += &value;
            }
            return Ok(totals);
        }
        if let (States::Profiles(game), Some((counts, places))) = (states, self.count_vectors(states)?) {
            let (mut shares, sizes) = (vec![parse("0")?; counts.states()], counts.multiplicities());
            for (place, value) in places.into_iter().zip(self.as_listed(&parse)?) {
                shares[place] = value / parse(&sizes[place].to_string())?;
            }
            return Ok(counts.states_of_profiles(game.shape()).map(|place| shares[place].clone()).collect());
        }
        let texts = self.texts.iter().map(String::as_str).collect();
        let texts =
            if self.labels.is_empty() { texts } else { by_label(&self.labels, texts, states, &mut self.notes)? };
        if texts.len() != states.count() {
            let (found, count) = (texts.len(), states.count());
            return Err(Error::Input(format!("it has {found} entries, but there are {count} states")));
        }
        let number = |(state, text)| parse(text).map_err(|e| e.at(format!("state {}", states.label(state))));
        texts.into_iter().enumerate().map(number).collect()
    }

    /// The number of each label.
    pub fn as_listed<T>(&self, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
        let number = |(text, parts): (&String, &Vec<String>)| {
            parse(text).map_err(|error| error.at(format!("state {}", parts.join(","))))
        };
        self.texts.iter().zip(&self.labels).map(number).collect()
    }

    /// The actions in each label, if `states` are count vectors but the labels are profiles.
    pub fn profiles(&self, states: &States) -> Result<Option<Vec<Vec<usize>>>> {
        let States::Counts(CountGame::Symmetric(game)) = states else { return Ok(None) };
        if self.labels.is_empty() || self.headed == Some(Headed::Counts) {
            return Ok(None);
        }
        let read = |rewrite: fn(&str) -> String| -> Result<Vec<_>> {
            joined(&self.labels, rewrite).map(|label| symmetric_profile(game, &label)).collect()
        };
        let are_states = || joined(&self.labels, as_written).all(|label| states.find(&label).is_ok());
        let profiles = match read(as_written) {
            Ok(profiles) => profiles,
            Err(_) if self.headed.is_none() && are_states() => return Ok(None),
            Err(unknown) => match read(from_one) {
                Ok(profiles) => profiles,
                Err(_) => return self.headed.map_or(Ok(None), |_| Err(unknown)),
            },
        };
        self.require_distinct(&profiles)?;
        Ok(Some(profiles))
    }

    /// The number of each label, if `states` are profiles but the labels are headed as count vectors or list them all.
    pub fn count_vectors(&self, states: &States) -> Result<Option<(Counts, Vec<usize>)>> {
        let (States::Profiles(_), Some(names)) = (states, states.action_names()) else { return Ok(None) };
        let (players, actions, is_headed) = (names.len(), names[0].len(), self.headed == Some(Headed::Counts));
        let are_alike = names.iter().all(|other| *other == names[0]);
        if is_headed && !are_alike {
            return Err(Error::Input("it lists count vectors, but the players' actions differ".into()));
        }
        let may_be_all = self.headed.is_none() && (1..states.count()).contains(&self.labels.len());
        if !(is_headed || (are_alike && may_be_all && self.labels[0].len() == actions)) {
            return Ok(None);
        }
        let found = Counts::new(players, actions).and_then(|counts| {
            let place = |parts: &Vec<String>| {
                let vector: Option<Vec<usize>> = parts.iter().map(|part| part.parse().ok()).collect();
                let unread = || {
                    Error::Input(format!(
                        "{} is not a list of how many players take each action",
                        quoted(&parts.join(","))
                    ))
                };
                counts.find(&vector.ok_or_else(unread)?)
            };
            let places = self.labels.iter().map(place).collect::<Result<Vec<_>>>()?;
            self.require_distinct(&places)?;
            Ok((counts, places))
        });
        if is_headed { found.map(Some) } else { Ok(found.ok().filter(|(all, places)| places.len() == all.states())) }
    }

    fn require_distinct<T: std::hash::Hash + Eq>(&self, meanings: &[T]) -> Result<()> {
        let mut seen = HashSet::new();
        let repeated = meanings.iter().position(|meaning| !seen.insert(meaning));
        repeated.map_or(Ok(()), |index| Err(listed_twice(&self.labels[index].join(","))))
    }
}

fn listed_twice(label: &str) -> Error {
    Error::Input(format!("the state {} is listed twice", quoted(label)))
}

fn joined(labels: &[Vec<String>], rewrite: fn(&str) -> String) -> impl Iterator<Item = String> {
    labels.iter().map(move |parts| parts.iter().map(|part| rewrite(part)).collect::<Vec<_>>().join(","))
}

fn as_written(part: &str) -> String {
    part.into()
}

fn from_one(part: &str) -> String {
    part.parse::<u32>().map_or_else(|_| part.into(), |n| (u64::from(n) + 1).to_string())
}

/// Puts each of `texts` at the state that its label names. Numbers that count from 0 are understood.
fn by_label<'t>(
    labels: &[Vec<String>],
    texts: Vec<&'t str>,
    states: &States,
    notes: &mut Vec<String>,
) -> Result<Vec<&'t str>> {
    let index = Index::new(states);
    let locate = |rewrite: fn(&str) -> String| -> Result<Vec<usize>> {
        joined(labels, rewrite).map(|label| index.get(&label).map_or_else(|| states.find(&label), Ok)).collect()
    };
    let places = locate(as_written).or_else(|unknown| {
        let single: Vec<String> = joined(labels, as_written).collect();
        let own: Vec<String> = (0..states.count()).map(|state| states.label(state)).collect();
        // A numbering may stand for the states only if it cannot be meant as their names.
        let is_apart = is_numbering(&own) || !single.iter().any(|label| index.get(label).is_some());
        if labels.len() == states.count() && is_numbering(&single) && is_apart {
            notes.push("its entries are only numbered, so they were taken in the order of the states".into());
            return Ok((0..labels.len()).collect());
        }
        let has_zero = labels.iter().flatten().any(|part| part == "0");
        let is_numbered = states
            .action_names()
            .unwrap_or(vec![own])
            .iter()
            .all(|names| is_numbering(names) || names.iter().all(|name| name.parse::<i64>().is_err()));
        notes.push("its numbers for states or actions were taken to count from 0".into());
        locate(from_one).ok().filter(|_| has_zero && is_numbered).ok_or(unknown)
    })?;
    let mut placed = vec![None; states.count()];
    for (state, text) in places.into_iter().zip(texts) {
        if placed[state].replace(text).is_some() {
            return Err(listed_twice(&states.label(state)));
        }
    }
    Ok(placed.into_iter().map(|text| text.unwrap_or("0")).collect())
}
