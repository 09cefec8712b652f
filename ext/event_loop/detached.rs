//! Threads that nothing waits for in the ordinary course, kept so that a host can.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder, JoinHandle};

#[derive(Default)]
pub struct Detached(Mutex<Vec<JoinHandle<()>>>);

/// The threads that serve all families: for blocking calls, computations and timeouts.
pub static HELPERS: Detached = Detached::new();

impl Detached {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    fn handles(&self) -> MutexGuard<'_, Vec<JoinHandle<()>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also frees the stacks of those that have ended.
    pub fn keep(&self, handle: JoinHandle<()>) {
        let mut handles = self.handles();
        handles.retain(|handle| !handle.is_finished());
        handles.push(handle);
    }

    pub fn spawn(&self, name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<()> {
        Builder::new().name(name.into()).spawn(body).map(|handle| self.keep(handle))
    }

    /// Joins them all, those too that start meanwhile. `dismiss` must make all that have started so far end.
    pub fn join(&self, dismiss: impl Fn()) {
        let next = || self.handles().pop();
        while let Some(handle) = next() {
            dismiss();
            // A host's op may drop what the caller itself runs in.
            if handle.thread().id() != thread::current().id() {
                drop(handle.join());
            }
        }
    }
}
