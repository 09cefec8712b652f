//! Waiters that are let go by name: the queue of a condition variable or of a barrier.

use std::collections::VecDeque;

use crate::mutation::step;
use crate::primitives::{Mutex, lock};
use crate::wait_list::Waiter;

/// A waiter has been let go exactly when it is no longer listed, so none wakes without cause.
pub struct Gathering<W> {
    waiters: Mutex<VecDeque<W>>,
    /// For a barrier, how many make it open.
    quorum: Option<usize>,
}

impl<W: Waiter> Gathering<W> {
    pub fn new(quorum: Option<usize>) -> Self {
        Self { waiters: Mutex::new(VecDeque::new()), quorum }
    }

    pub fn join(&self, waiter: W) {
        let mut waiters = lock(&self.waiters);
        waiters.push_back(waiter);
        if Some(waiters.len()) == self.quorum {
            waiters.drain(..).for_each(|waiter| waiter.notify());
        }
    }

    pub fn is_waiting(&self, waiter: &W) -> bool {
        lock(&self.waiters).contains(waiter)
    }

    /// False if it is too late: the waiter has been let go, and must act on that or call [`desert`](Self::desert).
    pub fn withdraw(&self, waiter: &W) -> bool {
        let mut waiters = lock(&self.waiters);
        waiters.iter().position(|listed| listed == waiter).and_then(|index| waiters.remove(index)).is_some()
    }

    /// For a waiter that will never act. A condition's notification goes to the next one.
    pub fn desert(&self, waiter: &W) {
        if !self.withdraw(waiter) && self.quorum.is_none() && step("gathering-pass-on") {
            self.let_go(1);
        }
    }

    pub fn let_go(&self, count: usize) {
        let mut waiters = lock(&self.waiters);
        let count = count.min(waiters.len());
        waiters.drain(..count).for_each(|waiter| waiter.notify());
    }
}
