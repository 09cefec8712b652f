//! Memory outside the heap as a reason to collect.
//!
//! V8 counts a `SharedArrayBuffer` against no isolate, so dropped ones would pile up unnoticed. Each
//! isolate is charged for those that are new to it, until its next full collection.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem;

use deno_core::v8;
use nix::libc;
use rustc_hash::FxHashSet;

use crate::thread;

/// Smaller buffers cost little more than the objects that V8 does count.
const SMALLEST_CHARGED: usize = 1 << 10;
/// V8 collects before this many bytes of unshared buffers have been made.
const MOST_UNNOTICED: usize = 96 << 20;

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
    /// The bytes of the buffers made since the last collection of any kind.
    static SINCE_COLLECTION: Cell<usize> = const { Cell::new(0) };
}

pub(crate) fn install(isolate: &mut v8::Isolate) {
    isolate.add_gc_epilogue_callback(settle, std::ptr::null_mut(), v8::GCType::kGCTypeMarkSweepCompact);
    isolate.add_gc_epilogue_callback(on_collection, std::ptr::null_mut(), v8::GCType::kGCTypeAll);
}

/// Notes that this isolate holds `store`. That may start a collection.
pub fn note_shared(isolate: &mut v8::Isolate, store: &v8::BackingStore) {
    let bytes = store.byte_length();
    let Some(address) = store.data().map(|data| data.addr().get()).filter(|_| bytes >= SMALLEST_CHARGED) else {
        return;
    };
    if CHARGES.with_borrow_mut(|charges| charges.current.insert(address) && !charges.previous.contains(&address)) {
        charge(isolate, bytes);
    }
}

fn charge(isolate: &mut v8::Isolate, bytes: usize) {
    CHARGES.with_borrow_mut(|charges| charges.bytes += bytes as i64);
    isolate.adjust_amount_of_external_allocated_memory(bytes as i64);
}

/// Notes that a message brought a new buffer of `bytes`.
///
/// V8 would let dead ones pile up to 64 MiB, and then collect the whole heap. It has no call that asks for
/// a young collection, but garbage brings the next one forward, and the memory is reused while still cached.
pub fn note_copied(scope: &v8::PinScope, bytes: usize) {
    // A quarter as much garbage, up to 1 MiB, in arrays small enough for the young generation.
    const SLOTS: usize = 8 << 10;
    let slots = (bytes / 4 / size_of::<usize>()).min(16 * SLOTS);
    for start in (0..slots).step_by(SLOTS) {
        v8::Array::new(scope, (slots - start).min(SLOTS) as i32);
    }
}

/// V8's default allocator for buffers, except that it notices when a thread makes many with no collection.
/// Only shared ones can do that.
pub(crate) fn buffer_allocator() -> v8::UniqueRef<v8::Allocator> {
    extern "C" fn allocate(_: &(), bytes: usize) -> *mut c_void {
        // SAFETY: any size is valid.
        let block = unsafe { libc::calloc(bytes, 1) };
        if !block.is_null() {
            note_allocated(bytes);
        }
        block
    }
    extern "C" fn allocate_uninitialized(_: &(), bytes: usize) -> *mut c_void {
        // SAFETY: any size is valid.
        unsafe { libc::malloc(bytes) }
    }
    unsafe extern "C" fn free(_: &(), block: *mut c_void, _: usize) {
        // SAFETY: V8 passes a block from one of the above, once.
        unsafe { libc::free(block) }
    }
    extern "C" fn drop(_: *const ()) {}
    static TABLE: v8::RustAllocatorVtable<()> =
        v8::RustAllocatorVtable { allocate, allocate_uninitialized, free, drop, max_allocation_size: None };
    // SAFETY: the handle is static, and the functions keep V8's contract on any thread.
    unsafe { v8::new_rust_allocator(&(), &TABLE) }
}

fn note_allocated(bytes: usize) {
    let before = SINCE_COLLECTION.replace(SINCE_COLLECTION.get() + bytes);
    if before >= MOST_UNNOTICED {
        SINCE_COLLECTION.set(bytes);
        thread::with_current(|thread| thread.interrupt(move |isolate| catch_up(isolate, before)));
    }
}

fn catch_up(isolate: &mut v8::Isolate, bytes: usize) {
    // V8 is slow to act on a charge, but collecting at once pays only while the heap is the smaller.
    if isolate.get_heap_statistics().used_heap_size() < bytes {
        isolate.low_memory_notification();
    } else {
        charge(isolate, bytes);
    }
}

extern "C" fn on_collection(_: v8::UnsafeRawIsolatePtr, _: v8::GCType, _: v8::GCCallbackFlags, _: *mut c_void) {
    SINCE_COLLECTION.set(0);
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
