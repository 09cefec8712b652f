//! The Web's APIs.

mod crypto;
mod encoding;
mod url;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

weft_base::extension_of!(weft_web: crypto, encoding, url);
