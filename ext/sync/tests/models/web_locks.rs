use std::sync::Arc;

use loom::cell::UnsafeCell;
use loom::{model, thread};
use weft_sync::web_locks::{Client, Mode, News, Patience, Table, Ticket};

use crate::support::Bell;

struct Agent {
    client: Client<Bell>,
    bell: Bell,
}

impl Agent {
    fn join(table: &Table<Bell>) -> Self {
        let bell = Bell::default();
        Self { client: table.join(bell.clone()), bell }
    }

    fn next_news(&self) -> Vec<(Ticket, News)> {
        self.bell.wait();
        self.client.take_news()
    }

    fn acquire(&self, mode: Mode, patience: Patience) -> Ticket {
        let ticket = self.client.request("lock", mode, patience);
        assert_eq!(self.next_news(), [(ticket, News::Granted)]);
        ticket
    }
}

#[test]
fn an_exclusive_holder_overlaps_with_no_other() {
    for other_mode in [Mode::Exclusive, Mode::Shared] {
        model(move || {
            let table = Table::default();
            // Loom fails the model if two accesses to this cell are not ordered.
            let guarded = Arc::new(UnsafeCell::new(()));
            let holders = [Mode::Exclusive, other_mode].map(|mode| {
                let (agent, guarded) = (Agent::join(&table), guarded.clone());
                thread::spawn(move || {
                    let ticket = agent.acquire(mode, Patience::Wait);
                    guarded.with_mut(|_| ());
                    agent.client.release(ticket);
                    agent
                })
            });
            let _agents = holders.map(|holder| holder.join().unwrap());
            assert_eq!(table.query(None), []);
        });
    }
}

#[test]
fn a_thread_that_ends_gives_up_its_locks_and_its_requests() {
    model(|| {
        let table = Table::default();
        let (ending, waiting) = (Agent::join(&table), Agent::join(&table));
        ending.acquire(Mode::Exclusive, Patience::Wait);
        ending.client.request("lock", Mode::Exclusive, Patience::Wait);
        thread::spawn(move || drop(ending));
        waiting.acquire(Mode::Exclusive, Patience::Wait);
    });
}

#[test]
fn a_release_that_races_with_a_steal_leaves_the_thief_holding() {
    model(|| {
        let table = Table::default();
        let (holder, thief) = (Agent::join(&table), Agent::join(&table));
        let ticket = holder.acquire(Mode::Exclusive, Patience::Wait);
        let releasing = thread::spawn(move || (holder.client.release(ticket), holder).1);
        thief.acquire(Mode::Exclusive, Patience::Steal);
        let holder = releasing.join().unwrap();
        let news = holder.client.take_news();
        assert!(news.is_empty() || news == [(ticket, News::Stolen)], "{news:?}");
        let retry = holder.client.request("lock", Mode::Shared, Patience::GiveUp);
        assert_eq!(holder.next_news(), [(retry, News::Unavailable)]);
    });
}
