//! The ways to change the size of a game in a search.

/// A change in the size of a game. `None` in place of a player stands for all of them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Resize {
    /// This player is held to this action.
    HoldPlayer(usize, usize),
    /// A last player with this many actions, on whom no payoff depends.
    AddPlayer(usize),
    DropAction(Option<usize>, usize),
    /// A last action that is a copy of this one.
    CopyAction(Option<usize>, usize),
}

impl Resize {
    /// The numbers of actions after the change.
    pub fn counts(self, before: &[usize]) -> Vec<usize> {
        let mut counts = before.to_vec();
        match self {
            Self::HoldPlayer(player, _) => _ = counts.remove(player),
            Self::AddPlayer(actions) => counts.push(actions),
            Self::DropAction(who, _) => chosen(who, counts.len()).for_each(|player| counts[player] -= 1),
            Self::CopyAction(who, _) => chosen(who, counts.len()).for_each(|player| counts[player] += 1),
        }
        counts
    }

    /// The profile of the game `before` that has the payoffs of `actions` after it.
    pub fn source(self, mut actions: Vec<usize>, before: &[usize]) -> Vec<usize> {
        match self {
            Self::HoldPlayer(player, action) => actions.insert(player, action),
            Self::AddPlayer(_) => _ = actions.pop(),
            Self::DropAction(who, dropped) => {
                chosen(who, before.len()).for_each(|player| actions[player] += usize::from(actions[player] >= dropped));
            }
            Self::CopyAction(who, copied) => {
                for player in chosen(who, before.len()) {
                    if actions[player] == before[player] {
                        actions[player] = copied.min(before[player] - 1);
                    }
                }
            }
        }
        actions
    }
}

pub(super) fn chosen(who: Option<usize>, players: usize) -> std::ops::Range<usize> {
    who.map_or(0..players, |player| player..player + 1)
}
