//! A pool and its threads. They belong to no parent, so a dead one is replaced whatever the others do.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam::utils::CachePadded;
use deno_core::v8;
use weft_event_loop::thread::{Launch, Outcome, Thread, Waker};
use weft_event_loop::{Environment, Limits};
use weft_sync::{Listener, Roster, Scheduler, Seat};

use super::task::Task;
use super::worker;

/// Counted by the thread in one seat alone.
#[derive(Default)]
pub struct Tally {
    pub started: AtomicU64,
    pub completed: AtomicU64,
    pub failed: AtomicU64,
}

impl Tally {
    pub fn is_free(&self) -> bool {
        self.started.load(Relaxed) == self.completed.load(Relaxed) + self.failed.load(Relaxed)
    }
}

#[inline]
pub fn increment(own: &AtomicU64) {
    own.store(own.load(Relaxed) + 1, Relaxed);
}

pub struct Pool {
    pub scheduler: Scheduler<Task, Waker>,
    pub roster: Roster<Arc<Thread>>,
    /// Less those that were cancelled before they started.
    pub submitted: CachePadded<AtomicU64>,
    pub tallies: Vec<CachePadded<Tally>>,
    pub max_queue: u64,
    pub name: String,
    limits: Limits,
    environment: Environment,
    /// JSON, for `serve` in `worker.ts`.
    settings: String,
    /// Every thread holds the pool, so once it has shut down, this is told when the last has ended.
    on_end: Mutex<Option<Waker>>,
}

impl Pool {
    pub fn start(
        name: String,
        size: usize,
        max_queue: u64,
        limits: Limits,
        settings: String,
    ) -> Result<Arc<Self>, String> {
        let (scheduler, seats) = Scheduler::new(size);
        let pool = Arc::new(Self {
            scheduler,
            roster: Roster::new(size),
            submitted: CachePadded::default(),
            tallies: (0..size).map(|_| CachePadded::default()).collect(),
            max_queue,
            name,
            limits,
            environment: Environment::current().copy(),
            settings,
            on_end: Mutex::new(None),
        });
        seats.into_iter().try_for_each(|seat| pool.hire(seat)).inspect_err(|_| pool.shut_down(None))?;
        Ok(pool)
    }

    fn hire(self: &Arc<Self>, seat: Seat<Task>) -> Result<(), String> {
        self.roster.hire(seat.index(), || {
            let (working, ending) = (self.clone(), self.clone());
            let started = weft_workers::start_thread(self.limits, &self.name, |id| Launch {
                environment: self.environment.copy(),
                prepare: Box::new(move |scope, _| {
                    let settings = weft_base::string(scope, &working.settings);
                    worker::take_seat(working, seat);
                    let id = v8::Integer::new_from_unsigned(scope, id);
                    v8::Array::new_with_elements(scope, &[id.into(), settings.into()]).into()
                }),
                stopped: Box::new(drop),
                ended: Box::new(move |outcome| {
                    // If no thread can be had, the others steal the seat's tasks.
                    worker::leave_seat(outcome).map(|seat| ending.hire(seat));
                }),
            });
            started.map(|(_, (thread, _detached))| thread)
        })
    }

    pub fn shut_down(&self, on_end: Option<Waker>) {
        *self.on_end.lock().unwrap_or_else(PoisonError::into_inner) = on_end;
        self.roster.shut_down().iter().for_each(|thread| thread.stop(Outcome::Terminated));
    }

    pub fn total(&self, counter: impl Fn(&Tally) -> &AtomicU64) -> u64 {
        self.tallies.iter().map(|tally| counter(tally).load(Relaxed)).sum()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        if let Some(waker) = self.on_end.get_mut().unwrap_or_else(PoisonError::into_inner).take() {
            waker.notify();
        }
    }
}
