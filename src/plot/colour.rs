//! The colours of figures.

use std::fmt;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Colour(pub [u8; 3]);

impl Colour {
    /// This colour, moved by `part` of the way to `other`.
    pub fn mixed(self, other: Self, part: f64) -> Self {
        let mix = |channel: usize| f64::from(self.0[channel]) * (1.0 - part) + f64::from(other.0[channel]) * part;
        Self([0, 1, 2].map(|channel| mix(channel).round() as u8))
    }

    fn of(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self([red, green, blue])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

pub(super) const INK: Colour = Colour([0x22; 3]);
pub(super) const GREY: Colour = Colour([0x70; 3]);
pub(super) const GRID: Colour = Colour([0xe6; 3]);
pub(super) const PAPER: Colour = Colour([0xff; 3]);

pub(super) const COLOURS: usize = 7;
/// Okabe and Ito's palette for colour-blind readers, without its yellow.
const PALETTE: [u32; COLOURS] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000];
/// Evenly spaced colours of the viridis map, whose lightness rises steadily.
const RAMP: [u32; 9] = [0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725];

pub(super) fn numbered(number: usize) -> Colour {
    Colour::of(PALETTE[number % COLOURS])
}

/// The colour of a heat map at `height` in [0, 1].
pub(super) fn heat(height: f64) -> Colour {
    let position = height.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (position as usize).min(RAMP.len() - 2);
    Colour::of(RAMP[below]).mixed(Colour::of(RAMP[below + 1]), position - below as f64)
}
