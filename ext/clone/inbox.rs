//! Where a message's words wait for `decode.ts`, which sees them as typed arrays.

use std::cell::RefCell;

use deno_core::{op2, v8};
use smallvec::SmallVec;

use crate::attachment::Attachment;
use crate::heap::{self, Heap};
use crate::message::{Letter, Message};

/// The status of a message: its words are in place, or it needs `op_inbox_open`.
const READY: i32 = 1;
const SEALED: i32 = 2;

const SMALLEST: usize = 4 << 10;
/// An inbox of more bytes than this serves one message only.
const LARGEST_KEPT: usize = 8 << 20;

struct Inbox {
    /// Keeps `bytes` allocated. JavaScript only reads it, never while Rust runs, and cannot detach it.
    store: Option<v8::SharedRef<v8::BackingStore>>,
    bytes: *mut [u8],
    /// How many of the bytes are the current message.
    used: usize,
    sealed: Option<Box<Message>>,
}

const EMPTY: Inbox = Inbox {
    store: None,
    bytes: std::ptr::slice_from_raw_parts_mut(std::ptr::dangling_mut(), 0),
    used: 0,
    sealed: None,
};

thread_local! {
    static INBOX: RefCell<Inbox> = const { RefCell::new(EMPTY) };
}

impl Inbox {
    #[inline]
    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: see `store`. Without one, the slice is empty.
        unsafe { &mut *self.bytes }
    }

    /// False if the words do not fit.
    #[inline]
    fn load(&mut self, words: &[u32]) -> bool {
        self.used = size_of_val(words);
        let used = self.used;
        self.bytes().get_mut(..used).map(|bytes| bytes.copy_from_slice(bytemuck::cast_slice(words))).is_some()
    }
}

pub fn clear() {
    INBOX.set(EMPTY);
}

/// Makes `letter` the current message, and returns its status.
#[inline]
pub fn put(letter: Letter) -> i32 {
    INBOX.with_borrow_mut(|inbox| {
        let plain = match &letter {
            Letter::Inline(words) => Some(*words),
            Letter::Parcel(message) => Some(&message.words[..]).filter(|_| message.attachments.is_empty()),
        };
        if plain.is_some_and(|words| inbox.load(words)) {
            return READY;
        }
        inbox.sealed = Some(letter.into_message());
        SEALED
    })
}

/// Opens a sealed message. Returns its attachments, and then the inbox's new `ArrayBuffer` if the words
/// needed one, or else `undefined`.
#[op2(reentrant)]
pub fn op_inbox_open<'s>(scope: &mut v8::PinScope<'s, '_>) -> Option<v8::Local<'s, v8::Array>> {
    let Message { words, attachments, foreign } = *INBOX.with_borrow_mut(|inbox| inbox.sealed.take())?;
    let is_foreign = |&index: &usize| matches!(attachments[index], Attachment::Foreign);
    let places: Vec<_> = (0..attachments.len()).filter(is_foreign).collect();
    let mut values = SmallVec::<[_; 4]>::new();
    for attachment in attachments {
        values.push(attachment.arrive(scope)?);
    }
    if let Some(foreign) = foreign {
        for (value, place) in foreign.read(scope, places.len(), &values)?.into_iter().zip(places) {
            values[place] = value;
        }
    }
    // The words go last, as reviving an attachment may decode a message of its own.
    let fitted = INBOX.with_borrow_mut(|inbox| inbox.load(&words));
    values.push(if fitted { v8::undefined(scope).into() } else { replace(scope, words.into_vec())?.into() });
    Some(v8::Array::new_with_elements(scope, &values))
}

/// Makes the inbox out of `words` themselves.
fn replace<'s>(scope: &v8::PinScope<'s, '_>, mut words: Vec<u32>) -> Option<v8::Local<'s, v8::ArrayBuffer>> {
    let used = size_of_val(words.as_slice());
    if used <= LARGEST_KEPT {
        words.resize(used.next_power_of_two().max(SMALLEST) / 4, 0);
    }
    let store = v8::ArrayBuffer::new_backing_store_from_bytes(words.into_boxed_slice()).make_shared();
    let bytes = std::ptr::slice_from_raw_parts_mut(store.data()?.as_ptr().cast(), store.byte_length());
    let buffer = v8::ArrayBuffer::with_backing_store(scope, &store);
    INBOX.set(Inbox { store: Some(store), bytes, used, sealed: None });
    Some(buffer)
}

/// Lets go of an inbox that is too large to keep. True if it did.
#[op2(fast)]
pub fn op_inbox_trim() -> bool {
    INBOX.with_borrow_mut(|inbox| {
        inbox.store.is_some() && inbox.bytes.len() > LARGEST_KEPT && {
            *inbox = EMPTY;
            true
        }
    })
}

/// Up to `length` bytes of the message from `start`, as Latin-1 or, if `wide`, as UTF-16.
#[op2]
pub fn op_inbox_text<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[smi] start: u32,
    #[smi] length: u32,
    wide: bool,
) -> Option<v8::Local<'s, v8::String>> {
    INBOX.with_borrow_mut(|inbox| {
        let end = inbox.used.min(start as usize + length as usize);
        let bytes = inbox.bytes().get(start as usize..end)?;
        if wide {
            v8::String::new_from_two_byte(scope, bytemuck::try_cast_slice(bytes).ok()?, v8::NewStringType::Normal)
        } else {
            v8::String::new_from_one_byte(scope, bytes, v8::NewStringType::Normal)
        }
    })
}

/// Fills a new typed array with the message's bytes from `start`.
#[inline]
pub fn fill(target: v8::Local<v8::Value>, start: u32) {
    let Some(layout) = heap::layout() else { return };
    // SAFETY: filling calls nothing in V8.
    let heap = unsafe { Heap::freeze(layout) };
    INBOX.with_borrow_mut(|inbox| heap.fill(heap.raw(target), inbox.bytes().get(start as usize..).unwrap_or_default()));
}
