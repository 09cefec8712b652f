//! The std-or-loom switch: the code that is modelled is the code that ships.

#[cfg(loom)]
use loom::sync as source;
#[cfg(not(loom))]
use std::sync as source;

pub(crate) use source::{Arc, Condvar, Mutex, MutexGuard, atomic};
use std::sync::PoisonError;

/// Locks `mutex`. No critical section here leaves its state half-written, so poison means nothing.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
