//! Finding the states of many labels. [`States::find`] searches, which would take too long for each row of a file.

use std::collections::HashMap;

use crate::study::States;

pub(crate) struct Index<'a> {
    states: &'a States,
    labels: HashMap<String, usize>,
    /// For each player of a game, her actions by name and by number.
    actions: Vec<HashMap<String, usize>>,
}

impl<'a> Index<'a> {
    pub fn new(states: &'a States) -> Self {
        let labels = (0..states.count()).map(|state| (states.label(state), state)).collect();
        // A name comes later, and so wins over a number.
        let words = |names: Vec<String>| {
            let numbers = (0..names.len()).map(|action| ((action + 1).to_string(), action));
            numbers.chain(names.into_iter().zip(0..)).collect()
        };
        let names = matches!(states, States::Profiles(_)).then(|| states.action_names()).flatten();
        Self { states, labels, actions: names.into_iter().flatten().map(words).collect() }
    }

    /// The state of `label`, if that is spelt in one of the usual ways.
    pub fn get(&self, label: &str) -> Option<usize> {
        self.labels.get(label).copied().or_else(|| {
            let States::Profiles(game) = self.states else { return None };
            let words: Vec<&str> = label.trim_matches(['(', ')', '[', ']']).split(',').collect();
            let actions = words.iter().zip(&self.actions).map(|(word, actions)| actions.get(word.trim()).copied());
            let actions: Vec<usize> = actions.collect::<Option<_>>().filter(|_| words.len() == self.actions.len())?;
            Some(game.shape().profile(&actions))
        })
    }
}
