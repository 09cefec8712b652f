//! The ops of `node:zlib` and the compression streams. `engine.ts` is their only caller.

mod brotli;
mod deflate;
mod engine;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::sync::{Arc, Mutex, PoisonError};

use deno_core::cppgc::make_cppgc_object;
use deno_core::{GarbageCollected, OpDecl, op2, v8};
use weft_base::{Exception, Undefined, settle};
use weft_event_loop::blocking;

use crate::call::{Args, Reply, elements};
use deflate::{Settings, Zlib};
use engine::{Engine, Failure, Request, Step, Tuning};

pub const OPS: &[OpDecl] = &[op_zlib_open(), op_zlib_step(), op_crc32()];

/// About what zlib's compressor allocates.
const FOOTPRINT: i64 = 256 << 10;

thread_local! {
    /// The change in this thread's open engines that V8 has yet to hear of. It must know of their memory,
    /// or it would see no reason to collect the streams that a program abandons.
    static UNREPORTED: Cell<i64> = const { Cell::new(0) };
}

/// Empty once it is closed. A step under way shares the engine, and so outlives the handle safely.
struct Handle(RefCell<Option<Arc<Mutex<dyn Engine>>>>);

impl Handle {
    fn close(&self) {
        if self.0.take().is_some() {
            UNREPORTED.set(UNREPORTED.get() - FOOTPRINT);
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.close();
    }
}

// SAFETY: it holds nothing that the collector has to trace.
unsafe impl GarbageCollected for Handle {
    fn trace(&self, _visitor: &mut v8::cppgc::Visitor) {}

    fn get_name(&self) -> &'static CStr {
        c"Zlib"
    }
}

fn reply(Step { output, consumed }: Step, failure: Option<Failure>) -> Reply {
    let output = if output.is_empty() { Reply::Nothing } else { Reply::Bytes(output) };
    let mut fields = vec![output, Reply::Number(consumed as f64)];
    if let Some(Failure { errno, message, code }) = failure {
        fields.extend([Reply::Number(errno.into()), Reply::text(message), code.map_or(Reply::Nothing, Reply::text)]);
    }
    Reply::List(fields)
}

fn open(compress: bool, is_brotli: bool, args: &Args) -> Option<Arc<Mutex<dyn Engine>>> {
    Some(match (is_brotli, compress) {
        (true, true) => {
            let parameter = |index: usize| args.values[index].is_number().then(|| args.integer(index) as u32);
            Arc::new(Mutex::new(brotli::Encoder::new(&[0, 1, 2, 3, 4, 5].map(parameter))?))
        }
        (true, false) => Arc::new(Mutex::new(brotli::Decoder::default())),
        (false, _) => {
            let [window_bits, mem_level, level, strategy] = [0, 1, 2, 3].map(|index| args.integer(index) as i32);
            let (tuning, dictionary, many_members) = (Tuning { level, strategy }, args.bytes(4), args.flag(5));
            let settings = Settings { compress, window_bits, mem_level, tuning, dictionary, many_members };
            Arc::new(Mutex::new(Zlib::new(settings).ok()?))
        }
    })
}

/// `engine.ts` lists each format's `parameters`.
#[op2(reentrant)]
fn op_zlib_open<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    compress: bool,
    is_brotli: bool,
    parameters: v8::Local<'s, v8::Array>,
) -> v8::Local<'s, v8::Value> {
    let values = elements::<6>(scope, parameters);
    let Some(engine) = open(compress, is_brotli, &Args { scope, values: &values }) else {
        let refusal = Exception::coded("Error", "ERR_ZLIB_INITIALIZATION_FAILED", "Initialization failed");
        return settle::<Undefined>(scope, Err(refusal));
    };
    scope.adjust_amount_of_external_allocated_memory(UNREPORTED.take() + FOOTPRINT);
    make_cppgc_object(scope, Handle(RefCell::new(Some(engine)))).into()
}

/// Takes a step: now if `token` is 0, and otherwise on another core. With no `input`, closes the handle.
#[op2(reentrant)]
#[allow(clippy::too_many_arguments, reason = "they are zlib's")]
fn op_zlib_step<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    token: u32,
    #[cppgc] handle: &Handle,
    input: v8::Local<'s, v8::Value>,
    flush: i32,
    level: i32,
    strategy: i32,
    room: f64,
) -> v8::Local<'s, v8::Value> {
    let Some(engine) = handle.0.borrow().clone().filter(|_| !input.is_undefined()) else {
        handle.close();
        return v8::undefined(scope).into();
    };
    let args = Args { scope, values: &[input] };
    // Only one step is under way at a time, so the lock is free.
    let effort = engine.lock().unwrap_or_else(PoisonError::into_inner).effort(args.view(0).map_or(0, <*mut [u8]>::len));
    let request = Request { flush, tuning: Tuning { level, strategy }, room: room as usize };
    let take = move |input: &[u8]| {
        let mut step = Step::default();
        let failure = engine.lock().unwrap_or_else(PoisonError::into_inner).fill(&mut step, input, request).err();
        Ok(reply(step, failure))
    };
    if token == 0 {
        let result = args.with_bytes(0, take);
        return settle(scope, result);
    }
    // A copy, as the program may change, shrink or transfer its buffer meanwhile.
    let input = args.bytes(0);
    blocking::compute(scope, token, effort, move || take(&input))
}

/// `data` is a view or a string.
#[op2(nofast)]
fn op_crc32<'s>(scope: &mut v8::PinScope<'s, '_>, data: v8::Local<'s, v8::Value>, start: u32) -> u32 {
    // SAFETY: the pointer and the length are those of a slice.
    let checksum = |bytes: &[u8]| unsafe { libz_rs_sys::crc32_z(start.into(), bytes.as_ptr(), bytes.len()) };
    Args { scope, values: &[data] }.with_bytes(0, checksum) as u32
}
