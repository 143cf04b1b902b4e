//! A good order in which to eliminate the profiles of a game.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::game::Shape;

/// Past this many profiles no order would make elimination affordable.
const MOST_PROFILES: usize = 1 << 16;

/// Each player's actions are cut in two halves. That sorts the profiles into the corners of a cube,
/// and a move crosses at most one edge of it. A layer of the cube, the corners with a given number
/// of upper halves, therefore separates those below it from those above. The corners of every second
/// layer do not touch each other and go first; the other layers follow, the middle one last.
pub(super) fn dissection(shape: &Shape) -> Option<Arc<[Vec<usize>]>> {
    if shape.profiles() > MOST_PROFILES {
        return None;
    }
    let corner = |profile: usize| {
        let choosers = shape.counts().iter().enumerate().filter(|(_, actions)| **actions > 1);
        choosers.fold(0u32, |corner, (player, actions)| {
            2 * corner + u32::from(2 * shape.action(profile, player) >= *actions)
        })
    };
    let corners: Vec<u32> = (0..shape.profiles()).map(corner).collect();
    let middle = corners.iter().map(|corner| corner.count_ones()).sum::<u32>() as f64 / corners.len() as f64;
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (profile, corner) in corners.into_iter().enumerate() {
        let height = i64::from(corner.count_ones()) - middle.round() as i64;
        let turn = if height % 2 == 0 { (1, -height.abs(), height) } else { (0, height, corner.into()) };
        groups.entry(turn).or_default().push(profile);
    }
    Some(groups.into_values().collect())
}
