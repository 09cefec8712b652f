//! The ops of `node:net`, `node:dgram` and `node:dns`. `ops.d.ts` lists the calls.
//!
//! A failure is returned as a negated error number: on a socket it is routine, and JavaScript words it.

mod address;
mod names;
mod sockets;
mod transfer;

use std::io;

use deno_core::{OpDecl, op2, v8};
use weft_base::settle;
use weft_event_loop::blocking;

use crate::call::{Args, Reply};

pub const OPS: &[OpDecl] = &[op_net(), transfer::op_net_read(), transfer::op_net_write()];

fn negated(error: impl Into<io::Error>) -> i32 {
    -error.into().raw_os_error().unwrap_or(libc::EINVAL)
}

/// Makes the call `name`. Those that ask for names block, so their first argument is a token from `offload`.
#[op2(reentrant)]
fn op_net<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] name: &str,
    a: v8::Local<'s, v8::Value>,
    b: v8::Local<'s, v8::Value>,
    c: v8::Local<'s, v8::Value>,
    d: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    let sockets = sockets::Sockets::of(scope);
    let args = Args { scope, values: &[a, b, c, d] };
    let token = args.integer(0) as u32;
    match name {
        "lookup" => {
            let (host, family, hints) = (args.text(1), args.integer(2), args.integer(3) as i32);
            blocking::run(scope, token, move || Ok(names::lookup(&host, family, hints)))
        }
        "lookupService" => {
            let (address, port) = (args.text(1), args.integer(2) as u16);
            blocking::run(scope, token, move || Ok(names::lookup_service(&address, port)))
        }
        _ => {
            let reply = sockets.call(name, &args).unwrap_or_else(|error| Reply::Number(negated(error).into()));
            settle(scope, Ok(reply))
        }
    }
}
