//! A figure as an image file.

use std::path::Path;

use super::canvas::Canvas;
use super::figure::Figure;
use super::{frame, png, svg};
use crate::error::{Error, Result};
use crate::format::{extension, write_file};

/// The format of an image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    /// Vector graphics, whose text stays text.
    Svg,
    /// Pixels, about 1,400 across a panel.
    Png,
}

impl Image {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => Ok(Self::Svg),
            "png" => Ok(Self::Png),
            _ => Err(Error::Input(format!("{}: a plot's name must end in .svg or .png", path.display()))),
        }
    }
}

impl Figure {
    /// The bytes of the image file.
    pub(crate) fn render(&self, image: Image) -> Result<Vec<u8>> {
        let mut canvas = Canvas::default();
        self.0.iter().for_each(|panel| frame::draw(panel, &mut canvas));
        match image {
            Image::Svg => {
                let mut bytes = Vec::new();
                svg::write(&canvas, &mut bytes)?;
                Ok(bytes)
            }
            Image::Png => png::encode(&canvas),
        }
    }

    /// Writes the image that the extension of `path` names, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.render(Image::of(path.as_ref())?)?;
        write_file(path.as_ref(), |out| Ok(out.write_all(&bytes)?))
    }
}
