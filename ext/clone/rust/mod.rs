//! Messages to and from Rust values, by serde. No isolate is involved, so any thread can do either.

mod node;
mod read;
mod write;

use std::fmt::Display;
use std::sync::Arc;

use deno_core::v8;

pub use read::read;
pub use write::{hand_over, write};

use crate::attachment::{Attachment, Memory};
use crate::endpoints::Endpoint;

/// A value that cannot be converted between Rust and JavaScript.
#[derive(Debug, thiserror::Error)]
#[error("{reason}{}{path}", if path.is_empty() { "" } else { ", at " })]
pub struct ValueError {
    reason: String,
    path: String,
}

impl ValueError {
    /// So that the path into a cycle stays readable.
    const LONGEST_PATH: usize = 200;

    fn new(reason: impl Display) -> Self {
        Self { reason: reason.to_string(), path: String::new() }
    }

    fn inside(mut self, step: impl Display) -> Self {
        self.path.insert_str(0, &step.to_string());
        self.path.truncate(self.path.floor_char_boundary(Self::LONGEST_PATH));
        self
    }
}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(reason: T) -> Self {
        Self::new(reason)
    }
}

/// What a Rust value can [`hand_over`] that serde has no word for.
pub struct Handle(Attachment);

impl Handle {
    /// It arrives as a `MessagePort`.
    pub fn port(endpoint: Endpoint) -> Self {
        Self(Attachment::Port(endpoint.into()))
    }

    /// They arrive as a `SharedArrayBuffer`.
    ///
    /// # Safety
    /// `A` must be an atomic type of which any bytes are a value.
    pub unsafe fn shared<A: Send + Sync>(atomics: Arc<[A]>) -> Self {
        unsafe extern "C" fn release<A>(_: *mut std::ffi::c_void, _: usize, owner: *mut std::ffi::c_void) {
            // SAFETY: V8 calls this once, with the box made below.
            drop(unsafe { Box::from_raw(owner.cast::<Arc<[A]>>()) });
        }
        let (data, bytes) = (atomics.as_ptr().cast_mut().cast(), size_of_val(&*atomics));
        let owner = Box::into_raw(Box::new(atomics)).cast();
        // SAFETY: the owner keeps the memory until `release`, and atomics may be written through any reference.
        // They follow the `Arc`'s two counts, and so are aligned for every typed array.
        let store = unsafe { v8::SharedArrayBuffer::new_backing_store_from_ptr(data, bytes, release::<A>, owner) };
        Self(Attachment::Shared(Memory(store.make_shared())))
    }
}
