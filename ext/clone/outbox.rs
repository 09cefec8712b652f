//! Packing a value as a message, which waits here until the next op sends it.
//!
//! A transfer is all or nothing: check the list, write the value, check the list again (a getter may
//! have changed things), and only then move anything.

use std::cell::RefCell;
use std::mem;

use deno_core::{op2, v8};
use smallvec::{SmallVec, smallvec};
use weft_base::hooks;

use crate::attachment::{Attachment, Memory};
use crate::encode::{Encoder, MAX_DEPTH, Refusal};
use crate::foreign::Foreign;
use crate::format::{Tag, word};
use crate::heap::{self, Heap, Value};
use crate::message::{Letter, MAX_INLINE_WORDS, Message};
use crate::text::SharedText;
use crate::words::At;
use crate::{endpoints, inbox};

/// The outbox keeps its words for the next message, unless there are more than this.
const MAX_KEPT_WORDS: usize = 1 << 20;

type Local<'s> = v8::Local<'s, v8::Value>;

struct Outbox {
    encoder: Encoder,
    /// The packed message: the encoder's words up to here, unless there is a parcel.
    end: At,
    parcel: Option<Box<Message>>,
}

const EMPTY: Outbox = Outbox { encoder: Encoder::new(), end: 0, parcel: None };

thread_local! {
    /// Never borrowed across a call into V8 that could collect or run JavaScript.
    static OUTBOX: RefCell<Outbox> = const { RefCell::new(EMPTY) };
}

impl Outbox {
    /// The encoder's words up to `end`, as a message of their own.
    fn seal(&mut self, end: At) -> Message {
        let words = &mut self.encoder.words;
        let words = if words.capacity() > MAX_KEPT_WORDS {
            mem::take(words).into_vec(end).into()
        } else {
            SmallVec::from_slice(words.up_to(end))
        };
        Message { words, ..Message::default() }
    }
}

pub fn clear() {
    OUTBOX.set(EMPTY);
}

pub fn forget_classes() {
    OUTBOX.with_borrow_mut(|outbox| outbox.encoder.classes.forget());
}

/// Hands the packed message to `deliver`.
#[inline(always)]
pub fn take<T>(deliver: impl FnOnce(Letter) -> T) -> T {
    OUTBOX.with_borrow_mut(|outbox| {
        deliver(match outbox.parcel.take() {
            None if outbox.end <= MAX_INLINE_WORDS => Letter::Inline(outbox.encoder.words.up_to(outbox.end)),
            parcel => Letter::Parcel(parcel.unwrap_or_else(|| outbox.seal(outbox.end).into())),
        })
    })
}

/// Packs a value that needs no attachments. False if this is not one: then use `op_pack`.
#[inline]
pub fn pack_plain(value: v8::Local<v8::Value>) -> bool {
    let Some(layout) = heap::layout() else { return false };
    // SAFETY: encoding calls nothing in V8.
    let heap = unsafe { Heap::freeze(layout) };
    OUTBOX.with_borrow_mut(|outbox| {
        outbox.encoder.encode(heap, heap.raw(value), None).map(|end| outbox.end = end).is_ok()
    })
}

/// Packs any value, or throws. `transfer` is an array that `transfer.ts` has checked.
#[op2(nofast, reentrant)]
pub fn op_pack<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    value: v8::Local<'s, v8::Value>,
    transfer: v8::Local<'s, v8::Array>,
) {
    if let Some(message) = pack(scope, value, transfer) {
        OUTBOX.with_borrow_mut(|outbox| outbox.parcel = Some(message.into()));
    }
}

/// Moves the packed message to this thread's own inbox, and returns its status.
#[op2(fast)]
pub fn op_loop_back() -> i32 {
    take(inbox::put)
}

/// Whether only V8 can read some of the packed message.
pub fn is_opaque() -> bool {
    OUTBOX.with_borrow(|outbox| outbox.parcel.as_ref().is_some_and(|message| message.foreign.is_some()))
}

/// [`pack_plain`] and [`op_loop_back`] in one call. Zero if the value is not plain.
#[inline]
pub fn clone_plain(value: v8::Local<v8::Value>) -> i32 {
    if pack_plain(value) { take(inbox::put) } else { 0 }
}

/// Makes `transfer()` throw too, if `value` is an `ArrayBuffer`.
#[op2(nofast)]
pub fn op_forbid_detaching(scope: &mut v8::PinScope, value: v8::Local<v8::Value>) {
    if let Some(buffer) = value.try_cast::<v8::ArrayBuffer>().ok().filter(|_| is_detachable(&value)) {
        buffer.set_detach_key(v8::Symbol::new(scope, None).into());
    }
}

