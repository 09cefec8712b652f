//! The ops of `node:zlib` and the compression streams. `engine.ts` is their only caller.

mod engine;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::sync::{Arc, Mutex, PoisonError};

use deno_core::cppgc::make_cppgc_object;
use deno_core::{GarbageCollected, OpDecl, op2, v8};
use weft_base::{Exception, Undefined, settle};
use weft_event_loop::blocking::{self, Effort};

use crate::call::{Args, Reply};
use engine::{Engine, Failure, Settings, Step, Tuning};

pub const OPS: &[OpDecl] = &[op_zlib_open(), op_zlib_step(), op_crc32()];

/// A step with no more input than this takes some tens of microseconds.
const SLIGHT_INPUT: usize = 2048;
/// About what an engine allocates, at the most.
const FOOTPRINT: i64 = 256 << 10;

thread_local! {
    /// The change in this thread's open engines that V8 has yet to hear of. It must know of their memory,
    /// or it would see no reason to collect the streams that a program abandons.
    static UNREPORTED: Cell<i64> = const { Cell::new(0) };
}

/// Empty once it is closed. A step under way shares the engine, and so outlives the handle safely.
struct Handle(RefCell<Option<Arc<Mutex<Engine>>>>);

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

impl From<Step> for Reply {
    fn from(Step { output, consumed, failure }: Step) -> Self {
        let output = if output.is_empty() { Self::Nothing } else { Self::Bytes(output) };
        let mut fields = vec![output, Self::Number(consumed as f64)];
        if let Some(Failure(status, message)) = failure {
            fields.extend([Self::Number(status.into()), Self::text(message)]);
        }
        Self::List(fields)
    }
}

#[op2(reentrant)]
#[allow(clippy::too_many_arguments, reason = "they are zlib's")]
fn op_zlib_open<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    compress: bool,
    window_bits: i32,
    mem_level: i32,
    level: i32,
    strategy: i32,
    dictionary: v8::Local<'s, v8::Value>,
    many_members: bool,
) -> v8::Local<'s, v8::Value> {
    let (tuning, dictionary) = (Tuning { level, strategy }, Args { scope, values: &[dictionary] }.bytes(0));
    match Engine::new(Settings { compress, window_bits, mem_level, tuning, dictionary, many_members }) {
        Ok(engine) => {
            scope.adjust_amount_of_external_allocated_memory(UNREPORTED.take() + FOOTPRINT);
            make_cppgc_object(scope, Handle(RefCell::new(Some(Arc::new(Mutex::new(engine)))))).into()
        }
        Err(Failure(_, why)) => {
            let message = format!("Initialization failed: {why}");
            settle::<Undefined>(scope, Err(Exception::coded("Error", "ERR_ZLIB_INITIALIZATION_FAILED", message)))
        }
    }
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
    let step = move |input: &[u8]| {
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(Reply::from(engine.step(input, flush, Tuning { level, strategy }, room as usize)))
    };
    let args = Args { scope, values: &[input] };
    if token == 0 {
        let result = args.with_bytes(0, step);
        return settle(scope, result);
    }
    // A copy, as the program may change, shrink or transfer its buffer meanwhile.
    let input = args.bytes(0);
    let effort = if input.len() <= SLIGHT_INPUT { Effort::Slight } else { Effort::Brief };
    blocking::compute(scope, token, effort, move || step(&input))
}

/// `data` is a view or a string.
#[op2(nofast)]
fn op_crc32<'s>(scope: &mut v8::PinScope<'s, '_>, data: v8::Local<'s, v8::Value>, start: u32) -> u32 {
    // SAFETY: the pointer and the length are those of a slice.
    let checksum = |bytes: &[u8]| unsafe { libz_rs_sys::crc32_z(start.into(), bytes.as_ptr(), bytes.len()) };
    Args { scope, values: &[data] }.with_bytes(0, checksum) as u32
}
