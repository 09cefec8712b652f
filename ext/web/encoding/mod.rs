//! Between strings and bytes: the encodings of `Buffer`, and the decoders of the Encoding Standard.

mod decode;
mod decoder;
mod encode;

use std::borrow::Cow;

use deno_core::{OpDecl, v8};

pub const OPS: &[OpDecl] = &[
    decode::op_bytes_to_text(),
    encode::op_text_to_bytes(),
    encode::op_utf8_length(),
    decoder::op_encoding_name(),
    decoder::op_decoder_new(),
    decoder::op_decoder_push(),
];

// The same numbers as in `codecs.ts`.
const UTF8: u32 = 0;
const LATIN1: u32 = 1;
const ASCII: u32 = 2;
const UTF16: u32 = 3;
const HEX: u32 = 4;
const BASE64: u32 = 5;

/// Calls `read` with the bytes of `view` from `start` to `end`, as far as they exist. Decoders measure
/// and then convert, so they get a copy of memory that another thread could change in between.
fn with_stable_bytes<T>(
    scope: &v8::PinScope,
    view: v8::Local<v8::ArrayBufferView>,
    (start, end): (usize, usize),
    read: impl FnOnce(&[u8]) -> T,
) -> T {
    let mut storage = [0; v8::TYPED_ARRAY_MAX_SIZE_IN_HEAP];
    let all = view.get_contents(&mut storage);
    let bytes = all.get(start..end.min(all.len())).unwrap_or_default();
    let shared = view.buffer(scope).is_some_and(|buffer| buffer.is_shared_array_buffer());
    read(&if shared { Cow::Owned(bytes.to_vec()) } else { Cow::Borrowed(bytes) })
}
