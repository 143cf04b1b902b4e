//! A square matrix as short diagonal bands, for products with one vector.
//!
//! Where neighbouring states move alike, as profiles do, eight consecutive rows reach eight
//! consecutive columns. Such a band is one vector multiply-add, with no index for each entry.

use super::product::vectorised;
use crate::number::Scalar;

/// The rows in one slice.
pub const HEIGHT: usize = 8;
/// Bands pay while they hold at most this many values for each entry.
const MOST_PADDING: usize = 3;

/// A slice of a vector.
pub type Slice<S> = [S; HEIGHT];

#[derive(Clone, Debug)]
#[repr(align(64))]
struct Band<S>(Slice<S>);

/// The matrix that multiplies a column from the left: A, or Aᵀ for [`Side::Row`](super::Side::Row).
#[derive(Debug)]
pub struct Bands<S> {
    diagonal: Vec<S>,
    /// Where each slice's bands begin.
    starts: Vec<usize>,
    /// For each band, where its input begins in a padded vector.
    inputs: Vec<u32>,
    values: Vec<Band<S>>,
}

/// `vector` in whole slices, with a slice of zeros at each end.
pub fn padded<S: Scalar>(vector: &[S]) -> Vec<S> {
    let mut padded = vec![S::zero(); vector.len().next_multiple_of(HEIGHT) + 2 * HEIGHT];
    padded[HEIGHT..][..vector.len()].clone_from_slice(vector);
    padded
}

impl<S: Scalar> Bands<S> {
    /// From `entries`, which lists about `stored` triples of output, input and value. `None` if they do not line up.
    pub(super) fn new<'a, Entries>(size: usize, stored: usize, entries: impl Fn() -> Entries) -> Option<Self>
    where
        Entries: Iterator<Item = (usize, usize, &'a S)>,
    {
        let input = |output: usize, input: usize| (input + HEIGHT - output % HEIGHT) as u32;
        let (mut lists, mut count) = (vec![Vec::new(); size.div_ceil(HEIGHT)], 0);
        // Each entry's band within its slice.
        let mut places: Vec<u8> = Vec::with_capacity(stored);
        entries().filter(|(output, from, _)| output != from).try_for_each(|(output, from, _)| {
            let (list, input): (&mut Vec<u32>, _) = (&mut lists[output / HEIGHT], input(output, from));
            let place = list.iter().rposition(|&listed| listed == input).unwrap_or_else(|| {
                list.push(input);
                count += HEIGHT;
                list.len() - 1
            });
            places.push(place.try_into().ok()?);
            (count <= MOST_PADDING * stored).then_some(())
        })?;
        let starts: Vec<usize> = [0]
            .into_iter()
            .chain(lists.iter().scan(0, |end, list| Some(*end + list.len()).inspect(|next| *end = *next)))
            .collect();
        let (mut diagonal, mut places) = (vec![S::zero(); size], places.into_iter());
        let mut values = vec![Band(std::array::from_fn(|_| S::zero())); count / HEIGHT];
        entries().for_each(|(output, from, value)| match (output != from).then(|| places.next()).flatten() {
            Some(place) => values[starts[output / HEIGHT] + usize::from(place)].0[output % HEIGHT] = value.clone(),
            None => diagonal[output] = value.clone(),
        });
        Some(Self { diagonal, starts, inputs: lists.concat(), values })
    }

    /// One slice of the product with a `padded` vector, without the diagonal.
    #[inline(always)]
    fn slice(&self, index: usize, padded: &[S]) -> Slice<S> {
        let bands = self.starts[index]..self.starts[index + 1];
        let mut totals: Slice<S> = std::array::from_fn(|_| S::zero());
        for (&input, Band(values)) in self.inputs[bands.clone()].iter().zip(&self.values[bands]) {
            let input = &padded[input as usize..][..HEIGHT];
            totals = std::array::from_fn(|lane| values[lane].clone() * &input[lane] + &totals[lane]);
        }
        totals
    }

    pub(super) fn times(&self, vector: &[S]) -> Vec<S> {
        let (input, mut output) = (padded(vector), vec![S::zero(); vector.len().next_multiple_of(HEIGHT)]);
        vectorised(
            #[inline(always)]
            || {
                for (index, slice) in output.as_chunks_mut().0.iter_mut().enumerate() {
                    *slice = self.slice(index, &input);
                }
            },
        );
        output.truncate(vector.len());
        output
            .iter_mut()
            .zip(&self.diagonal)
            .zip(vector)
            .for_each(|((total, diagonal), entry)| *total += diagonal.clone() * entry);
        output
    }

    /// Gauss–Seidel: each slice of the `padded` vector in turn becomes `update(index, product)`, where
    /// the product leaves out the diagonal and sees the slices before it already updated.
    pub fn sweep(&self, padded: &mut [S], mut update: impl FnMut(usize, Slice<S>) -> Slice<S>) {
        vectorised(
            #[inline(always)]
            || {
                for index in 0..self.starts.len() - 1 {
                    padded.as_chunks_mut().0[index + 1] = update(index, self.slice(index, padded));
                }
            },
        );
    }
}
