//! A result as a tree of plain values, made without the GIL, and then as Python objects.
//!
//! Going through `Serialize` gives Python the names and the digits that JSON has.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PyDict, PyTuple};
use serde::Serialize;
use serde::ser::{self, Error as _, Impossible};
use serde_json::Error;

use crate::number::NUMERAL;

pub(super) enum Tree {
    Missing,
    Flag(bool),
    Whole(i64),
    Double(f64),
    /// A number that no double holds.
    Numeral(String),
    Text(String),
    List(Vec<Tree>),
    Members(Vec<(String, Tree)>),
}

/// Which members of an object get their values. The others are left [`Tree::Missing`], at no cost.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    All,
    Only(&'a str),
}

impl Tree {
    pub fn of(value: &(impl Serialize + ?Sized), wanted: Wanted<'_>) -> crate::Result<Self> {
        value.serialize(wanted).map_err(|error| crate::Error::Input(error.to_string()))
    }

    /// Objects become `Record`s, lists of names tuples, and lists of numbers arrays.
    pub fn into_python(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        static VALUES: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
        let values = VALUES.get_or_try_init(py, || py.import("logitchain._values").map(Bound::unbind))?.bind(py);
        match self {
            Self::Missing => Ok(py.None().into_bound(py)),
            Self::Flag(flag) => flag.into_bound_py_any(py),
            Self::Whole(whole) => whole.into_bound_py_any(py),
            Self::Double(double) => double.into_bound_py_any(py),
            Self::Numeral(text) => values.call_method1("numeral", (text,)),
            Self::Text(text) => text.into_bound_py_any(py),
            Self::List(items) => {
                let doubles: Option<Vec<f64>> = items.iter().map(Self::double).collect();
                if let Some(doubles) = doubles.filter(|_| items.iter().any(|item| matches!(item, Self::Double(_)))) {
                    return array(py, &doubles, f64::to_ne_bytes, "float64");
                }
                let are_names = items.iter().all(|item| matches!(item, Self::Text(_)));
                let items = items.into_iter().map(|item| item.into_python(py)).collect::<PyResult<Vec<_>>>()?;
                if are_names {
                    PyTuple::new(py, items).map(Bound::into_any)
                } else {
                    values.call_method1("gather", (items,))
                }
            }
            Self::Members(members) => {
                let record = values.call_method0("Record")?.cast_into::<PyDict>()?;
                members.into_iter().try_for_each(|(name, value)| record.set_item(name, value.into_python(py)?))?;
                Ok(record.into_any())
            }
        }
    }

    fn double(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Double(double) => Some(double),
            _ => None,
        }
    }
}

/// `values` as a NumPy array of `dtype`, which has eight bytes.
pub(super) fn array<'py, T: Copy>(
    py: Python<'py>,
    values: &[T],
    bytes: impl Fn(T) -> [u8; 8],
    dtype: &str,
) -> PyResult<Bound<'py, PyAny>> {
    let buffer = PyByteArray::new_with(py, 8 * values.len(), |buffer| {
        buffer.as_chunks_mut().0.iter_mut().zip(values).for_each(|(slot, &value)| *slot = bytes(value));
        Ok(())
    })?;
    static FROM_BUFFER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    FROM_BUFFER.import(py, "numpy", "frombuffer")?.call1((buffer, dtype))
}

macro_rules! leaves {
    ($($method:ident($($name:tt: $type:ty),*) => $tree:expr;)*) => {$(
        fn $method(self, $($name: $type),*) -> Result<Tree, Error> {
            Ok($tree)
        }
    )*};
}

impl<'a> ser::Serializer for Wanted<'a> {
    type Ok = Tree;
    type Error = Error;
    type SerializeSeq = Items;
    type SerializeTuple = Items;
    type SerializeTupleStruct = Impossible<Tree, Error>;
    type SerializeTupleVariant = Impossible<Tree, Error>;
    type SerializeMap = Members<'a>;
    type SerializeStruct = Members<'a>;
    type SerializeStructVariant = Impossible<Tree, Error>;