pub fn elements<'s>(scope: &v8::PinScope<'s, '_>, array: v8::Local<v8::Array>) -> Option<SmallVec<[Local<'s>; 4]>> {
    (0..array.length()).map(|index| array.get_index(scope, index)).collect()
}

fn pack<'s>(scope: &mut v8::PinScope<'s, '_>, value: Local<'s>, transfer: v8::Local<'s, v8::Array>) -> Option<Message> {
    let transferred = elements(scope, transfer)?;
    let mut message = Message::default();
    let attached = match encode_into(scope, &mut message, value, &transferred) {
        Ok(attached) => attached,
        Err(Refusal::TooDeep) => {
            let why = weft_base::string(
                scope,
                &format!("A value nested more than {MAX_DEPTH} levels deep could not be cloned."),
            );
            return hooks::call(scope, "refuseClone", &[why.into()]).and(None);
        }
        Err(Refusal::Unhandled) => {
            message.words = smallvec![word(Tag::Attachment, transferred.len() as u32)];
            vec![(value, Some(Attachment::Foreign))]
        }
    };

    let foreign: Vec<_> =
        attached.iter().filter(|(_, how)| matches!(how, Some(Attachment::Foreign))).map(|(value, _)| *value).collect();
    if !foreign.is_empty() {
        message.foreign = Some(Foreign::write(scope, &foreign, value, &transferred)?.into());
    }
    if !transferred.is_empty() && (!foreign.is_empty() || !transferred.iter().all(is_detachable)) {
        hooks::call(scope, "checkTransfers", &[transfer.into()])?;
    }
    if !transferred.iter().filter(|item| item.is_array_buffer()).all(is_detachable) {
        let why =
            weft_base::string(scope, "An ArrayBuffer that is detached or cannot be detached could not be transferred.");
        return hooks::call(scope, "refuseClone", &[why.into()]).and(None);
    }
    for item in transferred {
        message.attachments.push(move_out(scope, item)?);
    }
    for (value, how) in attached {
        message
            .attachments
            .push(how.or_else(|| Some(Attachment::Text(SharedText::of(scope, value.try_cast().ok()?))))?);
    }
    Some(message)
}

/// Writes the words, and returns the values to attach after the transferred ones, each with its
/// attachment. Long strings have none yet, as copying one may collect.
fn encode_into<'s>(
    scope: &v8::PinScope<'s, '_>,
    message: &mut Message,
    value: Local,
    transferred: &[Local],
) -> Result<Vec<(Local<'s>, Option<Attachment>)>, Refusal> {
    // SAFETY: the only call into V8 is `to_local`, which makes handles and no objects.
    let heap = unsafe { Heap::freeze(heap::layout().ok_or(Refusal::Unhandled)?) };
    let mut attached = transferred.iter().map(|&item| heap.raw(item)).collect();
    // The words leave the outbox, as a getter or a hook may pack a message of its own meanwhile.
    *message = OUTBOX.with_borrow_mut(|outbox| {
        outbox.encoder.encode(heap, heap.raw(value), Some(&mut attached)).map(|end| outbox.seal(end))
    })?;
    let attachment = |raw| match heap.inspect(raw) {
        Value::Buffer(bytes) => Some(Attachment::Copied(bytes.into())),
        Value::String(_) => None,
        _ => Some(Attachment::Foreign),
    };
    Ok(attached[transferred.len()..].iter().map(|&raw| (raw.to_local(scope), attachment(raw))).collect())
}

fn is_detachable(item: &Local) -> bool {
    item.try_cast::<v8::ArrayBuffer>()
        .is_ok_and(|buffer| buffer.is_detachable() && !buffer.was_detached() && !buffer.is_immutable())
}

fn move_out<'s>(scope: &mut v8::PinScope<'s, '_>, item: Local<'s>) -> Option<Attachment> {
    if let Ok(buffer) = item.try_cast::<v8::ArrayBuffer>() {
        let store = buffer.get_backing_store();
        return buffer.detach(None).map(|_| Attachment::Moved(Memory(store)));
    }
    // A port gives up its number. Anything else packs its state.
    Some(match hooks::call(scope, "moveOut", &[item])?.try_cast::<v8::Uint32>() {
        Ok(id) => Attachment::Port(endpoints::release(id.value())?.into()),
        Err(_) => Attachment::Platform(take(|letter| letter.into_message())),
    })
}
