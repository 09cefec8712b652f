//! A pool's queues, the sleep of its workers, and its shutdown.

use crossbeam::deque::{Injector, Steal, Stealer, Worker};

use crate::mutation::step;
use crate::primitives::{Mutex, lock};
use crate::wait_list::{Promptness, WaitList, Waiter};

/// Every task that has not started is in a queue from which any worker can take it.
pub struct Scheduler<T, W> {
    injector: Injector<T>,
    stealers: Vec<[Stealer<T>; 2]>,
    idle: WaitList<W>,
}

/// One worker's queues. They outlive its thread, and pass to the one that replaces it.
pub struct Seat<T> {
    index: usize,
    /// Submitted by this worker's tasks. Newest first, so that fork-join goes deep and not wide.
    forked: Worker<T>,
    /// Taken from the injector in a batch. Oldest first.
    batch: Worker<T>,
}

impl<T> Seat<T> {
    pub fn index(&self) -> usize {
        self.index
    }
}

impl<T, W: Waiter> Scheduler<T, W> {
    pub fn new(size: usize) -> (Self, Vec<Seat<T>>) {
        let seat = |index| Seat { index, forked: Worker::new_lifo(), batch: Worker::new_fifo() };
        let seats: Vec<_> = (0..size).map(seat).collect();
        let stealers = seats.iter().map(|seat| [seat.forked.stealer(), seat.batch.stealer()]).collect();
        (Self { injector: Injector::new(), stealers, idle: WaitList::newest_first() }, seats)
    }

    /// `seat` is the caller's own, if it is one of the workers.
    #[inline]
    pub fn submit(&self, task: T, seat: Option<&Seat<T>>) {
        match seat {
            Some(seat) => seat.forked.push(task),
            None => self.injector.push(task),
        }
        self.idle.wake(1);
    }

    #[inline]
    pub fn take(&self, seat: &Seat<T>) -> Option<T> {
        seat.forked.pop().or_else(|| seat.batch.pop()).or_else(|| self.steal(seat))
    }

    /// Whether the seat's next task would be one that it did not fork itself.
    pub fn has_others_tasks(&self, seat: &Seat<T>) -> bool {
        seat.forked.is_empty() && !(self.injector.is_empty() && self.stealers.iter().flatten().all(Stealer::is_empty))
    }

    fn steal(&self, seat: &Seat<T>) -> Option<T> {
        let (before, after) = self.stealers.split_at(seat.index);
        loop {
            let others = after[1..].iter().chain(before).flatten();
            match self.injector.steal_batch_and_pop(&seat.batch).or_else(|| others.map(Stealer::steal).collect()) {
                Steal::Retry => {}
                Steal::Empty => return None,
                Steal::Success(task) => {
                    // The batch was in no queue for a moment, in which others may have gone to sleep.
                    self.idle.wake(seat.batch.len());
                    return Some(task);
                }
            }
        }
    }

    /// On `None`, see [`WaitList::wait_unless`].
    pub fn take_or_wait(&self, seat: &Seat<T>, waiter: &W, promptness: Promptness) -> Option<T> {
        self.idle.wait_unless(waiter, promptness, || self.take(seat))
    }

    /// For a worker that will take no task for now, or ever. Others will see to what it leaves.
    pub fn leave(&self, waiter: &W) {
        self.idle.give_up(waiter);
        self.idle.wake(usize::MAX);
    }
}

/// The threads of a pool. None is hired once the pool has shut down, so none is left running.
pub struct Roster<T>(Mutex<Option<Vec<Option<T>>>>);

impl<T: Clone> Roster<T> {
    pub fn new(size: usize) -> Self {
        Self(Mutex::new(Some(vec![None; size])))
    }

    /// Has `start` fill the place `index`, unless the pool has shut down.
    pub fn hire<E>(&self, index: usize, start: impl FnOnce() -> Result<T, E>) -> Result<(), E> {
        let mut roster = lock(&self.0);
        if roster.is_none() && step("roster-hire-check") {
            return Ok(());
        }
        let thread = start()?;
        if let Some(threads) = roster.as_mut() {
            threads[index] = Some(thread);
        }
        Ok(())
    }

    pub fn threads(&self) -> Vec<T> {
        lock(&self.0).iter().flatten().flatten().cloned().collect()
    }

    /// Returns the threads, for the caller to stop.
    pub fn shut_down(&self) -> Vec<T> {
        lock(&self.0).take().into_iter().flatten().flatten().collect()
    }
}
