//! Writing a file whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::piped;
use super::terminal::TerminalSafe;
use crate::error::{Error, Result};

/// The most symbolic links that are followed, as on Linux.
const LINKS: usize = 40;
const BUFFER: usize = 1 << 16;

/// The hidden files that are being written, each to take the place of its target.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Writes what `fill` produces to `path`, which changes only if all of it could be written.
///
/// A symbolic link is followed, and a file that is replaced keeps its permissions. `-` (standard
/// output), devices and pipes are written to as streams.
pub fn write_file(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    write_to_path(path, Box::new(fill))
}

/// What writes the contents. It is boxed so that the code around it is compiled once, not for every caller.
type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<()> + 'a>;

fn write_to_path(path: &Path, fill: Fill<'_>) -> Result<()> {
    if path == Path::new("-") {
        return write_stream(io::stdout().lock(), fill).map_err(|error| error.at("standard output"));
    }
    let written = regular_target(path).and_then(|target| match target {
        Some(target) => replace(&target, fill),
        None => write_stream(OpenOptions::new().append(true).open(path)?, fill),
    });
    written.map_err(|error| error.at(format_args!("cannot write {}", path.display())))
}

/// Writes what `fill` produces to `stream`. A reader that closes its pipe early is no error.
pub fn write_stream(stream: impl Write + IsTerminal, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER, Pipe { stream: TerminalSafe::new(stream), closed: false });
    let written = fill(&mut out).and_then(|()| Ok(out.flush()?));
    if out.get_ref().closed { Ok(()) } else { written }
}

/// Makes `folder`, and those above it, if need be.
pub fn make_folder(folder: &Path) -> Result<()> {
    let place = format!("cannot make the folder {}", folder.display());
    fs::create_dir_all(folder).map_err(|error| Error::from(error).at(place))
}

/// Removes what [`write_file`] has half written, for a program that is about to end without unwinding.
/// Any later write waits for that end.
pub fn remove_drafts() {
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::mem::forget(drafts);
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The regular file that `path` leads to or would create; `None` if it leads to a stream.
fn regular_target(path: &Path) -> Result<Option<PathBuf>> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(None);
    }
    let mut target = std::path::absolute(path)?;
    for _ in 0..LINKS {
        // An open descriptor, such as a redirected /dev/stdout, must stay the file that it is.
        if target.starts_with("/dev/fd") || target.starts_with("/proc") {
            return Ok(None);
        }
        let Ok(next) = fs::read_link(&target) else { return Ok(Some(target)) };
        target = target.with_file_name(next);
    }
    Err(Error::Input("its symbolic links form a loop".into()))
}

fn replace(target: &Path, fill: Fill<'_>) -> Result<()> {
    // Opening the old file refuses one that is read-only, which renaming would not.
    let permissions = match OpenOptions::new().write(true).open(target) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    let folder = target.parent().unwrap_or(target);
    let create = |path: &Path| {
        let (name, mut drafts) = (path.to_owned(), drafts());
        fs::File::create_new(path).inspect(|_| drafts.push(name))
    };
    let draft = tempfile::Builder::new().prefix(".logitchain-").make_in(folder, create)?;
    let finish = || {
        permissions.map_or(Ok(()), |permissions| draft.as_file().set_permissions(permissions))?;
        write_stream(draft.as_file().try_clone()?, fill)?;
        piped::require_kept(target, draft.path())?;
        Ok::<_, Error>(draft.as_file().sync_data()?)
    };
    let (written, mut drafts) = (finish(), drafts());
    drafts.retain(|name| name != draft.path());
    written?;
    draft.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

/// A stream that remembers whether its reader has gone.
struct Pipe<W> {
    stream: W,
    closed: bool,
}

impl<W> Pipe<W> {
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| self.closed |= error.kind() == ErrorKind::BrokenPipe)
    }
}

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.stream.write(bytes);
        self.watch(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.stream.flush();
        self.watch(result)
    }
}

/// It quotes a name with `#`, whose row could otherwise be read as a comment.
pub(crate) fn csv_writer(out: &mut dyn Write) -> csv::Writer<&mut dyn Write> {
    csv::WriterBuilder::new().comment(Some(b'#')).from_writer(out)
}
