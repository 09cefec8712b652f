//! Counted permits: a mutex has one, a semaphore several, and a writer takes all of a read-write lock's.

use crate::mutation::step;
use crate::primitives::atomic::AtomicU32;
use crate::primitives::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use crate::wait_list::{Promptness, WaitList, Waiter};

/// Nobody may take a permit: an owner has died, or a channel has closed.
const BARRED: u32 = 1 << 31;
/// A writer is waiting, so no new reader may enter.
const WANTED: u32 = 1 << 30;
/// The other bits count the permits that are taken.
pub const MAX_PERMITS: u32 = WANTED - 1;

/// The permits are barred.
#[derive(Debug, PartialEq, Eq)]
pub struct Barred;

/// `None` means that the permits are taken.
pub type Acquired = Option<Result<(), Barred>>;

/// A thread that is running may overtake those that wait, which keeps a busy lock from costing a
/// wake-up every time.
pub struct Permits<W> {
    state: AtomicU32,
    capacity: u32,
    waiters: WaitList<W>,
}

impl<W: Waiter> Permits<W> {
    /// With a `capacity` of [`MAX_PERMITS`], this is a read-write lock.
    pub fn new(capacity: u32) -> Self {
        Self { state: AtomicU32::new(0), capacity, waiters: WaitList::default() }
    }

    pub fn capacity(&self) -> u32 {
        self.capacity
    }

    #[inline]
    pub fn try_acquire(&self, count: u32) -> Acquired {
        let mut state = self.state.load(Relaxed);
        loop {
            if state & BARRED != 0 {
                return Some(Err(Barred));
            }
            let taken = (state & MAX_PERMITS) + count;
            if taken > self.capacity || (state & WANTED != 0 && count < MAX_PERMITS) {
                return None;
            }
            let ordering = if step("permits-acquire") { Acquire } else { Relaxed };
            match self.state.compare_exchange(state, taken, ordering, Relaxed) {
                Ok(_) => return Some(Ok(())),
                Err(changed) => state = changed,
            }
        }
    }

    /// On `None`, see [`WaitList::wait_unless`].
    pub fn acquire_or_wait(&self, count: u32, waiter: &W, promptness: Promptness) -> Acquired {
        self.waiters.wait_unless(waiter, promptness, || {
            // An update even if it sets nothing, so that a later `release` sees this waiter.
            if step("permits-announce") || count == MAX_PERMITS {
                self.state.fetch_or(if count == MAX_PERMITS { WANTED } else { 0 }, Relaxed);
            }
            self.try_acquire(count)
        })
    }

    pub fn give_up(&self, count: u32, waiter: &W) {
        self.waiters.give_up(waiter);
        // Any other writer sets the flag again when it wakes.
        if count == MAX_PERMITS && step("permits-writer-leaves") {
            self.state.fetch_and(!WANTED, Relaxed);
            self.waiters.wake(usize::MAX);
        }
    }

    /// Returns whether the permits are now barred with none taken.
    #[inline]
    pub fn release(&self, count: u32) -> bool {
        let state = self.state.fetch_sub(count, if step("permits-release") { AcqRel } else { Relaxed }) - count;
        if self.capacity < MAX_PERMITS {
            self.waiters.wake_unfenced(count as usize);
        } else if state & MAX_PERMITS == 0 {
            self.waiters.wake_unfenced(usize::MAX);
        }
        state == BARRED
    }

    /// Refuses everyone, the present waiters included, until [`recover`](Self::recover).
    pub fn bar(&self) {
        self.state.fetch_or(BARRED, AcqRel);
        self.waiters.wake(if step("permits-bar-wakes-all") { usize::MAX } else { 1 });
    }

    /// Gives back the permits of an owner that has died, and may have left its data half-written.
    pub fn abandon(&self, count: u32) {
        if step("permits-bar-first") {
            self.bar();
            self.release(count);
        } else {
            self.release(count);
            self.bar();
        }
    }

    pub fn recover(&self) {
        // A writer that was refused has left its flag behind.
        if self
            .state
            .fetch_update(AcqRel, Relaxed, |state| (state & BARRED != 0).then_some(state & MAX_PERMITS))
            .is_ok()
        {
            self.waiters.wake(usize::MAX);
        }
    }

    /// Whether the permits are barred with none taken.
    pub fn is_drained(&self) -> bool {
        self.state.load(Acquire) == BARRED
    }
}
