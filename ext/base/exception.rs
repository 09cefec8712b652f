//! Errors on their way from Rust to JavaScript.

use std::io;

use deno_core::{ToV8, v8};
use nix::errno::Errno;

use crate::{hooks, string};

/// An error to throw in JavaScript, with Node's `code`. It can be made on any thread.
#[derive(Debug)]
pub enum Exception {
    /// `class` is `"Error"`, `"TypeError"`, `"RangeError"` or `"SyntaxError"`.
    Coded { class: &'static str, code: &'static str, message: String },
    /// A failed system call.
    System { errno: i32, syscall: &'static str, path: Option<String>, dest: Option<String> },
}

impl Exception {
    pub fn coded(class: &'static str, code: &'static str, message: impl Into<String>) -> Self {
        Self::Coded { class, code, message: message.into() }
    }

    pub fn system(error: impl Into<io::Error>, syscall: &'static str) -> Self {
        let errno = error.into().raw_os_error().unwrap_or(Errno::EINVAL as i32);
        Self::System { errno, syscall, path: None, dest: None }
    }

    /// Names the file that a system call failed on, or on a second call, its destination.
    #[must_use]
    pub fn at(mut self, file: impl AsRef<std::path::Path>) -> Self {
        if let Self::System { path, dest, .. } = &mut self {
            *(if path.is_none() { path } else { dest }) = Some(file.as_ref().to_string_lossy().into_owned());
        }
        self
    }

    /// Throws this when the running op returns.
    pub fn throw(&self, scope: &mut v8::PinScope) {
        let text = |text: &str| string(scope, text).into();
        let optional = |value: &Option<String>| value.as_deref().map_or_else(|| v8::undefined(scope).into(), text);
        let error = match self {
            Self::Coded { class, code, message } => {
                hooks::call(scope, "codedError", &[text(class), text(code), text(message)])
            }
            Self::System { errno, syscall, path, dest } => {
                let errno = v8::Integer::new(scope, -errno).into();
                hooks::call(scope, "systemError", &[errno, text(syscall), optional(path), optional(dest)])
            }
        };
        // Otherwise making the error threw, or the thread is stopping.
        if let Some(error) = error {
            scope.throw_exception(error);
        }
    }
}

/// What an op returns for `result`: its value, or else `undefined` with the error thrown.
pub fn settle<'s, T: ToV8<'s>>(
    scope: &mut v8::PinScope<'s, '_>,
    result: Result<T, Exception>,
) -> v8::Local<'s, v8::Value> {
    let unconvertible = |error: T::Error| Exception::coded("RangeError", "ERR_OUT_OF_RANGE", error.to_string());
    result.and_then(|value| value.to_v8(scope).map_err(unconvertible)).unwrap_or_else(|exception| {
        exception.throw(scope);
        v8::undefined(scope).into()
    })
}
