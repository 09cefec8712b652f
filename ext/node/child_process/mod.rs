//! The op of `node:child_process`. `ops.d.ts` lists the calls.

mod channel;
mod exit;
mod launch;
mod sync;

use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Arc;

use deno_core::serde::de::DeserializeOwned;
use deno_core::{OpDecl, op2, serde_v8, v8};
use nix::errno::Errno;
use weft_base::settle;
use weft_event_loop::thread::Token;

use crate::call::{Args, Reply, outcome, unknown};
use crate::fs::descriptors::{Owner, give};
use launch::Request;

pub const OPS: &[OpDecl] = &[op_child_process()];

#[op2(reentrant)]
fn op_child_process<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] name: &str,
    a: v8::Local<'s, v8::Value>,
    b: v8::Local<'s, v8::Value>,
    c: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    let (owner, values) = (Owner::of(scope), &[a, b, c]);
    let result = match name {
        "receive" => Ok(channel::receive(&Args { scope, values }, owner)),
        "send" => Ok(channel::send(&Args { scope, values })),
        "spawn" => {
            let token = Args { scope, values }.integer(1) as Token;
            outcome("spawn", parse(scope, a).and_then(|request| spawn(&request, token, &owner)))
        }
        "spawnSync" => {
            let result = parse(scope, a).and_then(|request| {
                let limits = parse(scope, b)?;
                Args { scope, values }.with_bytes(2, |input| sync::run(&request, &limits, input))
            });
            outcome("spawnSync", result)
        }
        _ => unknown(name),
    };
    settle(scope, result)
}

fn parse<'s, T: DeserializeOwned>(scope: &mut v8::PinScope<'s, '_>, value: v8::Local<'s, v8::Value>) -> io::Result<T> {
    Ok(serde_v8::from_v8(scope, value).map_err(|_| Errno::EINVAL)?)
}

fn spawn(request: &Request, token: Token, owner: &Arc<Owner>) -> io::Result<Reply> {
    let (ours, theirs) = request.connect(true)?;
    let started = request.launch(theirs).and_then(|child| {
        let pid = child.id() as i32;
        exit::watch(child, token).map(|()| pid)
    });
    let pid = started.or_else(|error| match error.raw_os_error() {
        Some(errno @ (libc::ENOENT | libc::EACCES | libc::EAGAIN)) => Ok(-errno),
        _ => Err(error),
    })?;
    let ends = ours.into_iter().map(|end| end.map_or(Reply::Nothing, |end| give(end, Some(owner.clone()))));
    Ok(Reply::List(vec![Reply::Number(pid.into()), Reply::List(ends.collect())]))
}

fn optional(number: Option<i32>) -> Reply {
    number.map_or(Reply::Nothing, |number| Reply::Number(number.into()))
}

fn ending(status: ExitStatus) -> Reply {
    Reply::List(vec![optional(status.code()), optional(status.signal())])
}
