//! Threads that are booted ahead of need. None has run any of the program's code.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use weft_event_loop::Limits;
use weft_event_loop::thread::Thread;
use weft_sync::spin;

pub type Booted = (Arc<Thread>, JoinHandle<()>);

/// Oldest first, each with the limits that it was booted with.
static SPARES: Mutex<Vec<(Limits, Booted)>> = Mutex::new(Vec::new());

/// A thread with these limits, which may still be booting.
pub fn take(limits: Limits) -> io::Result<Booted> {
    let mut spares = SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    match spares.iter().position(|(booted_with, _)| *booted_with == limits) {
        Some(index) => Ok(spares.remove(index).1),
        None => {
            drop(spares);
            Thread::boot(limits)
        }
    }
}

/// Boots spares until there are `wanted`.
pub fn stock_spares(limits: Limits, wanted: usize) {
    let missing = wanted.saturating_sub(SPARES.lock().unwrap_or_else(PoisonError::into_inner).len());
    for booted in (0..missing).flat_map(|_| Thread::boot(limits)) {
        SPARES.lock().unwrap_or_else(PoisonError::into_inner).push((limits, booted));
    }
}

/// Ends the spares, and joins them.
pub fn dismiss_spares() {
    let spares = std::mem::take(&mut *SPARES.lock().unwrap_or_else(PoisonError::into_inner));
    for (_, (thread, handle)) in spares {
        thread.dismiss();
        drop(handle.join());
    }
}

/// Boots a spare if there are fewer than `wanted` and a core is idle, given that the caller is about to sleep.
pub fn replenish(limits: Limits, wanted: usize) {
    let mut spares = SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    if spares.len() < wanted && spin::idle_cores() >= 0 {
        // If no thread can be had, the next `take` will say so.
        spares.extend(Thread::boot(limits).map(|booted| (limits, booted)));
    }
}
