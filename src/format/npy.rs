//! NumPy's `.npy` arrays.

use std::io::{Read, Write};

use ndarray::{ArrayD, IxDyn, ShapeBuilder};
use ndarray_npy::npy::header::{Header, Layout};
use ndarray_npy::{ReadableElement, WritableElement};

use crate::error::{Error, Result};
use crate::limits;

/// The most bytes before the data; NumPy's own reader stops at the same length.
const HEADER_BYTES: usize = 10_000;
/// Integers up to this size are doubles.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x93NUMPY")
}

pub(super) fn parse(mut bytes: &[u8]) -> Result<ArrayD<f64>> {
    let length = bytes.len() as u64;
    read(&mut bytes, length)
}

/// Reads an array of floats, integers or booleans, in either byte order and either layout, from `length` bytes.
pub(super) fn read(input: &mut dyn Read, length: u64) -> Result<ArrayD<f64>> {
    let (header, header_bytes) = read_header(input)?;
    let element = element(&header);
    let (size, read_values) = reader_for(element)?;
    let count: f64 = header.shape.iter().map(|&length| length as f64).product();
    if count == 0.0 {
        return Err(Error::Input("the array is empty".into()));
    }
    limits::require_memory(format!("an array of shape {:?}", header.shape), 8.0 * count)?;
    let (needed, held) = (count as u64 * size, length.saturating_sub(header_bytes));
    if needed != held {
        return Err(Error::Input(format!("shape {:?} needs {needed} bytes of data, but {held} follow", header.shape)));
    }
    let values = read_values(input, &header, count as usize)?;
    if !element.starts_with('f') && values.iter().any(|value| value.abs() >= EXACT_INTEGERS) {
        return Err(Error::Input(
            "it holds integers of 2^53 or more\nhelp: save them as CSV to keep them exact".into(),
        ));
    }
    let shape = IxDyn(&header.shape).set_f(header.layout.is_fortran());
    ArrayD::from_shape_vec(shape, values).map_err(|error| Error::Input(error.to_string()))
}

/// Whether the array holds floats of 32 bits.
pub(super) fn holds_singles(mut bytes: &[u8]) -> bool {
    read_header(&mut bytes).is_ok_and(|(header, _)| element(&header) == "f4")
}

/// The type of the elements without their byte order, such as `f8`.
fn element(header: &Header) -> &str {
    header.type_descriptor.as_string().map_or("", |descriptor| descriptor.trim_start_matches(['<', '>', '|', '=']))
}

/// The header and its length. The library's parser trusts a claimed length and backtracks over
/// nested brackets, so both are bounded first.
fn read_header(input: &mut dyn Read) -> Result<(Header, u64)> {
    let damaged = |cause: &dyn std::fmt::Display| Error::Input(format!("the .npy header is damaged: {cause}"));
    let mut bytes = vec![0; 12];
    input.read_exact(&mut bytes).map_err(|_| damaged(&"it is cut short"))?;
    if !recognises(&bytes) {
        return Err(Error::Input("this is not a .npy file: it does not start with \\x93NUMPY".into()));
    }
    let length = match bytes[6] {
        1 => 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]])),
        _ => 12 + u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]]) as usize,
    };
    if length > HEADER_BYTES {
        return Err(damaged(&format!("it claims {length} bytes")));
    }
    input.take(length.saturating_sub(12) as u64).read_to_end(&mut bytes)?;
    if bytes[10..].iter().filter(|byte| b"([{".contains(byte)).count() > 3 {
        return Err(Error::Input("it holds records, not plain numbers".into()));
    }
    let header = Header::from_reader(&mut bytes.as_slice());
    Ok((header.map_err(|error| damaged(&error.to_string().lines().next().unwrap_or_default()))?, length as u64))
}

type ValueReader = fn(&mut dyn Read, &Header, usize) -> Result<Vec<f64>>;

/// The bytes of one `element`, and the function that reads such elements as doubles.
fn reader_for(element: &str) -> Result<(u64, ValueReader)> {
    macro_rules! widening {
        ($type:ty, $widen:expr) => {
            (size_of::<$type>() as u64, |input, header, count| {
                Ok(elements::<$type>(input, header, count)?.into_iter().map($widen).collect())
            })
        };
    }
    Ok(match element {
        "f8" => (8, elements::<f64>),
        "f4" => widening!(f32, f64::from),
        "i8" => widening!(i64, |value| value as f64),
        "u8" => widening!(u64, |value| value as f64),
        "i4" => widening!(i32, f64::from),
        "u4" => widening!(u32, f64::from),
        "i2" => widening!(i16, f64::from),
        "u2" => widening!(u16, f64::from),
        "i1" => widening!(i8, f64::from),
        "u1" => widening!(u8, f64::from),
        "b1" => widening!(bool, f64::from),
        "O" => return Err(Error::Input("it holds pickled Python objects\nhelp: save `array.astype(float)`".into())),
        _ => return Err(Error::Input(format!("its type `{element}` is not read\nhelp: save `array.astype(float)`"))),
    })
}

fn elements<T: ReadableElement>(input: &mut dyn Read, header: &Header, count: usize) -> Result<Vec<T>> {
    T::read_to_end_exact_vec(input, &header.type_descriptor, count).map_err(|error| Error::Input(error.to_string()))
}

/// Starts an array of doubles, whose values follow with the last axis varying fastest.
pub(super) fn write_header(shape: &[usize], out: &mut dyn Write) -> Result<()> {
    let header = Header { type_descriptor: f64::type_descriptor(), layout: Layout::Standard, shape: shape.to_vec() };
    header.write(out).map_err(|error| Error::Input(error.to_string()))
}

pub(super) fn write_values(values: &[f64], out: &mut dyn Write) -> Result<()> {
    f64::write_slice(values, out).map_err(|error| Error::Input(error.to_string()))
}
