//! The text of a module, and what can be learnt from it without running it.

use std::fs;
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound};

use deno_core::{op2, v8};
use weft_base::{Exception, settle};

/// The file's text without its byte order mark. A missing file throws, unless it is `optional`.
#[op2(reentrant)]
pub fn op_read_source<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] path: &str,
    optional: bool,
) -> Option<v8::Local<'s, v8::String>> {
    let text = match fs::read(path) {
        Ok(bytes) => v8::String::new(scope, &encoding_rs::UTF_8.decode(&bytes).0)
            .ok_or_else(|| Exception::coded("Error", "ERR_STRING_TOO_LONG", format!("{path} is too large to load"))),
        Err(error) if optional && matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => return None,
        Err(error) => Err(Exception::system(error, "open").at(path)),
    };
    text.map_err(|exception| exception.throw(scope)).ok()
}

/// The names that a CommonJS source assigns to its exports, and the specifiers that it re-exports.
#[op2(reentrant)]
pub fn op_commonjs_exports<'s>(scope: &mut v8::PinScope<'s, '_>, #[string] source: &str) -> v8::Local<'s, v8::Value> {
    let names = |exports: merve::ExportIter| exports.map(|export| export.name.to_owned()).collect::<Vec<_>>();
    // The lexer reads one byte past its input, where it expects C's terminator.
    let terminated = format!("{source}\0");
    let source = &terminated[..source.len()];
    // A source that cannot be scanned has only its default export. Running it reports any error.
    let found = merve::parse_commonjs(source).map(|found| (names(found.exports()), names(found.reexports())));
    settle(scope, Ok(found.unwrap_or_default()))
}
