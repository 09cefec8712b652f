//! Where `weft check` takes over: every wait, the clock, and news of what threads share.
//! In an ordinary run there is no scheduler, and each of these costs one load.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::thread::{ORIGIN, Outcome, Thread};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    /// A write that no spin loop makes, such as sending a message.
    Progress,
}

pub enum Wait {
    /// For the loop's doorbell.
    Events,
    /// For the waker of a [blocking](crate::thread::block) call.
    Blocking,
    End(Arc<Thread>),
}

/// Lets one thread run at a time. Only that thread calls it.
pub trait Scheduler: Sync {
    /// The caller has launched `thread`.
    fn adopt(&self, thread: &Arc<Thread>);
    /// The first call of an adopted thread. It returns when the thread may run.
    fn enter(&self);
    /// The caller has run its last JavaScript.
    fn stopped(&self, outcome: Outcome);
    /// The caller's last call.
    fn leave(&self);
    /// The caller has used the shared thing at this address.
    fn touch(&self, object: usize, effect: Effect);
    /// Returns once the wait is over. False if the run has ended, so that the caller must really wait.
    fn wait(&self, wait: Wait, timeout: Option<Duration>) -> bool;
    /// The caller is spinning.
    fn give_way(&self);
    fn now(&self) -> Duration;
    fn set_alarm(&self, after: Duration, job: Box<dyn FnOnce() + Send>);
}

static SCHEDULER: OnceLock<&'static dyn Scheduler> = OnceLock::new();

/// Call this before any thread starts.
pub fn install(scheduler: &'static dyn Scheduler) {
    SCHEDULER.get_or_init(|| scheduler);
}

#[inline]
pub fn scheduler() -> Option<&'static dyn Scheduler> {
    SCHEDULER.get().copied()
}

#[inline]
pub fn touch<T>(object: &T, effect: Effect) {
    if let Some(scheduler) = scheduler() {
        scheduler.touch((&raw const *object).addr(), effect);
    }
}

/// Whether a scheduler has seen the wait through.
#[inline]
pub fn has_waited(wait: impl FnOnce() -> Wait, timeout: Option<Duration>) -> bool {
    scheduler().is_some_and(|scheduler| scheduler.wait(wait(), timeout))
}

/// The time since the process started, as the program sees it.
#[inline]
pub fn now() -> Duration {
    scheduler().map_or_else(|| ORIGIN.elapsed(), Scheduler::now)
}
