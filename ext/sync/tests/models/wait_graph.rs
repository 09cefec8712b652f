use std::sync::Arc;

use loom::model;
use weft_sync::Promptness::Prompt;
use weft_sync::{Claim, Permits, Sleeper, WaitGraph};

use crate::spawn;
use crate::support::Bell;

struct Table {
    locks: [Permits<Bell>; 2],
    graph: WaitGraph<usize>,
}

impl Table {
    fn new() -> Arc<Self> {
        Arc::new(Self { locks: [Permits::new(1), Permits::new(1)], graph: WaitGraph::default() })
    }

    /// Takes the other lock while it holds `held`, and then releases it. False if it was refused.
    fn borrow_other(&self, held: usize) -> bool {
        let (wanted, bell) = (&self.locks[1 - held], Bell::default());
        while wanted.acquire_or_wait(1, &bell, Prompt).is_none() {
            let claim = |lock| Claim { lock, permits: 1 };
            let sleeper = Sleeper { name: held, wants: claim(1 - held), capacity: 1, holds: vec![claim(held)] };
            if let Err(cycle) = self.graph.sleep(sleeper, || bell.wait()) {
                assert_eq!(cycle, [held, 1 - held, held]);
                wanted.give_up(1, &bell);
                return false;
            }
        }
        wanted.release(1);
        true
    }
}

#[test]
fn exactly_one_thread_of_a_cycle_is_refused() {
    crate::model_with_few_preemptions(|| {
        let table = Table::new();
        table.locks.iter().for_each(|lock| assert!(lock.try_acquire(1).is_some()));
        let dine = |table: &Table, held: usize| {
            let ate = table.borrow_other(held);
            table.locks[held].release(1);
            ate
        };
        let other = spawn(&table, move |table| dine(table, 1));
        assert_ne!(dine(&table, 0), other.join().unwrap());
    });
}

#[test]
fn a_thread_that_has_woken_is_in_no_cycle() {
    model(|| {
        let table = Table::new();
        table.locks.iter().for_each(|lock| assert!(lock.try_acquire(1).is_some()));
        let other = spawn(&table, |table| assert!(table.borrow_other(1)));
        table.locks[0].release(1);
        other.join().unwrap();
        // The other thread's lock is released by a third, which never sleeps.
        assert!(table.locks[0].try_acquire(1).is_some());
        spawn(&table, |table| table.locks[1].release(1));
        assert!(table.borrow_other(0));
    });
}
