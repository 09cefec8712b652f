//! The threads that have been launched and have not ended, and what could yet wake them.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use weft_sync::{Listener, WaitList};

use crate::schedule::{self, Effect};
use crate::thread::{self, Thread};

static NEXT_ID: AtomicU32 = AtomicU32::new(0);

fn table() -> MutexGuard<'static, BTreeMap<u32, Arc<Thread>>> {
    static THREADS: Mutex<BTreeMap<u32, Arc<Thread>>> = Mutex::new(BTreeMap::new());
    THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first, which is the first family's, is zero.
pub fn new_id() -> u32 {
    schedule::touch(&NEXT_ID, Effect::Progress);
    NEXT_ID.fetch_add(1, Relaxed)
}

/// For running a program again, once all its threads have ended.
pub fn restart_ids() {
    NEXT_ID.store(0, Relaxed);
}

pub(crate) fn enrol(thread: &Arc<Thread>) {
    table().insert(thread.id(), thread.clone());
}

pub(crate) fn strike_off(thread: &Thread) {
    table().remove(&thread.id());
    CHANGES.wake(1);
}

pub fn find(id: u32) -> Option<Arc<Thread>> {
    table().get(&id).cloned()
}

pub fn count() -> usize {
    table().len()
}

/// In the order of their ids.
pub fn threads() -> Vec<Arc<Thread>> {
    table().values().cloned().collect()
}

/// How to wake whoever looks for deadlocks. There is at most one.
#[derive(Clone, Copy)]
pub struct Lookout(pub fn());

impl PartialEq for Lookout {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Listener for Lookout {
    fn notify(&self) {
        self.0();
    }
}

/// Woken by all that can complete a deadlock: a rest with no timeout, a thread's end, and the end of outside work.
pub static CHANGES: LazyLock<WaitList<Lookout>> = LazyLock::new(WaitList::default);

/// What a thread's loop may be expecting. `loop.ts` mirrors this.
#[derive(Clone, Copy)]
pub enum Expected {
    /// An event that does not come from a JavaScript thread: I/O, a signal, a timeout of V8's.
    Outside,
    /// The end of a wait for a lock or a channel.
    Turn,
    /// The end of an `Atomics.waitAsync` that has no timeout.
    Notification,
}

/// Counts one more, or one fewer, of the kind of [`Expected`] with this number.
#[inline]
pub fn expect(kind: u32, is_more: u32) {
    thread::with_current(|thread| thread.count_expected(kind as usize, if is_more == 0 { -1 } else { 1 }));
}

static OUTSIDERS: AtomicUsize = AtomicUsize::new(0);

/// While one exists, something that runs no JavaScript may wake any thread, even a blocked one.
pub struct Outsider(());

impl Outsider {
    #[must_use]
    pub fn begin() -> Self {
        OUTSIDERS.fetch_add(1, Relaxed);
        Self(())
    }

    pub fn exists() -> bool {
        OUTSIDERS.load(Acquire) > 0
    }
}

impl Drop for Outsider {
    fn drop(&mut self) {
        OUTSIDERS.fetch_sub(1, Release);
        CHANGES.wake(1);
    }
}
