//! The loom models: `make loom`. Loom runs each under every interleaving, and reports a lost wake-up as a deadlock.
//!
//! Models share and observe through `std`'s types, which loom does not see, so that they add no ordering.

#![cfg(loom)]

mod broadcast;
mod doorbell;
mod life;
mod port;
#[path = "../support/mod.rs"]
mod support;
mod web_locks;
