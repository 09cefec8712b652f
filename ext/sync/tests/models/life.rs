use std::sync::Arc;

use loom::model;
use loom::sync::atomic::AtomicBool;
use loom::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use weft_sync::Interrupt;

use crate::spawn;

/// Stands in for an isolate. Like V8's termination, an interrupt is a release that the thread acquires.
#[derive(Clone, Default)]
struct Isolate {
    interrupted: Arc<AtomicBool>,
    disposed: Arc<AtomicBool>,
}

impl Interrupt for Isolate {
    fn interrupt(&self) {
        assert!(!self.disposed.load(Relaxed), "interrupted after the end");
        self.interrupted.store(true, Release);
    }
}

type Life = weft_sync::Life<Isolate, &'static str>;

#[test]
fn there_is_one_outcome_whatever_races_with_the_end() {
    model(|| {
        let life = Arc::new(Life::default());
        let stoppers = [spawn(&life, |life| life.stop("terminated")), spawn(&life, |life| life.stop("out of memory"))];
        let ran = life.begin(Isolate::default());
        let outcome = life.end("finished");
        assert!(ran || outcome != "finished");
        stoppers.into_iter().for_each(|stopper| stopper.join().unwrap());
        assert_eq!(life.end("finished again"), outcome);
    });
}

#[test]
fn a_stop_is_never_missed() {
    model(|| {
        let (life, isolate) = (Arc::new(Life::default()), Isolate::default());
        let stopper = spawn(&life, |life| life.stop("terminated"));
        let runs = life.begin(isolate.clone());
        if !runs || isolate.interrupted.load(Acquire) {
            assert!(life.is_stopping());
        }
        stopper.join().unwrap();
        assert!(!runs || isolate.interrupted.load(Acquire), "runs on, with no interrupt to come");
        assert_eq!(life.end("finished"), "terminated");
    });
}

#[test]
fn a_second_stop_interrupts_again_and_the_first_outcome_stands() {
    model(|| {
        let (life, isolate) = (Arc::new(Life::default()), Isolate::default());
        assert!(life.begin(isolate.clone()));
        life.stop("exited");
        assert!(isolate.interrupted.swap(false, Acquire));
        spawn(&life, |life| life.stop("terminated")).join().unwrap();
        assert!(isolate.interrupted.load(Acquire));
        assert_eq!(life.end("finished"), "exited");
    });
}

#[test]
fn no_interrupt_follows_the_end() {
    model(|| {
        let (life, isolate) = (Arc::new(Life::default()), Isolate::default());
        spawn(&life, |life| life.stop("terminated"));
        spawn(&life, |life| life.with_interrupt(Isolate::interrupt));
        let _runs = life.begin(isolate.clone());
        life.end("finished");
        isolate.disposed.store(true, Relaxed);
    });
}
