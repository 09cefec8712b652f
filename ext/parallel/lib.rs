//! `weft:pool`, `weft:parallel` and `weft:sync`.

mod elements;
mod kernels;
mod pool;
mod sorting;
mod sync;

pub use pool::{close_shared_pool, dismiss_watchdog, hosted, queued_tasks};
pub use sync::{Stake, stakes};

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

weft_base::extension_of!(weft_parallel: kernels, pool, sync);
