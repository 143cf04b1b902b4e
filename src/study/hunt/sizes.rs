//! How the least slack moves with the size of the game.

use serde::Serialize;

use super::archive::Archive;
use crate::number::Real;

/// The least slack that was met among the games of one size.
#[derive(Clone, Debug, Serialize)]
pub struct SizeSlack {
    /// The number of players.
    pub players: usize,
    /// The most actions that a player has.
    pub actions: usize,
    /// The least slack.
    pub least_slack: Real,
}

/// The powers like which the least slack grows, by least squares on the logarithms. Each needs three sizes.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Growth {
    /// The power of the number of players, at the fewest actions.
    pub players: Option<f64>,
    /// The power of the number of actions, at the fewest players.
    pub actions: Option<f64>,
}

/// For each size, ascending.
pub(super) fn least_slacks(archive: &Archive) -> Vec<SizeSlack> {
    let slacks = archive.applicable().filter_map(|trial| {
        let [players, actions] = trial.candidate.payoffs.layout.size();
        Some(SizeSlack { players, actions, least_slack: trial.strain.slack.clone().filter(Real::is_finite)? })
    });
    let mut sizes: Vec<SizeSlack> = slacks.collect();
    sizes.sort_by(|a, b| {
        let by_size = (a.players, a.actions).cmp(&(b.players, b.actions));
        by_size.then(a.least_slack.log10().total_cmp(&b.least_slack.log10()))
    });
    sizes.dedup_by_key(|size| (size.players, size.actions));
    sizes
}

impl Growth {
    pub(super) fn of(sizes: &[SizeSlack]) -> Self {
        let power = |along: fn(&SizeSlack) -> usize, held: fn(&SizeSlack) -> usize| {
            let fewest = sizes.iter().map(held).min();
            let line = sizes.iter().filter(|size| Some(held(size)) == fewest);
            slope(&line.map(|size| [(along(size) as f64).log10(), size.least_slack.log10()]).collect::<Vec<_>>())
        };
        Self {
            players: power(|size| size.players, |size| size.actions),
            actions: power(|size| size.actions, |size| size.players),
        }
    }
}

/// To two places, which is more than a search can know.
fn slope(points: &[[f64; 2]]) -> Option<f64> {
    let mean = points.iter().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
    let [spread, rise] = [0, 1].map(|axis| points.iter().map(|point| (point[0] - mean) * point[axis]).sum::<f64>());
    Some((100.0 * rise / spread).round() / 100.0 + 0.0).filter(|slope| points.len() >= 3 && slope.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_the_power_of_each_size() {
        let size = |players: usize, actions: usize| {
            let least_slack = (7.0 * (players as f64).powi(2) / (actions as f64).sqrt()).into();
            SizeSlack { players, actions, least_slack }
        };
        let sizes = [size(2, 2), size(2, 3), size(2, 5), size(3, 2), size(3, 3), size(4, 2)];
        let growth = Growth::of(&sizes);
        assert_eq!((growth.players, growth.actions), (Some(2.0), Some(-0.5)));
        assert_eq!(Growth::of(&sizes[..4]).players, None);
    }
}
