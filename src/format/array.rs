//! Results as `.npy` arrays, which hold doubles only.

use std::io::Write;

use super::npy;
use crate::error::{Error, Result};
use crate::number::{Precision, Real, Scalar};
use crate::spelling::{option, switch};
use crate::study::{Curve, CurvePoint, Curves, Passage, States, Stationary, ToTarget};

/// What stands for a number in an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// The number itself; one that a double cannot hold is refused.
    Linear,
    /// Its logarithm to base 10, which is −∞ for zero.
    Log10,
}

impl Scale {
    #[inline]
    pub(super) fn double(self, value: &Real) -> Result<f64> {
        match self {
            Self::Linear => value.as_double().ok_or_else(|| past_doubles(value)),
            Self::Log10 if *value < Real::zero() => Err(Error::Input(format!("{value:.5} has no logarithm"))),
            Self::Log10 => Ok(value.log10()),
        }
    }
}

#[cold]
fn past_doubles(value: &Real) -> Error {
    let help = format!("pass {} to write logarithms, or write a text format such as .csv", switch("log10"));
    Error::Limit(format!("{value:.5} is outside the range of a double, so .npy would lose it\nhelp: {help}"))
}

/// A result that can be written as a NumPy array.
pub trait WriteNpy {
    /// Writes the array. What was written before an error is no valid file.
    fn write_npy(&self, scale: Scale, out: &mut dyn Write) -> Result<()>;
}

/// The law as a vector; with several closed classes, one row for each class's law.
impl WriteNpy for Stationary {
    fn write_npy(&self, scale: Scale, out: &mut dyn Write) -> Result<()> {
        let states = self.states.count();
        let write_row = |masses: &mut dyn Iterator<Item = (usize, &Real)>, out: &mut dyn Write| {
            let mut row = vec![scale.double(&Real::zero())?; states];
            for (state, mass) in masses {
                row[state] =
                    scale.double(mass).map_err(|error| error.at(format!("state {}", self.states.label(state))))?;
            }
            npy::write_values(&row, out)
        };
        if let Some(law) = &self.stationary {
            npy::write_header(&[states], out)?;
            return write_row(&mut law.iter().enumerate(), out);
        }
        npy::write_header(&[self.classes.len(), states], out)?;
        self.classes
            .iter()
            .try_for_each(|class| write_row(&mut class.members.iter().copied().zip(class.stationary.iter()), out))
    }
}

/// A row for each time: t, the [fields](CurvePoint::FIELDS) with NaN for one that does not exist, then the law if
/// it was kept, then `reached` if there are targets, then the observables. Several rules add a first axis. Means
/// have a sign, so they are never logarithms.
impl WriteNpy for Curve {
    fn write_npy(&self, scale: Scale, out: &mut dyn Write) -> Result<()> {
        let [times, width] = self.shape();
        npy::write_header(&[self.rules.len(), times, width][usize::from(self.rules.len() == 1)..], out)?;
        self.write_rows(scale, out)
    }
}

/// The same, with a first axis over all the curves.
impl WriteNpy for Curves {
    fn write_npy(&self, scale: Scale, out: &mut dyn Write) -> Result<()> {
        if let Some(only) = self.single() {
            return only.write_npy(scale, out);
        }
        let [times, width] = self.parts[0].curve.shape();
        if self.parts.iter().any(|part| part.curve.shape() != [times, width]) {
            let help = format!("pass {}, or write a .csv", option("times"));
            return Err(Error::Input(format!("these curves differ in length, and an array's cannot\nhelp: {help}")));
        }
        npy::write_header(&[self.each().count(), times, width], out)?;
        self.parts.iter().try_for_each(|part| part.curve.write_rows(scale, out))
    }
}

impl Curve {
    /// The rows and the columns of one rule.
    fn shape(&self) -> [usize; 2] {
        let width = 1
            + CurvePoint::FIELDS.len()
            + usize::from(self.accuracy.contains_key("reached"))
            + self.curve.first().map_or(0, |point| point.observed.0.len())
            + self.states.as_ref().map_or(0, States::count);
        [self.curve.len() / self.rules.len(), width]
    }

    fn write_rows(&self, scale: Scale, out: &mut dyn Write) -> Result<()> {
        // A curve's promise is absolute, so here a value below the range of a double is rightly 0.
        let double = |value: Option<&Real>, scale: Scale| match value {
            None => Ok(f64::NAN),
            Some(tiny) if scale == Scale::Linear && tiny.to_f64() == 0.0 => Ok(0.0),
            Some(value) => scale.double(value),
        };
        for point in &self.curve {
            let [potential, distances @ ..] = point.values();
            let others = distances.into_iter().chain(point.law.iter().flat_map(|law| law.iter().map(Some)));
            let others = others.chain(point.reached.iter().map(Some));
            let first = [
                scale.double(&Precision::Double.real(&point.t)).map_err(|e| e.at("t")),
                double(potential, Scale::Linear),
            ];
            let means = point.observed.0.iter().map(|mean| double(Some(&mean.value), Scale::Linear));
            let row: Result<Vec<f64>> =
                first.into_iter().chain(others.map(|value| double(value, scale))).chain(means).collect();
            npy::write_values(&row?, out)?;
        }
        Ok(())
    }
}

/// A row for each state: its passage times, or else its `probability`, `mean_time`, `visits` and any
/// `backward_committor`. A mean that is missing is infinite.
impl WriteNpy for Passage {
    fn write_npy(&self, scale: Scale, out: &mut dyn Write) -> Result<()> {
        let states = self.states.count();
        let row = |state: usize| -> Vec<Option<&Real>> {
            let Some(ToTarget { probability, mean_time, visits, backward_committor, .. }) = &self.to_target else {
                return self.passage_times.iter().flat_map(|rows| &rows[state]).map(Option::as_ref).collect();
            };
            let backward = backward_committor.iter().flatten().map(|chances| Some(&chances[state]));
            [Some(&probability[state]), mean_time[state].as_ref(), visits[state].as_ref()]
                .into_iter()
                .chain(backward)
                .collect()
        };
        npy::write_header(&[states, row(0).len()], out)?;
        let mut doubles = Vec::new();
        (0..states).try_for_each(|state| {
            doubles.clear();
            for value in row(state) {
                doubles.push(value.map_or(Ok(f64::INFINITY), |value| scale.double(value))?);
            }
            npy::write_values(&doubles, out)
        })
    }
}
