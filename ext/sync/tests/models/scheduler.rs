use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use loom::model;
use weft_sync::Promptness::Prompt;
use weft_sync::{Roster, Scheduler};

use crate::support::Bell;
use crate::{block, model_with_few_preemptions, spawn};

#[test]
fn no_task_waits_while_a_worker_sleeps() {
    model_with_few_preemptions(|| {
        let (scheduler, seats) = Scheduler::<u8, Bell>::new(2);
        let scheduler = Arc::new(scheduler);
        // Each takes one task, which never ends.
        let work = |seat| spawn(&scheduler, move |scheduler| block(|bell| scheduler.take_or_wait(&seat, bell, Prompt)));
        let workers: Vec<_> = seats.into_iter().map(work).collect();
        scheduler.submit(1, None);
        scheduler.submit(2, None);
        assert_eq!(workers.into_iter().map(|worker| worker.join().unwrap()).sum::<u8>(), 3);
    });
}

#[test]
fn shutting_down_finds_every_thread() {
    model(|| {
        let (roster, started) = (Arc::new(Roster::new(1)), Arc::new(AtomicBool::new(false)));
        let starting = started.clone();
        let replacer = spawn(&roster, move |roster| roster.hire(0, || Ok::<_, ()>(starting.swap(true, Relaxed))));
        let stopped = roster.shut_down().len();
        assert_eq!(replacer.join().unwrap(), Ok(()));
        assert_eq!(stopped, usize::from(started.load(Relaxed)));
    });
}
