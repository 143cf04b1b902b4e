//! What is checked of every command's files before any work is done.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use logitchain::study::Sweep;
use logitchain::{Error, Result};
use same_file::Handle;

/// The options that name a file to write. Every other path is read.
const WRITTEN: [&str; 2] = ["output", "plot"];

/// Refuses to write over an input or over another output, or into a folder that is not there. Files are told
/// apart as the system does it, so no other name, link or redirection hides that two are one.
pub fn check(options: &ArgMatches) -> Result<()> {
    let read = options.ids().map(clap::Id::as_str).filter(|id| !WRITTEN.contains(id)).flat_map(|id| paths(options, id));
    let read: Vec<Handle> = read.filter_map(|path| regular_file(&path, Handle::stdin)).collect();
    if regular_file(Path::new("-"), Handle::stdout).is_some_and(|file| read.contains(&file)) {
        return Err(Error::Input("standard output leads to a file that is read\nhelp: write to another name".into()));
    }
    let mut written = Vec::new();
    for path in WRITTEN.into_iter().flat_map(|id| paths(options, id)) {
        let refuse = |cause: &str| Err(Error::Input(format!("cannot write {}: {cause}", path.display())));
        let [file, journal] = [&path, &Sweep::journal_of(&path)].map(|path| regular_file(path, Handle::stdout));
        if [&file, &journal].into_iter().flatten().any(|file| read.contains(file)) {
            return refuse("that would replace a file that is read\nhelp: write to another name");
        }
        if file.as_ref().is_some_and(|file| written.contains(file)) {
            return refuse("another output goes to the same file\nhelp: write to another name");
        }
        written.extend(file);
        // A path with no extension may be a folder that is yet to be made.
        if path.extension().is_some() && path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
            return refuse("its folder does not exist");
        }
    }
    Ok(())
}

/// The values of the option `id` that may name a file. Some options, such as `--start`, take either a word or a file.
fn paths(options: &ArgMatches, id: &str) -> Vec<PathBuf> {
    let is_path = id == "start" || options.try_get_many::<PathBuf>(id).is_ok();
    let words = options.try_get_raw(id).ok().flatten().into_iter().flatten().map(PathBuf::from);
    words.filter(|word| is_path || word.extension().is_some() || word.components().count() > 1).collect()
}

/// The regular file that `path` leads to, where `-` is the `standard` stream. Opening anything else could wait for ever.
fn regular_file(path: &Path, standard: fn() -> std::io::Result<Handle>) -> Option<Handle> {
    if path == Path::new("-") {
        return standard().ok().filter(|stream| stream.as_file().metadata().is_ok_and(|found| found.is_file()));
    }
    fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| Handle::from_path(path).ok())
}
