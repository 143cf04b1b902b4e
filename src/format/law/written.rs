//! The numbers of a law and their labels, as a file has them.

use crate::error::{Error, Result};
use crate::format::json::Part;
use crate::format::npy;
use crate::study::States;

/// The names of a column of probabilities, which is never taken for counts.
pub(super) const MASSES: [&str; 8] = ["stationary", "law", "probability", "prob", "pi", "mu", "mass", "p"];
pub(super) const OTHER_VALUES: [&str; 7] = ["count", "counts", "visits", "frequency", "weight", "value", "n"];

/// What the headings say that the labels are. In a symmetric game, `1,1` may be either.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Headed {
    Profiles,
    Counts,
}

#[derive(Default)]
pub(super) struct Written {
    pub texts: Vec<String>,
    /// The parts of a label for each text, or none if the texts are in the states' order.
    pub labels: Vec<Vec<String>>,
    pub headed: Option<Headed>,
    pub are_masses: bool,
    pub notes: Vec<String>,
}

impl Written {
    pub fn from_array(bytes: &[u8], states: &States) -> Result<Self> {
        let array = npy::parse(bytes)?;
        // With several closed classes, `stationary` writes a row for each, and no two share a state.
        let classes = match *array.shape() {
            [rows, columns] if rows > 1 && columns == states.count() => rows,
            _ => require_shape(array.shape(), states).map(|()| 1)?,
        };
        let total = array.iter().map(|&log| 10f64.powf(log)).sum::<f64>();
        let are_logarithms = (total / classes as f64 - 1.0).abs() < 1e-9;
        let zero = if are_logarithms { f64::NEG_INFINITY } else { 0.0 };
        let mut values = vec![zero; array.len() / classes];
        for (&value, state) in array.iter().zip((0..values.len()).cycle()).filter(|(value, _)| **value != zero) {
            if std::mem::replace(&mut values[state], value) != zero {
                return Err(misfit(array.shape(), states));
            }
        }
        let text = |&value: &f64| match value {
            _ if !are_logarithms => format!("{value:e}"),
            f64::NEG_INFINITY => "0".into(),
            log => format!("{}e{}", 10f64.powf(log - log.floor()), log.floor()),
        };
        Ok(Self {
            texts: values.iter().map(text).collect(),
            are_masses: are_logarithms || classes > 1,
            ..Self::default()
        })
    }

    pub fn from_json(json: Part) -> Result<Self> {
        if json.is_list() {
            let texts = json.list()?.into_iter().map(Part::leaves).collect::<Result<Vec<_>>>()?;
            return Ok(Self { texts: texts.concat(), ..Self::default() });
        }
        let object = json.object()?.in_known_format()?;
        let list = |key: &str| object.get(key).ok().flatten().filter(|part| part.is_list());
        let (key, parts) = match (MASSES.iter().chain(&OTHER_VALUES).find(|key| list(key).is_some()), list("classes")) {
            (Some(key), _) => (*key, vec![object]),
            (None, Some(classes)) => {
                ("stationary", classes.list()?.into_iter().map(Part::object).collect::<Result<_>>()?)
            }
            (None, None) => return Err(Error::Input("it has no list under `stationary`, `law` or `counts`".into())),
        };
        let (mut texts, mut labels) = (Vec::new(), Vec::new());
        for part in parts {
            texts.extend(part.require(key)?.leaves()?);
            for state in part.get("states")?.filter(|states| states.is_list()).map_or(Ok(Vec::new()), Part::list)? {
                labels.push(state.leaves()?);
            }
        }
        if !labels.is_empty() && labels.len() != texts.len() {
            return Err(Error::Input(format!("it has {} entries for {} states", texts.len(), labels.len())));
        }
        Ok(Self { texts, labels, are_masses: MASSES.contains(&key), ..Self::default() })
    }
}

/// Refuses a table whose axes are not the players' actions, such as a transposed one.
pub(super) fn require_shape(lengths: &[usize], states: &States) -> Result<()> {
    let long = |lengths: &[usize]| lengths.iter().copied().filter(|&length| length > 1).collect::<Vec<_>>();
    match states {
        _ if long(lengths).len() <= 1 => Ok(()),
        States::Profiles(game) if long(lengths) == long(game.shape().counts()) => Ok(()),
        _ => Err(misfit(lengths, states)),
    }
}

fn misfit(lengths: &[usize], states: &States) -> Error {
    Error::Input(format!("a table of shape {lengths:?} does not fit the {} states", states.count()))
}
