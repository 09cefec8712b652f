//! The text parts of an HTTP/1 message: its head, the line before each chunk, and its trailers.
//! httparse reads them. It lets more through than Node does, so the rest of the checks are here.

mod fields;

use std::borrow::Cow;
use std::mem::MaybeUninit;

use deno_core::{OpDecl, op2, v8};
use httparse::{Error, Header, ParserConfig, Status};
use memchr::{memchr, memchr_iter};

use fields::Meaning;

pub const OPS: &[OpDecl] = &[op_http_parse()];

// The same numbers as in `syntax.ts`.
const REQUEST: u32 = 0;
const RESPONSE: u32 = 1;
const CHUNK_LINE: u32 = 2;
const STRICT: u32 = 0;
const INSECURE: u32 = 2;

const MAX_CHUNK_EXTENSIONS: usize = 16 * 1024;
/// The greatest length that JavaScript counts exactly.
const MAX_LENGTH: u64 = (1 << 53) - 1;
/// Fields up to this many need no allocation.
const USUAL_FIELDS: usize = 64;

/// Node's code for what is wrong, less its `HPE_`, and the reason.
#[derive(Clone, Copy)]
struct Fault(&'static str, &'static str);

const OVERFLOW: Fault = Fault("HEADER_OVERFLOW", "Header overflow");

/// `None` until all of the part has come.
type Parsed = Result<Option<Part>, Fault>;

#[derive(Default)]
struct Part {
    size: usize,
    meaning: Meaning,
    status: u16,
    /// Where a request's target, or a response's reason, starts and ends.
    label: (usize, usize),
    field_count: usize,
}

/// Parses the part of the given `kind` that starts at `bytes[start]`. Returns its text, with what it says in
/// `facts`; or `undefined` if it is incomplete; or else the code and the reason of its fault.
#[op2]
fn op_http_parse<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[buffer] bytes: &[u8],
    start: u32,
    kind: u32,
    leniency: u32,
    limit: u32,
    #[buffer] facts: &mut [f64],
) -> v8::Local<'s, v8::Value> {
    let bytes = bytes.get(start as usize..).unwrap_or_default();
    let parsed = match kind {
        CHUNK_LINE => chunk_line(bytes, leniency == INSECURE),
        _ => limited_section(bytes, kind, leniency, limit as usize),
    };
    let fault = match parsed {
        Ok(None) => return v8::undefined(scope).into(),
        Ok(Some(Part { size, meaning, status, label, field_count })) => {
            let (flags, length) = (meaning.flags.into(), meaning.length as f64);
            let found = [flags, length, status.into(), label.0 as f64, label.1 as f64, field_count as f64];
            facts.iter_mut().zip(found).for_each(|(fact, value)| *fact = value);
            match v8::String::new_from_one_byte(scope, &bytes[..size], v8::NewStringType::Normal) {
                Some(text) => return text.into(),
                None => OVERFLOW,
            }
        }
        Err(fault) => fault,
    };
    let words = [fault.0, fault.1].map(|word| weft_base::string(scope, word).into());
    v8::Array::new_with_elements(scope, &words).into()
}

/// As in Node, `limit` is on the target, the names and the values, and not on what separates them.
fn limited_section(bytes: &[u8], kind: u32, leniency: u32, limit: usize) -> Parsed {
    let ceiling = limit.saturating_mul(4);
    let bytes = &bytes[..bytes.len().min(ceiling)];
    let masked = if leniency == STRICT { Cow::Borrowed(bytes) } else { mask(bytes, leniency).into() };
    let part = match section(&masked, kind, leniency, &mut [MaybeUninit::uninit(); USUAL_FIELDS]) {
        Err(Fault("HEADER_OVERFLOW", _)) => {
            section(&masked, kind, leniency, &mut vec![MaybeUninit::uninit(); memchr_iter(b'\n', bytes).count()])
        }
        parsed => parsed,
    }?;
    let text = part.as_ref().map_or(bytes, |part| &bytes[..part.size]);
    if text.len() >= limit {
        let fixed = if kind == REQUEST { memchr(b' ', text).unwrap_or(0) + 6 } else { 9 };
        let lines = memchr_iter(b'\n', text).count();
        if text.len() == ceiling || text.len().saturating_sub(fixed + 4 * lines) >= limit {
            return Err(OVERFLOW);
        }
    }
    if leniency != INSECURE {
        require_crlf(text, kind)?;
    }
    Ok(part)
}

