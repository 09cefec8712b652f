//! The decoders behind `TextDecoder`.

use std::cell::RefCell;
use std::ffi::CStr;

use deno_core::{GarbageCollected, op2, v8};
use encoding_rs::{DecoderResult, Encoding};

use super::with_stable_bytes;

/// One stream's state. It is empty once the stream has ended, as a finished decoder panics if it is used.
pub struct Decoder(RefCell<Option<encoding_rs::Decoder>>);

// SAFETY: it holds nothing that the collector has to trace.
unsafe impl GarbageCollected for Decoder {
    fn trace(&self, _visitor: &mut v8::cppgc::Visitor) {}

    fn get_name(&self) -> &'static CStr {
        c"Decoder"
    }
}

#[op2]
#[string]
pub fn op_encoding_name(#[string] label: &str) -> Option<String> {
    Encoding::for_label_no_replacement(label.as_bytes()).map(|encoding| encoding.name().to_ascii_lowercase())
}

#[op2]
#[cppgc]
pub fn op_decoder_new(#[string] name: &str, keep_bom: bool) -> Decoder {
    Decoder(RefCell::new(Encoding::for_label(name.as_bytes()).map(|encoding| match keep_bom {
        true => encoding.new_decoder_without_bom_handling(),
        false => encoding.new_decoder_with_bom_removal(),
    })))
}

/// The text that `view` completes: false if it is malformed and that is `fatal`, and null if it is too long.
#[op2]
pub fn op_decoder_push<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[cppgc] state: &Decoder,
    view: v8::Local<v8::ArrayBufferView>,
    fatal: bool,
    last: bool,
) -> Option<v8::Local<'s, v8::Value>> {
    let mut decoder = state.0.take()?;
    let text = with_stable_bytes(scope, view, (0, usize::MAX), |bytes| {
        // No encoding spends more than four bytes on a unit, so this also bounds the allocation below.
        if bytes.len() / 4 > v8::String::MAX_LENGTH {
            return None;
        }
        let mut units = vec![0; decoder.max_utf16_buffer_length(bytes.len())?];
        let written = match fatal {
            false => decoder.decode_to_utf16(bytes, &mut units, last).2,
            true => match decoder.decode_to_utf16_without_replacement(bytes, &mut units, last) {
                (DecoderResult::InputEmpty, _, written) => written,
                _ => return Some(v8::Boolean::new(scope, false).into()),
            },
        };
        v8::String::new_from_two_byte(scope, &units[..written], v8::NewStringType::Normal).map(Into::into)
    });
    state.0.replace((!last).then_some(decoder));
    text
}
