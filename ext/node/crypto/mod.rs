//! The ops of `node:crypto` and `crypto.subtle`: hashes, HMAC and key derivation.

mod algorithms;
mod derive;

use std::cell::RefCell;
use std::ffi::CStr;

use deno_core::cppgc::{make_cppgc_object, try_unwrap_cppgc_object};
use deno_core::{GarbageCollected, OpDecl, op2, v8};
use weft_event_loop::blocking;

use crate::call::{Args, elements};
use algorithms::{ALGORITHMS, Hasher};
use derive::Derivation;

pub const OPS: &[OpDecl] = &[op_hash(), op_derive()];

/// Empty once it has given its digest.
struct Handle(RefCell<Option<Box<dyn Hasher>>>);

// SAFETY: it holds nothing that the collector has to trace.
unsafe impl GarbageCollected for Handle {
    fn trace(&self, _visitor: &mut v8::cppgc::Visitor) {}

    fn get_name(&self) -> &'static CStr {
        c"Hash"
    }
}

/// Hashes `data`, a view or a string, after whatever `from` has taken in. That is a handle, or else the
/// number of an algorithm, which `key` makes an HMAC.
///
/// With an `output`, the digest goes there. Otherwise the result is a handle to go on from: `from`
/// itself if it is one, except that without `data` it is a copy.
#[op2]
fn op_hash<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    from: v8::Local<'s, v8::Value>,
    key: v8::Local<'s, v8::Value>,
    data: v8::Local<'s, v8::Value>,
    output: v8::Local<'s, v8::Value>,
) -> Option<v8::Local<'s, v8::Value>> {
    let handle = try_unwrap_cppgc_object::<Handle>(scope, from);
    let args = Args { scope, values: &[from, key, data, output] };
    let output = args.view(3);
    let handle = handle.as_deref();
    let copying = data.is_undefined() && output.is_none();
    let mut hasher = match handle {
        Some(handle) if copying => handle.0.borrow().as_ref()?.fork(),
        Some(handle) => handle.0.take()?,
        None => {
            let algorithm = ALGORITHMS.get(args.integer(0) as usize)?;
            if key.is_undefined() {
                algorithm.start(None)
            } else {
                args.with_bytes(1, |key| algorithm.start(Some(key)))
            }?
        }
    };
    if !data.is_undefined() {
        args.with_bytes(2, |data| hasher.update(data));
    }
    if let Some(output) = output {
        // SAFETY: no JavaScript runs meanwhile, and the caller made this view for the digest alone.
        hasher.finish(unsafe { &mut *output });
        return None;
    }
    match handle {
        Some(handle) if !copying => {
            handle.0.replace(Some(hasher));
            Some(from)
        }
        _ => Some(make_cppgc_object(scope, Handle(RefCell::new(Some(hasher)))).into()),
    }
}

/// Does the computation `name`: now if `token` is 0, and otherwise on another core.
#[op2(reentrant)]
fn op_derive<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    token: u32,
    #[string] name: &str,
    values: v8::Local<'s, v8::Array>,
) -> v8::Local<'s, v8::Value> {
    let values = elements::<6>(scope, values);
    let derivation = Derivation::new(name, &Args { scope, values: &values });
    blocking::compute(scope, token, derivation.effort(), || derivation.run())
}
