//! Breaking into one task's code, and leaving its worker and the other tasks there unharmed.
//!
//! V8 can only terminate: unwind all JavaScript, and discard the microtasks if it was running them. So
//! a worker with cancellable tasks calls every callback through [`op_interruptible`], which stops the
//! unwinding, and the microtasks are set aside before it starts.

use std::cell::{Cell, RefCell};

use deno_core::{op2, v8};
use weft_base::hooks;
use weft_event_loop::thread;

use super::task::Control;
use crate::sync;

// `v8::internal::MicrotaskQueue`, for which the public API has no equivalents. A V8 without them fails to link.
unsafe extern "C" {
    #[link_name = "_ZN2v88internal14MicrotaskQueue11kSizeOffsetE"]
    static SIZE_OFFSET: usize;
    #[link_name = "_ZNK2v88internal14MicrotaskQueue3getEl"]
    fn microtask_at(queue: &v8::MicrotaskQueue, index: isize) -> usize;
    #[link_name = "_ZN2v88internal14MicrotaskQueue15ClearMicrotasksEv"]
    fn clear_microtasks(queue: &v8::MicrotaskQueue);
    #[link_name = "_ZN2v88internal14MicrotaskQueue16EnqueueMicrotaskENS0_6TaggedINS0_9MicrotaskEEE"]
    fn enqueue_microtask(queue: &v8::MicrotaskQueue, microtask: usize);
}

struct MainContext(v8::Global<v8::Context>);

struct Strike {
    serial: u64,
    microtasks: Vec<v8::Global<v8::Data>>,
}

thread_local! {
    /// How many calls of `op_interruptible` are under way.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// Present from a strike until the innermost of those calls returns.
    static STRIKE: RefCell<Option<Strike>> = const { RefCell::new(None) };
}

/// Interrupts the task if the code that is running is its own. Otherwise abandons it.
pub fn strike(isolate: &mut v8::Isolate, control: &Control) {
    let is_armed = DEPTH.get() > 0 && STRIKE.with_borrow(Option::is_none);
    if let Some(context) = isolate.get_slot().filter(|_| is_armed).map(|MainContext(context)| context.clone()) {
        v8::scope!(let scope, isolate);
        let context = v8::Local::new(scope, context);
        let scope = &mut v8::ContextScope::new(scope, context);
        if current_serial(scope) == Some(control.serial) {
            let microtasks = context.get_microtask_queue().map(|queue| set_aside(scope, queue)).unwrap_or_default();
            STRIKE.set(Some(Strike { serial: control.serial, microtasks }));
            scope.terminate_execution();
            return;
        }
    }
    control.settle_as_aborted();
}

/// A task's async context is a map, in which `current.ts` keeps its serial under the one numeric key.
fn current_serial(scope: &mut v8::PinScope) -> Option<u64> {
    let entries = scope.get_continuation_preserved_embedder_data().try_cast::<v8::Map>().ok()?.as_array(scope);
    let key = (0..entries.length())
        .step_by(2)
        .find(|&index| entries.get_index(scope, index).is_some_and(|key| key.is_number()))?;
    Some(entries.get_index(scope, key + 1)?.try_cast::<v8::Number>().ok()?.value() as u64)
}

fn set_aside(scope: &v8::PinScope, queue: &v8::MicrotaskQueue) -> Vec<v8::Global<v8::Data>> {
    // SAFETY: V8 itself says where the size is. A handle is a pointer to a tagged word, and making a
    // global of it allocates nothing on the heap. The loop that runs microtasks reads the queue afresh
    // for each one, so it may be emptied in between.
    unsafe {
        let size = (&raw const *queue).byte_add(SIZE_OFFSET).cast::<isize>().read();
        let keep = |word: usize| v8::Global::new(scope, std::mem::transmute::<&usize, v8::Local<v8::Data>>(&word));
        let microtasks = (0..size).map(|index| keep(microtask_at(queue, index))).collect();
        clear_microtasks(queue);
        microtasks
    }
}

fn put_back(scope: &v8::PinScope, queue: &v8::MicrotaskQueue, microtasks: Vec<v8::Global<v8::Data>>) {
    for microtask in microtasks {
        let handle = v8::Local::new(scope, microtask);
        // SAFETY: the handle points to the tagged word of a microtask that came from this queue.
        unsafe { enqueue_microtask(queue, (&raw const *handle).cast::<usize>().read()) };
    }
}

/// `Reflect.apply`, except that it returns `undefined` if a task was interrupted inside.
#[op2(reentrant)]
pub fn op_interruptible<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    callback: v8::Local<v8::Function>,
    receiver: v8::Local<v8::Value>,
    arguments: v8::Local<v8::Array>,
) -> Option<v8::Local<'s, v8::Value>> {
    let arguments =
        (0..arguments.length()).map(|index| arguments.get_index(scope, index)).collect::<Option<Vec<_>>>()?;
    if scope.get_slot::<MainContext>().is_none() {
        let context = MainContext(v8::Global::new(scope, scope.get_current_context()));
        scope.set_slot(context);
    }
    DEPTH.set(DEPTH.get() + 1);
    let result = callback.call(scope, receiver, &arguments);
    DEPTH.set(DEPTH.get() - 1);
    let Some(Strike { serial, microtasks }) = STRIKE.take() else { return result };
    scope.cancel_terminate_execution();
    // That may also have cancelled a request to stop the whole thread.
    if thread::with_current(|thread| thread.is_stopping()) {
        scope.terminate_execution();
        return None;
    }
    if let Some(queue) = scope.get_current_context().get_microtask_queue() {
        put_back(scope, queue, microtasks);
    }
    // Or a second strike would take the clean-up for the task's own code.
    scope.set_continuation_preserved_embedder_data(v8::undefined(scope).into());
    sync::desert_blocking_waits();
    hooks::call(scope, "taskInterrupted", &[v8::Number::new(scope, serial as f64).into()])
}
