use std::sync::Arc;

use loom::model;
use weft_sync::{Cancelled, TaskState};

use crate::spawn;

#[test]
fn one_party_settles_a_task_whatever_races_with_its_start_and_finish() {
    model(|| {
        let task = Arc::new(TaskState::default());
        let worker = spawn(&task, |task| task.start().then(|| task.settle()));
        let cancelled = task.cancel();
        let by_watchdog = (cancelled == Cancelled::Running).then(|| task.settle()).flatten();
        let ran = worker.join().unwrap();
        assert_eq!(ran.is_some(), cancelled != Cancelled::Queued);
        let settlements: Vec<_> = [ran.flatten(), by_watchdog].into_iter().flatten().collect();
        match cancelled {
            Cancelled::Queued => assert!(settlements.is_empty()),
            Cancelled::Running => assert_eq!(settlements, [true]),
            Cancelled::TooLate => assert_eq!(settlements, [false]),
        }
    });
}
