//! Paths as `file:` URLs and back, so that loading a module needs neither `URL` nor `node:path`.

use std::path::{self, Path, PathBuf};

use deno_core::url::Url;
use deno_core::{op2, v8};
use oxc_resolver::PathUtil;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use weft_base::{Exception, settle};

/// What `pathToFileURL` escapes: programs compare its result with `import.meta.url`.
const ESCAPED: AsciiSet = {
    let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"!$&'()*+,-./:;=@_".as_slice());
    while let [byte, rest @ ..] = kept {
        (set, kept) = (set.remove(*byte), rest);
    }
    set
};

pub fn from_path(path: &Path) -> String {
    format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), &ESCAPED))
}

pub fn to_path(url: &Url) -> Result<PathBuf, Exception> {
    let refuse = |code, message: &str| Exception::coded("TypeError", code, message);
    if url.scheme() != "file" {
        return Err(refuse("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file"));
    }
    if url.path().contains("%2f") || url.path().contains("%2F") {
        return Err(refuse("ERR_INVALID_FILE_URL_PATH", "File URL path must not include encoded / characters"));
    }
    url.to_file_path()
        .map_err(|()| refuse("ERR_INVALID_FILE_URL_HOST", "File URL host must be \"localhost\" or empty on linux"))
}

pub fn parse(url: &str) -> Result<Url, Exception> {
    Url::parse(url).map_err(|why| Exception::coded("TypeError", "ERR_INVALID_URL", format!("Invalid URL {url}: {why}")))
}

/// `path` from the working directory, without `.` and `..`.
pub fn absolute(path: &Path) -> Result<PathBuf, Exception> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path::absolute(path).map(|path| path.normalize()).map_err(|error| Exception::system(error, "uv_cwd"))
}

pub fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

#[op2(reentrant)]
pub fn op_file_url<'s>(scope: &mut v8::PinScope<'s, '_>, #[string] path: &str) -> v8::Local<'s, v8::Value> {
    settle(scope, absolute(Path::new(path)).map(|path| from_path(&path)))
}

#[op2(reentrant)]
pub fn op_file_path<'s>(scope: &mut v8::PinScope<'s, '_>, #[string] url: &str) -> v8::Local<'s, v8::Value> {
    settle(scope, parse(url).and_then(|url| to_path(&url)).map(|path| text(&path)))
}
