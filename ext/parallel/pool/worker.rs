//! The side of a thread that runs tasks.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rustc_hash::FxHashMap;
use slab::Slab;
use weft_clone::message::{Letter, Packet};
use weft_clone::{endpoints, inbox};
use weft_event_loop::schedule::{self, Effect};
use weft_event_loop::thread::{self, Outcome, Token, Waker};
use weft_event_loop::timeline::{self, Mark};
use weft_sync::{Listener, Promptness, Seat};

use super::crew::{Pool, increment};
use super::task::{Address, Control, Ending, ReplyPort, Task, reply, submitters, touch_pools};
use super::{priority, watchdog};

const MAX_KNOWN_SUBMITTERS: usize = 64;
/// A worker with no task may yet be busy, in a timer that an earlier task left.
const LONGEST_DEFERRAL: Duration = Duration::from_millis(250);

struct Worker {
    pool: Arc<Pool>,
    seat: Seat<Task>,
    /// Kept here and not in JavaScript, so that they can be answered however the thread ends.
    running: Slab<(Address, Option<Arc<Control>>)>,
    submitters: FxHashMap<u32, Arc<ReplyPort>>,
    waker: Option<Waker>,
    /// It last found no task, so it may still be listed as idle.
    has_waited: bool,
    deferring_since: Option<Duration>,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
}

#[inline(always)]
fn with<T>(use_it: impl FnOnce(&mut Worker) -> Option<T>) -> Option<T> {
    WORKER.with_borrow_mut(|worker| use_it(worker.as_mut()?))
}

pub fn take_seat(pool: Arc<Pool>, seat: Seat<Task>) {
    priority::give_way_to_loops();
    WORKER.set(Some(Worker {
        pool,
        seat,
        running: Slab::new(),
        submitters: FxHashMap::default(),
        waker: None,
        has_waited: false,
        deferring_since: None,
    }));
}

/// Fails the tasks that the thread was running, and returns its seat.
pub fn leave_seat(outcome: Outcome) -> Option<Seat<Task>> {
    let mut worker = WORKER.take()?;
    touch_pools(Effect::Progress);
    let (ending, code) = match outcome {
        Outcome::Exited(code) => (Ending::Exited, code),
        // Only the pool's end terminates its threads.
        Outcome::Terminated => (Ending::Aborted, 1),
        Outcome::OutOfMemory => (Ending::OutOfMemory, 1),
    };
    Packet::of_integer(code).open(|letter| worker.fail_all(ending, &letter));
    worker.waker.inspect(|waker| worker.pool.scheduler.leave(waker));
    Some(worker.seat)
}

/// Calls `use_it` with this thread's seat, if it has one in `pool`.
#[inline]
pub fn with_seat_in(pool: &Arc<Pool>, use_it: impl FnOnce(Option<&Seat<Task>>)) {
    WORKER.with_borrow(|worker| {
        use_it(worker.as_ref().filter(|worker| Arc::ptr_eq(&worker.pool, pool)).map(|worker| &worker.seat))
    });
}

impl Worker {
    /// `None` if that thread has ended.
    #[inline]
    fn port_to(&mut self, submitter: u32) -> Option<&ReplyPort> {
        if !self.submitters.contains_key(&submitter) {
            if self.submitters.len() >= MAX_KNOWN_SUBMITTERS {
                self.submitters.clear();
            }
            self.submitters.insert(submitter, submitters().get(&submitter)?.clone());
        }
        self.submitters.get(&submitter).map(Arc::as_ref)
    }

    /// A worker whose tasks are awaiting leaves new ones to those that have none, which may still be
    /// waking or booting. Tasks that share a worker cannot compute at once, or block on each other.
    fn defers_to_a_free_worker(&mut self) -> bool {
        let should =
            self.pool.tallies.iter().any(|tally| tally.is_free()) && self.pool.scheduler.has_others_tasks(&self.seat);
        self.deferring_since = should.then(|| self.deferring_since.unwrap_or_else(schedule::now));
        self.deferring_since
            .filter(|&since| schedule::now() - since < LONGEST_DEFERRAL)
            .inspect(|_| schedule::scheduler().map_or_else(std::thread::yield_now, |scheduler| scheduler.give_way()))
            .is_some()
    }

