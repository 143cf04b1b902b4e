//! The native half of the Python package, `logitchain._core`. It converts arguments and results, and
//! computes nothing. The signatures and docstrings that users see are in `python/logitchain`.

mod arguments;
mod bounds;
mod chains;
mod games;
mod job;
mod params;
mod record;
mod settings;
mod subjects;
mod testing;
mod tree;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::error::Error;
use crate::spelling::Mention;

pyo3::import_exception!(logitchain._errors, InputError);
pyo3::import_exception!(logitchain._errors, UndefinedError);
pyo3::import_exception!(logitchain._errors, LimitError);
pyo3::import_exception!(logitchain._errors, AccuracyError);

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::bounds::{Bounds, library, quantities};
    #[pymodule_export]
    use super::chains::{
        analyze, check, compare, curve, fixation, landscape, matrix, passage, simulate, spectrum, stationary,
    };
    #[pymodule_export]
    use super::games::{best_response, claims, equilibria, generate, hunt, no_regret, reproduce, sweep};
    #[pymodule_export]
    use super::params::{names, options};
    #[pymodule_export]
    use super::record::{Record, format_of, write_text};
    #[pymodule_export]
    use super::settings::Settings;
    #[pymodule_export]
    use super::subjects::{Game, Matrix};
    #[pymodule_export]
    use super::testing::compare_moves;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &super::Bound<'_, super::PyModule>) -> super::PyResult<()> {
        crate::spelling::set(super::spell);
        Ok(())
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        let message = crate::format::printable_message(&error.to_string());
        match error {
            Error::Input(_) => InputError::new_err(message),
            Error::Undefined(_) => UndefinedError::new_err(message),
            Error::Limit(_) => LimitError::new_err(message),
            Error::Accuracy(_) => AccuracyError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        }
    }
}

/// An option as a keyword.
fn spell(key: &str, mention: Mention<'_>) -> String {
    let key = if key == "for" { "for_" } else { key };
    match mention {
        _ if key == "matrix" => "logitchain.Matrix".into(),
        Mention::Place => key.into(),
        Mention::Option => format!("{key}="),
        Mention::Switch if key == "json" => "to_json()".into(),
        Mention::Switch => format!("{key}=True"),
        Mention::With(value) if value.parse::<f64>().is_ok() => format!("{key}={value}"),
        Mention::With(value) => format!("{key}={value:?}"),
    }
}
