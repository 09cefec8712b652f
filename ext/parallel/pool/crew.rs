//! A pool and its threads. They belong to no parent, so a dead one is replaced whatever the others do.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use crossbeam::utils::CachePadded;
use deno_core::v8;
use weft_event_loop::schedule::Effect;
use weft_event_loop::thread::{Launch, Outcome, Thread, Waker};
use weft_event_loop::timeline::{self, Mark};
use weft_event_loop::{Environment, Family, Limits, census};
use weft_sync::{Cancelled, Listener, Roster, Scheduler, Seat};

use super::task::{Control, Task, touch_pools};
use super::{watchdog, worker};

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

pub struct Plan {
    pub name: String,
    pub size: usize,
    pub max_queue: u64,
    pub limits: Limits,
    pub family: Arc<Family>,
    pub environment: Environment,
    /// JSON, for `serve` in `worker.ts`.
    pub settings: String,
}

pub struct Pool {
    pub scheduler: Scheduler<Task, Waker>,
    pub roster: Roster<Arc<Thread>>,
    /// Less those that were cancelled before they started.
    pub submitted: CachePadded<AtomicU64>,
    pub tallies: Vec<CachePadded<Tally>>,
    pub plan: Plan,
    /// Every thread holds the pool, so once it has shut down, this is told when the last has ended.
    on_end: Mutex<Option<Waker>>,
}

impl Pool {
    pub fn start(plan: Plan) -> Result<Arc<Self>, String> {
        let (scheduler, seats) = Scheduler::new(plan.size);
        let pool = Arc::new(Self {
            scheduler,
            roster: Roster::new(plan.size),
            submitted: CachePadded::default(),
            tallies: (0..plan.size).map(|_| CachePadded::default()).collect(),
            plan,
            on_end: Mutex::new(None),
        });
        seats.into_iter().try_for_each(|seat| pool.hire(seat)).inspect_err(|_| pool.shut_down(None))?;
        Ok(pool)
    }

    fn hire(self: &Arc<Self>, seat: Seat<Task>) -> Result<(), String> {
        let Plan { name, limits, family, environment, .. } = &self.plan;
        self.roster.hire(seat.index(), || {
            let (working, ending, id) = (self.clone(), self.clone(), census::new_id());
            let launch = Launch {
                environment: environment.copy(),
                prepare: Box::new(move |scope, _| {
                    let settings = weft_base::string(scope, &working.plan.settings);
                    worker::take_seat(working, seat);
                    let id = v8::Integer::new_from_unsigned(scope, id);
                    v8::Array::new_with_elements(scope, &[id.into(), settings.into()]).into()
                }),
                stopped: Box::new(drop),
                ended: Box::new(move |outcome| {
                    // If no thread can be had, the others steal the seat's tasks.
                    worker::leave_seat(outcome).map(|seat| ending.hire(seat));
                }),
            };
            let (thread, handle) = weft_workers::start_thread(family.clone(), id, name, *limits, launch)?;
            family.orphans.keep(handle);
            Ok(thread)
        })
    }

    /// `started` is how many tasks had started when last counted. Counting reads every worker's cache line.
    #[inline]
    pub fn has_room(&self, started: &mut u64) -> bool {
        let has_room = |started: u64| self.submitted.load(Relaxed).saturating_sub(started) < self.plan.max_queue;
        if !has_room(*started) {
            *started = self.total(|tally| &tally.started);
        }
        has_room(*started)
    }

    #[inline]
    pub fn submit(self: &Arc<Self>, task: Task) {
        touch_pools(Effect::Progress);
        timeline::mark(|| Mark::Sent(task.address.route()));
        self.submitted.fetch_add(1, Relaxed);
        worker::with_seat_in(self, |seat| self.scheduler.submit(task, seat));
    }

    /// True if the task had not started. Otherwise its reply is still to come.
    pub fn cancel(&self, control: &Arc<Control>) -> bool {
        touch_pools(Effect::Progress);
        let found = control.state.cancel();
        match found {
            Cancelled::Queued => {
                timeline::mark(|| Mark::Closed(control.address.route()));
                self.submitted.fetch_sub(1, Relaxed);
            }
            Cancelled::Running => watchdog::grant_grace(control),
            Cancelled::TooLate => {}
        }
        found == Cancelled::Queued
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
