//! What is checked of every command's files before any work is done.

use std::path::{Path, PathBuf};

use clap::ArgMatches;
use logitchain::{Error, Result};

/// The options that name a file to write. Every other path is read.
const WRITTEN: [&str; 2] = ["output", "plot"];

/// Refuses to write over an input, or into a folder that is not there.
pub fn check(options: &ArgMatches) -> Result<()> {
    let paths = |id: &str| options.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().cloned();
    let start = options.try_get_one::<String>("start").ok().flatten().map(PathBuf::from);
    let read = options.ids().map(clap::Id::as_str).filter(|id| !WRITTEN.contains(id)).flat_map(paths).chain(start);
    let read: Vec<PathBuf> = read.filter(|path| path.is_file()).filter_map(|path| path.canonicalize().ok()).collect();
    for path in WRITTEN.into_iter().flat_map(paths) {
        let refuse = |cause: &str| Err(Error::Input(format!("cannot write {}: {cause}", path.display())));
        if path.canonicalize().is_ok_and(|path| read.contains(&path)) {
            return refuse("that would replace a file that is read\nhelp: write to another name");
        }
        // A path with no extension may be a folder that is yet to be made.
        if path.extension().is_some() && path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
            return refuse("its folder does not exist");
        }
    }
    Ok(())
}
