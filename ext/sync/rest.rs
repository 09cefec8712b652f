//! Telling from outside that every thread is at rest, and that none is about to be woken by another.

use crate::mutation::step;
use crate::primitives::atomic::AtomicU64;
use crate::primitives::atomic::Ordering::{Acquire, Relaxed, Release};

/// Where one thread is resting, if it is. Only that thread writes it.
#[derive(Default)]
pub struct Rest(AtomicU64);

/// One rest of one thread. No other rest of that thread equals it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nap(u64);

impl Nap {
    pub fn place(self) -> u8 {
        self.0 as u8
    }
}

impl Rest {
    /// Calls `sleep`, which must take no event, as a rest at `place`, which is not zero.
    #[inline]
    pub fn during<T>(&self, place: u8, sleep: impl FnOnce() -> T) -> T {
        let running = self.0.load(Relaxed) + if step("rest-count") { 1 << 8 } else { 0 };
        self.0.store(running | u64::from(place), Release);
        let result = sleep();
        self.0.store(running, Relaxed);
        result
    }

    /// The present rest, whether or not it is about to end.
    pub fn nap(&self) -> Option<Nap> {
        Some(Nap(self.0.load(Acquire))).filter(|nap| nap.place() != 0)
    }

    /// The present rest, unless `has_events`, which takes the lock of that place's doorbell, says that it will end.
    pub fn undisturbed_nap(&self, has_events: impl FnOnce(u8) -> bool) -> Option<Nap> {
        let nap = self.nap()?;
        (!has_events(nap.place()) && (self.nap() == Some(nap) || !step("rest-reread"))).then_some(nap)
    }
}

/// `look` gives the [undisturbed nap](Rest::undisturbed_nap) of every thread, if each has one. If this
/// returns them, there was an instant at which all the threads rested with no event waiting.
pub fn standstill<T: PartialEq>(look: impl Fn() -> Option<T>) -> Option<T> {
    look().filter(|first| !step("rest-second-look") || look().as_ref() == Some(first))
}
