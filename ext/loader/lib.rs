//! Weft's module resolution and loading. Rust finds, reads and compiles; TypeScript walks the graph.

mod callbacks;
mod compile;
mod file_url;
mod modules;
mod resolve;
mod source;
mod typescript;

pub use callbacks::configure;
pub use typescript::source_position;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

deno_core::extension!(
    weft_loader,
    ops = [
        compile::op_compile_commonjs,
        compile::op_run_script,
        file_url::op_file_path,
        file_url::op_file_url,
        modules::op_module_compile,
        modules::op_module_evaluate,
        modules::op_module_link,
        modules::op_module_namespace,
        modules::op_module_set_exports,
        modules::op_module_stalled,
        modules::op_module_synthesize,
        resolve::op_resolve_import,
        resolve::op_resolve_require,
        source::op_commonjs_exports,
        source::op_read_source,
        typescript::op_source_position,
        typescript::op_transpile,
    ],
);
