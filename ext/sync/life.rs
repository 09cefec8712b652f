//! A thread's life cycle: one outcome, whatever races with a request to stop.

use crate::mutation::step;
use crate::primitives::atomic::{AtomicBool, Ordering::Relaxed};
use crate::primitives::{Mutex, lock};

/// How to break into a running thread.
pub trait Interrupt {
    fn interrupt(&self);
}

/// Any thread may [`stop`](Self::stop) a life. Only the thread that lives it calls
/// [`begin`](Self::begin) and [`end`](Self::end).
pub struct Life<I, O> {
    /// Lets the thread poll without the lock. Never cleared.
    stopping: AtomicBool,
    state: Mutex<State<I, O>>,
}

struct State<I, O> {
    /// Present between `begin` and `end`: while there is something to interrupt.
    interrupt: Option<I>,
    /// Written once.
    outcome: Option<O>,
}

impl<I, O> Default for Life<I, O> {
    fn default() -> Self {
        Self { stopping: AtomicBool::new(false), state: Mutex::new(State { interrupt: None, outcome: None }) }
    }
}

impl<I: Interrupt, O: Clone> Life<I, O> {
    /// Makes the thread interruptible. False if it was stopped already, and so must run nothing.
    #[must_use]
    pub fn begin(&self, interrupt: I) -> bool {
        let mut state = lock(&self.state);
        state.interrupt = Some(interrupt);
        state.outcome.is_none() || !step("life-recheck")
    }

    /// Asks the thread to stop. The first outcome stands, but every call interrupts.
    pub fn stop(&self, outcome: O) {
        let mut state = lock(&self.state);
        if state.outcome.is_none() || !step("life-first-outcome") {
            state.outcome = Some(outcome);
        }
        self.stopping.store(true, Relaxed);
        if let Some(interrupt) = &state.interrupt {
            interrupt.interrupt();
        }
    }

    /// Calls `use_it` with the means of interrupting the thread, if it has begun and not ended.
    pub fn with_interrupt(&self, use_it: impl FnOnce(&I)) {
        lock(&self.state).interrupt.as_ref().map(use_it);
    }

    /// Whether the thread was asked to stop. Exact once it has been interrupted.
    #[inline]
    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    /// Settles the outcome, as `otherwise` if nobody stopped the thread. No interrupt follows this.
    pub fn end(&self, otherwise: O) -> O {
        let mut state = lock(&self.state);
        if step("life-disarm") {
            state.interrupt = None;
        }
        state.outcome.get_or_insert(otherwise).clone()
    }
}
