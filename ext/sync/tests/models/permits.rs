use std::sync::Arc;

use loom::cell::Cell;
use loom::model;
use weft_sync::Promptness::Prompt;
use weft_sync::{Barred, MAX_PERMITS, Permits};

use crate::support::Bell;
use crate::{block, model_with_few_preemptions, spawn};

/// Loom fails a model in which two accesses to `data` race.
struct Lock {
    permits: Permits<Bell>,
    data: Cell<u32>,
}

impl Lock {
    fn new(capacity: u32) -> Arc<Self> {
        Arc::new(Self { permits: Permits::new(capacity), data: Cell::new(0) })
    }

    fn acquire(&self, count: u32) -> Result<(), Barred> {
        self.permits
            .try_acquire(count)
            .unwrap_or_else(|| block(|bell| self.permits.acquire_or_wait(count, bell, Prompt)))
    }

    fn holding(&self, count: u32, act: impl FnOnce(&Cell<u32>)) {
        assert_eq!(self.acquire(count), Ok(()));
        act(&self.data);
        self.permits.release(count);
    }
}

fn increment(data: &Cell<u32>) {
    data.set(data.get() + 1);
}

#[test]
fn a_mutex_excludes_and_publishes() {
    model(|| {
        let lock = Lock::new(1);
        let other = spawn(&lock, |lock| lock.holding(1, increment));
        lock.holding(1, increment);
        other.join().unwrap();
        assert_eq!(lock.data.get(), 2);
    });
}

#[test]
fn a_semaphore_admits_as_many_as_it_has_permits() {
    model(|| {
        let lock = Lock::new(2);
        assert_eq!([lock.acquire(1), lock.acquire(1)], [Ok(()), Ok(())]);
        let third = spawn(&lock, |lock| lock.holding(1, |data| assert_eq!(data.get(), 1)));
        lock.data.set(1);
        lock.permits.release(1);
        third.join().unwrap();
    });
}

#[test]
fn a_writer_excludes_readers() {
    model_with_few_preemptions(|| {
        let lock = Lock::new(MAX_PERMITS);
        let read = |lock: &Lock| lock.holding(1, |data| assert!(data.get() <= 1));
        let readers = [spawn(&lock, read), spawn(&lock, read)];
        lock.holding(MAX_PERMITS, increment);
        readers.into_iter().for_each(|reader| reader.join().unwrap());
    });
}

#[test]
fn a_writer_that_gives_up_lets_readers_in() {
    model(|| {
        let (lock, writer) = (Lock::new(MAX_PERMITS), Bell::default());
        assert_eq!(lock.acquire(1), Ok(()));
        assert_eq!(lock.permits.acquire_or_wait(MAX_PERMITS, &writer, Prompt), None);
        assert_eq!(lock.permits.try_acquire(1), None);
        spawn(&lock, move |lock| lock.permits.give_up(MAX_PERMITS, &writer));
        assert_eq!(lock.acquire(1), Ok(()));
    });
}

#[test]
fn every_taker_learns_of_the_owners_death() {
    model_with_few_preemptions(|| {
        let lock = Lock::new(MAX_PERMITS);
        assert_eq!(lock.acquire(MAX_PERMITS), Ok(()));
        let takers = [1, MAX_PERMITS].map(|count| spawn(&lock, move |lock| lock.acquire(count)));
        lock.permits.abandon(MAX_PERMITS);
        takers.into_iter().for_each(|taker| assert_eq!(taker.join().unwrap(), Err(Barred)));
        lock.permits.recover();
        assert_eq!(lock.acquire(1), Ok(()));
    });
}

#[test]
fn barring_refuses_all_who_wait() {
    model_with_few_preemptions(|| {
        let lock = Lock::new(1);
        assert_eq!(lock.acquire(1), Ok(()));
        let takers = [(); 2].map(|()| spawn(&lock, |lock| lock.acquire(1)));
        lock.permits.bar();
        takers.into_iter().for_each(|taker| assert_eq!(taker.join().unwrap(), Err(Barred)));
    });
}
