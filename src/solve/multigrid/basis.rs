//! A few long vectors, worked on piece by piece so that each is read from memory once.

use ndarray::ArrayView2;
use rayon::prelude::*;

use super::value::GRAIN;
use crate::linalg::{add_multiple, dot};
use crate::number::sum;

const PIECE: usize = 2048;
const PIECES: usize = GRAIN / PIECE;

/// The product of `vector` with each of `basis`.
pub fn overlaps<B: AsRef<[f64]> + Sync>(basis: &[B], vector: &[f64]) -> Vec<f64> {
    let of_piece = |(index, piece): (usize, &[f64])| -> Vec<f64> {
        basis.iter().map(|other| dot(piece, &other.as_ref()[index * PIECE..][..piece.len()])).collect()
    };
    let pieces: Vec<Vec<f64>> = vector.par_chunks(PIECE).enumerate().with_min_len(PIECES).map(of_piece).collect();
    (0..basis.len()).map(|index| sum(pieces.iter().map(|piece| piece[index]))).collect()
}

/// Adds `factor` times the combination of `basis` with these `weights`.
pub fn add_combination<B: AsRef<[f64]> + Sync>(target: &mut [f64], factor: f64, basis: &[B], weights: &[f64]) {
    target.par_chunks_mut(PIECE).enumerate().with_min_len(PIECES).for_each(|(index, piece)| {
        for (vector, weight) in basis.iter().zip(weights) {
            add_multiple(piece, &(factor * weight), &vector.as_ref()[index * PIECE..]);
        }
    });
}

/// The combination of a `basis` that is not empty.
pub fn combination(basis: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    let mut total = vec![0.0; basis[0].len()];
    add_combination(&mut total, 1.0, basis, weights);
    total
}

/// Replaces `basis` by fewer vectors, whose weights are the columns of `weights`.
pub fn recombine(basis: &mut Vec<Vec<f64>>, weights: ArrayView2<f64>) {
    let mut pieces: Vec<Vec<&mut [f64]>> = (0..basis[0].len().div_ceil(PIECE)).map(|_| Vec::new()).collect();
    for vector in basis.iter_mut() {
        pieces.iter_mut().zip(vector.chunks_mut(PIECE)).for_each(|(pieces, piece)| pieces.push(piece));
    }
    pieces.into_par_iter().with_min_len(PIECES).for_each(|mut pieces| {
        let mut totals = vec![vec![0.0; pieces[0].len()]; weights.ncols()];
        for (total, weights) in totals.iter_mut().zip(weights.columns()) {
            pieces.iter().zip(weights).for_each(|(piece, weight)| add_multiple(total, weight, piece));
        }
        pieces.iter_mut().zip(totals).for_each(|(piece, total)| piece.copy_from_slice(&total));
    });
    basis.truncate(weights.ncols());
}

pub fn length(vector: &[f64]) -> f64 {
    overlaps(&[vector], vector)[0].sqrt()
}

/// The sum of `term` of each entry.
pub fn total(vector: &[f64], term: impl Fn(f64) -> f64 + Sync) -> f64 {
    let pieces = vector.par_chunks(PIECE).with_min_len(PIECES).map(|piece| sum(piece.iter().map(|&entry| term(entry))));
    sum(pieces.collect::<Vec<f64>>())
}

pub fn rescale(vector: &mut [f64], factor: f64) {
    vector.par_chunks_mut(GRAIN).for_each(|piece| piece.iter_mut().for_each(|entry| *entry *= factor));
}
