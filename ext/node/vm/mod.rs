//! The ops of `node:vm`. JavaScript knows a context by its global object.

mod sandbox;

use deno_core::v8::script_compiler::{self, CompileOptions, NoCacheReason, Source};
use deno_core::{OpDecl, op2, v8};
use weft_base::{hooks, string};

pub const OPS: &[OpDecl] = &[op_vm_context(), op_vm_compile()];

/// Makes a context whose global variables are the properties of `sandbox`, if that is an object.
#[op2(reentrant)]
fn op_vm_context<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    sandbox: v8::Local<'s, v8::Value>,
    allow_eval: bool,
) -> v8::Local<'s, v8::Object> {
    let global_template = sandbox.is_object().then(|| sandbox::global_template(scope, sandbox));
    let context = v8::Context::new(scope, v8::ContextOptions { global_template, ..Default::default() });
    context.set_security_token(scope.get_current_context().get_security_token(scope));
    context.set_allow_generation_from_strings(allow_eval);
    let global = context.global(scope);
    // This passes over the sandbox, which must not notice.
    if let Some(atomics) = global.get_real_named_property(scope, string(scope, "Atomics").into()) {
        hooks::call(scope, "context", &[atomics]);
    }
    global
}

fn elements<'s, T>(scope: &v8::PinScope<'s, '_>, list: v8::Local<v8::Array>) -> Option<Vec<v8::Local<'s, T>>>
where
    v8::Local<'s, T>: TryFrom<v8::Local<'s, v8::Value>>,
{
    (0..list.length()).map(|index| list.get_index(scope, index)?.try_into().ok()).collect()
}

/// Compiles `text` in the context of `global`. `action` is an array of parameters, to return it as a
/// function that sees the objects in `extensions`; or else whether to run it as a script.
#[op2(reentrant)]
fn op_vm_compile<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    global: v8::Local<'s, v8::Object>,
    text: v8::Local<'s, v8::String>,
    name: v8::Local<'s, v8::Value>,
    #[scoped] offsets: (i32, i32),
    action: v8::Local<'s, v8::Value>,
    extensions: v8::Local<'s, v8::Array>,
) -> Option<v8::Local<'s, v8::Value>> {
    let context = global.get_creation_context(scope)?;
    let scope = &mut v8::ContextScope::new(scope, context);
    let origin = v8::ScriptOrigin::new(scope, name, offsets.0, offsets.1, false, 0, None, false, false, false, None);
    let Ok(parameters) = action.try_cast::<v8::Array>() else {
        // V8 keeps compiled scripts, so running one again does not parse it again.
        let script = v8::Script::compile(scope, text, Some(&origin))?;
        return if action.is_true() { script.run(scope) } else { None };
    };
    let function = script_compiler::compile_function(
        scope,
        &mut Source::new(text, Some(&origin)),
        &elements(scope, parameters)?,
        &elements(scope, extensions)?,
        CompileOptions::NoCompileOptions,
        NoCacheReason::NoReason,
    );
    function.map(Into::into)
}
