//! criterion draws its report with plotters, which panics if another crate's features have taken its font away.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};

fn exponential(criterion: &mut Criterion) {
    criterion.bench_function("exp", |bench| bench.iter(|| black_box(4f64).exp()));
}

criterion_group!(benches, exponential);
criterion_main!(benches);
