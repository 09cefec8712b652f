//! When freed memory goes back to the system.
//!
//! Left to itself, glibc returns each large block at once, so every large message and every new
//! isolate pays for fresh pages. Weft has it keep them while the process is busy, and trims once it rests.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use nix::libc;

/// How long a loop must have waited for the process to count as resting.
pub(crate) const REST: Duration = Duration::from_millis(100);

static UNTRIMMED: AtomicBool = AtomicBool::new(false);

/// Changes the allocator for the whole process, so only its owner should call this.
pub fn keep_freed_memory() {
    // SAFETY: these only set thresholds, and may be called at any time.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
        // Address space only. With less, a thread's arena unmaps each 64 MiB heap as it empties.
        libc::mallopt(libc::M_TOP_PAD, 64 << 20);
    }
}

/// Notes that much may have been freed.
pub(crate) fn note_freed() {
    UNTRIMMED.store(true, Relaxed);
}

#[inline]
pub(crate) fn wants_trim() -> bool {
    UNTRIMMED.load(Relaxed)
}

pub(crate) fn trim() {
    if UNTRIMMED.swap(false, Relaxed) {
        // SAFETY: `malloc_trim` is thread-safe, and touches only free memory.
        unsafe { libc::malloc_trim(0) };
    }
}
