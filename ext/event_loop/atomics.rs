//! `Atomics.wait`, under the same rule for spinning as the event loop.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::time::Instant;

use deno_core::{op2, v8};
use weft_sync::spin::{self, Spinner};

/// A timed wait shorter than this many milliseconds is a sleep, which a spin would only lengthen.
const SHORTEST_SPUN_TIMEOUT: f64 = 5.0;

thread_local! {
    static SPINNER: Spinner = const { Spinner::new() };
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
    SPINNER.with(|spinner| {
        let start = Instant::now();
        let spun = watched.is_some() && spinner.spin(start, None, changed);
        let result = if spun { call() } else { spin::asleep(call) };
        spinner.record(start.elapsed());
        result
    })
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
