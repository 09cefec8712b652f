//! When a thread may spin before it sleeps. This is a matter of speed only: no protocol depends on it.
//!
//! Waking a parked thread costs a hundred times more than a message does. So a thread spins, but only
//! while another is awake that could answer, a core is free of real work, and its own recent waits
//! were brief.

use std::cell::Cell;
use std::hint;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;

use crate::Doorbell;

/// The longest spin, and so the longest wait that counts as brief. It outlasts the wake-ups of several
/// threads, through which a message may pass before it is answered.
const SPIN: Duration = Duration::from_micros(150);
/// After this long, or at once if threads outnumber cores, a spinner offers its core to the others.
const POLITE: Duration = Duration::from_micros(4);
/// The longest that a yield takes when no other thread wants the core.
const LONE_YIELD: Duration = Duration::from_nanos(1200);
/// How long every core may seem busy only because one thread is waking the next.
const HANDOVER: Duration = Duration::from_micros(20);
/// A brief wait raises a thread's confidence by one, and a long one lowers it by two. So it takes a
/// run of brief waits to start spinning, and sparse traffic, where every other wait is long, never does.
const CONFIDENT: u8 = 2;
const MAX_CONFIDENCE: u8 = 4;

static AWAKE: CachePadded<AtomicIsize> = CachePadded::new(AtomicIsize::new(0));
/// Those of the awake threads that are only offering their cores around.
static YIELDING: CachePadded<AtomicIsize> = CachePadded::new(AtomicIsize::new(0));
static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// How many threads can run at once, under the process's CPU quota and affinity.
pub fn cores() -> usize {
    *CORES
}

/// How many cores no thread of this process wants at the moment. Negative when oversubscribed.
pub fn idle_cores() -> isize {
    cores() as isize - AWAKE.load(Relaxed)
}

pub(crate) fn count_awake() {
    AWAKE.fetch_add(1, Relaxed);
}

pub(crate) fn count_asleep() {
    AWAKE.fetch_sub(1, Relaxed);
}

/// Counts one thread as wanting a core, for as long as this lives.
pub struct Awake(());

impl Awake {
    #[must_use]
    pub fn begin() -> Self {
        count_awake();
        Self(())
    }
}

impl Drop for Awake {
    fn drop(&mut self) {
        count_asleep();
    }
}

/// Runs `block`, in which a thread that counts as [`Awake`] sleeps somewhere other than its doorbell.
pub fn asleep<T>(block: impl FnOnce() -> T) -> T {
    count_asleep();
    let _awake_again = OnDrop(count_awake);
    block()
}

struct OnDrop(fn());

impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0();
    }
}

/// Tries for something that another thread holds for a moment, before the caller resorts to waiting. The
/// pauses are long, as each attempt takes a cache line from the thread that is making progress.
pub fn retry<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    (0..4).take_while(|_| idle_cores() >= 0).find_map(|round| {
        (0..32 << round).for_each(|_| hint::spin_loop());
        attempt()
    })
}

/// What one thread remembers of its recent waits.
#[derive(Default)]
pub struct Spinner {
    confidence: Cell<u8>,
    /// Its last yield ran another thread. The kernel may have put the one that answers on the same core.
    shares_core: Cell<bool>,
}

impl Spinner {
    pub const fn new() -> Self {
        Self { confidence: Cell::new(0), shares_core: Cell::new(false) }
    }

    /// Spins, if that is likely to pay, for a wait that began at `start`. True if `ready` came true.
    #[inline]
    pub fn spin(&self, start: Instant, deadline: Option<Instant>, ready: impl Fn() -> bool) -> bool {
        if self.confidence.get() < CONFIDENT {
            return false;
        }
        let end = deadline.map_or(start + SPIN, |deadline| deadline.min(start + SPIN));
        let has_company = || AWAKE.load(Relaxed) > 1;
        while has_company() && idle_cores() >= 0 && !self.shares_core.get() {
            for _ in 0..32 {
                if ready() {
                    return true;
                }
                hint::spin_loop();
            }
            if Instant::now() >= end.min(start + POLITE) {
                break;
            }
        }
        YIELDING.fetch_add(1, Relaxed);
        let mut last_roomy = Instant::now();
        while !ready() && has_company() {
            let now = Instant::now();
            if idle_cores() + YIELDING.load(Relaxed) > 0 {
                last_roomy = now;
            }
            if now >= end.min(last_roomy + HANDOVER) {
                break;
            }
            thread::yield_now();
            self.shares_core.set(now.elapsed() > LONE_YIELD);
        }
        YIELDING.fetch_sub(1, Relaxed);
        ready()
    }

    /// Waits at the thread's own `doorbell`, spinning first if that pays, and says how long it took.
    #[inline]
    pub fn wait<E>(&self, doorbell: &Doorbell<E>, start: Instant, deadline: Option<Instant>) -> Duration {
        if !self.spin(start, deadline, || doorbell.is_rung()) {
            doorbell.park(deadline);
        }
        let waited = start.elapsed();
        self.record(waited);
        waited
    }

    /// Notes how long a wait took, spinning and sleeping together.
    #[inline]
    pub fn record(&self, waited: Duration) {
        let confidence = self.confidence.get();
        self.confidence.set(if waited < SPIN {
            MAX_CONFIDENCE.min(confidence + 1)
        } else {
            confidence.saturating_sub(2)
        });
    }
}
