//! What loom cannot see: the protocols on real threads, with `std`'s locks, timeouts and spinning.

#![cfg(not(loom))]

mod support;

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use support::{Port, read, read_to_close, send};
use weft_sync::spin::{Awake, Spinner};
use weft_sync::{Doorbell, Interrupt, Life};

/// Turns a lost wake-up into a failure, where it would otherwise hang the test run.
fn must_end(test: fn()) {
    let (done, ended) = mpsc::channel();
    thread::spawn(move || {
        test();
        done.send(())
    });
    ended.recv_timeout(Duration::from_secs(120)).expect("the test neither hangs nor panics");
}

#[test]
fn a_doorbell_loses_nothing_between_spins_timeouts_and_parks() {
    const RINGERS: usize = 4;
    const RINGS: u32 = 20_000;
    must_end(|| {
        let bell = Arc::new(Doorbell::default());
        for ringer in 0..RINGERS {
            let bell = bell.clone();
            thread::spawn(move || {
                let _awake = Awake::begin();
                for ring in 0..RINGS {
                    bell.ring((ringer, ring));
                    if ring % 64 == 0 {
                        thread::sleep(Duration::from_micros(20));
                    }
                }
            });
        }
        let (_awake, spinner) = (Awake::begin(), Spinner::new());
        let (mut next, mut events, mut timed) = ([0; RINGERS], Vec::new(), false);
        while next != [RINGS; RINGERS] {
            timed = !timed;
            let start = Instant::now();
            let deadline = timed.then(|| start + Duration::from_micros(10));
            if !spinner.spin(start, deadline, || bell.is_rung()) {
                bell.park(deadline);
            }
            spinner.record(start.elapsed());
            bell.take(&mut events);
            for (ringer, ring) in events.drain(..) {
                assert_eq!(ring, next[ringer]);
                next[ringer] += 1;
            }
        }
    });
}

#[test]
fn every_round_trip_is_answered() {
    must_end(|| {
        let (mut near, mut far) = Port::pair();
        thread::spawn(move || {
            while let [number] = read(&mut far, 1)[..] {
                assert!(send(&far, number));
            }
        });
        for number in 0..5_000 {
            assert!(send(&near, number));
            assert_eq!(read(&mut near, 1), [number]);
        }
    });
}

#[test]
fn a_stream_keeps_its_order_while_its_port_moves_between_threads() {
    const MESSAGES: u32 = 200_000;
    must_end(|| {
        let (sender, mut receiver) = Port::pair();
        thread::spawn(move || assert!((0..MESSAGES).all(|number| send(&sender, number))));
        let mut received = Vec::new();
        for share in 1..500 {
            thread::scope(|scope| drop(scope.spawn(|| received.extend(read(&mut receiver, share)))));
        }
        received.extend(read_to_close(&mut receiver));
        assert!(received.into_iter().eq(0..MESSAGES));
    });
}

#[test]
fn a_stop_ends_a_parked_thread_whenever_it_comes() {
    struct Wake(Arc<Doorbell<()>>, Arc<AtomicBool>);
    impl Interrupt for Wake {
        fn interrupt(&self) {
            assert!(!self.1.load(SeqCst), "interrupted after the end");
            self.0.ring(());
        }
    }
    must_end(|| {
        for _ in 0..1_000 {
            let (life, bell, ended) =
                (Life::default(), Arc::new(Doorbell::default()), Arc::new(AtomicBool::new(false)));
            thread::scope(|scope| {
                scope.spawn(|| life.stop("stopped"));
                scope.spawn(|| life.stop("stopped"));
                if life.begin(Wake(bell.clone(), ended.clone())) {
                    bell.park(None);
                }
                assert!(life.is_stopping());
                assert_eq!(life.end("finished"), "stopped");
                ended.store(true, SeqCst);
            });
        }
    });
}
