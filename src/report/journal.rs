//! A sweep as CSV that is written as it goes, and that a later run resumes.
//!
//! Each point's rows are appended the moment they are known, so a kill can only cut the last line
//! short. When all are there, the file is replaced by one that has them in order.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use csv::StringRecord;

use super::form::ReportFormat;
use super::views::sweep_sheet;
use crate::error::{Error, Result};
use crate::format::text::unguarded;
use crate::format::{decode, extension, read_with, write_file};
use crate::study::{Row, Sweep, SweepResult};

/// Rows by their index, each with its line. A line that was read is written again as it stood.
type Saved = BTreeMap<usize, (Row, String)>;

impl Sweep {
    /// The finished rows in the CSV files of this sweep or of its shards. Rows that failed, and those of
    /// another version of this crate, are left out.
    pub fn read_rows(&self, paths: &[PathBuf]) -> Result<Vec<Row>> {
        Ok(self.read_files(paths)?.into_values().map(|(row, _)| row).collect())
    }

    /// Runs the sweep, and writes each row to `out` as CSV once those before it are known. Rows in the
    /// files to `merge` are not computed again. A reader that closes its pipe interrupts the sweep.
    pub fn stream(&self, merge: &[PathBuf], out: &mut (dyn Write + Send)) -> Result<SweepResult> {
        let (finished, mut waiting) = split(self.read_files(merge)?);
        let mut due = self.indices().collect::<Vec<_>>().into_iter().peekable();
        let mut text = self.header()? + "\n";
        let mut record = |rows: &[Row]| {
            waiting.extend(self.lines(rows)?);
            while let Some(line) = due.peek().and_then(|index| waiting.remove(index)) {
                text.extend([&line, "\n"]);
                due.next();
            }
            let written = out.write_all(std::mem::take(&mut text).as_bytes()).and_then(|()| out.flush());
            written
                .map_err(|error| if error.kind() == ErrorKind::BrokenPipe { Error::Interrupted } else { error.into() })
        };
        record(&[])?;
        self.run(finished, record)
    }

    /// Runs the sweep into the file at `path`, and keeps the rows that are already there or in the files to
    /// `merge`. `progress` is told how many rows are known.
    ///
    /// Any other file than CSV is written at the end; until then the rows are kept in `PATH.part.csv`.
    pub fn run_into(&self, path: &Path, merge: &[PathBuf], progress: impl Fn(usize) + Sync) -> Result<SweepResult> {
        let format = ReportFormat::of_path(path)?.unwrap_or(ReportFormat::Csv);
        let journal = Self::journal_of(path);
        let mut saved = self.read_files(merge)?;
        let mut file = self.open(&journal, &mut saved).map_err(|error| error.at(journal.display()))?;
        let (finished, mut lines) = split(saved);
        let result = self.run(finished, |rows| {
            let new = self.lines(rows)?;
            let text: String = new.iter().flat_map(|(_, line)| [line, "\n"]).collect();
            file.write_all(text.as_bytes()).map_err(|error| Error::from(error).at(journal.display()))?;
            lines.extend(new);
            progress(lines.len());
            Ok(())
        })?;
        // Windows does not replace a file that is open.
        drop(file);
        if format == ReportFormat::Csv {
            let header = self.header()?;
            write_file(path, |out| {
                Ok([&header].into_iter().chain(lines.values()).try_for_each(|line| writeln!(out, "{line}"))?)
            })?;
        } else {
            write_file(path, |out| format.write(&result, out))?;
            fs::remove_file(&journal)?;
        }
        Ok(result)
    }

    /// The file in which [`run_into`](Self::run_into) keeps the rows for `path` as they come.
    pub fn journal_of(path: &Path) -> PathBuf {
        if matches!(extension(path).as_str(), "" | "csv") { path.into() } else { path.with_added_extension("part.csv") }
    }

