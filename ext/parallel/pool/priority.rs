//! Letting event loops go before a pool's threads.

use nix::{libc, unistd};

/// With less, a loop that wakes while all cores compute often waits milliseconds for one.
const NICER_BY: i32 = 5;

/// Lowers this thread's priority. It counts from the process's first thread, as this one may have inherited
/// that of the worker that it replaces.
pub fn give_way_to_loops() {
    // SAFETY: neither call takes a pointer. If the second is refused, the thread stays as it is.
    unsafe {
        let process = libc::getpriority(libc::PRIO_PROCESS, std::process::id());
        libc::setpriority(libc::PRIO_PROCESS, unistd::gettid().as_raw() as u32, process + NICER_BY);
    }
}
