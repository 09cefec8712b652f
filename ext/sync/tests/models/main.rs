//! The loom models: `make loom`. Loom runs each under every interleaving, and reports a lost wake-up as a deadlock.
//!
//! Models share and observe through `std`'s types, which loom does not see, so that they add no ordering.

#![cfg(loom)]

mod broadcast;
mod channel;
mod doorbell;
mod gathering;
mod life;
mod permits;
mod port;
mod rest;
mod scheduler;
#[path = "../support/mod.rs"]
mod support;
mod task_state;
mod wait_graph;
mod wait_list;
mod web_locks;

use std::sync::Arc;

use support::Bell;

/// Runs `act` on a new thread.
fn spawn<S: 'static, T: 'static>(shared: &Arc<S>, act: impl FnOnce(&S) -> T + 'static) -> loom::thread::JoinHandle<T> {
    let shared = shared.clone();
    loom::thread::spawn(move || act(&shared))
}

/// Repeats `attempt` as a blocked thread does: only when notified.
fn block<T>(attempt: impl Fn(&Bell) -> Option<T>) -> T {
    let bell = Bell::default();
    loop {
        match attempt(&bell) {
            Some(result) => return result,
            None => bell.wait(),
        }
    }
}

/// For models too large to explore in full.
fn model_with_few_preemptions(model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(model);
}