    leaves! {
        serialize_bool(flag: bool) => Tree::Flag(flag);
        serialize_i8(whole: i8) => Tree::Whole(whole.into());
        serialize_i16(whole: i16) => Tree::Whole(whole.into());
        serialize_i32(whole: i32) => Tree::Whole(whole.into());
        serialize_i64(whole: i64) => Tree::Whole(whole);
        serialize_u8(whole: u8) => Tree::Whole(whole.into());
        serialize_u16(whole: u16) => Tree::Whole(whole.into());
        serialize_u32(whole: u32) => Tree::Whole(whole.into());
        serialize_u64(whole: u64) => whole.try_into().map_or_else(|_| Tree::Numeral(whole.to_string()), Tree::Whole);
        serialize_f32(double: f32) => Tree::Double(double.into());
        serialize_f64(double: f64) => Tree::Double(double);
        serialize_char(letter: char) => Tree::Text(letter.into());
        serialize_str(text: &str) => Tree::Text(text.into());
        serialize_bytes(bytes: &[u8]) => Tree::List(bytes.iter().map(|&byte| Tree::Whole(byte.into())).collect());
        serialize_none() => Tree::Missing;
        serialize_unit() => Tree::Missing;
        serialize_unit_struct(_: &'static str) => Tree::Missing;
        serialize_unit_variant(_: &'static str, _: u32, variant: &'static str) => Tree::Text(variant.into());
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Tree, Error> {
        value.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Result<Tree, Error> {
        Ok(match value.serialize(self)? {
            Tree::Text(text) if name == NUMERAL => Tree::Numeral(text),
            other => other,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> Result<Tree, Error> {
        Ok(Tree::Members(vec![(variant.into(), value.serialize(Wanted::All)?)]))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items, Error> {
        Ok(Items(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_tuple(self, length: usize) -> Result<Items, Error> {
        self.serialize_seq(Some(length))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Members<'a>, Error> {
        Ok(Members(self, Vec::new()))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Members<'a>, Error> {
        self.serialize_map(Some(length))
    }

    fn serialize_tuple_struct(self, name: &str, _: usize) -> Result<Impossible<Tree, Error>, Error> {
        Err(Error::custom(format!("{name} has no form in Python")))
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        _: &str,
        length: usize,
    ) -> Result<Impossible<Tree, Error>, Error> {
        self.serialize_tuple_struct(name, length)
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        _: &str,
        length: usize,
    ) -> Result<Impossible<Tree, Error>, Error> {
        self.serialize_tuple_struct(name, length)
    }
}

pub(super) struct Items(Vec<Tree>);

impl ser::SerializeSeq for Items {
    type Ok = Tree;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(Wanted::All).map(|item| self.0.push(item))
    }

    fn end(self) -> Result<Tree, Error> {
        Ok(Tree::List(self.0))
    }
}

impl ser::SerializeTuple for Items {
    type Ok = Tree;
    type Error = Error;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Result<Tree, Error> {
        ser::SerializeSeq::end(self)
    }
}

pub(super) struct Members<'a>(Wanted<'a>, Vec<(String, Tree)>);

impl ser::SerializeMap for Members<'_> {
    type Ok = Tree;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        let Tree::Text(name) = key.serialize(Wanted::All)? else { return Err(Error::custom("a key is not text")) };
        self.1.push((name, Tree::Missing));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        match (self.0, self.1.last_mut()) {
            (Wanted::Only(wanted), Some((name, _))) if name != wanted => Ok(()),
            (_, Some((_, slot))) => value.serialize(Wanted::All).map(|tree| *slot = tree),
            (_, None) => Err(Error::custom("a value has no key")),
        }
    }

    fn end(self) -> Result<Tree, Error> {
        Ok(Tree::Members(self.1))
    }
}

impl ser::SerializeStruct for Members<'_> {
    type Ok = Tree;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
        ser::SerializeMap::serialize_entry(self, name, value)
    }

    fn end(self) -> Result<Tree, Error> {
        ser::SerializeMap::end(self)
    }
}
