//! The ops of `locks.ts`.

use std::sync::LazyLock;

use deno_core::{OpDecl, OpState, op2};
use weft_event_loop::thread::Waker;
use weft_sync::web_locks::{Client, Mode, Patience, Table, Ticket};

pub const OPS: &[OpDecl] = &[op_locks_news(), op_locks_query(), op_locks_release(), op_locks_request()];

static TABLE: LazyLock<Table<Waker>> = LazyLock::new(Table::default);

/// Kept in the thread's `OpState`, so that its locks are released however the thread ends.
type Own = Client<Waker>;

/// Returns the request's ticket. News of all the thread's requests goes to the first `token` given.
#[op2(fast)]
fn op_locks_request(state: &mut OpState, token: u32, #[string] name: &str, is_shared: bool, patience: u32) -> f64 {
    if !state.has::<Own>() {
        state.put(TABLE.join(Waker::new(token)));
    }
    let mode = if is_shared { Mode::Shared } else { Mode::Exclusive };
    let patience = match patience {
        0 => Patience::Wait,
        1 => Patience::GiveUp,
        _ => Patience::Steal,
    };
    state.borrow::<Own>().request(name, mode, patience) as f64
}

#[op2(fast)]
fn op_locks_release(state: &mut OpState, ticket: f64) {
    if let Some(client) = state.try_borrow::<Own>() {
        client.release(ticket as Ticket);
    }
}

#[op2]
#[serde]
fn op_locks_news(state: &mut OpState) -> Vec<(f64, u8)> {
    let news = state.try_borrow().map(Own::take_news).unwrap_or_default();
    news.into_iter().map(|(ticket, news)| (ticket as f64, news as u8)).collect()
}

#[op2]
#[serde]
fn op_locks_query(state: &mut OpState) -> Vec<(String, bool, f64, bool)> {
    let entries = TABLE.query(state.try_borrow()).into_iter();
    entries.map(|entry| (entry.name, entry.mode == Mode::Shared, entry.client as f64, entry.is_held)).collect()
}
