//! Running a computation without the GIL, so that Ctrl-C stops it, and showing how far it is.
//!
//! Only Python's main thread sees a signal, so the work goes to a pool while the caller waits and watches.
//! Each call has a pool to itself, and stopping one call leaves those of other threads running.

use std::cell::OnceCell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, Once, PoisonError, mpsc};
use std::time::{Duration, Instant};

use log::{LevelFilter, Log, Metadata, Record};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::format::printable;
use crate::interrupt;

/// How often the caller looks for a signal.
const GLANCE: Duration = Duration::from_millis(20);
/// How long it waits for stopped work to reach a checkpoint and let go of its files.
const GRACE: Duration = Duration::from_millis(500);
/// Quicker work shows no progress, and slower work shows it this often.
const PATIENCE: Duration = Duration::from_secs(1);
const REFRESH: Duration = Duration::from_millis(250);
/// As much as a main thread has.
const STACK: usize = 8 << 20;

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

thread_local! {
    /// That of the pool to which this thread belongs.
    static STATUS: OnceCell<Status> = const { OnceCell::new() };
}

/// What a job has last said of itself: its headline, and the latest line of the library's log.
type Status = Arc<Mutex<[String; 2]>>;

/// The number of threads; by default all cores.
pub(super) type Threads = Option<NonZeroUsize>;

struct Pool {
    threads: rayon::ThreadPool,
    stop: Arc<AtomicBool>,
    status: Status,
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
    let (started, mut due, mut display) = (Instant::now(), PATIENCE, None);
    let outcome = loop {
        if let Some(outcome) = wait(GLANCE) {
            break Ok(outcome);
        }
        let watched = py.check_signals().and_then(|()| {
            if started.elapsed() < due {
                return Ok(());
            }
            due = started.elapsed() + REFRESH;
            let shown = match &display {
                Some(shown) => shown,
                None => display.insert(py.import("logitchain._progress")?.call_method0("Progress")?),
            };
            let line = printable(&lock(&pool.status).concat()).into_owned();
            shown.call_method1("show", (started.elapsed().as_secs(), line)).map(drop)
        });
        if let Err(signal) = watched {
            pool.stop.store(true, Ordering::Relaxed);
            wait(GRACE);
            break Err(signal);
        }
    };
    let cleared = display.map_or(Ok(()), |shown| shown.call_method0("clear").map(drop));
    let outcome = outcome?;
    *lock(&pool.status) = Default::default();
    lock(&IDLE).push(pool);
    cleared?;
    Ok(outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))?)
}

/// Keeps `text` before whatever the job of this thread logs.
pub(super) fn headline(text: String) {
    tell(0, text);
}

fn tell(part: usize, text: String) {
    STATUS.with(|status| status.get().map(|status| lock(status)[part] = text));
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata()) {
            tell(1, record.args().to_string());
        }
    }

    fn flush(&self) {}
}

fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    fn take(count: usize) -> Result<Self> {
        // A forked process inherits the pools, but not their threads.
        let (mut idle, process) = (lock(&IDLE), std::process::id());
        let fits = |pool: &Self| pool.process == process && pool.threads.current_num_threads() == count;
        if let Some(place) = idle.iter().rposition(fits) {
            return Ok(idle.swap_remove(place));
        }
        let stop = Arc::new(AtomicBool::new(false));
        static LOGGING: Once = Once::new();
        LOGGING.call_once(|| log::set_logger(&Logger).map_or((), |()| log::set_max_level(LevelFilter::Info)));
        let status = Status::default();
        let (flag, own) = (stop.clone(), status.clone());
        let builder = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(STACK);
        let threads = builder
            .start_handler(move |_| {
                interrupt::watch(flag.clone());
                STATUS.with(|status| drop(status.set(own.clone())));
            })
            .build();
        let threads = threads.map_err(|error| Error::Limit(format!("cannot start {count} threads: {error}")))?;
        Ok(Self { threads, stop, status, process })
    }
}
