//! The `.npz` archives of `scipy.sparse.save_npz`, and those of `numpy.savez` that hold one array.

use std::collections::BTreeMap;
use std::io::Read;

use ndarray::ArrayD;
use rawzip::{CompressionMethod, ZipArchive};

use super::size::{require_mentioned, with_two_axes};
use crate::chain::{Listing, Matrix, MatrixOptions, StateNames, require_square};
use crate::error::{Error, Result};
use crate::format::npy;
use crate::limits;

/// SciPy's largest layout has six arrays.
const MOST_ARRAYS: usize = 8;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    // The name of the first member starts at byte 30.
    let name = |length: &[u8]| bytes.get(30..30 + usize::from(u16::from_le_bytes([length[0], length[1]])));
    bytes.starts_with(b"PK\x03\x04") && bytes.get(26..28).and_then(name).is_some_and(|name| name.ends_with(b".npy"))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("the .npz archive is damaged: {cause}"))
}

/// The bytes of each array, by its name.
fn members(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>> {
    let archive = ZipArchive::from_slice(bytes).map_err(damaged)?;
    let (mut entries, mut members, mut total) = (archive.entries(), BTreeMap::new(), 0u64);
    while let Some(header) = entries.next_entry().map_err(damaged)?.filter(|_| members.len() < MOST_ARRAYS) {
        let size = header.uncompressed_size_hint();
        total = total.saturating_add(size);
        if total > limits::FILE_SIZE {
            let limit = limits::FILE_SIZE >> 30;
            return Err(Error::Limit(format!("its arrays unpack to {total} bytes or more; the limit is {limit} GiB")));
        }
        let entry = archive.get_entry(header.wayfinder()).map_err(damaged)?;
        let unpacked: Box<dyn Read> = match header.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            _ => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
        };
        let mut contents = Vec::new();
        entry.verifying_reader(unpacked).take(size + 1).read_to_end(&mut contents).map_err(damaged)?;
        let name = String::from_utf8_lossy(header.file_path().as_ref()).trim_end_matches(".npy").to_owned();
        members.insert(name, contents);
    }
    Ok(members)
}

pub(super) fn parse(bytes: &[u8], options: MatrixOptions) -> Result<Matrix> {
    let members = members(bytes)?;
    let array = |name: &str| {
        let bytes = members.get(name).ok_or_else(|| damaged(format!("`{name}` is missing")))?;
        npy::parse(bytes).map(|array| array.as_standard_layout().into_owned()).map_err(|error| error.at(name))
    };
    let Some(layout) = members.get("format") else {
        let names: Vec<&str> = members.keys().map(String::as_str).collect();
        let help = "save the matrix alone, with numpy.save or scipy.sparse.save_npz";
        return match names[..] {
            [name] => Matrix::from_array(with_two_axes(array(name)?)?, options),
            _ => Err(Error::Input(format!("it holds the arrays {}\nhelp: {help}", names.join(", ")))),
        };
    };
    let integers = |name: &str| Ok::<_, Error>(array(name)?.iter().map(|&index| index as i64).collect::<Vec<_>>());
    let (data, shape) = (array("data")?, integers("shape")?);
    let [states @ 0..=i64::MAX, columns @ 0..=i64::MAX] = shape[..] else {
        return Err(Error::Input("a matrix has two axes".into()));
    };
    require_square(states as usize, columns as usize)?;
    require_mentioned(states as usize, data.len())?;

    // The name of the layout ends the file, in one byte or four to a letter.
    let letters: Vec<u8> = layout.iter().rev().copied().filter(|&byte| byte != 0).take(3).collect();
    let places: Vec<(i64, i64)> = match &letters.into_iter().rev().collect::<Vec<_>>()[..] {
        b"csr" | b"bsr" => compressed(&integers("indptr")?, &integers("indices")?, &data)?,
        b"csc" => {
            compressed(&integers("indptr")?, &integers("indices")?, &data)?.iter().map(|&(a, b)| (b, a)).collect()
        }
        b"coo" if members.contains_key("row") => integers("row")?.into_iter().zip(integers("col")?).collect(),
        b"coo" => integers("coords").map(|all| all.iter().copied().zip(all[all.len() / 2..].to_vec()).collect())?,
        b"dia" if data.ndim() == 2 => {
            let diagonal = |offset: i64| (0..data.shape()[1] as i64).map(move |column| (column - offset, column));
            integers("offsets")?.into_iter().take(data.shape()[0]).flat_map(diagonal).collect()
        }
        _ => return Err(damaged("its layout is unknown")),
    };
    if places.len() != data.len() {
        return Err(damaged(format!("it has {} places for {} entries", places.len(), data.len())));
    }
    let mut listing = Listing::new(options.transpose);
    for ((row, column), &value) in places.into_iter().zip(&data) {
        if (0..states).contains(&row) && (0..states).contains(&column) {
            let place = || format!("row {}, column {}", row + 1, column + 1);
            listing.push_double(row as usize, column as usize, value).map_err(|error| error.at(place()))?;
        } else if !members.contains_key("offsets") {
            // Only diagonals are padded.
            return Err(damaged(format!("the place ({row}, {column}) is outside the matrix")));
        }
    }
    Matrix::from_listing(states as usize, listing, StateNames::From(1), options)
}

/// The places of the entries of compressed rows, each of which may be a block.
fn compressed(starts: &[i64], indices: &[i64], data: &ArrayD<f64>) -> Result<Vec<(i64, i64)>> {
    let (height, width) = if let [_, height, width] = *data.shape() { (height as i64, width as i64) } else { (1, 1) };
    let is_whole = starts.first() == Some(&0) && starts.last() == Some(&(indices.len() as i64));
    if !is_whole || !starts.is_sorted() || data.shape().first() != Some(&indices.len()) {
        return Err(damaged("its rows do not fit its entries"));
    }
    let row =
        |(&[start, end], row): (&[i64; 2], i64)| indices[start as usize..end as usize].iter().map(move |&to| (row, to));
    let block = |(row, column): (i64, i64)| {
        (0..height * width)
            .map(move |at| (row * height + at / width, column.saturating_mul(width).saturating_add(at % width)))
    };
    Ok(starts.array_windows().zip(0..).flat_map(row).flat_map(block).collect())
}
