//! The values that have a meaning of their own on the way to JavaScript.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use serde::{Serialize, Serializer};
use weft_clone::rust::{self, Handle};

mod sealed {
    pub trait Sealed {}
}

/// The arguments of a call or an op: a tuple, such as `()`, `(text,)` or `(width, height)`.
#[diagnostic::on_unimplemented(note = "arguments are a tuple: a single one is written `(value,)`")]
pub trait Arguments: sealed::Sealed {}

macro_rules! tuples {
    ($($first:ident $($rest:ident)*)?) => {
        impl<$($first, $($rest),*)?> sealed::Sealed for ($($first, $($rest),*)?) {}
        impl<$($first, $($rest),*)?> Arguments for ($($first, $($rest),*)?) {}
        $(tuples!($($rest)*);)?
    };
}
tuples!(A B C D E F G H I J K L);

/// An atomic integer that a typed array can hold.
pub trait Atomic: sealed::Sealed + Default + Send + Sync {}

macro_rules! atomics {
    ($($atomic:ty)*) => {$(
        impl sealed::Sealed for $atomic {}
        impl Atomic for $atomic {}
    )*};
}
atomics!(AtomicI8 AtomicU8 AtomicI16 AtomicU16 AtomicI32 AtomicU32 AtomicI64 AtomicU64);

/// Memory that the host shares with JavaScript, where it arrives as a `SharedArrayBuffer`. A clone is the same memory.
#[derive(Debug)]
pub struct SharedBuffer<A: Atomic = AtomicU8>(Arc<[A]>);

impl<A: Atomic> SharedBuffer<A> {
    /// `length` elements, all zero.
    pub fn new(length: usize) -> Self {
        Self((0..length).map(|_| A::default()).collect())
    }
}

impl<A: Atomic> Clone for SharedBuffer<A> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<A: Atomic> Deref for SharedBuffer<A> {
    type Target = [A];

    fn deref(&self) -> &[A] {
        &self.0
    }
}

impl<A: Atomic> Serialize for SharedBuffer<A> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // SAFETY: `Atomic` is sealed, and only the atomic integers have it.
        rust::hand_over(serializer, || Ok(unsafe { Handle::shared(self.0.clone()) }))
    }
}
