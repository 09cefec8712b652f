//! What `--trace` is told. With no recorder, each mark costs one load.

use std::sync::{Mutex, OnceLock, PoisonError};

/// A way that messages take, first in and first out: the address of a queue, and a lane in it.
pub type Route = (usize, u64);

pub enum Mark {
    WaitBegan(String),
    WaitEnded,
    Sent(Route),
    Received(Route),
    /// What is still on its way will never arrive.
    Closed(Route),
    /// The thread has taken its first permit of the lock at this address.
    Locked(usize, String),
    Unlocked(usize),
}

static RECORDER: OnceLock<fn(Mark)> = OnceLock::new();

/// Call this before any thread starts.
pub fn install(recorder: fn(Mark)) {
    RECORDER.get_or_init(|| recorder);
}

#[inline]
pub fn mark(mark: impl FnOnce() -> Mark) {
    if let Some(record) = RECORDER.get() {
        record(mark());
    }
}

#[inline]
pub fn waiting<T>(name: impl FnOnce() -> String, wait: impl FnOnce() -> T) -> T {
    mark(|| Mark::WaitBegan(name()));
    let result = wait();
    mark(|| Mark::WaitEnded);
    result
}

/// Calls `transfer`, which uses a queue with no lock and marks that, so that the marks are in the queue's order.
#[inline]
pub fn in_order<T>(transfer: impl FnOnce() -> T) -> T {
    static ORDER: Mutex<()> = Mutex::new(());
    let _turn = RECORDER.get().map(|_| ORDER.lock().unwrap_or_else(PoisonError::into_inner));
    transfer()
}
