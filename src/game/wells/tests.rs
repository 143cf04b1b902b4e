//! Wells and barriers against their definitions, worked out by brute force.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::Wells;
use crate::game::{Game, Shape};
use crate::number::Exact;

fn wells_of(shape: &Shape, values: &[i64]) -> Wells {
    let game = Game::from_potential(shape.clone(), values.iter().map(|&value| value.into()).collect()).unwrap();
    Wells::of(&game).unwrap()
}

fn are_neighbours(shape: &Shape, a: usize, b: usize) -> bool {
    shape.actions(a).iter().zip(shape.actions(b)).filter(|(x, y)| *x != y).count() == 1
}

/// The highest pass between every two profiles, by Floyd and Warshall.
fn passes(shape: &Shape, values: &[i64]) -> Vec<Vec<i64>> {
    let n = values.len();
    let direct = |a, b| if a == b || are_neighbours(shape, a, b) { values[a].min(values[b]) } else { i64::MIN };
    let mut pass: Vec<Vec<i64>> = (0..n).map(|a| (0..n).map(|b| direct(a, b)).collect()).collect();
    for (via, a, b) in (0..n * n * n).map(|index| (index / n / n, index / n % n, index % n)) {
        pass[a][b] = pass[a][b].max(pass[a][via].min(pass[via][b]));
    }
    pass
}

fn check_against_definitions(shape: &Shape, values: &[i64]) {
    let (wells, pass, n) = (wells_of(shape, values), passes(shape, values), values.len());
    let plateau = |a: usize| (0..n).filter(|&b| pass[a][b] == values[a]).collect::<Vec<_>>();
    let in_well = |a: usize| plateau(a).iter().all(|&b| values[b] == values[a]);
    let mut expected: Vec<Vec<usize>> = (0..n).filter(|&a| in_well(a)).map(plateau).collect();
    expected.sort_by_key(|well| (-values[well[0]], well[0]));
    expected.dedup();
    assert_eq!(wells.all().iter().map(|well| well.profiles.clone()).collect::<Vec<_>>(), expected, "{values:?}");

    let zeta = (0..n * n).map(|k| values[k / n].min(values[k % n]) - pass[k / n][k % n]).max().unwrap();
    assert_eq!(wells.largest_barrier(), zeta.into(), "{values:?}");
    for merge in wells.merges() {
        assert_eq!(merge.level, pass[expected[merge.kept][0]][expected[merge.absorbed][0]].into());
    }
    for (index, well) in expected.iter().enumerate() {
        let goals: Vec<usize> =
            (0..n).filter(|&b| in_well(b) && !well.contains(&b) && values[b] >= values[well[0]]).collect();
        let highest = goals.iter().map(|&b| pass[well[0]][b]).max();
        assert_eq!(wells.all()[index].barrier, highest.map(|level| Exact::from(values[well[0]] - level)));
        let path = wells.escape_path(index);
        assert_eq!(path.as_ref().and_then(|path| path.iter().map(|&a| values[a]).min()), highest);
        if let Some(path) = path {
            assert!(well.contains(&path[0]) && goals.contains(path.last().unwrap()), "{values:?}");
            assert!(path.array_windows().all(|&[from, to]| are_neighbours(shape, from, to)));
        }
    }
}

#[test]
fn wells_barriers_and_paths_meet_their_definitions() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let shapes: [&[usize]; 7] = [&[1], &[5], &[2, 2], &[5, 6], &[3, 1, 3], &[2, 3, 4], &[2; 5]];
    for counts in shapes {
        let shape = Shape::new(counts.to_vec()).unwrap();
        for levels in [1, 2, 3, 5, 12, 1000].repeat(12) {
            // The least of three draws leaves the high values sparse, which makes many wells.
            let mut draw = |_| (0..3).map(|_| random.random_range(0..levels)).min().unwrap();
            check_against_definitions(&shape, &(0..shape.profiles()).map(&mut draw).collect::<Vec<_>>());
        }
    }
}

#[test]
fn values_that_round_to_one_double_are_told_apart() {
    let top = 1 << 60;
    let wells = wells_of(&Shape::new(vec![2, 2]).unwrap(), &[top + 2, top, top + 1, top + 3]);
    assert_eq!(wells.all().iter().map(|well| well.profiles[0]).collect::<Vec<_>>(), [3, 0]);
    assert_eq!(wells.largest_barrier(), Exact::ONE);
}

#[test]
fn a_diagonal_of_wells_escapes_in_few_moves() {
    let side = 300;
    let values: Vec<i64> = (0..side * side).map(|k| if k / side == k % side { 1 + k / side } else { 0 }).collect();
    let wells = wells_of(&Shape::new(vec![side as usize; 2]).unwrap(), &values);
    assert_eq!(wells.all().len(), 300);
    assert_eq!(wells.largest_barrier(), 299.into());
    assert!((1..300).all(|well| wells.escape_path(well).unwrap().len() <= 5));
}
