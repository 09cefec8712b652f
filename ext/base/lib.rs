//! What every built-in module stands on: how it is compiled and loaded, how Rust calls it back, and
//! how Rust throws at it.

pub mod builtins;
pub mod code_cache;
mod exception;
pub mod hooks;
pub mod hot;
pub mod lower;
pub mod ops;
mod values;

pub use exception::{Exception, settle};
pub use values::{Fields, Undefined, string};

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

deno_core::extension!(
    weft_base,
    ops = [builtins::op_builtin, values::op_private_symbol],
    global_object_middleware = builtins::thaw_core,
    customizer = |extension: &mut deno_core::Extension| {
        extension.external_references = builtins::external_references().into();
    },
);
