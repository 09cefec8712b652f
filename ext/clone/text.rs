//! Long strings, which are copied once and then shared by all threads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr;
use std::sync::Arc;

use deno_core::v8;

use crate::heap;

const MAX_RECENT: usize = 8;

#[derive(Clone)]
pub enum SharedText {
    Latin1(Arc<[u8]>),
    Utf16(Arc<[u16]>),
}

thread_local! {
    /// The last strings to be sent or received, so that sending one on, or to many, copies nothing.
    static RECENT: RefCell<VecDeque<(v8::Weak<v8::String>, SharedText)>> = const { RefCell::new(VecDeque::new()) };
}

/// Lets go of the copies, which would otherwise outlive their strings.
pub fn forget_recent() {
    drop(RECENT.take());
}

fn remember(scope: &mut v8::PinScope, string: v8::Local<v8::String>, text: SharedText) {
    let weak = v8::Weak::new(scope, string);
    RECENT.with_borrow_mut(|recent| {
        recent.truncate(MAX_RECENT - 1);
        recent.push_front((weak, text));
    });
}

impl SharedText {
    pub fn of(scope: &mut v8::PinScope, string: v8::Local<v8::String>) -> Self {
        let same = |other: v8::Local<v8::String>| heap::is_same(other.into(), string.into());
        let known = RECENT.with_borrow(|recent| {
            recent.iter().find(|(weak, _)| weak.to_local(scope).is_some_and(same)).map(|(_, text)| text.clone())
        });
        known.unwrap_or_else(|| {
            let text = match v8::ValueView::new(scope, string).data() {
                v8::ValueViewData::OneByte(chars) => Self::Latin1(chars.into()),
                v8::ValueViewData::TwoByte(chars) => Self::Utf16(chars.into()),
            };
            remember(scope, string, text.clone());
            text
        })
    }

    fn address(&self) -> usize {
        match self {
            Self::Latin1(chars) => chars.as_ptr().addr(),
            Self::Utf16(chars) => chars.as_ptr().addr(),
        }
    }

    pub fn into_string<'s>(self, scope: &mut v8::PinScope<'s, '_>) -> Option<v8::Local<'s, v8::String>> {
        let known = RECENT.with_borrow(|recent| {
            recent
                .iter()
                .filter(|(_, text)| text.address() == self.address())
                .find_map(|(weak, _)| weak.to_local(scope))
        });
        if known.is_some() {
            return known;
        }
        // SAFETY: the string takes over one reference, which `release` gives back. V8 only reads.
        let string = unsafe {
            match self.clone() {
                Self::Latin1(chars) => {
                    let chars = Arc::into_raw(chars).cast_mut();
                    v8::String::new_external_onebyte_raw(scope, chars.cast(), chars.len(), release)
                }
                Self::Utf16(chars) => {
                    let chars = Arc::into_raw(chars).cast_mut();
                    v8::String::new_external_twobyte_raw(scope, chars.cast(), chars.len(), release)
                }
            }
        }?;
        remember(scope, string, self);
        Some(string)
    }
}

unsafe extern "C" fn release<Char>(chars: *mut Char, length: usize) {
    // SAFETY: V8 calls this once, with the pointer and the length that came from `Arc::into_raw`.
    drop(unsafe { Arc::from_raw(ptr::slice_from_raw_parts(chars, length)) });
}