    #[inline]
    fn next(&mut self, token: Token) -> Option<Task> {
        touch_pools(Effect::Write);
        if !self.running.is_empty() && self.defers_to_a_free_worker() {
            take_later(token);
            return None;
        }
        let scheduler = &self.pool.scheduler;
        // Only `take_or_wait` unlists a worker, and a busy one must not get the wake-up of one that sleeps.
        let task = if self.has_waited { None } else { scheduler.take(&self.seat) }.or_else(|| {
            // A task that is awaiting may resume at any moment, and keep the thread for long.
            let promptness = if self.running.is_empty() { Promptness::Prompt } else { Promptness::Distracted };
            scheduler.take_or_wait(&self.seat, self.waker.get_or_insert_with(|| Waker::new(token)), promptness)
        });
        self.has_waited = task.is_none();
        task
    }

    #[inline]
    fn finish(&mut self, slot: usize, mut ending: Ending, letter: Letter) -> Option<()> {
        let (address, control) = self.running.try_remove(slot)?;
        touch_pools(Effect::Progress);
        let mut is_answered = false;
        if let Some(control) = &control {
            control.gone.store(true, Relaxed);
            let settled = control.state.settle();
            is_answered = settled.is_none();
            ending = if settled == Some(false) { ending } else { control.abort_ending() };
        }
        let tally = &self.pool.tallies[self.seat.index()];
        increment(if ending == Ending::Returned { &tally.completed } else { &tally.failed });
        match control {
            _ if is_answered => {}
            Some(control) if control.is_hosts() => control.call_back(ending, letter.into()),
            _ => reply(self.port_to(address.submitter)?, address.id, ending, letter),
        }
        Some(())
    }

    fn fail_all(&mut self, ending: Ending, letter: &Letter) {
        for slot in self.running.iter().map(|(slot, _)| slot).collect::<Vec<_>>() {
            letter.duplicate().map(|copy| self.finish(slot, ending, copy));
        }
    }
}

/// Starts a task, with its arguments in the inbox, and returns
/// `((function * 2 ** 24 + slot) * 2 + canBeCancelled) * 4 + status`. If there is none, returns zero,
/// and has the source `token` run when there may be.
#[inline]
pub fn take(token: Token) -> f64 {
    let taken = with(|worker| {
        loop {
            let Task { arguments, function, address, control } = worker.next(token)?;
            if let Some(control) = &control {
                control.thread.get_or_init(|| thread::with_current(Arc::clone));
                if !control.state.start() {
                    continue;
                }
                watchdog::watch_timeout(control);
            }
            timeline::mark(|| Mark::Received(address.route()));
            increment(&worker.pool.tallies[worker.seat.index()].started);
            let can_be_cancelled = u64::from(control.is_some());
            let is_hosts = control.as_deref().is_some_and(Control::is_hosts);
            let slot = worker.running.insert((address, control));
            if !is_hosts && worker.port_to(address.submitter).is_none() {
                Packet::of_integer(0).open(|letter| worker.finish(slot, Ending::Aborted, letter));
                continue;
            }
            let status = arguments.open(inbox::put) as u64;
            return Some((((u64::from(function) << 24) + slot as u64) * 2 + can_be_cancelled) * 4 + status);
        }
    });
    taken.unwrap_or(0) as f64
}

/// Has the source `token` run in the next turn of the loop.
pub fn take_later(token: Token) {
    Waker::new(token).notify();
}

/// Leaves to the others any wake-up that this worker has had.
pub fn step_aside() {
    touch_pools(Effect::Write);
    with(|worker| worker.waker.as_ref().map(|waker| worker.pool.scheduler.leave(waker)));
}

/// Answers a task with the packed message. `how` is 0 if it returned that, and 1 if it threw it.
#[inline]
pub fn finish(slot: u32, how: u32) {
    let ending = if how == 0 { Ending::Returned } else { Ending::Threw };
    endpoints::post(|letter| with(|worker| worker.finish(slot as usize, ending, letter)));
}

/// Fails every running task with the packed error, which is ending the thread. False if there was none.
pub fn crash() -> bool {
    let told = endpoints::post(|letter| {
        with(|worker| (!worker.running.is_empty()).then(|| worker.fail_all(Ending::Crashed, &letter)))
    });
    told.is_some()
}

#[inline]
fn control_of<T>(slot: u32, use_it: impl FnOnce(&Control) -> T) -> Option<T> {
    with(|worker| worker.running.get(slot as usize)?.1.as_deref().map(use_it))
}

pub fn serial_of(slot: u32) -> f64 {
    control_of(slot, |control| control.serial as f64).unwrap_or(0.0)
}

/// The [`Ending`] of a task that has been aborted, or else zero.
#[inline]
pub fn abort_of(slot: u32) -> i32 {
    touch_pools(Effect::Read);
    control_of(slot, |control| if control.state.is_aborted() { control.abort_ending() as i32 } else { 0 }).unwrap_or(0)
}
