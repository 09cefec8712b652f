//! The ops of `host.ts` and `guest.ts`. Values pass through the outbox and the inbox.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use deno_core::{OpDecl, ToV8, op2, v8};
use weft_base::Exception;
use weft_clone::message::Packet;
use weft_clone::{endpoints, inbox, rust};
use weft_event_loop::thread::{self, Token};
use weft_event_loop::{Family, blocking};

use crate::Host;

pub const OPS: &[OpDecl] =
    &[op_host_call(), op_host_can_read(), op_host_data(), op_host_exists(), op_host_ops(), op_host_report()];

fn host() -> Option<Arc<Host>> {
    Family::current().host.clone()?.downcast().ok()
}

#[op2(fast)]
fn op_host_exists() -> bool {
    host().is_some()
}

/// Each op's name, and whether it is blocking.
#[op2]
#[serde]
fn op_host_ops() -> Vec<(String, bool)> {
    host().iter().flat_map(|host| &host.services.ops).map(|op| (op.name.clone(), op.is_blocking)).collect()
}

/// Moves the script's data to the inbox, and returns its status, or else zero.
#[op2(fast)]
fn op_host_data() -> i32 {
    host().and_then(|host| host.take_data()).map_or(0, |data| data.open(inbox::put))
}

/// Whether Rust can read all of the packed message.
#[op2(fast)]
fn op_host_can_read() -> bool {
    !weft_clone::is_opaque()
}

/// Tells the host of the packed error, which is ending this thread.
#[op2(fast)]
fn op_host_report() {
    let (Some(host), Ok(error)) = (host(), endpoints::post(rust::read)) else { return };
    if thread::with_current(|thread| thread.id()) == Family::current().id {
        host.uncaught.get_or_init(|| error);
    } else if let Some(listener) = &host.services.on_stray_error {
        // A panic must not unwind into V8.
        let _ = catch_unwind(AssertUnwindSafe(|| listener(error)));
    }
}

/// To JavaScript, the status of this message in the inbox.
struct Answer(Packet);

impl<'s> ToV8<'s> for Answer {
    type Error = Infallible;

    fn to_v8(self, scope: &mut v8::PinScope<'s, '_>) -> Result<v8::Local<'s, v8::Value>, Infallible> {
        Ok(v8::Integer::new(scope, self.0.open(inbox::put)).into())
    }
}

/// Calls an op with the packed arguments. See [`blocking::run`] for `token`.
#[op2(reentrant)]
fn op_host_call<'s>(scope: &mut v8::PinScope<'s, '_>, #[smi] op: u32, #[smi] token: Token) -> v8::Local<'s, v8::Value> {
    let (arguments, host) = (endpoints::post(|letter| Packet::from(letter)), host());
    blocking::run(scope, token, move || {
        let fail = |message| Exception::coded("Error", "ERR_HOST_OP", message);
        let op = host.as_ref().and_then(|host| host.services.ops.get(op as usize));
        let op = op.ok_or_else(|| fail("The host has no such op".into()))?;
        let outcome = catch_unwind(AssertUnwindSafe(|| (op.body)(arguments)));
        outcome.unwrap_or_else(|_| Err(format!("The op {} panicked", op.name))).map(Answer).map_err(fail)
    })
}
