//! The size of a figure on paper.

use std::str::FromStr;

use crate::error::{Error, Result};

/// The longest side of a figure.
const FIGURE_INCHES: f64 = 30.0;
const POINTS_PER_INCH: f64 = 72.0;

/// The size of a figure on paper, with its captions and its legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub(super) width: f64,
    /// Without one, it follows from the width.
    pub(super) height: Option<f64>,
}

/// `WIDTHxHEIGHT` or a width alone, in `in` (the default), `cm`, `mm` or `pt`: `8.5x6cm`, `3.4`.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const UNITS: [(&str, f64); 4] = [("in", 1.0), ("cm", 2.54), ("mm", 25.4), ("pt", POINTS_PER_INCH)];
        let unit_of = |side: &str| UNITS.into_iter().find(|(name, _)| side.trim().ends_with(name));
        let points = |side: &str| {
            let (unit, per_inch) = unit_of(side).or_else(|| unit_of(text)).unwrap_or(UNITS[0]);
            match side.trim().trim_end_matches(unit).trim().parse::<f64>().map(|length| length / per_inch) {
                Ok(inches) if inches > FIGURE_INCHES => Err(Error::Limit(format!(
                    "a side of {inches:.1} inches is too long; the limit is {FIGURE_INCHES}\nhelp: name a unit, as in 85x60mm"
                ))),
                Ok(inches) if inches > 0.0 => Ok(inches * POINTS_PER_INCH),
                _ => Err(Error::Input(format!(
                    "`{text}` is not a size\nhelp: write 8.5x6cm, or a width alone; the units are in, cm, mm and pt"
                ))),
            }
        };
        let (width, height) =
            text.split_once(['x', '×', ',']).map_or((text, None), |(width, rest)| (width, Some(rest)));
        Ok(Self { width: points(width)?, height: height.map(points).transpose()? })
    }
}
