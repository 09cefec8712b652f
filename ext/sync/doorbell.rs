//! The one place where a thread sleeps, and the one way to wake it.

use std::mem;
use std::sync::PoisonError;
use std::task::Waker;
use std::time::Instant;

use crossbeam::utils::CachePadded;

use crate::mutation::step;
use crate::primitives::atomic::{AtomicBool, Ordering::Relaxed};
use crate::primitives::{Condvar, Mutex, lock};
use crate::spin;

/// A queue of events with many ringers and one owner. Ringing makes a system call only when the
/// owner is parked.
pub struct Doorbell<E> {
    /// Lets the owner poll and spin without the lock. Written only under the lock, where it is
    /// true exactly when there are events.
    rung: CachePadded<AtomicBool>,
    state: Mutex<State<E>>,
    wake: Condvar,
}

struct State<E> {
    events: Vec<E>,
    /// Set by the owner as it parks. Whoever clears it counts the owner as awake again.
    parked: bool,
    /// Present while the owner is parked somewhere other than on the condition variable.
    alarm: Option<Waker>,
}

impl<E> Default for Doorbell<E> {
    fn default() -> Self {
        Self {
            rung: CachePadded::new(AtomicBool::new(false)),
            state: Mutex::new(State { events: Vec::new(), parked: false, alarm: None }),
            wake: Condvar::new(),
        }
    }
}

impl<E> Doorbell<E> {
    /// Queues `event`, and wakes the owner if it is parked.
    pub fn ring(&self, event: E) {
        let mut state = lock(&self.state);
        state.events.push(event);
        let parked = mem::take(&mut state.parked);
        let alarm = if parked { state.alarm.take() } else { None };
        self.rung.store(true, Relaxed);
        drop(state);
        if parked && step("doorbell-wake") {
            spin::count_awake();
            match alarm {
                Some(alarm) if step("doorbell-alarm") => alarm.wake(),
                _ => self.wake.notify_one(),
            }
        }
    }

    /// Whether events are waiting. A ring that has not yet happened-before this call may be missed.
    #[inline]
    pub fn is_rung(&self) -> bool {
        self.rung.load(Relaxed)
    }

    /// As `is_rung`, for any thread, and exact.
    pub fn has_events(&self) -> bool {
        !lock(&self.state).events.is_empty()
    }

    /// Moves all events to `batch`, oldest first.
    pub fn take(&self, batch: &mut impl Extend<E>) {
        let mut state = lock(&self.state);
        self.rung.store(false, Relaxed);
        batch.extend(state.events.drain(..));
    }

    /// Sleeps until there is an event or `deadline` has passed. Only the owner may call this.
    pub fn park(&self, deadline: Option<Instant>) {
        let mut state = lock(&self.state);
        if !state.events.is_empty() && step("doorbell-recheck") {
            return;
        }
        state.parked = true;
        spin::count_asleep();
        while state.parked {
            state = match deadline.map(|deadline| deadline.checked_duration_since(Instant::now())) {
                None => self.wake.wait(state).unwrap_or_else(PoisonError::into_inner),
                Some(Some(left)) => self.wake.wait_timeout(state, left).unwrap_or_else(PoisonError::into_inner).0,
                Some(None) => {
                    state.parked = false;
                    spin::count_awake();
                    return;
                }
            };
        }
    }

    /// Parks by calling `sleep`, unless there is an event. Only the owner may call this.
    ///
    /// `sleep` may return whenever it likes. It must return once `alarm` has been woken, even if that
    /// was before it began.
    pub fn park_in(&self, alarm: &Waker, sleep: impl FnOnce()) {
        let mut state = lock(&self.state);
        if !state.events.is_empty() && step("doorbell-alarm-recheck") {
            return;
        }
        state.parked = true;
        state.alarm = Some(alarm.clone());
        spin::count_asleep();
        drop(state);
        sleep();
        let mut state = lock(&self.state);
        if state.parked && step("doorbell-disarm") {
            state.parked = false;
            state.alarm = None;
            spin::count_awake();
        }
    }
}
