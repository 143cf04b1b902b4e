//! A figure as an image file.

use std::path::Path;

use super::canvas::Item;
use super::figure::Figure;
use super::{font, page, pdf, png, svg};
use crate::error::{Error, Result};
use crate::format::{extension, write_file};

/// The format of an image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Image {
    /// Vector graphics, whose text stays text.
    Svg,
    /// Vector graphics with the font embedded, for a paper.
    Pdf,
    /// Pixels, 300 to the inch.
    Png,
}

impl Image {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match extension(path).as_str() {
            "svg" => Ok(Self::Svg),
            "pdf" => Ok(Self::Pdf),
            "png" => Ok(Self::Png),
            _ => Err(Error::Input(format!("{}: a plot's name must end in .svg, .pdf or .png", path.display()))),
        }
    }
}

impl Figure {
    /// The bytes of the image file.
    pub(crate) fn render(&self, image: Image) -> Result<Vec<u8>> {
        let canvas = page::draw(self, self.unit(image == Image::Pdf))?;
        match image {
            Image::Svg => {
                let mut bytes = Vec::new();
                svg::write(&canvas, self.size.is_some(), &mut bytes)?;
                Ok(bytes)
            }
            Image::Pdf => pdf::encode(&canvas),
            Image::Png => png::encode(&canvas),
        }
    }

    /// What to tell the user if the image at `path` shows a box for some of her characters.
    pub fn note_on_font(&self, path: &Path) -> Option<String> {
        let canvas = page::draw(self, self.unit(false)).ok().filter(|_| Image::of(path).ok() != Some(Image::Svg))?;
        let texts = canvas.items.iter().filter_map(|item| if let Item::Text(text) = item { Some(text) } else { None });
        let missing = texts.flat_map(|text| text.text.chars()).find(|&character| !font::has(character))?;
        Some(format!("the plot's font has no `{missing}`, and shows a box; an .svg uses the fonts of its viewer"))
    }

    /// Writes the image that the extension of `path` names, whole or not at all.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.render(Image::of(path.as_ref())?)?;
        write_file(path.as_ref(), |out| Ok(out.write_all(&bytes)?))
    }
}
