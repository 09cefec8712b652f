//! What V8 asks of the loader.

use deno_core::v8;
use weft_base::{hooks, string};

use crate::modules::{self, Modules};

/// Sets V8's callbacks for modules, in place of deno_core's.
pub fn configure(isolate: &mut v8::Isolate) {
    isolate.set_slot(Modules::default());
    isolate.set_host_initialize_import_meta_object_callback(fill_import_meta);
    isolate.set_host_import_module_dynamically_callback(import);
    isolate.set_host_import_module_with_phase_dynamically_callback(import_with_phase);
    isolate.set_wasm_streaming_callback(refuse_wasm_streaming);
}

extern "C" fn fill_import_meta(
    context: v8::Local<v8::Context>,
    module: v8::Local<v8::Module>,
    meta: v8::Local<v8::Object>,
) {
    // SAFETY: V8 calls this on the thread of the context's isolate.
    v8::callback_scope!(unsafe scope, context);
    if let Some(id) = modules::id_of(scope, module) {
        hooks::call(scope, "fillImportMeta", &[v8::Integer::new_from_unsigned(scope, id).into(), meta.into()]);
    }
}

fn import<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    options: v8::Local<'s, v8::Data>,
    referrer: v8::Local<'s, v8::Value>,
    specifier: v8::Local<'s, v8::String>,
    attributes: v8::Local<'s, v8::FixedArray>,
) -> Option<v8::Local<'s, v8::Promise>> {
    import_with_phase(scope, options, referrer, specifier, v8::ModuleImportPhase::kEvaluation, attributes)
}

/// `referrer` is the name of the script. For `eval` and `new Function`, it is their caller's.
fn import_with_phase<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    _options: v8::Local<'s, v8::Data>,
    referrer: v8::Local<'s, v8::Value>,
    specifier: v8::Local<'s, v8::String>,
    phase: v8::ModuleImportPhase,
    attributes: v8::Local<'s, v8::FixedArray>,
) -> Option<v8::Local<'s, v8::Promise>> {
    let phase = match phase {
        v8::ModuleImportPhase::kEvaluation => "evaluation",
        v8::ModuleImportPhase::kSource => "source",
        v8::ModuleImportPhase::kDefer => "defer",
    };
    let arguments =
        [specifier.into(), referrer, modules::attributes(scope, attributes, 2)?, string(scope, phase).into()];
    hooks::call(scope, "importDynamically", &arguments)?.try_cast().ok()
}

fn refuse_wasm_streaming(scope: &mut v8::PinScope, _source: v8::Local<v8::Value>, streaming: v8::WasmStreaming<false>) {
    let message = "Compiling WebAssembly from a Response is not supported by Weft. Pass its bytes instead.";
    streaming.abort(Some(v8::Exception::type_error(scope, string(scope, message))));
}
