//! What the library logs: every line with `--verbose`, else the latest beside a spinner on a terminal.

use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use log::{LevelFilter, Log, Metadata, Record};
use logitchain::format::printable_message;

/// Quicker work shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);

static SPINNER: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);
/// Keeps the spinner from appearing just as the result is printed.
static SWITCH: Mutex<()> = Mutex::new(());

struct Logger {
    verbose: bool,
}

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record<'_>) {
        match self.verbose {
            _ if !self.enabled(record.metadata()) => {}
            true => super::tell(format_args!("[{:7.3} s] {}", SPINNER.elapsed().as_secs_f64(), record.args())),
            false => SPINNER.set_message(printable_message(&record.args().to_string())),
        }
    }

    fn flush(&self) {}
}

pub fn start(verbose: bool) {
    if !verbose && !std::io::stderr().is_terminal() {
        return;
    }
    SPINNER.reset_elapsed();
    if log::set_logger(Box::leak(Box::new(Logger { verbose }))).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
    if !verbose {
        std::thread::spawn(show_after_a_while);
    }
}

/// Keeps `text` before whatever is logged.
pub fn headline(text: String) {
    SPINNER.set_prefix(text);
}

/// Clears the spinner for good. Call it before printing.
pub fn stop() {
    let _switch = SWITCH.lock().unwrap_or_else(PoisonError::into_inner);
    SPINNER.finish_and_clear();
}

fn show_after_a_while() {
    std::thread::sleep(PATIENCE);
    let _switch = SWITCH.lock().unwrap_or_else(PoisonError::into_inner);
    if !SPINNER.is_finished() {
        SPINNER.set_style(
            ProgressStyle::with_template("{spinner} {elapsed} {prefix}{wide_msg}").expect("a valid template"),
        );
        SPINNER.set_draw_target(ProgressDrawTarget::stderr());
        SPINNER.enable_steady_tick(Duration::from_millis(100));
    }
}
