//! The look of a series. No two numbers give the same one: after the colours, the dashes and the dots change.

use std::f64::consts::PI;

use super::canvas::Point;
use super::colour::{self, COLOURS, Colour};

const DOT: [f64; 2] = [1.5, 2.0];
/// The part of its colour that a filled shape keeps, each time the colours start again.
const FADING: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    /// The number of the curve; `None` for the grey of what belongs to no curve.
    pub number: Option<usize>,
    pub line: Line,
    pub width: f64,
}

/// What a line stands for: a result, a bound on it, or a time of note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Solid,
    Dashed,
    Dotted,
}

impl Style {
    /// How often the colours have been used up before this one.
    fn round(self) -> usize {
        self.number.unwrap_or(0) / COLOURS
    }

    pub fn colour(self) -> Colour {
        self.number.map_or(colour::GREY, colour::numbered)
    }

    /// The colour of a bar or a star, which has no dashes to tell it apart.
    pub fn fill(self) -> Colour {
        colour::PAPER.mixed(self.colour(), FADING.powf((self.round() as f64).sqrt()))
    }

    /// The lengths of each dash and of the gap after it; none for a solid line.
    pub fn dashes(self) -> Vec<f64> {
        let round = self.round();
        match self.line {
            Line::Solid if round == 0 => Vec::new(),
            Line::Solid => [vec![8.0, 2.5], DOT.repeat(round - 1)].concat(),
            Line::Dashed if round == 0 => vec![5.0, 3.0],
            Line::Dashed => [[3.0, 1.5].repeat(round), vec![3.0, 6.0]].concat(),
            Line::Dotted if round == 0 => vec![1.5, 2.5],
            Line::Dotted => [DOT.repeat(round), vec![1.5, 6.0]].concat(),
        }
    }

    pub fn dot_radius(self) -> f64 {
        1.0 + self.width
    }

    /// The corners of a dot around the origin, with y downwards; none for a disc.
    pub fn dot_corners(self) -> Vec<Point> {
        let radius = 1.4 * self.dot_radius();
        match self.round() {
            0 => Vec::new(),
            1 => corners(4, PI / 4.0, [radius; 2]),
            2 => corners(3, 0.0, [1.1 * radius; 2]),
            3 => corners(4, 0.0, [radius; 2]),
            4 => corners(3, PI, [1.1 * radius; 2]),
            round => corners(2 * (round - 2), 0.0, [1.2 * radius, 0.4 * radius]),
        }
    }
}

/// Points at equal angles from `turn` past the top, at each of the two `radii` in turn.
pub(super) fn corners(count: usize, turn: f64, radii: [f64; 2]) -> Vec<Point> {
    let corner = |index: usize| {
        let (sin, cos) = (turn + 2.0 * PI * index as f64 / count as f64).sin_cos();
        [radii[index % 2] * sin, -radii[index % 2] * cos]
    };
    (0..count).map(corner).collect()
}