    /// Locks the journal, adds its rows to `saved`, and leaves it ending in a whole line.
    fn open(&self, path: &Path, saved: &mut Saved) -> Result<File> {
        if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
            return Err(Error::Input("a sweep needs a regular file\nhelp: without -o it prints its rows".into()));
        }
        // Windows cannot shorten a file that is open to append.
        let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        // Some cluster file systems have no locks; only a lock that is held stops the sweep.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::Input("another sweep is writing to it\nhelp: give each shard its own file".into()));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        saved.extend(self.parse(&bytes)?);
        let (kept, header) = (whole_lines(&bytes), self.header()?);
        file.set_len(kept.len() as u64)?;
        file.seek(SeekFrom::End(0))?;
        // Another version's rows stay, under their own header, until the sweep is complete.
        if decode(kept)?.lines().rfind(|line| line.starts_with("id,")) != Some(&header) {
            writeln!(file, "{header}")?;
        }
        Ok(file)
    }

    fn read_files(&self, paths: &[PathBuf]) -> Result<Saved> {
        let files = paths.iter().map(|path| read_with(path, |bytes| self.parse(bytes))).collect::<Result<Vec<_>>>()?;
        Ok(files.into_iter().flatten().collect())
    }

    /// The rows that this version finished. Those of another version must be of this sweep too, and may have
    /// fewer columns; they are left out, to be computed again.
    fn parse(&self, bytes: &[u8]) -> Result<Saved> {
        let foreign = |what: String| {
            Error::Input(format!(
                "{what} of this sweep\nhelp: a file resumes only unedited and with the options that made it; or name another"
            ))
        };
        let (header, text) = (self.header()?, decode(whole_lines(bytes))?);
        let names: Vec<&str> = header.split(',').collect();
        let is_header = |line: &str| line.starts_with("id,") && line.split(',').all(|name| names.contains(&name));
        let foreign_header = || foreign("its first line is not the header".into());
        if !text.lines().next().map_or(header.as_bytes().starts_with(bytes), is_header) {
            return Err(foreign_header());
        }
        let is_own: Vec<bool> = names.iter().map(|&name| name != "version" && !name.starts_with("log10_")).collect();
        let (mut found, mut heading) = (HashMap::new(), header.as_str());
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            if is_header(line) {
                heading = line;
                continue;
            }
            let place = |error: Error| error.at(format!("line {number}"));
            let (id, fields) = (line.split(',').next().unwrap_or_default(), fields(line, heading).map_err(place)?);
            let version = heading.split(',').zip(&fields).find(|(name, _)| *name == "version");
            if version.map(|(_, version)| version) != Some(env!("CARGO_PKG_VERSION")) {
                found.entry(id).or_insert((number, None));
            } else if heading != header {
                return Err(foreign_header());
            } else if let row = self.parse_row(&fields, &is_own).map_err(place)?
                && !self.has_failed(&row)
            {
                found.insert(id, (number, Some((row, line))));
            }
        }
        let mut saved = Saved::new();
        for (index, id) in self.ids().enumerate() {
            if found.is_empty() {
                break;
            }
            saved.extend(
                found
                    .remove(&*id)
                    .and_then(|(_, row)| row)
                    .map(|(row, line)| (index, (Row { index, ..row }, line.into()))),
            );
        }
        match found.into_values().map(|(number, ..)| number).min() {
            Some(number) => Err(foreign(format!("line {number} is not a row"))),
            None => Ok(saved),
        }
    }

    /// `is_own` tells the sweep's columns from their logarithms and the version.
    fn parse_row(&self, record: &StringRecord, is_own: &[bool]) -> Result<Row> {
        let fields = record.iter().zip(is_own).filter(|(_, is_own)| **is_own).map(|(field, _)| unguarded(field));
        let entries =
            self.headings().iter().zip(fields).map(|(heading, field)| {
                heading.parse(field, self.precision()).map_err(|error| error.at(heading.name()))
            });
        Ok(Row { index: 0, entries: entries.collect::<Result<_>>()? })
    }

    fn csv(&self, rows: &[Row]) -> Result<String> {
        let mut bytes = Vec::new();
        super::csv::write(&sweep_sheet(self, rows), &mut bytes)?;
        Ok(String::from_utf8_lossy_owned(bytes))
    }

    fn header(&self) -> Result<String> {
        Ok(self.csv(&[])?.trim_end().into())
    }

    fn lines(&self, rows: &[Row]) -> Result<Vec<(usize, String)>> {
        Ok(rows.iter().map(|row| row.index).zip(self.csv(rows)?.lines().skip(1).map(String::from)).collect())
    }
}

fn fields(line: &str, heading: &str) -> Result<StringRecord> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
    let record = reader.records().next().and_then(|record| record.ok()).unwrap_or_default();
    match heading.split(',').count() {
        width if width == record.len() => Ok(record),
        width => Err(Error::Input(format!("it has {} fields, not {width}", record.len()))),
    }
}

fn split(saved: Saved) -> (Vec<Row>, BTreeMap<usize, String>) {
    saved.into_iter().map(|(index, (row, line))| (row, (index, line))).unzip()
}

/// Without a last line that was cut short.
fn whole_lines(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)]
}
