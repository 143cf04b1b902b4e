//! Getting bytes from a path, and text from bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::limits;

/// Hands the bytes at `path` (standard input for `-`) to `parse`, and names the file in any error.
pub fn read_with<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    read_up_to(path, limits::FILE_SIZE, parse)
}

/// The same for a kind of file that may have at most `limit` bytes.
pub(super) fn read_up_to<T>(path: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let (name, bytes) = match path.to_str() {
        Some("-") => (
            "standard input".into(),
            read_all(std::io::stdin().lock(), 0, limit).inspect(|bytes| super::piped::remember(bytes)),
        ),
        _ => (path.display().to_string(), read_file(path, limit)),
    };
    log::info!("reading {name}");
    bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.at(name))
}

/// The text of a file in UTF-8, or in the encoding that its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = String::with_capacity(bytes.len());
    // Without `utf8_passthru`, a UTF-8 mark turns damaged bytes into U+FFFD and not into an error.
    match DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes).read_to_string(&mut text) {
        Ok(_) => Ok(text),
        Err(_) => Err(Error::Input("the file is not text in UTF-8\nhelp: save it as UTF-8".into())),
    }
}

fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_all(file, size, limit)
}

fn read_all(source: impl Read, expected_size: u64, limit: u64) -> Result<Vec<u8>> {
    let stated = if limit >> 30 > 0 { format!("{} GiB", limit >> 30) } else { format!("{} MiB", limit >> 20) };
    let too_large = |size| Error::Limit(format!("the file has {size} bytes; the limit is {stated}"));
    if expected_size > limit {
        return Err(too_large(expected_size.to_string()));
    }
    let mut bytes = Vec::with_capacity(expected_size as usize);
    let size = source.take(limit + 1).read_to_end(&mut bytes)?;
    if size as u64 > limit { Err(too_large(format!("over {limit}"))) } else { Ok(bytes) }
}
