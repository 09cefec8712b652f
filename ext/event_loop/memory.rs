//! Memory outside the heap as a reason to collect.
//!
//! V8 counts a `SharedArrayBuffer` against no isolate, so dropped ones would pile up unnoticed. Each
//! isolate is charged for those that are new to it, until its next full collection.

use std::cell::RefCell;
use std::ffi::c_void;
use std::mem;

use deno_core::v8;
use rustc_hash::FxHashSet;

/// Smaller buffers cost little more than the objects that V8 does count.
const SMALLEST_CHARGED: usize = 1 << 10;

#[derive(Default)]
struct Charges {
    bytes: i64,
    /// The addresses of the buffers met since the last collection, and before it. One that keeps
    /// coming back is charged once.
    current: FxHashSet<usize>,
    previous: FxHashSet<usize>,
}

thread_local! {
    static CHARGES: RefCell<Charges> = RefCell::default();
}

pub(crate) fn install(isolate: &mut v8::Isolate) {
    isolate.add_gc_epilogue_callback(settle, std::ptr::null_mut(), v8::GCType::kGCTypeMarkSweepCompact);
}

/// Notes that this isolate holds `store`. That may start a collection.
pub fn note_shared(isolate: &mut v8::Isolate, store: &v8::BackingStore) {
    let bytes = store.byte_length();
    let Some(address) = store.data().map(|data| data.addr().get()).filter(|_| bytes >= SMALLEST_CHARGED) else {
        return;
    };
    if CHARGES.with_borrow_mut(|charges| charges.current.insert(address) && !charges.previous.contains(&address)) {
        CHARGES.with_borrow_mut(|charges| charges.bytes += bytes as i64);
        isolate.adjust_amount_of_external_allocated_memory(bytes as i64);
    }
}

/// Notes that a message brought a new buffer of `bytes`.
///
/// V8 would let dead ones pile up to 64 MiB, and then collect the whole heap. It has no call that asks for
/// a young collection, but garbage brings the next one forward, and the memory is reused while still cached.
pub fn note_copied(scope: &v8::PinScope, bytes: usize) {
    const SLOTS: usize = 8 << 10;
    for _ in 0..(bytes / (4 * 8 * SLOTS)).min(16) {
        v8::Array::new(scope, SLOTS as i32);
    }
}

extern "C" fn settle(mut isolate: v8::UnsafeRawIsolatePtr, _: v8::GCType, _: v8::GCCallbackFlags, _: *mut c_void) {
    crate::allocator::note_freed();
    let bytes = CHARGES.with_borrow_mut(|charges| {
        charges.previous = mem::take(&mut charges.current);
        mem::take(&mut charges.bytes)
    });
    // SAFETY: V8 calls this on the isolate's own thread, with a valid pointer.
    unsafe { v8::Isolate::ref_from_raw_isolate_ptr_mut(&mut isolate) }
        .adjust_amount_of_external_allocated_memory(-bytes);
}
