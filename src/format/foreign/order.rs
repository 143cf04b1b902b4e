//! The order in which other tools list profiles.

use crate::game::Shape;

/// Our numbers of the profiles, in the order of Gambit and GameTracer.
pub(super) fn first_player_fastest(shape: &Shape) -> impl Iterator<Item = usize> {
    let mut actions = vec![0; shape.players()];
    (0..shape.profiles()).map(move |_| {
        let profile = shape.profile(&actions);
        for (action, &count) in actions.iter_mut().zip(shape.counts()) {
            *action = (*action + 1) % count;
            if *action > 0 {
                break;
            }
        }
        profile
    })
}
