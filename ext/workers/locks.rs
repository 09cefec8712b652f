//! The ops of `locks.ts`.

use std::sync::LazyLock;

use deno_core::{OpDecl, OpState, op2};
use weft_event_loop::schedule::{self, Effect};
use weft_event_loop::thread::Waker;
use weft_sync::web_locks::{Client, Mode, Patience, Table, Ticket};

pub const OPS: &[OpDecl] = &[op_locks_news(), op_locks_query(), op_locks_release(), op_locks_request()];

static TABLE: LazyLock<Table<Waker>> = LazyLock::new(Table::default);

/// Kept in the thread's `OpState`, so that its locks are released however the thread ends.
struct Own(Client<Waker>);

impl Own {
    fn client(&self) -> &Client<Waker> {
        schedule::touch(&TABLE, Effect::Progress);
        &self.0
    }
}

impl Drop for Own {
    fn drop(&mut self) {
        schedule::touch(&TABLE, Effect::Progress);
    }
}

/// The quoted name of each lock that the thread with this state has asked for, and whether it holds it.
pub fn web_lock_claims(state: &OpState) -> Vec<(String, bool)> {
    let Some(Own(client)) = state.try_borrow() else { return Vec::new() };
    let own = TABLE.query(Some(client)).into_iter().filter(|entry| entry.client == client.id());
    own.map(|entry| (entry.name, entry.is_held)).collect()
}

/// Returns the request's ticket. News of all the thread's requests goes to the first `token` given.
#[op2(fast)]
fn op_locks_request(state: &mut OpState, token: u32, #[string] name: &str, is_shared: bool, patience: u32) -> f64 {
    if !state.has::<Own>() {
        state.put(Own(TABLE.join(Waker::new(token))));
    }
    let mode = if is_shared { Mode::Shared } else { Mode::Exclusive };
    let patience = match patience {
        0 => Patience::Wait,
        1 => Patience::GiveUp,
        _ => Patience::Steal,
    };
    state.borrow::<Own>().client().request(name, mode, patience) as f64
}

#[op2(fast)]
fn op_locks_release(state: &mut OpState, ticket: f64) {
    if let Some(client) = state.try_borrow().map(Own::client) {
        client.release(ticket as Ticket);
    }
}

#[op2]
#[serde]
fn op_locks_news(state: &mut OpState) -> Vec<(f64, u8)> {
    let news = state.try_borrow().map(|own: &Own| own.client().take_news()).unwrap_or_default();
    news.into_iter().map(|(ticket, news)| (ticket as f64, news as u8)).collect()
}

#[op2]
#[serde]
fn op_locks_query(state: &mut OpState) -> Vec<(String, bool, f64, bool)> {
    schedule::touch(&TABLE, Effect::Read);
    let entries = TABLE.query(state.try_borrow().map(Own::client)).into_iter();
    entries.map(|entry| (entry.name, entry.mode == Mode::Shared, entry.client as f64, entry.is_held)).collect()
}
