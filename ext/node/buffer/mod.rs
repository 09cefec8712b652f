//! Scans of a Buffer's bytes. Its conversions to and from text are in `ext/web/encoding`.

use deno_core::v8::simdutf;
use deno_core::{OpDecl, op2};
use memchr::memmem;

pub const OPS: &[OpDecl] = &[op_bytes_compare(), op_bytes_find(), op_bytes_are_text()];

#[op2(fast)]
fn op_bytes_compare(#[buffer] a: &[u8], #[buffer] b: &[u8]) -> i32 {
    a.cmp(b) as i32
}

/// The first place from `from` on where `needle` starts, or the last one up to `from`, or else -1.
#[op2(fast)]
fn op_bytes_find(#[buffer] haystack: &[u8], #[buffer] needle: &[u8], from: f64, forward: bool) -> f64 {
    let from = haystack.len().min(from as usize);
    let found = match (forward, needle) {
        (true, &[byte]) => memchr::memchr(byte, &haystack[from..]).map(|index| from + index),
        (true, _) => memmem::find(&haystack[from..], needle).map(|index| from + index),
        (false, _) => memmem::rfind(&haystack[..haystack.len().min(from + needle.len())], needle),
    };
    found.map_or(-1.0, |index| index as f64)
}

/// Whether `bytes` are all ASCII, or else well-formed UTF-8.
#[op2(fast)]
fn op_bytes_are_text(#[buffer] bytes: &[u8], ascii: bool) -> bool {
    if ascii { simdutf::validate_ascii(bytes) } else { simdutf::validate_utf8(bytes) }
}
