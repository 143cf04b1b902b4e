//! Vectors, and blocks of them.

use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::number::{Scalar, largest, sum};

pub fn zeros<S: Scalar>(rows: usize, columns: usize) -> Array2<S> {
    let mut entries = Vec::with_capacity(rows * columns);
    ask_for_huge_pages(entries.spare_capacity_mut());
    // Written now: a page that is first read and then written faults twice, and interrupts every core.
    entries.resize(rows * columns, std::hint::black_box(S::zero()));
    Array2::from_shape_vec((rows, columns), entries).expect("the shape holds every entry")
}

/// Faulting in a large array one small page at a time takes a third as long as eliminating it.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(memory: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (start, bytes) = (memory.as_mut_ptr().cast::<u8>(), size_of_val(memory));
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.align_offset(HUGE_PAGE);
        // SAFETY: the range lies within `memory`, and the advice does not change its contents.
        unsafe {
            libc::madvise(start.add(skipped).cast(), (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
        };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages<T>(_memory: &mut [T]) {}

pub fn block_of<S>(vector: Vec<S>) -> Array2<S> {
    Array2::from_shape_vec((vector.len(), 1), vector).expect("one column holds every entry")
}

/// The entries of a block that owns all of its memory, row after row.
pub fn vector_of<S>(block: Array2<S>) -> Vec<S> {
    block.into_raw_vec_and_offset().0
}

pub fn dot<S: Scalar>(left: &[S], right: &[S]) -> S {
    const WAYS: usize = 8;
    sum(left.chunks(1024).zip(right.chunks(1024)).map(|(left, right)| {
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<WAYS>(), right.as_chunks::<WAYS>());
        let mut totals: [S; WAYS] = std::array::from_fn(|_| S::zero());
        for (left, right) in left.iter().zip(right) {
            for way in 0..WAYS {
                totals[way] += left[way].clone() * &right[way];
            }
        }
        sum(totals.into_iter().chain(left_rest.iter().zip(right_rest).map(|(a, b)| a.clone() * b)))
    }))
}

/// The Euclidean norm, also where the squares would leave the range of `S`.
pub fn norm<S: Scalar>(vector: &[S]) -> S {
    let squares = dot(vector, vector);
    if squares > S::from_f64(1e-250) && squares < S::from_f64(1e250) {
        return squares.sqrt();
    }
    let scale = largest(vector.iter().map(S::abs));
    if scale.is_zero() {
        return squares;
    }
    let scaled: Vec<S> = vector.iter().map(|entry| entry.clone() / &scale).collect();
    dot(&scaled, &scaled).sqrt() * scale
}

/// Adds `term` to `total`, and returns what rounding lost of it. Carried into the next term, that makes the
/// compensated sum of Kahan (1965).
#[inline]
pub(super) fn add_keeping_loss<S: Scalar>(total: &mut S, term: S) -> S {
    let before = std::mem::replace(total, term.clone() + &*total);
    term - (total.clone() - before)
}

/// Each entry of `vector` times its own factor.
pub fn scaled<S: Scalar>(vector: &[S], factors: &[S]) -> Vec<S> {
    vector.iter().zip(factors).map(|(entry, factor)| entry.clone() * factor).collect()
}

/// target += factor · vector.
#[inline]
pub fn add_multiple<S: Scalar>(target: &mut [S], factor: &S, vector: &[S]) {
    for (target, entry) in target.iter_mut().zip(vector) {
        *target += factor.clone() * entry;
    }
}

/// Entries uniform in [−1, 1], the same in every run, at a precision of `bits`.
pub fn random_vector<S: Scalar>(length: usize, bits: usize) -> Vec<S> {
    let (mut random, one) = (ChaCha8Rng::seed_from_u64(1), S::from_exact(&1.into(), bits));
    (0..length).map(|_| S::from_f64(random.random_range(-1.0..1.0)) * &one).collect()
}
