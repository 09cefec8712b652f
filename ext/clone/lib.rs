//! Structured clone and transfer for Weft.

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

deno_core::extension!(weft_clone);
