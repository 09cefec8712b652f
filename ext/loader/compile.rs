//! Compiling a program's sources, once for all its threads.

use std::sync::{Mutex, PoisonError};

use deno_core::v8::script_compiler::{self, CompileOptions, NoCacheReason::NoReason, Source};
use deno_core::{op2, v8};
use weft_base::code_cache::{self, Unit};
use weft_base::{builtins, string};

const COMMONJS_PARAMETERS: [&str; 5] = ["exports", "require", "module", "__filename", "__dirname"];

/// A thread holds the turn of a source while it compiles it, so that those that want the same
/// source wait for its code. Compiling runs no JavaScript, so no thread holds two.
static TURNS: [Mutex<()>; 64] = [const { Mutex::new(()) }; 64];

fn origin<'s>(scope: &v8::PinScope<'s, '_>, name: v8::Local<'s, v8::String>, is_module: bool) -> v8::ScriptOrigin<'s> {
    v8::ScriptOrigin::new(scope, name.into(), 0, 0, false, 0, None, false, false, is_module, None)
}

fn compile_shared<'s, T>(
    scope: &mut v8::PinScope<'s, '_>,
    (text, name, is_module): (v8::Local<'s, v8::String>, v8::Local<'s, v8::String>, bool),
    compile: impl FnOnce(&v8::PinScope<'s, '_>, &mut Source, CompileOptions) -> Option<T>,
    unit: impl FnOnce(&v8::PinScope, &T) -> Unit,
) -> Option<T> {
    let origin = origin(scope, name, is_module);
    if !builtins::many_threads() {
        return compile(scope, &mut Source::new(text, Some(&origin)), CompileOptions::NoCompileOptions);
    }
    let name = name.to_rust_string_lossy(scope);
    let key = match v8::ValueView::new(scope, text).data() {
        v8::ValueViewData::OneByte(units) => code_cache::Key::of((is_module, name, 1, units)),
        v8::ValueViewData::TwoByte(units) => code_cache::Key::of((is_module, name, 2, units)),
    };
    let mut turn = Some(TURNS[text.length() % TURNS.len()].lock().unwrap_or_else(PoisonError::into_inner));
    let (compiled, lookup) = code_cache::compile(key, text, &origin, |source, options| {
        turn.take_if(|_| options == CompileOptions::ConsumeCodeCache);
        compile(scope, source, options)
    })?;
    code_cache::keep(scope, key, lookup, |scope| unit(scope, &compiled));
    Some(compiled)
}

pub fn module<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    url: v8::Local<'s, v8::String>,
) -> Option<v8::Local<'s, v8::Module>> {
    compile_shared(
        scope,
        (text, url, true),
        |scope, source, options| script_compiler::compile_module2(scope, source, options, NoReason),
        |scope, module| Unit::Module(v8::Global::new(scope, module.get_unbound_module_script(scope))),
    )
}

/// The function whose body is the CommonJS source `text`.
#[op2(reentrant)]
pub fn op_compile_commonjs<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    filename: v8::Local<'s, v8::String>,
) -> Option<v8::Local<'s, v8::Function>> {
    let parameters = COMMONJS_PARAMETERS.map(|name| string(scope, name));
    compile_shared(
        scope,
        (text, filename, false),
        |scope, source, options| script_compiler::compile_function(scope, source, &parameters, &[], options, NoReason),
        |scope, function| Unit::Function(v8::Global::new(scope, *function)),
    )
}

/// Runs `text` in the global scope, and returns its value.
#[op2(reentrant)]
pub fn op_run_script<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    name: v8::Local<'s, v8::String>,
) -> Option<v8::Local<'s, v8::Value>> {
    v8::Script::compile(scope, text, Some(&origin(scope, name, false)))?.run(scope)
}
