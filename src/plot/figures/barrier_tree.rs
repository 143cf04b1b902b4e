//! The wells of a potential as a tree: each hangs from its peak down to the pass where it merges.

use super::shared::{real, target_rule};
use crate::error::{Error, Result};
use crate::game::Merge;
use crate::number::Exact;
use crate::plot::{Axis, Figure, Mark, Panel, Series, number_text};
use crate::study::{Landscape, NamedWell};

/// The most wells that are drawn.
const WELLS: usize = 30;

/// The barrier tree of the deepest wells, with ζ marked. It is undefined without a potential.
pub fn barrier_tree(landscape: &Landscape) -> Result<Figure> {
    let (Some(wells), Some(floor)) = (&landscape.wells, &landscape.context.game.min_potential) else {
        return Err(Error::Undefined("a game without a potential has no barrier tree".into()));
    };
    let depth = |merge: &Merge| &wells[merge.absorbed].potential - &merge.level;
    let merges = deepest(&landscape.merges, depth);
    let order = leaf_order(&merges);
    let x = |well: usize| order.iter().position(|&other| other == well).unwrap_or(0) as f64;
    let y = |value: &Exact| real(value).to_f64();
    let peak = |well: usize| [x(well), y(&wells[well].potential)];

    let title =
        if order.len() < wells.len() { format!("The deepest {WELLS} of {} wells", wells.len()) } else { String::new() };
    let names = order.iter().map(|&well| name(&wells[well])).collect();
    let mut panel = Panel::new(Axis::names("well", names), Axis::linear("potential Φ")).title(title);
    panel.extend(target_rule(&landscape.context));
    // The trunk ends a little below the last pass, so that the branches fill the panel.
    let last = merges.last().map_or(y(floor), |merge| y(&merge.level));
    let root = (last - 0.1 * (peak(0)[1] - last)).max(y(floor));
    panel.extend([Series::new(Mark::Line(vec![peak(0), [x(0), root]]))]);
    let foot = |well: usize, merge: &Merge| [x(well), y(&merge.level)];
    let branch = |merge: &&Merge| vec![peak(merge.absorbed), foot(merge.absorbed, merge), foot(merge.kept, merge)];
    panel.extend(merges.iter().map(|merge| Series::new(Mark::Line(branch(merge)))));
    panel.extend(merges.iter().max_by_key(|merge| depth(merge)).map(|merge| {
        let label = format!("largest barrier ζ = {}", number_text(&real(&depth(merge))));
        Series::new(Mark::Line(branch(merge)[..2].to_vec())).colour(1).label(label)
    }));
    let (best, others): (Vec<usize>, Vec<usize>) =
        order.iter().partition(|&&well| wells[well].potential == wells[0].potential);
    Ok(panel
        .with(Series::new(Mark::Dots(others.into_iter().map(peak).collect())))
        .with(Series::new(Mark::Stars(best.into_iter().map(peak).collect())).label("max Φ"))
        .into())
}

/// The deepest of the `merges`, in their own order. A well is no deeper than the one that absorbs
/// it, which comes first among equals, so these still form a tree.
fn deepest(merges: &[Merge], depth: impl Fn(&Merge) -> Exact) -> Vec<&Merge> {
    let mut kept: Vec<usize> = (0..merges.len()).collect();
    kept.sort_by_cached_key(|&index| (-depth(&merges[index]), merges[index].absorbed));
    kept.truncate(WELLS - 1);
    kept.sort_unstable();
    kept.into_iter().map(|index| &merges[index]).collect()
}

/// The wells from left to right, so that no branch crosses another: the later a well merges, the
/// further it stands from the one that absorbs it.
fn leaf_order(merges: &[&Merge]) -> Vec<usize> {
    let mut order = vec![0];
    for merge in merges.iter().rev() {
        let after = order.iter().position(|&well| well == merge.kept).map_or(order.len(), |place| place + 1);
        order.insert(after, merge.absorbed);
    }
    order
}

fn name(well: &NamedWell) -> String {
    match well.plateau.count() {
        1 => well.profile.label(0),
        size => format!("{} +{}", well.profile.label(0), size - 1),
    }
}
