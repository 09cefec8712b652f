use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use loom::sync::{Condvar, Mutex};
use loom::{model, thread};
use weft_sync::Doorbell;

/// A doorbell, with a thread for each list of events to ring.
fn rung_by(ringers: &'static [&'static [u8]]) -> Arc<Doorbell<u8>> {
    let bell = Arc::new(Doorbell::default());
    for events in ringers {
        let bell = bell.clone();
        thread::spawn(move || events.iter().for_each(|&event| bell.ring(event)));
    }
    bell
}

fn park_for(bell: &Doorbell<u8>, count: usize, deadline: Option<Instant>) -> Vec<u8> {
    let mut events = Vec::new();
    while events.len() < count {
        let before = events.len();
        bell.park(deadline);
        bell.take(&mut events);
        assert!(events.len() > before, "woken for nothing");
    }
    events
}

#[test]
fn no_wake_up_is_lost() {
    model(|| {
        let bell = rung_by(&[&[1, 2], &[3]]);
        let events = park_for(&bell, 3, None);
        assert!(matches!(events[..], [1, 2, 3] | [1, 3, 2] | [3, 1, 2]), "{events:?}");
        assert!(!bell.is_rung());
    });
}

#[test]
fn a_ring_ends_a_park_before_its_deadline() {
    model(|| {
        let tomorrow = Instant::now() + Duration::from_secs(86_400);
        assert_eq!(park_for(&rung_by(&[&[1, 2]]), 2, Some(tomorrow)), [1, 2]);
    });
}

#[test]
fn an_expired_park_loses_no_ring() {
    model(|| {
        let bell = rung_by(&[&[1, 2]]);
        bell.park(Some(Instant::now() - Duration::from_millis(1)));
        assert_eq!(park_for(&bell, 2, None), [1, 2]);
    });
}

#[test]
fn polling_alone_finds_every_event_and_no_false_one() {
    model(|| {
        let bell = rung_by(&[&[1, 2]]);
        let mut events = Vec::new();
        while events.len() < 2 {
            while !bell.is_rung() {
                thread::yield_now();
            }
            let before = events.len();
            bell.take(&mut events);
            assert!(events.len() > before, "rung with nothing to take");
        }
        assert_eq!(events, [1, 2]);
    });
}

/// Stands for an eventfd in epoll: once woken, it ends the present sleep or else the next.
#[derive(Default)]
struct Alarm {
    set: Mutex<bool>,
    changed: Condvar,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        *self.set.lock().unwrap() = true;
        self.changed.notify_one();
    }
}

impl Alarm {
    fn sleep(&self) {
        let mut set = self.set.lock().unwrap();
        while !*set {
            set = self.changed.wait(set).unwrap();
        }
        *set = false;
    }
}

#[test]
fn no_wake_up_is_lost_on_an_owner_that_sleeps_elsewhere() {
    model(|| {
        let alarm = Arc::new(Alarm::default());
        let bell = rung_by(&[&[1], &[2]]);
        let mut events = Vec::new();
        while events.len() < 2 {
            bell.park_in(&Waker::from(alarm.clone()), || alarm.sleep());
            bell.take(&mut events);
        }
        assert!(matches!(events[..], [1, 2] | [2, 1]), "{events:?}");
    });
}

#[test]
fn an_owner_that_woke_by_itself_can_park_as_before() {
    model(|| {
        let bell = rung_by(&[&[1, 2]]);
        bell.park_in(&Waker::from(Arc::new(Alarm::default())), || ());
        assert_eq!(park_for(&bell, 2, None), [1, 2]);
    });
}
