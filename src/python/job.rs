//! Running a computation without the GIL, so that Ctrl-C stops it.
//!
//! Only Python's main thread sees a signal, so the work goes to a pool while the caller waits and watches.
//! Each call has a pool to itself, and stopping one call leaves those of other threads running.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::Duration;

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::interrupt;

/// How often the caller looks for a signal.
const GLANCE: Duration = Duration::from_millis(20);
/// How long it waits for stopped work to reach a checkpoint and let go of its files.
const GRACE: Duration = Duration::from_millis(500);
/// As much as a main thread has.
const STACK: usize = 8 << 20;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// The number of threads; by default all cores.
pub(super) type Threads = Option<NonZeroUsize>;

struct Pool {
    threads: rayon::ThreadPool,
    stop: Arc<AtomicBool>,
    process: u32,
}

/// The result of `work`, or the exception of a signal that came first.
pub(super) fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Threads,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let pool = Pool::take(threads.map_or(*CORES, |threads| threads.get().min(*CORES)))?;
    let (sender, mut receiver) = mpsc::channel();
    pool.threads.spawn(move || drop(sender.send(panic::catch_unwind(AssertUnwindSafe(work)))));
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time).ok())
    };
    loop {
        if let Some(outcome) = wait(GLANCE) {
            idle().push(pool);
            return Ok(outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))?);
        }
        if let Err(signal) = py.check_signals() {
            pool.stop.store(true, Ordering::Relaxed);
            wait(GRACE);
            return Err(signal);
        }
    }
}

fn idle() -> MutexGuard<'static, Vec<Pool>> {
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn take(count: usize) -> Result<Self> {
        // A forked process inherits the pools, but not their threads.
        let (mut idle, process) = (idle(), std::process::id());
        let fits = |pool: &Self| pool.process == process && pool.threads.current_num_threads() == count;
        if let Some(place) = idle.iter().rposition(fits) {
            return Ok(idle.swap_remove(place));
        }
        let stop = Arc::new(AtomicBool::new(false));
        let flag = stop.clone();
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK);
        let threads = builder.start_handler(move |_| interrupt::watch(flag.clone())).build();
        let threads = threads.map_err(|error| Error::Limit(format!("cannot start {count} threads: {error}")))?;
        Ok(Self { threads, stop, process })
    }
}
