//! The sample files of Gambit, PRISM, Storm, PyKDA and MSMBuilder, in the folder that `LOGITCHAIN_PUBLIC` names.

use std::path::{Path, PathBuf};

use logitchain::{Chain, Exact, Game, Matrix, MatrixOptions, Real, Start};
use serde_json::json;

use crate::known_chains::{assert_list, assert_within};
use crate::support::{Scratch, run};

pub fn public(name: &str) -> PathBuf {
    Path::new(&std::env::var("LOGITCHAIN_PUBLIC").expect("LOGITCHAIN_PUBLIC names a folder")).join(name)
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(public(folder)).unwrap().map(|entry| entry.unwrap().path())
}

fn matrix(name: &str) -> Matrix {
    Matrix::read(public("matrices").join(name), MatrixOptions::default()).unwrap()
}

fn chain(name: &str) -> Chain {
    matrix(name).chain()
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn every_gambit_game_opens_and_survives_being_written() {
    let (scratch, mut potentials, mut games) = (Scratch::new(), 0, 0);
    for path in files("nfg") {
        let game = Game::read(&path).unwrap();
        logitchain::AnyGame::from(game.clone()).write(scratch.path("copy.nfg")).unwrap();
        let copy = Game::read(scratch.path("copy.nfg")).unwrap();
        assert!((0..game.shape().players()).all(|player| game.utilities(player) == copy.utilities(player)), "{path:?}");
        (potentials, games) = (potentials + usize::from(game.potential().is_ok()), games + 1);
    }
    assert_eq!((potentials, games), (10, 59));
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn every_chain_opens_and_the_decision_process_is_refused() {
    let paths =
        ["prism", "storm", "pykda", "msmbuilder"].into_iter().flat_map(|tool| files(&format!("matrices/{tool}")));
    let mut chains = 0;
    for path in paths.filter(|path| !path.extension().is_some_and(|extension| extension == "lab" || extension == "dat"))
    {
        let result = run(&format!("stationary --matrix {} --json", path.display()));
        if path.ends_with("robot.prism.tra") {
            result.fails(2, &["Markov decision process"]);
        } else {
            assert!(result.json()["classes"][0]["period"].is_number(), "{path:?}");
            chains += 1;
        }
    }
    assert_eq!(chains, 19);
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn the_land_of_oz_courtois_and_msmbuilder() {
    let oz = chain("pykda/land_of_Oz.csv");
    assert_list(&json!(oz.stationary().unwrap()), "2/5 1/5 2/5");
    assert_list(&json!(oz.hitting_times(&[0]).unwrap()), "0 8/3 10/3");
    assert_list(&json!(oz.hitting_times(&[1]).unwrap()), "4 0 4");
    assert_list(&json!([oz.gap().unwrap()]), "3/4");
    let courtois = "0.0892826527545019 0.0927576375051332 0.0404883120163639 0.158533190819826 \
                    0.118938206904175 0.120385481106053 0.277795252449273 0.101819266444674";
    assert_within(&json!(chain("pykda/Courtois_matrix.csv").stationary().unwrap()), courtois, 1e-14);
    let folder = public("matrices/msmbuilder").display().to_string();
    let check = run(&format!("stationary --matrix {folder}/tProb.mtx --expect {folder}/Populations.dat --rtol 1e-11"));
    assert_eq!(check.code, 0, "{}", check.stdout);
    assert_within(&json!([Real::from(1.0) - chain("msmbuilder/tProb.mtx").gap().unwrap()]), "0.94269675", 1e-8);
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn the_knuth_yao_die_is_fair() {
    for name in ["prism/dice.pm.tra", "prism/dice.pm.exact.tra", "prism/dice.pm.rows.tra", "storm/die.tra"] {
        let result =
            run(&format!("stationary --matrix {} --start 0 --json", public("matrices").join(name).display())).json();
        let faces = result["classes"].as_array().unwrap().iter().map(|face| face["probability"].clone());
        assert_list(&faces.collect(), &"1/6 ".repeat(6));
        assert_list(&json!([chain(name).hitting_time(&Start::State(0), &[7, 8, 9, 10, 11, 12]).unwrap()]), "11/3");
    }
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn crowds_reaches_its_labels() {
    let crowds = matrix("storm/crowds5_5.tra").with_labels(public("matrices/storm/crowds5_5.lab")).unwrap();
    let reach = |label| crowds.chain().first_hit(&[crowds.labelled(label).unwrap().to_vec()]).unwrap()[0][0].clone();
    let chances = ["observe0Greater1", "observeIGreater1", "observeOnlyTrueSender"].map(reach);
    assert_list(&json!(chances), "0.332879741467 0.152219496481 0.321536937437");
}

#[test]
#[ignore = "needs LOGITCHAIN_PUBLIC"]
fn polling_runs_in_continuous_time() {
    let inside = [0, 1, 6, 7, 10];
    let moves = chain("prism/poll2.tra").moves().unwrap();
    let rates = inside.into_iter().flat_map(|from| moves.row(from).map(move |(to, rate)| (from, to, rate.to_f64())));
    let stopped = Matrix::from_triplets(12, rates, MatrixOptions::default()).unwrap().chain();
    let law = stopped.law_at(&Start::State(0), &Exact::ONE).unwrap();
    assert_within(&json!([1.0 - inside.iter().map(|&state| law[state].to_f64()).sum::<f64>()]), "0.393469", 2e-6);
}
