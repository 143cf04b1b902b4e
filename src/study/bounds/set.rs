//! The claims that a command is to check, and the values that it is to report.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use super::file::BoundsFile;
use super::vocabulary::Vocabulary;
use crate::claims::{Claim, Hypothesis};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::spelling::option;
use crate::study::check::{Check, check};
use crate::study::field::{Field, NamedValue};
use crate::study::notes::Notes;
use crate::study::setup::Study;

/// The texts from which [`Bounds`] are made, one field for each option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BoundOptions {
    /// `claim`: ids of the paper's claims, of the library's bounds, or of some of those in `files`.
    pub claims: Vec<String>,
    /// `bound`: conditions, which get the ids `bound-1`, `bound-2`, ….
    pub bounds: Vec<String>,
    /// `given`: hypotheses, which are added to every claim.
    pub given: Vec<String>,
    /// `for`: each is `NAME=LIST`. It replaces the list that a file has for that name.
    pub variables: Vec<String>,
    /// `let`: each is `NAME=FORMULA` or `NAME(x, y)=FORMULA`, and may use those before it.
    pub definitions: Vec<String>,
    /// `bounds`: all their bounds are taken, unless `claims` picks some.
    pub files: Vec<BoundsFile>,
}

/// Claims to check and values to report, parsed, with every name known.
///
/// ```
/// use logitchain::claims::Verdict;
/// use logitchain::param::BETA;
/// use logitchain::study::{BoundOptions, Bounds, Settings, Study};
///
/// let bounds = Bounds::new(BoundOptions {
///     bounds: vec!["t_mix(level) <= log(1/(level*mu_min))/gap + 1".into()],
///     variables: vec!["level=0.25,0.01".into()],
///     ..BoundOptions::default()
/// })?;
/// let game = logitchain::Game::read("fixtures/planted-4x4.json")?;
/// let result = bounds.check(&Study::new(game, Settings::default().with(&BETA, 4))?, &[])?;
/// assert_eq!(result.claims[0].verdict, Verdict::Holds);
/// # Ok::<(), logitchain::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    options: BoundOptions,
    claims: Vec<Cow<'static, Claim>>,
    values: Vec<Arc<NamedValue>>,
    /// The definitions that no claim names.
    unused: Vec<String>,
    notes: Notes,
}

impl Bounds {
    /// Refuses a formula that is malformed, names something unknown, or is past a limit. Nothing is computed.
    pub fn new(options: BoundOptions) -> Result<Self> {
        let at = |key| move |error: Error| error.at_option(key);
        let (mut names, mut room) = (Vocabulary::default(), limits::VARIABLE_VALUES);
        options.variables.iter().try_for_each(|text| names.vary(text, &mut room)).map_err(at("for"))?;
        // A file means the same whatever is defined beside it.
        let mut claims = picked(&options, &names, &mut room)?;
        let mut values = Vec::new();
        for (place, text) in options.definitions.iter().enumerate() {
            let value = names.define(text).map_err(at("let"))?;
            values.extend(value.map(|(name, formula)| Arc::new(NamedValue { name: name.into(), formula, place })));
        }
        for (number, text) in (1..).zip(&options.bounds) {
            let condition = names.condition(text).map_err(at("bound"))?;
            claims
                .push(Cow::Owned(names.quantify(Claim::new(format!("bound-{number}"), condition)).map_err(at("for"))?));
        }
        let given: Result<Vec<Hypothesis>> = options.given.iter().map(|text| names.hypothesis(text)).collect();
        let given = given.map_err(at("given"))?;
        if !given.is_empty() {
            if claims.is_empty() {
                let (given, bound, claim) = (option("given"), option("bound"), option("claim"));
                return Err(Error::Input(format!(
                    "{given} needs something to assume it for\nhelp: add {bound} or {claim}"
                )));
            }
            for claim in &mut claims {
                *claim = Cow::Owned(names.quantify(Claim::clone(claim).given(given.clone())).map_err(at("for"))?);
            }
        }
        require_distinct(&claims)?;
        let is_unused = |name: &&String| !claims.iter().any(|claim| claim.uses(name));
        let mut notes = Notes::default();
        for name in names.variables().iter().map(|variable| &variable.name).filter(is_unused) {
            notes.add_idle("for", &format!("no bound names `{name}`"));
        }
        let unused = names.definitions().filter(is_unused).cloned().collect();
        Ok(Self { options, claims, values, unused, notes })
    }

