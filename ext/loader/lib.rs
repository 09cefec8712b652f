//! Weft's module resolution and loading.

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

deno_core::extension!(weft_loader);

/// Sets V8's callbacks for modules.
pub fn configure(_isolate: &mut deno_core::v8::Isolate) {}
