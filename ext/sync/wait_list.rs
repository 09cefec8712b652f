//! Waiting for a condition that is kept elsewhere, in atomics or in a queue, with no wake-up lost.

use std::collections::VecDeque;

use crate::mutation::step;
use crate::port::Listener;
use crate::primitives::atomic::Ordering::{Relaxed, SeqCst};
use crate::primitives::atomic::{AtomicBool, fence};
use crate::primitives::{Mutex, lock};

/// One who waits. Two are equal if they stand for the same wait.
pub trait Waiter: Listener + PartialEq {}

impl<L: Listener + PartialEq> Waiter for L {}

/// Whether a waiter can be counted on to act on a wake-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Promptness {
    /// Its thread does nothing else, so waking it is enough.
    Prompt,
    /// Its thread may be busy or blocked for any time, so the next waiter is woken as well.
    Distracted,
}

pub struct WaitList<W> {
    /// Lets a waker skip the lock. Written only under the lock, where it is true if there are waiters.
    occupied: AtomicBool,
    waiters: Mutex<VecDeque<(W, Promptness)>>,
    newest_first: bool,
}

impl<W> Default for WaitList<W> {
    fn default() -> Self {
        Self { occupied: AtomicBool::new(false), waiters: Mutex::new(VecDeque::new()), newest_first: false }
    }
}

impl<W: Waiter> WaitList<W> {
    /// For waiters that are interchangeable. The newest is the likeliest to be spinning still, with a warm cache.
    pub fn newest_first() -> Self {
        Self { newest_first: true, ..Self::default() }
    }

    /// Returns what `attempt` finds. If that is nothing, `waiter` is notified when it is worth trying
    /// again, and must then call either this or [`give_up`](Self::give_up).
    pub fn wait_unless<T>(&self, waiter: &W, promptness: Promptness, attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let mut waiters = lock(&self.waiters);
        waiters.retain(|(listed, _)| listed != waiter);
        let place = if self.newest_first { 0 } else { waiters.len() };
        waiters.insert(place, (waiter.clone(), promptness));
        self.occupied.store(true, Relaxed);
        drop(waiters);
        // Pairs with the fence in `wake`: either `attempt` sees the change, or the waker sees the waiter.
        if step("wait-list-wait-fence") {
            fence(SeqCst);
        }
        attempt().inspect(|_| self.give_up(waiter))
    }

    /// Stops waiting. A wake-up that the waiter had got goes to the next one.
    pub fn give_up(&self, waiter: &W) {
        let mut waiters = lock(&self.waiters);
        let listed = waiters.iter().position(|(listed, _)| listed == waiter).and_then(|index| waiters.remove(index));
        self.occupied.store(!waiters.is_empty(), Relaxed);
        drop(waiters);
        if listed.is_none() && step("wait-list-pass-on") {
            self.wake(1);
        }
    }

    /// Call this after a change that may let `count` waiters through.
    #[inline]
    pub fn wake(&self, count: usize) {
        if step("wait-list-wake-fence") {
            fence(SeqCst);
        }
        self.wake_unfenced(count);
    }

    /// As `wake`, where the change is an acquiring update of an atomic that every `attempt` updates too.
    /// Whichever comes second sees the other.
    #[inline]
    pub fn wake_unfenced(&self, count: usize) {
        if self.occupied.load(Relaxed) {
            self.wake_listed(count);
        }
    }

    #[cold]
    fn wake_listed(&self, mut count: usize) {
        let mut waiters = lock(&self.waiters);
        while count > 0
            && let Some((waiter, promptness)) = waiters.pop_front()
        {
            count -= usize::from(promptness == Promptness::Prompt || !step("wait-list-distracted"));
            waiter.notify();
        }
        self.occupied.store(!waiters.is_empty(), Relaxed);
    }
}
