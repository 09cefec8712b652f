//! One isolate's life: its thread, its event loop, what keeps it alive and how it ends.

pub mod allocator;
pub mod atomics;
pub mod blocking;
mod callbacks;
pub mod census;
pub mod detached;
mod environment;
mod family;
mod heap_limit;
mod isolate;
mod limits;
pub mod memory;
pub mod platform;
mod poll;
mod reactor;
mod rejections;
pub mod schedule;
pub mod thread;
pub mod timeline;
pub mod usage;

use weft_base::hot::HotOp;
use weft_base::hot_op;

pub use callbacks::site_of;
pub use environment::Environment;
pub use family::Family;
pub use isolate::{Blueprint, Stage, initialize};
pub use limits::Limits;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

pub const HOT_OPS: &[HotOp] = &[
    hot_op!("expect" = census::expect(kind: u32, is_more: u32) -> ()),
    hot_op!("loopWait" = poll::wait(timeout: f64) -> i32),
    hot_op!("runMicrotasks" = rejections::run_microtasks() -> ()),
    hot_op!("hasRejections" = rejections::has_rejections() -> bool),
];

deno_core::extension!(
    weft_event_loop,
    ops = [
        atomics::op_atomics_wait,
        callbacks::op_throw_site,
        environment::op_env_get,
        environment::op_env_keys,
        environment::op_env_set,
        isolate::op_collect_garbage,
        poll::op_loop_background_work,
        poll::op_loop_next,
        poll::op_loop_result,
        poll::op_now,
        poll::op_time_origin,
        reactor::op_watch,
        rejections::op_take_rejections,
        thread::op_cores,
        thread::op_exit,
        thread::op_idle_time,
    ],
);
