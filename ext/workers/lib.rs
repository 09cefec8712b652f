//! Workers, ports and broadcast channels. Node's `Worker` and the Web's are two faces of `thread.ts`.

mod broadcast;
mod locks;
mod ports;
mod spares;
mod threads;

use weft_base::hot::HotOp;
use weft_base::hot_op;
use weft_clone::endpoints;

pub use locks::web_lock_claims;
pub use spares::{dismiss_spares, stock_spares};
pub use threads::start_thread;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

pub const HOT_OPS: &[HotOp] = &[
    hot_op!("portReceive" = endpoints::receive(id: u32) -> i32),
    hot_op!("portSend" = endpoints::send(id: u32) -> bool),
];

weft_base::extension_of!(weft_workers: broadcast, locks, ports, threads);
