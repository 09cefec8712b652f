//! What V8 asks of the runtime about errors.

use deno_core::{op2, v8};
use weft_base::{Fields, hooks};

unsafe extern "C" {
    // The crate's wrapper can replace deno_core's callback, but not remove it.
    fn v8__Isolate__SetPrepareStackTraceCallback(isolate: v8::UnsafeRawIsolatePtr, callback: Option<extern "C" fn()>);
}

pub(crate) fn install(isolate: &mut v8::Isolate) {
    // SAFETY: the isolate is live, and V8 takes null to mean that `Error.prepareStackTrace` decides.
    unsafe { v8__Isolate__SetPrepareStackTraceCallback(isolate.as_raw_isolate_ptr(), None) };
    isolate.add_message_listener(report_uncaught);
    isolate.set_wasm_async_resolve_promise_callback(settle_wasm_promise);
    // Capturing would cost every `throw` a second stack trace.
    isolate.set_capture_stack_trace_for_uncaught_exceptions(false, 0);
}

/// For errors that nothing in JavaScript could catch: those of a `FinalizationRegistry` callback.
extern "C" fn report_uncaught(message: v8::Local<v8::Message>, error: v8::Local<v8::Value>) {
    // SAFETY: V8 calls this on the isolate's thread, with a context entered.
    v8::callback_scope!(unsafe scope, message);
    v8::scope!(let scope, scope);
    hooks::call(scope, "reportUncaught", &[error]);
}

extern "C" fn settle_wasm_promise(
    _isolate: v8::UnsafeRawIsolatePtr,
    context: v8::Local<v8::Context>,
    resolver: v8::Local<v8::PromiseResolver>,
    result: v8::Local<v8::Value>,
    success: v8::WasmAsyncSuccess,
) {
    // SAFETY: V8 calls this on the thread of the context's isolate.
    v8::callback_scope!(unsafe scope, context);
    match success {
        v8::WasmAsyncSuccess::Success => resolver.resolve(scope, result),
        v8::WasmAsyncSuccess::Fail => resolver.reject(scope, result),
    };
}

/// Where V8 says that `error` came from. For a syntax error, that is the place in the source.
#[op2(reentrant)]
pub fn op_throw_site<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    error: v8::Local<v8::Value>,
) -> Option<v8::Local<'s, v8::Object>> {
    site_of(scope, v8::Exception::create_message(scope, error))
}

/// The place in a source that `message` is about.
pub fn site_of<'s>(scope: &v8::PinScope<'s, '_>, message: v8::Local<v8::Message>) -> Option<v8::Local<'s, v8::Object>> {
    let number = |number: usize| v8::Number::new(scope, number as f64);
    let site = v8::Object::new(scope);
    site.define(scope, "file", message.get_script_resource_name(scope)?);
    site.define(scope, "line", number(message.get_line_number(scope)?));
    site.define(scope, "source", message.get_source_line(scope)?);
    site.define(scope, "start", number(message.get_start_column()));
    site.define(scope, "end", number(message.get_end_column()));
    Some(site)
}