/// A copy of a head in which what a lenient parser accepts is acceptable to httparse too.
fn mask(bytes: &[u8], leniency: u32) -> Vec<u8> {
    let mut copy = Vec::new();
    for (number, line) in bytes.split_inclusive(|byte| *byte == b'\n').enumerate() {
        if leniency == INSECURE && number > 1 && matches!(line[0], b' ' | b'\t') {
            copy.iter_mut().rev().take_while(|byte| matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b' ');
        }
        let tolerated = |byte: u8| number > 0 && byte.is_ascii_control() && !b"\0\t\r\n".contains(&byte);
        copy.extend(line.iter().map(|&byte| if tolerated(byte) { b'?' } else { byte }));
        if line == b"\r\n" || line == b"\n" {
            break;
        }
    }
    copy
}

/// A head, or trailers.
fn section<'b>(bytes: &'b [u8], kind: u32, leniency: u32, room: &mut [MaybeUninit<Header<'b>>]) -> Parsed {
    let offset = |text: &str| text.as_ptr().addr() - bytes.as_ptr().addr();
    let finish = |size, fields: &[Header], minor, status, label| {
        let meaning = Meaning::of(fields, minor, kind == REQUEST, leniency == INSECURE)?;
        Ok(Some(Part { size, meaning, status, label, field_count: fields.len() }))
    };
    let mut config = ParserConfig::default();
    match kind {
        REQUEST => {
            let mut request = httparse::Request::new(&mut []);
            config.allow_multiple_spaces_in_request_line_delimiters(true);
            let status = config.parse_request_with_uninit_headers(&mut request, bytes, room);
            request.path.map_or(Ok(()), |target| check_target(target, request.method == Some("CONNECT")))?;
            match (status.map_err(|error| explain(error, bytes, request.version))?, request.path) {
                (Status::Complete(size), Some(target)) => {
                    finish(size, request.headers, request.version, 0, (offset(target), offset(target) + target.len()))
                }
                _ => Ok(None),
            }
        }
        RESPONSE => {
            let mut response = httparse::Response::new(&mut []);
            let status = config.parse_response_with_uninit_headers(&mut response, bytes, room);
            match (status.map_err(|error| explain(error, bytes, response.version))?, response.code) {
                (Status::Complete(size), Some(code)) => {
                    // httparse withholds a reason that is not ASCII.
                    let end = memchr::memchr2(b'\r', b'\n', bytes).unwrap_or(0);
                    finish(size, response.headers, response.version, code, ("HTTP/1.1 200 ".len().min(end), end))
                }
                _ => Ok(None),
            }
        }
        _ => {
            let mut room = vec![httparse::EMPTY_HEADER; room.len()];
            match httparse::parse_headers(bytes, &mut room).map_err(|error| explain(error, bytes, Some(1)))? {
                Status::Complete((size, fields)) => {
                    if leniency != INSECURE {
                        fields::check_trailers(fields)?;
                    }
                    Ok(Some(Part { size, field_count: fields.len(), ..Part::default() }))
                }
                Status::Partial => Ok(None),
            }
        }
    }
}

