//! The ops of `weft:pool`.
//!
//! [`submit`] is the side of a thread that has tasks to run, and [`worker`] the side that runs them.
//! Nothing stands between the two but the scheduler's queues.

mod capture;
mod crew;
mod functions;
pub mod hosted;
mod interrupt;
mod priority;
mod submit;
mod task;
mod watchdog;
mod worker;

use deno_core::{OpDecl, op2, v8};
use weft_base::hot::{self, HotOp};
use weft_base::hot_op;

pub use submit::{close_shared_pool, queued_tasks};
pub use watchdog::dismiss_watchdog;

pub const OPS: &[OpDecl] = &[
    capture::op_task_extract(),
    functions::op_function_intern(),
    functions::op_function_lookup(),
    functions::op_function_site(),
    interrupt::op_interruptible(),
    op_pool_hot_ops(),
    submit::op_pool_open(),
    submit::op_pool_stats(),
];

const HOT_OPS: &[HotOp] = &[
    hot_op!("hasRoom" = submit::has_room(pool: u32) -> bool),
    hot_op!("submit" = submit::submit(pool: u32, function: u32, id: u32, timeout: f64) -> ()),
    hot_op!("nextReply" = submit::next_reply() -> f64),
    hot_op!("cancel" = submit::cancel(id: u32) -> bool),
    hot_op!("shutDown" = submit::shut_down(pool: u32, token: u32) -> ()),
    hot_op!("listen" = submit::listen(token: u32) -> ()),
    hot_op!("take" = worker::take(token: u32) -> f64),
    hot_op!("takeLater" = worker::take_later(token: u32) -> ()),
    hot_op!("stepAside" = worker::step_aside() -> ()),
    hot_op!("finish" = worker::finish(slot: u32, how: u32) -> ()),
    hot_op!("crash" = worker::crash() -> bool),
    hot_op!("serialOf" = worker::serial_of(slot: u32) -> f64),
    hot_op!("abortOf" = worker::abort_of(slot: u32) -> i32),
];

/// Only a thread that uses a pool pays for making these.
#[op2]
fn op_pool_hot_ops<'s>(scope: &mut v8::PinScope<'s, '_>) -> Option<v8::Local<'s, v8::Object>> {
    hot::instantiate(scope, &[HOT_OPS])
}
