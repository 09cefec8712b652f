//! One isolate's life: its thread, its event loop, what keeps it alive and how it ends.

mod atomics;
pub mod blocking;
mod callbacks;
mod environment;
mod isolate;
mod platform;
mod poll;
mod rejections;
pub mod thread;

pub use environment::Environment;
pub use isolate::{Blueprint, Limits, initialize};

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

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
        poll::op_loop_wait,
        poll::op_now,
        poll::op_time_origin,
        rejections::op_microtasks,
        rejections::op_take_rejections,
        thread::op_cores,
        thread::op_exit,
        thread::op_idle_time,
    ],
);
