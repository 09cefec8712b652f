//! The words of a message. `decode.ts` and `decode_code.ts` mirror these numbers. Messages never leave the process.
//!
//! A value starts with one 32-bit word. If its low bit is clear, the rest is an integer. Otherwise
//! it holds a [`Tag`], the [`SHARED`] flag and a payload. Bytes are padded to whole words.

use bytemuck::CheckedBitPattern;

/// Each says what its payload is, and then what follows the word.
#[derive(Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
#[repr(u32)]
pub enum Tag {
    /// A [`Constant`].
    Constant,
    /// Nothing. A double.
    Number,
    /// The length. One byte for each character.
    Latin1,
    /// The length. Two bytes for each character.
    Utf16,
    /// Twice the number of digits, plus one if negative. The 64-bit digits, least significant first.
    BigInt,
    /// 1 for the buffer of that view, else 0. The position of a value that is flagged [`SHARED`].
    Reference,
    /// An index into the message's attachments.
    Attachment,
    /// A shape's id. A value for each of its keys.
    Shaped,
    /// The number of properties. A key and a value for each.
    Object,
    /// The length. The elements.
    Array,
    /// As `Array`, but some elements are holes.
    Holey,
    /// The length. Bare doubles.
    Doubles,
    /// Nothing. A double.
    Date,
    /// The size. A key and a value for each entry.
    Map,
    /// The size. The members.
    Set,
    /// The length. The bytes.
    Buffer,
    /// The kind of view. Its buffer, byte offset and length, each as a value.
    View,
    /// The kind of view, which covers all of a buffer not met before. The length, and the bytes.
    WholeView,
}

#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u32)]
pub enum Constant {
    Undefined,
    Null,
    False,
    True,
    Hole,
}

/// Set on an object that a [`Tag::Reference`] points back to, so that the decoder remembers only those.
pub const SHARED: u32 = 1 << 6;
const PAYLOAD_SHIFT: u32 = 7;
pub const MAX_PAYLOAD: usize = (u32::MAX >> PAYLOAD_SHIFT) as usize;

#[inline(always)]
pub const fn word(tag: Tag, payload: u32) -> u32 {
    payload << PAYLOAD_SHIFT | (tag as u32) << 1 | 1
}

/// The tag and the payload of a word that is no integer.
#[inline]
pub fn split(word: u32) -> (Tag, u32) {
    (bytemuck::checked::cast(word >> 1 & 31), word >> PAYLOAD_SHIFT)
}
