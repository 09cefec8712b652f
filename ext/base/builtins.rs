//! The table of built-in modules, and loading them.
//!
//! A built-in is a TypeScript module that [`crate::lower`] has turned into a function body. Loading
//! one is then a plain call: synchronous, with no microtask run, at any moment that it is first needed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use deno_core::v8::script_compiler::{self, CompileOptions, NoCacheReason};
use deno_core::{op2, v8};

use crate::{Exception, code_cache, lower, string};

/// What the file names of built-ins start with, in stack traces.
const SCHEME: &str = "weft:";

pub struct Builtin {
    /// The module's path in the repository, without `.ts`.
    pub id: &'static str,
    /// Lowered, and ASCII, so that every isolate reads it in place.
    pub code: v8::OneByteConst,
}

pub enum Mode {
    /// The startup snapshot is being made.
    Snapshot,
    Embedded,
    /// Read modules afresh from the checkout at this path.
    Live(&'static str),
}

static TABLE: OnceLock<(&'static [Builtin], Mode)> = OnceLock::new();
static MANY_THREADS: AtomicBool = AtomicBool::new(false);

/// Sets the process's built-ins, which must be sorted by id.
pub fn install(builtins: &'static [Builtin], mode: Mode) {
    TABLE.get_or_init(|| (builtins, mode));
}

/// Says that the program uses workers, which makes compiled code worth caching.
pub fn expect_many_threads() {
    MANY_THREADS.store(true, Relaxed);
}

/// Whether [`expect_many_threads`] was called.
pub fn many_threads() -> bool {
    MANY_THREADS.load(Relaxed)
}

fn table() -> &'static (&'static [Builtin], Mode) {
    TABLE.get().expect("built-ins are installed before any isolate exists")
}

/// With these, the snapshot points at the sources instead of holding a copy for each isolate.
pub(crate) fn external_references() -> Vec<v8::ExternalReference> {
    let reference = |builtin: &Builtin| v8::ExternalReference { pointer: (&raw const builtin.code).cast_mut().cast() };
    table().0.iter().map(reference).collect()
}

/// Runs the built-in `id`, which gets its imports from `load`, and returns its exports.
#[op2(reentrant)]
pub fn op_builtin<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] id: &str,
    load: v8::Local<'s, v8::Value>,
) -> Option<v8::Local<'s, v8::Value>> {
    let (builtins, mode) = table();
    let code = match mode {
        Mode::Live(root) => {
            lower::lower_file(&std::path::Path::new(root).join(format!("{id}.ts")), id).map(|code| string(scope, &code))
        }
        _ => builtins
            .binary_search_by_key(&id, |builtin| builtin.id)
            .ok()
            .and_then(|index| v8::String::new_from_onebyte_const(scope, &builtins[index].code))
            .ok_or_else(|| format!("No such built-in module: {id}")),
    };
    let code = code.map_err(|why| Exception::coded("Error", "ERR_UNKNOWN_BUILTIN_MODULE", why).throw(scope)).ok()?;

    let name = string(scope, &format!("{SCHEME}{id}")).into();
    let origin = v8::ScriptOrigin::new(scope, name, 0, 0, false, 0, None, false, false, false, None);
    let key = code_cache::Key::of(id);
    let (function, lookup) = code_cache::compile(key, code, &origin, |source, options| {
        // What is in the snapshot is what every thread runs, so none should have to compile it.
        let options = if matches!(mode, Mode::Snapshot) { CompileOptions::EagerCompile } else { options };
        let parameters = [string(scope, lower::LOAD)];
        script_compiler::compile_function(scope, source, &parameters, &[], options, NoCacheReason::NoReason)
    })?;
    let exports = function.call(scope, v8::undefined(scope).into(), &[load])?;
    if many_threads() {
        code_cache::keep(scope, key, lookup, |scope| code_cache::Unit::Function(v8::Global::new(scope, function)));
    }
    Some(exports)
}

/// A script for the snapshot: it loads the built-in `entry`, and leaves the hooks for [`crate::hooks::adopt`].
pub fn bootstrap(entry: &str) -> String {
    format!("({})({entry:?})", include_str!("bootstrap.js").trim_end().trim_end_matches(';'))
}

/// While the snapshot is made, turns `Object.freeze` off until [`bootstrap`] runs.
pub(crate) fn thaw_core(scope: &mut v8::PinScope, _global: v8::Local<v8::Object>) {
    if matches!(table().1, Mode::Snapshot) {
        let source = string(scope, "globalThis.freeze = Object.freeze; Object.freeze = (object) => object;");
        v8::Script::compile(scope, source, None).and_then(|script| script.run(scope));
    }
}
