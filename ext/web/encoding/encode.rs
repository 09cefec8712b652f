//! Strings to bytes.

use deno_core::v8::ValueViewData::{OneByte, TwoByte};
use deno_core::v8::simdutf::{self, Base64Options, LastChunkHandling};
use deno_core::{op2, v8};

use super::{ASCII, BASE64, HEX, LATIN1, UTF8, UTF16};

/// Writes as much of `text` as fits in `room` bytes of `target` from `offset`, and returns how many that took.
#[op2(fast)]
pub fn op_text_to_bytes<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    #[buffer] target: &mut [u8],
    offset: f64,
    room: f64,
    encoding: u32,
) -> u32 {
    let target = target.get_mut(offset as usize..).unwrap_or_default();
    let room = target.len().min(room as usize);
    let target = &mut target[..room];
    let written = match encoding {
        UTF8 => write_utf8(scope, text, target),
        LATIN1 | ASCII => {
            let length = text.length().min(room);
            text.write_one_byte_v2(scope, 0, &mut target[..length], v8::WriteFlags::empty());
            length
        }
        _ => match (v8::ValueView::new(scope, text).data(), encoding) {
            (OneByte(units), UTF16) => write_utf16(units, target),
            (TwoByte(units), UTF16) => write_utf16(units, target),
            (OneByte(digits), _) => write_digits(digits, target, encoding),
            (TwoByte(units), _) => {
                write_digits(&units.iter().map(|&unit| unit as u8).collect::<Vec<_>>(), target, encoding)
            }
        },
    };
    // A string has under 2^29 units, and none takes more than three bytes.
    written as u32
}

#[op2(fast)]
pub fn op_utf8_length<'s>(scope: &mut v8::PinScope<'s, '_>, text: v8::Local<'s, v8::String>) -> u32 {
    let length = match v8::ValueView::new(scope, text).data() {
        OneByte(units) => Some(simdutf::utf8_length_from_latin1(units)),
        TwoByte(units) => well_formed_length(units),
    };
    length.unwrap_or_else(|| text.utf8_length(scope)) as u32
}

/// The length in UTF-8, unless there is a lone surrogate.
fn well_formed_length(units: &[u16]) -> Option<usize> {
    simdutf::validate_utf16le(units).then(|| simdutf::utf8_length_from_utf16le(units))
}

fn write_utf8<'s>(scope: &mut v8::PinScope<'s, '_>, text: v8::Local<'s, v8::String>, target: &mut [u8]) -> usize {
    // simdutf is several times faster than V8, but can neither stop early nor replace a lone surrogate.
    match v8::ValueView::new(scope, text).data() {
        OneByte(units)
            if units.len() * 2 <= target.len() || simdutf::utf8_length_from_latin1(units) <= target.len() =>
        {
            // SAFETY: the result fits, as just checked.
            return unsafe { simdutf::convert_latin1_to_utf8(units, target) };
        }
        TwoByte(units)
            if units.len() <= target.len() && well_formed_length(units).is_some_and(|n| n <= target.len()) =>
        {
            // SAFETY: the input is well formed and the result fits, as just checked.
            return unsafe { simdutf::convert_valid_utf16le_to_utf8(units, target) };
        }
        _ => {}
    }
    text.write_utf8_v2(scope, target, v8::WriteFlags::kReplaceInvalidUtf8, None)
}

fn write_utf16(units: &[impl Copy + Into<u16>], target: &mut [u8]) -> usize {
    let pairs = target.as_chunks_mut().0;
    for (pair, &unit) in pairs.iter_mut().zip(units) {
        *pair = unit.into().to_le_bytes();
    }
    pairs.len().min(units.len()) * 2
}

fn write_digits(digits: &[u8], target: &mut [u8], encoding: u32) -> usize {
    match encoding {
        HEX => write_hex(digits, target),
        BASE64 => write_base64(digits, target, Base64Options::Default),
        _ => write_base64(digits, target, Base64Options::Url),
    }
}

/// Stops at the first pair that is not hexadecimal.
fn write_hex(digits: &[u8], target: &mut [u8]) -> usize {
    const VALUES: [u8; 256] = {
        let mut values = [u8::MAX; 256];
        let mut digit = 0;
        while digit < 128 {
            if let Some(value) = (digit as u8 as char).to_digit(16) {
                values[digit] = value as u8;
            }
            digit += 1;
        }
        values
    };
    let pairs = digits.as_chunks::<2>().0.iter().map(|pair| pair.map(|digit| VALUES[usize::from(digit)]));
    let valid = pairs.take_while(|[high, low]| high | low < 16);
    target.iter_mut().zip(valid).map(|(byte, [high, low])| *byte = high << 4 | low).count()
}

fn write_base64(digits: &[u8], target: &mut [u8], alphabet: Base64Options) -> usize {
    let decode = |digits: &[u8], target: &mut [u8], alphabet| {
        let fits = simdutf::maximal_binary_length_from_base64(digits) <= target.len();
        // SAFETY: the result fits, as just checked.
        let result =
            fits.then(|| unsafe { simdutf::base64_to_binary(digits, target, alphabet, LastChunkHandling::Loose) });
        result.filter(simdutf::SimdUtfResult::is_ok).map(|result| result.count)
    };
    decode(digits, target, alphabet).unwrap_or_else(|| {
        // Node takes both alphabets at once, skips other characters, and stops at the first `=`.
        let standard = digits.iter().take_while(|&&digit| digit != b'=').filter_map(|&digit| match digit {
            b'-' | b'+' => Some(b'+'),
            b'_' | b'/' => Some(b'/'),
            _ => digit.is_ascii_alphanumeric().then_some(digit),
        });
        let mut clean: Vec<_> = standard.take((target.len() * 4).div_ceil(3)).collect();
        if clean.len() % 4 == 1 {
            clean.pop();
        }
        decode(&clean, target, Base64Options::Default).unwrap_or(0)
    })
}
