//! The product in arbitrary precision: each entry is summed in machine words and rounded once.
//!
//! Exponents are aligned to whole words, so that a term is added with no shift and no allocation.

use dashu_base::Sign;
use dashu_int::{DoubleWord, IBig, Word};
use ndarray::{ArrayView2, ArrayViewMut2};

use super::product::{Kernel, add_plain_product};
use crate::number::{Big, Scalar};

/// Bits kept below the precision, for the sum of what is dropped.
const GUARD: usize = 32;
const WORD: usize = Word::BITS as usize;

/// ±Σ words[i] × 2^(WORD × (place + i)), whose last word is not zero.
struct Parts<'a> {
    is_negative: bool,
    words: &'a [Word],
    place: isize,
}

/// Each entry that is not zero, as `length` of the `words`.
fn split<'a>(matrix: ArrayView2<Big>, bits: usize, length: usize, words: &'a mut [Word]) -> Vec<Option<Parts<'a>>> {
    let parts = |entry: &Big, words: &'a mut [Word]| {
        let float = entry.float(bits);
        let (significand, exponent) = (float.repr().significand(), float.repr().exponent());
        let (sign, source) = significand.as_sign_words();
        let size = WORD * source.len() - source[source.len() - 1].leading_zeros() as usize;
        let place = (exponent + size as isize - 1).div_euclid(WORD as isize) + 1 - length as isize;
        let (first, shift) = (exponent.div_euclid(WORD as isize), exponent.rem_euclid(WORD as isize));
        let at = |index: isize| {
            DoubleWord::from(*usize::try_from(index).ok().and_then(|index| source.get(index)).unwrap_or(&0))
        };
        for (word, index) in words.iter_mut().zip(place - first..) {
            *word = ((at(index) << WORD | at(index - 1)) << shift >> WORD) as Word;
        }
        Parts { is_negative: sign == Sign::Negative, words, place }
    };
    matrix
        .iter()
        .zip(words.chunks_mut(length))
        .map(|(entry, words)| (!entry.is_zero()).then(|| parts(entry, words)))
        .collect()
}

/// `columns` is scratch for the sum's words before their carries: two more than a factor has.
fn dot(left: &[Option<Parts>], right: &[Option<Parts>], columns: &mut [i128], bits: usize) -> Option<Big> {
    let length = columns.len() - 2;
    let terms = left.iter().zip(right).filter_map(|(a, b)| a.as_ref().zip(b.as_ref()));
    let floor = terms.clone().map(|(a, b)| a.place + b.place).max()? + length as isize - 2;
    columns.fill(0);
    for (a, b) in terms {
        let (dropped, is_negative) = ((floor - a.place - b.place) as usize, a.is_negative != b.is_negative);
        for (column, degree) in (dropped..2 * length - 1).enumerate() {
            let span = degree.saturating_sub(length - 1)..length.min(degree + 1);
            let (mut low, mut high) = (0, 0);
            for (&a, &b) in a.words[span.clone()].iter().zip(b.words[span].iter().rev()) {
                let product = DoubleWord::from(a) * DoubleWord::from(b);
                (low, high) = (low + i128::from(product as Word), high + (product >> WORD) as i128);
            }
            columns[column] += if is_negative { -low } else { low };
            columns[column + 1] += if is_negative { -high } else { high };
        }
    }
    let total = columns.iter().rev().fold(IBig::ZERO, |total, &column| (total << WORD) + IBig::from(column));
    Some(Big::from_parts(total, floor * WORD as isize, bits))
}

impl Kernel for Big {
    const COST: f64 = 4000.0;
    const BYTES: f64 = 130.0;

    fn add_product(mut target: ArrayViewMut2<Big>, left: ArrayView2<Big>, right: ArrayView2<Big>) {
        let Some(bits) = left.iter().chain(right).filter_map(Big::bits).max().filter(|_| left.ncols() > 1) else {
            return add_plain_product(target, left, right);
        };
        // The last word of a factor may hold a single bit.
        let length = (bits + GUARD).div_ceil(WORD) + 1;
        let [mut left_words, mut right_words] = [left.len(), right.len()].map(|entries| vec![0; entries * length]);
        let (depth, left) = (left.ncols(), split(left, bits, length, &mut left_words));
        let right = split(right.t(), bits, length, &mut right_words);
        let mut columns = vec![0; length + 2];
        for (target, left) in target.rows_mut().into_iter().zip(left.chunks(depth)) {
            for (entry, right) in target.into_iter().zip(right.chunks(depth)) {
                if let Some(total) = dot(left, right, &mut columns, bits) {
                    *entry += total;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use crate::linalg::{product, random_vector};
    use crate::number::{Big, Exact, Scalar};

    #[test]
    fn products_of_any_signs_and_sizes_agree_with_fractions() {
        for bits in [64, 96, 97, 250, 1000] {
            let seventh = Big::from_exact(&(Exact::ONE / Exact::from(7)), bits);
            let random: Vec<f64> = random_vector(2 * 36, 0);
            let entry =
                |at: usize| (Big::from_f64(random[at]) * &seventh).times_power_of_two((random[36 + at] * 200.0) as i64);
            let matrix =
                Array2::from_shape_fn(
                    (6, 6),
                    |(row, column)| if row == column { Big::zero() } else { entry(6 * row + column) },
                );
            let exact = matrix.map(|entry| entry.clone().into_real().to_exact());
            for ((row, column), found) in product(matrix.view(), matrix.view()).indexed_iter() {
                let terms = (0..6).map(|middle| &exact[(row, middle)] * &exact[(middle, column)]);
                let (truth, size) =
                    terms.fold((Exact::ZERO, Exact::ZERO), |(total, size), term| (total + &term, size + &term * &term));
                let error = (found.clone().into_real().to_exact() - truth) * Exact::from(2).pow(bits as isize - 3);
                assert!(&error * &error <= size, "entry ({row}, {column}) in {bits} bits");
            }
        }
    }
}
