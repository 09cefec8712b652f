//! Ending one thread, and not the process, when its heap is full.

use std::ffi::c_void;

use deno_core::v8;

use crate::thread::{self, Outcome};

/// What a heap may grow by while its thread unwinds: V8 aborts the process unless the allocation
/// that hit the limit succeeds, and its largest object is 1 GiB.
const ROOM_TO_UNWIND: usize = 2 << 30;

pub(crate) fn install(isolate: &mut v8::Isolate) {
    isolate.add_near_heap_limit_callback(near_limit, std::ptr::null_mut());
}

/// V8 also calls this when the system refuses a buffer, which is only a `RangeError`. The heap's size
/// after the allocation tells the two apart.
extern "C" fn near_limit(_data: *mut c_void, current: usize, limit: usize) -> usize {
    thread::with_current(|thread| thread.interrupt(move |isolate| judge(isolate, limit)));
    current + ROOM_TO_UNWIND
}

fn judge(isolate: &mut v8::Isolate, limit: usize) {
    // From four fifths of the limit, V8 gives up on collections that free little.
    if isolate.get_heap_statistics().used_heap_size() >= limit / 5 * 4 {
        thread::with_current(|thread| thread.stop(Outcome::OutOfMemory));
    }
    // Also once it is stopped: should V8 drop that request, the thread must not fill all the room.
    isolate.remove_near_heap_limit_callback(near_limit, limit);
    install(isolate);
}
