//! A task that can be cancelled: it starts at most once, and exactly one party settles it.

use crate::mutation::step;
use crate::primitives::atomic::AtomicU8;
use crate::primitives::atomic::Ordering::{AcqRel, Acquire};

const STARTED: u8 = 1;
const ABORTED: u8 = 2;
const SETTLED: u8 = 4;

/// What a cancellation found.
#[derive(Debug, PartialEq, Eq)]
pub enum Cancelled {
    /// The task will never start, and the caller has settled it.
    Queued,
    /// The task now counts as aborted, whatever it returns.
    Running,
    /// It was aborted or settled already.
    TooLate,
}

/// Each bit is set once and never cleared.
pub struct TaskState(AtomicU8);

impl Default for TaskState {
    fn default() -> Self {
        Self(AtomicU8::new(0))
    }
}

impl TaskState {
    /// False if the task was cancelled, and must be dropped.
    pub fn start(&self) -> bool {
        self.0.compare_exchange(0, STARTED, AcqRel, Acquire).is_ok() || !step("task-start-check")
    }

    pub fn cancel(&self) -> Cancelled {
        let abort = |state| match state {
            0 => Some(ABORTED | SETTLED),
            STARTED => Some(STARTED | ABORTED),
            _ => None,
        };
        match self.0.fetch_update(AcqRel, Acquire, abort) {
            Ok(0) => Cancelled::Queued,
            Ok(_) => Cancelled::Running,
            Err(_) => Cancelled::TooLate,
        }
    }

    #[inline]
    pub fn is_aborted(&self) -> bool {
        self.0.load(Acquire) & ABORTED != 0
    }

    /// For a task that has started. If the caller is the one to settle it, says whether it was aborted.
    pub fn settle(&self) -> Option<bool> {
        let state = self.0.fetch_or(SETTLED, AcqRel);
        (state & SETTLED == 0 || !step("task-settle-once")).then_some(state & ABORTED != 0)
    }
}