    /// What they were made from.
    pub fn options(&self) -> &BoundOptions {
        &self.options
    }

    /// The claims that were named, those of the files, and then `bound-1`, `bound-2`, …. There may be none.
    pub fn claims(&self) -> Vec<&Claim> {
        self.claims.iter().map(|claim| &**claim).collect()
    }

    /// The options that have no effect.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// [`check`] on these claims, or on the paper's if there are none.
    pub fn check(&self, study: &Study, rules: &[&'static RuleSpec]) -> Result<Check> {
        let mut result = check(study, &self.claims(), rules)?;
        result.notes.merge(self.notes.clone());
        self.unused.iter().for_each(|name| result.notes.add_idle("let", &format!("no bound names `{name}`")));
        Ok(result)
    }

    /// The fields for [`analyze`](crate::study::analyze) with the names in `only`, which may be those of values.
    /// If it is empty, they are the usual fields and all the values.
    pub fn fields(&self, only: &[String]) -> Result<Vec<Field>> {
        let values: Vec<Field> = self.values.iter().cloned().map(Field::Named).collect();
        let fields = match only {
            [] if values.is_empty() => values,
            [] => [Field::Usual].into_iter().chain(values).collect(),
            _ => {
                let fields: Result<_> = only.iter().map(|name| Field::among(&values, name)).collect();
                fields.map_err(|error| error.at_option("only"))?
            }
        };
        fields.iter().try_for_each(Field::require_own_name).map_err(|error| error.at_option("let"))?;
        Ok(fields)
    }

    /// A text that changes with any formula; empty if there is none.
    pub(in crate::study) fn identity(&self) -> String {
        let BoundOptions { claims: _, bounds, given, variables, definitions, files } = &self.options;
        let files = files.iter().map(|file| file.text.clone()).collect();
        let texts = [bounds, given, variables, definitions, &files];
        if texts.iter().all(|texts| texts.is_empty()) { String::new() } else { format!(" {texts:?}") }
    }
}

/// The claims that are named by id, and those of the files.
fn picked(options: &BoundOptions, names: &Vocabulary, room: &mut usize) -> Result<Vec<Cow<'static, Claim>>> {
    let files: Result<Vec<_>> = options.files.iter().map(|file| file.claims(names, room)).collect();
    let mut in_files: Vec<Claim> = files?.into_iter().flatten().collect();
    let is_named = |claim: &Claim, id: &str| claim.id.to_lowercase() == id.trim().to_lowercase();
    let mut claims: Vec<Cow<'static, Claim>> = Vec::new();
    for id in options.claims.iter().filter(|id| !in_files.iter().any(|claim| is_named(claim, id))) {
        let claim = match Claim::named(id) {
            Ok(claim) => Cow::Borrowed(claim),
            Err(unknown) => {
                let library = BoundsFile::library().claims(names, &mut { limits::VARIABLE_VALUES })?;
                let found = library.into_iter().find(|claim| is_named(claim, id));
                let unknown = || Error::Input(format!("{unknown}, and `logitchain bounds` the library's"));
                Cow::Owned(found.ok_or_else(|| unknown().at_option("claim"))?)
            }
        };
        if claims.iter().all(|known| known.id != claim.id) {
            claims.push(claim);
        }
    }
    if let Some(claim) = in_files.iter().find(|claim| Claim::all().any(|built_in| built_in.id == claim.id)) {
        return Err(Error::Input(format!(
            "the id {} is that of one of the paper's claims\nhelp: choose another",
            claim.id
        )));
    }
    let is_picked = |claim: &Claim| options.claims.iter().any(|id| is_named(claim, id));
    if in_files.iter().any(is_picked) {
        in_files.retain(is_picked);
    }
    claims.extend(in_files.into_iter().map(Cow::Owned));
    Ok(claims)
}

/// Ids must still differ in the names of a sweep's columns.
fn require_distinct(claims: &[Cow<'static, Claim>]) -> Result<()> {
    if claims.len() > limits::BOUNDS {
        return Err(Error::Limit(format!("there are {} bounds; the limit is {}", claims.len(), limits::BOUNDS)));
    }
    let mut seen = HashSet::new();
    match claims.iter().find(|claim| !seen.insert(claim.id.to_lowercase().replace('-', "_"))) {
        Some(claim) => Err(Error::Input(format!("two bounds have the id {}", claim.id))),
        None => Ok(()),
    }
}
