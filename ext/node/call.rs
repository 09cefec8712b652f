//! The arguments and results of the ops that make system calls. Each such op serves many calls, by
//! name, because every op costs every thread memory. JavaScript has checked the arguments.

use std::ffi::OsString;
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use deno_core::{ToV8, v8};
use weft_base::Exception;

/// From this length, ASCII text is not copied into V8's heap, and a buffer brings the next collection forward.
const LARGE: usize = 64 << 10;

pub type Outcome = Result<Reply, Exception>;

pub struct Args<'a, 's, 'i> {
    pub scope: &'a v8::PinScope<'s, 'i>,
    pub values: &'a [v8::Local<'s, v8::Value>],
}

impl Args<'_, '_, '_> {
    pub fn number(&self, index: usize) -> f64 {
        self.values[index].try_cast::<v8::Number>().map_or(0.0, |number| number.value())
    }

    /// A number or a BigInt.
    pub fn integer(&self, index: usize) -> i64 {
        self.values[index].try_cast::<v8::BigInt>().map_or_else(|_| self.number(index) as i64, |big| big.i64_value().0)
    }

    pub fn flag(&self, index: usize) -> bool {
        self.values[index].is_true()
    }

    /// Anything but a descriptor gives one that is never open.
    pub fn fd(&self, index: usize) -> BorrowedFd<'static> {
        let fd = RawFd::try_from(self.integer(index)).ok().filter(|fd| *fd >= 0).unwrap_or(RawFd::MAX);
        // SAFETY: it is not -1. It only goes to system calls, which refuse a closed descriptor.
        unsafe { BorrowedFd::borrow_raw(fd) }
    }

    /// The memory of a view. It is valid until JavaScript next runs.
    pub fn view(&self, index: usize) -> Option<*mut [u8]> {
        let view = self.values[index].try_cast::<v8::ArrayBufferView>().ok()?;
        let length = view.byte_length();
        let start = if length == 0 { std::ptr::dangling_mut() } else { view.data().cast() };
        Some(std::ptr::slice_from_raw_parts_mut(start, length))
    }

    /// The bytes of a view, or of a string in UTF-8.
    pub fn with_bytes<T>(&self, index: usize, use_them: impl FnOnce(&[u8]) -> T) -> T {
        match self.view(index) {
            // SAFETY: no JavaScript runs on this thread meanwhile, and shared memory never shrinks.
            // Another thread may still write it, so no caller may count on a byte that it has checked.
            Some(memory) => use_them(unsafe { &*memory }),
            None => use_them(self.text(index).as_bytes()),
        }
    }

    pub fn text(&self, index: usize) -> String {
        self.values[index]
            .try_cast::<v8::String>()
            .map(|text| text.to_rust_string_lossy(self.scope))
            .unwrap_or_default()
    }

    pub fn bytes(&self, index: usize) -> Vec<u8> {
        if self.values[index].is_string() { self.text(index).into() } else { self.with_bytes(index, <[u8]>::to_vec) }
    }

    pub fn path(&self, index: usize) -> PathBuf {
        OsString::from_vec(self.bytes(index)).into()
    }
}

/// The first `N` elements of `array`, for [`Args`]. Those that it lacks are `undefined`.
pub fn elements<'s, const N: usize>(
    scope: &v8::PinScope<'s, '_>,
    array: v8::Local<'s, v8::Array>,
) -> [v8::Local<'s, v8::Value>; N] {
    let element = |index: u32| (index < array.length()).then(|| array.get_index(scope, index)).flatten();
    std::array::from_fn(|index| element(index as u32).unwrap_or_else(|| v8::undefined(scope).into()))
}

/// A result that can be made on any thread.
pub enum Reply {
    Nothing,
    Bool(bool),
    Number(f64),
    BigInt(i128),
    /// A string, from UTF-8 that may be malformed.
    Text(Vec<u8>),
    /// An `ArrayBuffer`.
    Bytes(Vec<u8>),
    /// A `SharedArrayBuffer` over memory that is dropped once no thread or message refers to it.
    Shared(Box<dyn AsMut<[u8]> + Send>),
    /// The same as an `ArrayBuffer`, which a transfer takes away from the sender.
    Movable(Box<dyn AsMut<[u8]> + Send>),
    List(Vec<Reply>),
}

