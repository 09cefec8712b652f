//! `Atomics.wait`, under the same rule for spinning as the event loop.

use std::cell::Cell;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Instant;

use deno_core::{op2, v8};
use weft_sync::spin::{self, Spinner};

use crate::thread::{self, Place};
use crate::timeline;

/// A timed wait shorter than this many milliseconds is a sleep, which a spin would only lengthen.
const SHORTEST_SPUN_TIMEOUT: f64 = 5.0;

thread_local! {
    static SPINNER: Spinner = const { Spinner::new() };
    /// The index of this thread's latest `Atomics.wait`, for reports.
    pub static AWAITED_INDEX: Cell<u32> = const { Cell::new(0) };
}

/// Calls V8's own `wait`, perhaps after spinning for the value to change. To the program, that is
/// a thread which reached its wait a little later.
#[op2(reentrant)]
pub fn op_atomics_wait<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    wait: v8::Local<v8::Function>,
    array: v8::Local<'s, v8::Value>,
    index: v8::Local<'s, v8::Value>,
    expected: v8::Local<'s, v8::Value>,
    timeout: v8::Local<'s, v8::Value>,
) -> Option<v8::Local<'s, v8::Value>> {
    let patient =
        timeout.is_undefined() || timeout.try_cast::<v8::Number>().is_ok_and(|ms| ms.value() >= SHORTEST_SPUN_TIMEOUT);
    let watched = cell(array, index).zip(expected.try_cast::<v8::Int32>().ok()).filter(|_| patient);
    let changed = || watched.is_some_and(|(cell, expected)| cell.load(Relaxed) != expected.value());
    let call = || wait.call(scope, v8::undefined(scope).into(), &[array, index, expected, timeout]);
    if changed() {
        return call();
    }
    // A timeout of any other type may be anything, once it is converted.
    let is_endless = timeout.is_undefined()
        || timeout.try_cast::<v8::Number>().is_ok_and(|ms| ms.value().is_nan() || ms.value() == f64::INFINITY);
    let sleep = || {
        AWAITED_INDEX.set(index.try_cast::<v8::Uint32>().map_or(0, |index| index.value()));
        // Converting anything but a primitive runs the program's code, which is no rest.
        let is_endless = is_endless && !index.is_object() && !expected.is_object();
        spin::asleep(|| thread::with_current(|thread| thread.rest(Place::Atomics, !is_endless, call)))
    };
    let wait = |spinner: &Spinner| {
        let start = Instant::now();
        let spun = watched.is_some() && spinner.spin(start, None, changed);
        let result = if spun { call() } else { sleep() };
        spinner.record(start.elapsed());
        result
    };
    timeline::waiting(|| "Atomics.wait".into(), || SPINNER.with(wait))
}

/// The element that a wait is on, if the arguments plainly name one.
fn cell<'s>(array: v8::Local<'s, v8::Value>, index: v8::Local<v8::Value>) -> Option<&'s AtomicI32> {
    let array = array.try_cast::<v8::Int32Array>().ok()?;
    let index = index.try_cast::<v8::Uint32>().ok()?.value() as usize;
    let shared = array.get_backing_store()?.is_shared();
    // SAFETY: the element is aligned and in bounds. Shared memory never moves, shrinks or detaches,
    // and the handle keeps it alive. JavaScript's own accesses to it are at least relaxed atomics.
    (shared && index < array.length()).then(|| unsafe { AtomicI32::from_ptr(array.data().cast::<i32>().add(index)) })
}
