//! The solvers in-process, on the paper's family: `cargo bench -- FILTER`. `LOGITCHAIN_SEED` picks the games.
//!
//! Each run has a fresh chain. Its moves are built beforehand, as a peer's matrix is; `build` times that.

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, criterion_group, criterion_main};
use logitchain::game::{Shape, family};
use logitchain::{Chain, Exact, FixedShare, Objective, Result, Rule, Start};

const OCTAVES: usize = 36;
/// The name, the numbers of actions, β and ξ.
const CASES: [(&str, &[usize], u64, &str); 5] = [
    ("paper", &[10, 10], 90, "0.01"),
    ("mild", &[4; 6], 5, "1e-9"),
    ("cold", &[4; 6], 60, "1e-9"),
    ("wide", &[4; 5], 2100, "0"),
    ("two-player", &[64, 64], 60, "1e-9"),
];

type Job<'a> = &'a dyn Fn(&Chain) -> Result<()>;

fn jobs(criterion: &mut Criterion) {
    let seed = std::env::var("LOGITCHAIN_SEED").map_or(0, |seed| seed.parse().expect("a seed is a whole number"));
    for (name, actions, beta, xi) in CASES {
        let game = family::planted(Shape::new(actions.to_vec()).unwrap(), 0.1, seed).unwrap();
        let objective = Objective::new(game.utilities(0).clone());
        let (rule, targets) = (FixedShare::new(beta, xi).unwrap(), objective.maximisers());
        let times: Vec<Exact> = (0..=OCTAVES).map(|octave| Exact::from(1u64 << octave)).collect();
        let built = || {
            let chain = rule.chain(&game).unwrap();
            chain.worst_regret(&objective, &Exact::ZERO).unwrap();
            chain
        };
        let jobs: [(&str, Job); 5] = [
            ("stationary", &|chain| chain.stationary().map(drop)),
            ("hitting_time", &|chain| chain.hitting_time(&Start::Uniform, &targets).map(drop)),
            ("gap_pp_star", &|chain| chain.gap_pp_star().map(drop)),
            ("curve", &|chain| chain.curve(&Start::Uniform, &times, Some(&objective), false).map(drop)),
            ("mixing_time", &|chain| chain.mixing_time().map(drop)),
        ];
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
        group.bench_function("build", |bencher| bencher.iter(built));
        for (job, run) in jobs {
            group.bench_function(job, |bencher| {
                bencher.iter_batched_ref(built, |chain| run(chain).unwrap(), BatchSize::PerIteration);
            });
        }
    }
}

criterion_group!(benches, jobs);
criterion_main!(benches);
