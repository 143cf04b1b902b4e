//! The families on graphs, and sensors.

use logitchain::game::Topology;
use serde_json::{Value, json};

use super::{assert_near, game, number, run};

fn degrees(text: &str, vertices: usize) -> Vec<usize> {
    let network = text.parse::<Topology>().unwrap().network(vertices, 3).unwrap();
    assert_eq!(network.to_string().parse::<Topology>().unwrap().network(vertices, 0).unwrap(), network);
    (0..vertices).map(|vertex| network.edges.iter().filter(|edge| edge.ends.contains(&vertex)).count()).collect()
}

#[test]
fn each_graph_has_its_degrees() {
    assert_eq!([degrees("ring:1", 1), degrees("ring:2", 2), degrees("ring", 3)], [vec![0], vec![1, 1], vec![2; 3]]);
    assert_eq!(
        [degrees("path:4", 4), degrees("star:4", 4), degrees("complete:4", 4)],
        [[1, 2, 2, 1], [3, 1, 1, 1], [3; 4]]
    );
    assert_eq!(
        [degrees("grid:2x3", 6), degrees("grid", 6), degrees("torus:2x3", 6)],
        [[2, 3, 2, 2, 3, 2], [2, 3, 2, 2, 3, 2], [3; 6]]
    );
    assert_eq!(degrees("torus:3x4", 12), [4; 12]);
    assert_eq!([degrees("random:12", 12), degrees("random:12:20", 12)].map(|all| all.iter().sum::<usize>()), [66, 40]);
}

#[test]
fn a_graph_and_a_matrix_give_the_size() {
    let ring = run("generate graphical --graph ring:3 --stage 4,0,3,2").json();
    assert_eq!(
        ring,
        json!({"graphical": {"players": 3, "matrix": [[4, 0], [3, 2]], "edges": [[1, 2, 1], [2, 3, 1], [1, 3, 1]]}})
    );
    let population = run("generate population --players 7 --actions 2 --delta 0.25").json();
    assert_eq!(population, json!({"population": {"size": 7, "matrix": [[1, 0], [0, 0.75]]}}));
    let pairs = game(&run("generate polymatrix --graph star --actions 2,3,4 --weighted").stdout).tabulate().unwrap();
    assert!(pairs.shape().counts() == [2, 3, 4] && pairs.potential().is_ok() && !pairs.has_common_utility());
    for (options, code, cause) in [
        ("graphical --graph ring:5 --players 4", 2, "5 vertices, but there are 4 players"),
        ("graphical --graph grid:4", 2, "`grid:4` is not a graph"),
        ("graphical --graph rink:4", 2, "`rink:4` is not a graph"),
        ("graphical --graph missing.txt", 2, "missing.txt"),
        ("graphical --graph complete:1000000", 3, "memory"),
        ("graphical --graph grid:99999999999x99999999999", 3, "the limit is"),
        ("graphical --stage 1,2,3", 2, "3 entries"),
        ("population --graph ring:4", 2, "takes no --graph"),
        ("coverage --actions 10", 2, "1 to 9 places"),
        ("coverage --actions 3 --walk", 2, "all 9 cells"),
        ("coverage --graph ring", 2, "needs a size"),
        ("coverage --graph grid:1000x1000 --players 1000", 3, "memory"),
    ] {
        run(&format!("generate {options}")).fails(code, &[cause]);
    }
}

#[test]
fn a_sensor_sees_the_cells_within_its_reach() {
    let json =
        run("generate coverage --graph grid:2x3 --players 2 --detection 1/2 --utility equal-share --walk").json();
    let (form, first) = (&json["coverage"], &json["coverage"]["players"][0]);
    assert_eq!(
        (&first["actions"][1], &first["strategies"][1]),
        (&json!("r1c2"), &json!(["r1c1", "r1c2", "r1c3", "r2c2"]))
    );
    assert_eq!((&form["utility"], json["moves"][0].as_array().unwrap().len()), (&json!("equal-share"), 7));
    assert_near(&form["resources"]["r2c1"][1], 1.5 * number(&form["resources"]["r2c1"][0]));
    let all = |reach| {
        run(&format!("generate coverage --reach {reach}")).json()["coverage"]["players"][0]["strategies"][0].take()
    };
    assert_eq!([0, 2, 1000].map(|reach| all(reach).as_array().unwrap().len()), [1, 6, 9]);
}

/// On a ring of N with the rewards 1 and 1, the transfer matrix has the eigenvalues e^β ± 1.
#[test]
fn a_sweep_goes_over_the_size_of_a_ring() {
    let rows = run(
        "sweep --family graphical --stage 1,0,0,1 --players 3..6 --beta 1 --rule log-linear --only expected_potential --json",
    );
    let rows: Vec<Value> = rows.json()["rows"].as_array().unwrap().clone();
    assert_eq!(rows.len(), 4);
    for (row, players) in rows.iter().zip(3..) {
        let (e, powers) = (1f64.exp(), |n| (1f64.exp() + 1.0).powi(n) + (1f64.exp() - 1.0).powi(n));
        assert_near(&row["expected_potential"], f64::from(players) * e * powers(players - 1) / powers(players));
    }
}
