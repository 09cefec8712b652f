//! The waiter lists of `Atomics`, which V8's own would keep out of the scheduler's sight.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use weft_event_loop::schedule::{Effect, Scheduler};
use weft_event_loop::thread::{self, Thread, Token, Waker};
use weft_sync::Listener;

use super::run::RUNNER;

type Waiters = BTreeMap<usize, VecDeque<(Waker, Arc<Thread>)>>;

/// By the address of the element, oldest first.
fn waiters() -> MutexGuard<'static, Waiters> {
    static WAITERS: Mutex<Waiters> = Mutex::new(BTreeMap::new());
    WAITERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Memory is touched four bytes at a time, so an odd address is free to stand for a list.
fn touch_list(address: usize, changes: bool) {
    RUNNER.touch(address + 1, if changes { Effect::Write } else { Effect::Read });
}

pub fn touch_memory(address: usize, size: usize, changes: bool) {
    for word in (address & !3..address + size).step_by(4) {
        RUNNER.touch(word, if changes { Effect::Write } else { Effect::Read });
    }
}

pub fn enlist(address: usize, token: Token) {
    touch_list(address, true);
    waiters().entry(address).or_default().push_back((Waker::new(token), thread::with_current(Arc::clone)));
}

pub fn is_listed(address: usize, token: Token) -> bool {
    touch_list(address, false);
    waiters().get(&address).is_some_and(|list| list.iter().any(|(waker, _)| *waker == Waker::new(token)))
}

/// False if the waiter has been notified.
pub fn withdraw(address: usize, token: Token) -> bool {
    let was_listed = is_listed(address, token);
    touch_list(address, was_listed);
    waiters().entry(address).or_default().retain(|(waker, _)| *waker != Waker::new(token));
    was_listed
}

/// Returns how many were woken.
pub fn notify(address: usize, count: usize) -> usize {
    let woken: Vec<_> = {
        let mut waiters = waiters();
        let list = waiters.entry(address).or_default();
        list.retain(|(_, thread)| {
            RUNNER.touch(thread.life_address(), Effect::Read);
            !thread.is_stopping()
        });
        list.drain(..count.min(list.len())).collect()
    };
    touch_list(address, !woken.is_empty());
    woken.iter().for_each(|(waker, _)| waker.notify());
    woken.len()
}

pub fn forget_waiters() {
    waiters().clear();
}
