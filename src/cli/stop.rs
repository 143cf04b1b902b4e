//! Ending early, on Ctrl-C or when memory runs out, with no half-written file left behind.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};

use logitchain::format::remove_drafts;

use super::{Exit, tell};

/// Makes Ctrl-C, `kill` and a closed terminal remove the drafts before they take their usual course.
#[cfg(unix)]
pub fn watch_signals() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // Past `ulimit -f`, a write should fail like any other and not kill the program.
    // SAFETY: ignoring a signal installs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    // A handler would take the place of the ignoring that `nohup` and a script's `&` ask for.
    let is_heeded = |&signal: &libc::c_int| {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    };
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded))?;
    let watch = move || {
        signals.forever().try_for_each(|signal| {
            remove_drafts();
            signal_hook::low_level::emulate_default_handler(signal)
        })
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// The system's allocator, whose refusal is an error with exit code 3 and not an abort.
struct Refusing;

#[global_allocator]
static ALLOCATOR: Refusing = Refusing;

fn granted(block: *mut u8, bytes: usize) -> *mut u8 {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if !block.is_null() {
        return block;
    }
    if IS_ENDING.swap(true, Ordering::Relaxed) {
        // Another thread is reporting it. Should that fail, the null aborts the program.
        std::thread::sleep(std::time::Duration::from_secs(2));
        return block;
    }
    tell(format_args!("error: out of memory: the system refused another {bytes} bytes"));
    remove_drafts();
    std::process::exit(Exit::Refused as i32)
}

// SAFETY: every call is passed to `System` unchanged, and `granted` does not unwind.
unsafe impl GlobalAlloc for Refusing {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        granted(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