fn check_target(target: &str, connects: bool) -> Result<(), Fault> {
    let is_absolute = || {
        target
            .split_once("://")
            .is_some_and(|(scheme, _)| !scheme.is_empty() && scheme.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    if !target.is_ascii() {
        Err(Fault("INVALID_URL", "Invalid char in url path"))
    } else if target.starts_with(['/', '*']) || connects || is_absolute() {
        Ok(())
    } else {
        Err(Fault("INVALID_URL", "Invalid characters in url"))
    }
}

/// A proxy that ends lines differently would see other fields, and so other messages.
fn require_crlf(text: &[u8], kind: u32) -> Result<(), Fault> {
    match memchr_iter(b'\n', text).enumerate().find(|(_, at)| !text[..*at].ends_with(b"\r")) {
        None => Ok(()),
        Some((0, _)) if kind == REQUEST => Err(Fault("INVALID_VERSION", "Expected CRLF after version")),
        Some((0, _)) if kind == RESPONSE => Err(Fault("CR_EXPECTED", "Missing expected CR after response line")),
        Some((_, at)) if text[..at].ends_with(b"\n") => Err(Fault("INVALID_HEADER_TOKEN", "Invalid header field char")),
        Some(_) => Err(Fault("CR_EXPECTED", "Missing expected CR after header value")),
    }
}

fn explain(error: Error, bytes: &[u8], version: Option<u8>) -> Fault {
    let first_line = &bytes[..memchr(b'\n', bytes).unwrap_or(bytes.len())];
    let has_stray_cr = || bytes.windows(2).any(|pair| pair[0] == b'\r' && pair[1] != b'\n');
    match error {
        Error::TooManyHeaders => OVERFLOW,
        Error::Token => Fault("INVALID_URL", "Invalid char in url path"),
        Error::Status => Fault("INVALID_STATUS", "Invalid status code"),
        Error::Version if version.is_some() || first_line.windows(5).any(|word| word == b"HTTP/") => {
            Fault("INVALID_VERSION", "Invalid HTTP version")
        }
        Error::Version => Fault("INVALID_CONSTANT", "Expected HTTP/, RTSP/ or ICE/"),
        Error::NewLine if has_stray_cr() => Fault("STRICT", "Expected LF after headers"),
        Error::NewLine => Fault("INVALID_VERSION", "Expected CRLF after version"),
        Error::HeaderName => Fault("INVALID_HEADER_TOKEN", "Invalid header token"),
        Error::HeaderValue if has_stray_cr() => Fault("LF_EXPECTED", "Missing expected LF after header value"),
        Error::HeaderValue => Fault("INVALID_HEADER_TOKEN", "Invalid header value char"),
    }
}

fn chunk_line(bytes: &[u8], insecure: bool) -> Parsed {
    const INVALID: Fault = Fault("INVALID_CHUNK_SIZE", "Invalid character in chunk size");
    const TOO_LARGE: Fault = Fault("INVALID_CHUNK_SIZE", "Chunk size overflow");

    // httparse takes no digits for a size of 0, and lets an extension hold anything, line feeds included.
    let line = memchr(b'\n', bytes).map_or(bytes, |end| &bytes[..=end]);
    let digits = line.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
    let rest = line[digits..].strip_suffix(b"\n").unwrap_or(&line[digits..]);
    let extensions = rest.strip_suffix(b"\r").unwrap_or(rest);
    if (digits == 0 && !line.is_empty()) || !(insecure || extensions.is_empty() || extensions[0] == b';') {
        return Err(INVALID);
    }
    if extensions.len() > MAX_CHUNK_EXTENSIONS + ";=".len() {
        return Err(Fault("CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow"));
    }
    if line.ends_with(b"\n") && !line.ends_with(b"\r\n") {
        return Err(Fault("CR_EXPECTED", "Missing expected CR after chunk size"));
    }
    if extensions.iter().any(|byte| byte.is_ascii_control() && *byte != b'\t') {
        return Err(Fault("STRICT", "Invalid character in chunk extensions"));
    }
    // A proxy that reads on to the closing quote would see other chunks.
    if line.ends_with(b"\n") && ends_within_quotes(extensions) {
        return Err(Fault("STRICT", "Invalid character in chunk extensions quoted value"));
    }
    match httparse::parse_chunk_size(line) {
        Ok(Status::Complete((size, length @ ..=MAX_LENGTH))) => {
            Ok(Some(Part { size, meaning: Meaning { flags: 0, length }, ..Part::default() }))
        }
        Ok(Status::Partial) => Ok(None),
        Ok(Status::Complete(_)) => Err(TOO_LARGE),
        Err(_) => Err(if digits > 16 { TOO_LARGE } else { INVALID }),
    }
}

fn ends_within_quotes(text: &[u8]) -> bool {
    let (mut bytes, mut quoted) = (text.iter(), false);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => quoted = !quoted,
            b'\\' if quoted => _ = bytes.next(),
            _ => {}
        }
    }
    quoted
}
