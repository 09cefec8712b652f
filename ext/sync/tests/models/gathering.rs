use std::sync::Arc;

use loom::model;

use crate::spawn;
use crate::support::Bell;

type Gathering = weft_sync::Gathering<Bell>;

fn joined(gathering: &Gathering) -> Bell {
    let bell = Bell::default();
    gathering.join(bell.clone());
    bell
}

fn wait(gathering: &Gathering, bell: &Bell) {
    while gathering.is_waiting(bell) {
        bell.wait();
    }
}

#[test]
fn a_notification_goes_to_one_who_timed_out_too_late_or_else_to_the_next() {
    model(|| {
        let condition = Arc::new(Gathering::new(None));
        let (first, second) = (joined(&condition), joined(&condition));
        let notifier = spawn(&condition, |condition| condition.let_go(1));
        let withdrew = condition.withdraw(&first);
        notifier.join().unwrap();
        assert_eq!(condition.is_waiting(&second), !withdrew);
    });
}

#[test]
fn a_waiter_that_dies_takes_no_notification_with_it() {
    model(|| {
        let condition = Arc::new(Gathering::new(None));
        let (dying, other) = (joined(&condition), joined(&condition));
        spawn(&condition, |condition| condition.let_go(1));
        spawn(&condition, move |condition| condition.desert(&dying));
        wait(&condition, &other);
    });
}

#[test]
fn a_barrier_opens_once_for_each_round() {
    model(|| {
        let barrier = Arc::new(Gathering::new(Some(2)));
        let twice = |barrier: &Gathering| (0..2).for_each(|_| wait(barrier, &joined(barrier)));
        let other = spawn(&barrier, twice);
        twice(&barrier);
        other.join().unwrap();
        assert!(barrier.is_waiting(&joined(&barrier)));
    });
}
