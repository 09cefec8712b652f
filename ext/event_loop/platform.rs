//! V8's tasks (`Atomics.waitAsync`, WebAssembly compilation, collection), sent through the doorbell.

use std::ffi::c_void;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use deno_core::v8;
use rustc_hash::FxHashMap;
use weft_sync::spin;

use crate::schedule;
use crate::thread::{Event, Thread};

const MAX_BACKGROUND_THREADS: usize = 4;

struct Recipient {
    thread: Arc<Thread>,
    /// Under a scheduler, V8's tasks only concern the collector. They come when they like, so none is run.
    withheld: Mutex<Vec<Event>>,
}

/// By the address of the isolate. A task is rung in under this lock, so none arrives after `unregister`.
static THREADS: LazyLock<RwLock<FxHashMap<usize, Recipient>>> = LazyLock::new(RwLock::default);

pub fn create() -> v8::SharedRef<v8::Platform> {
    // Unprotected: with memory protection keys, only descendants of this thread could run JavaScript.
    v8::new_custom_platform(spin::cores().min(MAX_BACKGROUND_THREADS) as u32, false, true, Platform).make_shared()
}

fn address(isolate: &v8::Isolate) -> usize {
    // SAFETY: the pointer is only compared, and its wrapper is `repr(transparent)`.
    unsafe { std::mem::transmute::<v8::UnsafeRawIsolatePtr, usize>(isolate.as_raw_isolate_ptr()) }
}

pub(crate) fn register(isolate: &v8::Isolate, thread: &Arc<Thread>) {
    let recipient = Recipient { thread: thread.clone(), withheld: Mutex::default() };
    THREADS.write().unwrap_or_else(PoisonError::into_inner).insert(address(isolate), recipient);
}

pub(crate) fn unregister(isolate: &v8::Isolate) {
    let removed = THREADS.write().unwrap_or_else(PoisonError::into_inner).remove(&address(isolate));
    drop(removed);
}

fn post(isolate: *mut c_void, event: Event) {
    match THREADS.read().unwrap_or_else(PoisonError::into_inner).get(&isolate.addr()) {
        Some(Recipient { withheld, .. }) if schedule::scheduler().is_some() => {
            withheld.lock().unwrap_or_else(PoisonError::into_inner).push(event);
        }
        Some(Recipient { thread, .. }) => thread.doorbell.ring(event),
        None => {}
    }
}

struct Platform;

impl v8::PlatformImpl for Platform {
    fn post_task(&self, isolate: *mut c_void, task: v8::Task) {
        post(isolate, Event::Task(task));
    }

    fn post_non_nestable_task(&self, isolate: *mut c_void, task: v8::Task) {
        self.post_task(isolate, task);
    }

    fn post_delayed_task(&self, isolate: *mut c_void, task: v8::Task, seconds: f64) {
        // A delay too long to represent never ends.
        if let Some(due) = Duration::try_from_secs_f64(seconds).ok().and_then(|delay| Instant::now().checked_add(delay))
        {
            post(isolate, Event::DelayedTask(task, due));
        }
    }

    fn post_non_nestable_delayed_task(&self, isolate: *mut c_void, task: v8::Task, seconds: f64) {
        self.post_delayed_task(isolate, task, seconds);
    }
}
