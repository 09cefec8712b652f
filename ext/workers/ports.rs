//! The ops of `endpoint.ts`.

use deno_core::{OpDecl, op2};
use weft_clone::endpoints::{self, Endpoint, Holder};
use weft_event_loop::thread::{Token, Waker};

pub const OPS: &[OpDecl] = &[op_channel(), op_port_close(), op_port_drop(), op_port_is_done(), op_port_listen()];

#[op2]
fn op_channel() -> (u32, u32) {
    let (one, other) = Endpoint::pair();
    (endpoints::hold(one), endpoints::hold(other))
}

/// Has the source `token` run when there is something to receive, which may be now.
#[op2(fast)]
fn op_port_listen(#[smi] id: u32, #[smi] token: Token) {
    endpoints::with(id, |endpoint| endpoint.listen(Some(Holder::Loop(Waker::new(token)))));
}

/// Whether the channel is closed, and nothing is left to read.
#[op2(fast)]
fn op_port_is_done(#[smi] id: u32) -> bool {
    endpoints::with(id, Endpoint::is_done).unwrap_or(true)
}

#[op2(fast)]
fn op_port_close(#[smi] id: u32) {
    endpoints::with(id, |endpoint| endpoint.close());
}

#[op2(fast)]
fn op_port_drop(#[smi] id: u32) {
    endpoints::release(id);
}
