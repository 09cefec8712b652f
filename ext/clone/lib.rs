//! Structured clone and transfer.
//!
//! [`encode`] reads a value straight from V8's heap into words, which `decode.ts` turns back into
//! objects. It runs no JavaScript, so when it meets something that it does not handle (a getter, say)
//! nothing has happened yet, and V8's own serializer takes the whole value instead.

mod attachment;
mod encode;
pub mod endpoints;
mod foreign;
mod format;
mod heap;
mod identity;
pub mod inbox;
pub mod message;
mod outbox;
pub mod rust;
mod shapes;
mod text;
mod words;

pub use foreign::carry;
pub use outbox::is_opaque;

use deno_core::v8;
use weft_base::hot::HotOp;
use weft_base::{hooks, hot_op};

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

pub const HOT_OPS: &[HotOp] = &[
    hot_op!("fillFromInbox" = inbox::fill(target: v8::Local<v8::Value>, start: u32) -> ()),
    hot_op!("clonePlain" = outbox::clone_plain(value: v8::Local<v8::Value>) -> i32),
    hot_op!("packPlain" = outbox::pack_plain(value: v8::Local<v8::Value>) -> bool),
];

deno_core::extension!(
    weft_clone,
    ops = [
        inbox::op_inbox_open,
        inbox::op_inbox_text,
        inbox::op_inbox_trim,
        outbox::op_forbid_detaching,
        outbox::op_loop_back,
        outbox::op_pack,
        shapes::op_shape_keys,
    ],
    state = |state| state.put(ThreadState),
);

/// Frees, along with the isolate, what this crate keeps in thread-locals.
struct ThreadState;

impl Drop for ThreadState {
    fn drop(&mut self) {
        outbox::clear();
        inbox::clear();
        text::forget_recent();
        endpoints::close_all();
    }
}

/// Has V8 report full collections, after which an address may mean something else.
pub fn configure(isolate: &mut v8::Isolate) {
    extern "C" fn forget(_: v8::UnsafeRawIsolatePtr, _: v8::GCType, _: v8::GCCallbackFlags, _: *mut std::ffi::c_void) {
        outbox::forget_classes();
        text::forget_recent();
    }
    isolate.add_gc_prologue_callback(forget, std::ptr::null_mut(), v8::GCType::kGCTypeMarkSweepCompact);
}

/// Learns how this isolate lays out its values. Call it before any program runs.
pub fn calibrate(scope: &mut v8::PinScope) {
    let samples = hooks::call(scope, "layoutSamples", &[]).and_then(|samples| samples.try_cast().ok());
    samples.and_then(|samples| outbox::elements(scope, samples)?[..].try_into().ok()).map(heap::calibrate);
}
