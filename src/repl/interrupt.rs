//! Ctrl-C as a request to stop the work in hand, in place of the process.

use std::sync::{
    Once,
    atomic::{AtomicBool, Ordering},
};

static PRESSED: AtomicBool = AtomicBool::new(false);
static IS_IDLE: AtomicBool = AtomicBool::new(false);
/// What a shell reports for a process that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// Set by Ctrl-C from now on. Whoever acts on it and goes on clears it.
pub fn flag() -> &'static AtomicBool {
    static HANDLER: Once = Once::new();
    let handle = || match IS_IDLE.load(Ordering::Relaxed) {
        true => std::process::exit(INTERRUPTED),
        false => PRESSED.store(true, Ordering::Relaxed),
    };
    // If there can be no handler, Ctrl-C ends the process.
    HANDLER.call_once(|| drop(ctrlc::set_handler(handle)));
    &PRESSED
}

/// Waits with no work in hand, so that Ctrl-C ends the process as usual.
pub fn idly<T>(wait: impl FnOnce() -> T) -> T {
    IS_IDLE.store(true, Ordering::Relaxed);
    let result = wait();
    IS_IDLE.store(false, Ordering::Relaxed);
    result
}
