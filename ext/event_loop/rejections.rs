//! Running microtasks, and noting for `ticks.ts` which promises were rejected with no handler.

use std::cell::Cell;

use deno_core::{op2, v8};

/// Three values for each change: the promise, its async context, and whether it now has a handler.
#[derive(Default)]
struct Changes(Vec<v8::Global<v8::Value>>);

thread_local! {
    static ISOLATE: Cell<Option<v8::UnsafeRawIsolatePtr>> = const { Cell::new(None) };
    static CHANGED: Cell<bool> = const { Cell::new(false) };
}

pub(crate) fn install(isolate: &mut v8::Isolate) {
    // SAFETY: the pointer is used only by `run_microtasks`.
    ISOLATE.set(Some(unsafe { isolate.as_raw_isolate_ptr() }));
    isolate.set_slot(Changes::default());
    isolate.set_promise_reject_callback(on_change);
}

/// This calls no JavaScript, as the rejection may be for an overflowing stack.
extern "C" fn on_change(message: v8::PromiseRejectMessage) {
    let handled = match message.get_event() {
        v8::PromiseRejectEvent::PromiseRejectWithNoHandler => false,
        v8::PromiseRejectEvent::PromiseHandlerAddedAfterReject => true,
        _ => return,
    };
    // SAFETY: V8 calls this on the isolate's thread, with the promise's context entered.
    v8::callback_scope!(unsafe scope, &message);
    v8::scope!(let scope, scope);
    let change: [v8::Local<v8::Value>; 3] = [
        message.get_promise().into(),
        scope.get_continuation_preserved_embedder_data(),
        v8::Boolean::new(scope, handled).into(),
    ];
    let change = change.map(|value| v8::Global::new(scope, value));
    if let Some(Changes(changes)) = scope.get_slot_mut() {
        changes.extend(change);
        CHANGED.set(true);
    }
}

/// Runs all microtasks. It must return nothing: they can deoptimize the caller, and V8 aborts if
/// that happens during a fast call that has a result.
#[inline]
pub fn run_microtasks() {
    let Some(mut isolate) = ISOLATE.get() else { return };
    // SAFETY: this thread's JavaScript is the caller, so the isolate that `install` saw is running.
    unsafe { v8::Isolate::ref_from_raw_isolate_ptr_mut_unchecked(&mut isolate) }.perform_microtask_checkpoint();
}

/// Whether `op_take_rejections` has anything.
#[inline]
pub fn has_rejections() -> bool {
    CHANGED.get()
}

#[op2]
pub fn op_take_rejections<'s>(scope: &mut v8::PinScope<'s, '_>) -> v8::Local<'s, v8::Array> {
    CHANGED.set(false);
    let Changes(changes) = scope.get_slot_mut().map(std::mem::take).unwrap_or_default();
    let changes: Vec<_> = changes.iter().map(|value| v8::Local::new(scope, value)).collect();
    v8::Array::new_with_elements(scope, &changes)
}
