//! What a head's fields say about where its message ends, and about what comes after.

use httparse::Header;

use super::{Fault, MAX_LENGTH};

// The same numbers as in `syntax.ts`.
const VERSION_1_1: u32 = 1;
const KEEP_ALIVE: u32 = 1 << 1;
const UPGRADE: u32 = 1 << 2;
const HAS_LENGTH: u32 = 1 << 3;
const HAS_CODING: u32 = 1 << 4;
const CHUNKED: u32 = 1 << 5;
const HAS_HOST: u32 = 1 << 6;
const HAS_EXPECT: u32 = 1 << 7;

const LENGTH_WITH_CODING: Fault =
    Fault("INVALID_CONTENT_LENGTH", "Content-Length can't be present with Transfer-Encoding");
const CODING_AFTER_CHUNKED: Fault = Fault("INVALID_TRANSFER_ENCODING", "Invalid `Transfer-Encoding` header value");

#[derive(Default)]
pub struct Meaning {
    pub flags: u32,
    pub length: u64,
}

fn is(field: &Header, name: &str) -> bool {
    field.name.eq_ignore_ascii_case(name)
}

fn items<'b>(field: &Header<'b>) -> impl Iterator<Item = &'b [u8]> + use<'b> {
    field.value.split(|byte| *byte == b',').map(<[u8]>::trim_ascii)
}

impl Meaning {
    pub fn of(fields: &[Header], minor_version: Option<u8>, request: bool, insecure: bool) -> Result<Self, Fault> {
        let mut meaning = Self::default();
        let (mut close, mut keep_alive, mut upgrade, mut protocol) = (false, false, false, false);
        for field in fields {
            if is(field, "host") {
                meaning.flags |= HAS_HOST;
            } else if is(field, "connection") || is(field, "proxy-connection") {
                for option in items(field) {
                    close |= option.eq_ignore_ascii_case(b"close");
                    keep_alive |= option.eq_ignore_ascii_case(b"keep-alive");
                    upgrade |= option.eq_ignore_ascii_case(b"upgrade");
                }
            } else if is(field, "content-length") {
                meaning.add_length(field.value, insecure)?;
            } else if is(field, "transfer-encoding") {
                meaning.add_codings(field, request, insecure)?;
            } else if is(field, "upgrade") {
                protocol |= !field.value.is_empty();
            } else if is(field, "expect") {
                meaning.flags |= HAS_EXPECT;
            }
        }
        let modern = minor_version == Some(1);
        meaning.set(VERSION_1_1, modern);
        meaning.set(KEEP_ALIVE, !close && (modern || keep_alive));
        meaning.set(UPGRADE, upgrade && protocol);
        Ok(meaning)
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn set(&mut self, flag: u32, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    fn add_length(&mut self, value: &[u8], insecure: bool) -> Result<(), Fault> {
        let invalid = |reason| Fault("INVALID_CONTENT_LENGTH", reason);
        if self.has(HAS_CODING) && !insecure {
            return Err(LENGTH_WITH_CODING);
        } else if value.is_empty() {
            return Err(invalid("Empty Content-Length"));
        } else if self.has(HAS_LENGTH) {
            return Err(Fault("UNEXPECTED_CONTENT_LENGTH", "Duplicate Content-Length"));
        } else if !value.iter().all(u8::is_ascii_digit) {
            return Err(invalid("Invalid character in Content-Length"));
        }
        let length = str::from_utf8(value).ok().and_then(|digits| digits.parse().ok());
        self.length = length.filter(|length| *length <= MAX_LENGTH).ok_or(invalid("Content-Length overflow"))?;
        self.flags |= HAS_LENGTH;
        Ok(())
    }

    fn add_codings(&mut self, field: &Header, request: bool, insecure: bool) -> Result<(), Fault> {
        let invalid = |reason| Fault("INVALID_TRANSFER_ENCODING", reason);
        if self.has(HAS_LENGTH) && !insecure {
            return Err(invalid("Transfer-Encoding can't be present with Content-Length"));
        } else if field.value.is_empty() {
            return Err(invalid("Empty Transfer-Encoding"));
        }
        for coding in items(field) {
            if self.has(CHUNKED) && request && !insecure {
                return Err(CODING_AFTER_CHUNKED);
            }
            self.set(CHUNKED, coding.eq_ignore_ascii_case(b"chunked"));
        }
        self.flags |= HAS_CODING;
        Ok(())
    }
}

/// Trailers come too late to say how long the message is.
pub fn check_trailers(fields: &[Header]) -> Result<(), Fault> {
    if fields.iter().any(|field| is(field, "content-length")) {
        Err(LENGTH_WITH_CODING)
    } else if fields.iter().any(|field| is(field, "transfer-encoding")) {
        Err(CODING_AFTER_CHUNKED)
    } else {
        Ok(())
    }
}
