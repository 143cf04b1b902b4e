//! Stopping a long computation from another thread.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

thread_local! {
    static FLAG: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Makes computations on this thread return [`Error::Interrupted`] while `flag` is set.
/// Call it from the start handler of the rayon pool that runs the job.
pub fn watch(flag: Arc<AtomicBool>) {
    FLAG.set(Some(flag));
}

/// Called from every loop that can run for long.
pub(crate) fn checkpoint() -> Result<()> {
    let raised = FLAG.with_borrow(|flag| flag.as_ref().is_some_and(|f| f.load(Ordering::Relaxed)));
    if raised { Err(Error::Interrupted) } else { Ok(()) }
}