impl Reply {
    pub fn text(text: impl Into<OsString>) -> Self {
        Self::Text(text.into().into_vec())
    }

    /// A name from the file system, as bytes if `raw`.
    pub fn name(name: impl Into<OsString>, raw: bool) -> Self {
        if raw { Self::Bytes(name.into().into_vec()) } else { Self::text(name) }
    }

    pub fn integers<T: Into<i128>>(values: impl IntoIterator<Item = T>, big: bool) -> Self {
        // A processor converts 64 bits at once, but not 128.
        let number = |value: i128| i64::try_from(value).map_or_else(|_| value as u64 as f64, |value| value as f64);
        let convert = |value: i128| if big { Self::BigInt(value) } else { Self::Number(number(value)) };
        Self::List(values.into_iter().map(Into::into).map(convert).collect())
    }
}

impl From<()> for Reply {
    fn from((): ()) -> Self {
        Self::Nothing
    }
}

struct Memory(Box<dyn AsMut<[u8]> + Send>);

impl AsMut<[u8]> for Memory {
    fn as_mut(&mut self) -> &mut [u8] {
        (*self.0).as_mut()
    }
}

#[derive(Debug, deno_error::JsError)]
#[class(range)]
pub struct TooLong;

impl std::error::Error for TooLong {}

impl std::fmt::Display for TooLong {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Cannot create a string longer than {:#x} characters", v8::String::MAX_LENGTH)
    }
}

impl<'s> ToV8<'s> for Reply {
    type Error = TooLong;

    fn to_v8(self, scope: &mut v8::PinScope<'s, '_>) -> Result<v8::Local<'s, v8::Value>, TooLong> {
        Ok(match self {
            Self::Nothing => v8::undefined(scope).into(),
            Self::Bool(value) => v8::Boolean::new(scope, value).into(),
            Self::Number(value) => v8::Number::new(scope, value).into(),
            Self::BigInt(value) => match u64::try_from(value) {
                Ok(value) => v8::BigInt::new_from_u64(scope, value).into(),
                Err(_) => v8::BigInt::new_from_i64(scope, value as i64).into(),
            },
            Self::Text(bytes) if bytes.len() >= LARGE && v8::simdutf::validate_ascii(&bytes) => (bytes.len()
                <= v8::String::MAX_LENGTH)
                .then(|| v8::String::new_external_onebyte(scope, bytes.into()))
                .flatten()
                .ok_or(TooLong)?
                .into(),
            Self::Text(bytes) => {
                v8::String::new_from_utf8(scope, &bytes, v8::NewStringType::Normal).ok_or(TooLong)?.into()
            }
            Self::Bytes(bytes) => {
                if bytes.len() >= LARGE {
                    weft_event_loop::memory::note_copied(scope, bytes.len());
                }
                let store = v8::ArrayBuffer::new_backing_store_from_vec(bytes).make_shared();
                v8::ArrayBuffer::with_backing_store(scope, &store).into()
            }
            Self::Shared(memory) => {
                let store = v8::SharedArrayBuffer::new_backing_store_from_bytes(Box::new(Memory(memory))).make_shared();
                v8::SharedArrayBuffer::with_backing_store(scope, &store).into()
            }
            Self::Movable(memory) => {
                let store = v8::ArrayBuffer::new_backing_store_from_bytes(Box::new(Memory(memory))).make_shared();
                v8::ArrayBuffer::with_backing_store(scope, &store).into()
            }
            Self::List(items) => {
                let items = items.into_iter().map(|item| item.to_v8(scope)).collect::<Result<Vec<_>, _>>()?;
                v8::Array::new_with_elements(scope, &items).into()
            }
        })
    }
}

/// The outcome of the system call `syscall`, which names no file.
pub fn outcome(syscall: &'static str, result: Result<impl Into<Reply>, impl Into<io::Error>>) -> Outcome {
    result.map(Into::into).map_err(|error| Exception::system(error, syscall))
}

pub fn unknown(name: &str) -> Outcome {
    Err(Exception::coded("Error", "ERR_INTERNAL_ASSERTION", format!("There is no system call named {name}")))
}
