//! Bytes to strings.

use deno_core::v8::NewStringType::Normal;
use deno_core::{op2, v8};

use super::{ASCII, LATIN1, UTF8, with_stable_bytes};

/// The text of a range of `view`, or null if that is too long for a string.
#[op2]
pub fn op_bytes_to_text<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    view: v8::Local<v8::ArrayBufferView>,
    start: f64,
    end: f64,
    encoding: u32,
) -> Option<v8::Local<'s, v8::String>> {
    with_stable_bytes(scope, view, (start as usize, end as usize), |bytes| match encoding {
        UTF8 => v8::String::new_from_utf8(scope, bytes, Normal),
        ASCII if !bytes.is_ascii() => {
            v8::String::new_from_one_byte(scope, &bytes.iter().map(|byte| byte & 0x7f).collect::<Vec<_>>(), Normal)
        }
        ASCII | LATIN1 => v8::String::new_from_one_byte(scope, bytes, Normal),
        _ => {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
            v8::String::new_from_two_byte(scope, &units, Normal)
        }
    })
}
