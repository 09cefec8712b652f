//! Writes a value as the words of [`crate::format`], with no side effect on the JavaScript heap.

use smallvec::SmallVec;

use crate::format::{MAX_PAYLOAD, SHARED, Tag, word};
use crate::heap::{Array, Chars, Elements, Entries, Glance, Heap, Key, Object, Other, Raw, Text, Value, View};
use crate::identity::Identities;
use crate::shapes::Classes;
use crate::words::{At, Words};

/// How deeply a message may nest. The decoder needs about half of a default stack for this.
pub const MAX_DEPTH: u32 = 8192;
/// Longer strings and buffers are attachments, which are copied once and not three times.
pub const MAX_INLINE_STRING: usize = 8 << 10;
pub const MAX_INLINE_BUFFER: usize = 2 << 10;
const MAX_INLINE_DIGITS: usize = 8;

/// What is noted for an object is the position of its first word, or else with one of these bits,
const ATTACHED: u32 = 1 << 31; // its index among the attachments,
const BUFFER_OF: u32 = 1 << 30; // or the position of the `WholeView` that it belongs to.
pub const MAX_WORDS: usize = 1 << 28;

/// As wide as a position, so that a [`Written`] is returned in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(usize)]
pub enum Refusal {
    /// V8's serializer must take the value, and decide whether it can be cloned.
    Unhandled,
    TooDeep,
}

/// The values that travel beside the words.
type Attached<'h> = SmallVec<[Raw<'h>; 4]>;

/// Where the written value ends.
type Written = Result<At, Refusal>;

/// One thread's encoder, which keeps its memory from message to message.
pub struct Encoder {
    pub words: Words,
    pub classes: Classes,
    identities: Identities,
}

impl Encoder {
    pub const fn new() -> Self {
        Self { words: Words::new(), classes: Classes::new(), identities: Identities::new() }
    }

    /// Writes `root` at the start of `words`. `attached` starts with the objects being transferred,
    /// and gains the other values that travel beside the words. Without it, such values are refused.
    #[inline(always)]
    pub fn encode<'h>(&mut self, heap: Heap<'h>, root: Raw<'h>, attached: Option<&mut Attached<'h>>) -> Written {
        for (index, transferred) in (0..).zip(attached.as_deref().map_or(&[][..], SmallVec::as_slice)) {
            self.identities.get_or_note(transferred.address(), ATTACHED | index);
        }
        let written =
            Walk { heap, encoder: self, attached, properties: Vec::new(), rope: Vec::new() }.value(0, root, MAX_DEPTH);
        self.identities.clear();
        written.and_then(|end| if end < MAX_WORDS { Ok(end) } else { Err(Refusal::Unhandled) })
    }
}

#[inline(always)]
fn descend(room: u32) -> Result<u32, Refusal> {
    room.checked_sub(1).ok_or(Refusal::TooDeep)
}

#[inline(always)]
fn counted(tag: Tag, count: usize) -> Result<u32, Refusal> {
    if count <= MAX_PAYLOAD { Ok(word(tag, count as u32)) } else { Err(Refusal::Unhandled) }
}

/// The encoding of one message. Each method writes at `at`. `room` is how many more levels may nest.
struct Walk<'a, 'h> {
    heap: Heap<'h>,
    encoder: &'a mut Encoder,
    attached: Option<&'a mut Attached<'h>>,
    /// A stack of the properties of the shapeless objects being written.
    properties: Vec<(Key<'h>, Raw<'h>)>,
    rope: Vec<Text<'h>>,
}

/// Notes that an object starts at `$at`. If it was met before, returns a reference to it instead.
macro_rules! first_meeting {
    ($walk:ident, $at:ident, $object:expr) => {
        if let Some(noted) = $walk.encoder.identities.get_or_note($object.address(), $at.min(MAX_WORDS) as u32) {
            return Ok($walk.refer($at, noted));
        }
    };
}

impl<'h> Walk<'_, 'h> {
    #[inline(always)]
    fn put<const N: usize>(&mut self, at: At, words: [u32; N]) -> At {
        self.encoder.words.put(at, words)
    }

    #[inline(always)]
    fn double(&mut self, at: At, tag: Tag, number: f64) -> At {
        let bits = number.to_bits();
        self.put(at, [word(tag, 0), bits as u32, (bits >> 32) as u32])
    }

    #[inline(always)]
    fn integer(&mut self, at: At, integer: i64) -> At {
        if (-1 << 30..1 << 30).contains(&integer) {
            self.put(at, [(integer << 1) as u32])
        } else {
            self.double(at, Tag::Number, integer as f64)
        }
    }

    #[inline(always)]
    fn value(&mut self, at: At, raw: Raw<'h>, room: u32) -> Written {
        match self.heap.glance(raw) {
            Glance::Integer(integer) => Ok(self.integer(at, integer.into())),
            Glance::Number(number) => Ok(self.double(at, Tag::Number, number)),
            Glance::Constant(constant) => Ok(self.put(at, [word(Tag::Constant, constant as u32)])),
            Glance::Latin1(length, padded) if length <= MAX_INLINE_STRING => {
                Ok(self.encoder.words.put_padded(at, word(Tag::Latin1, length as u32), length, padded))
            }
            Glance::Latin1(..) => self.attach(at, raw),
            Glance::Object(object) => self.object(at, object, room),
            Glance::Array(array) => self.array(at, array, room),
            Glance::Other(other) => self.other(at, raw, other, room),
        }
    }

    #[inline(never)]
    fn other(&mut self, at: At, raw: Raw<'h>, other: Other<'h>, room: u32) -> Written {
        let value = other.inspect();
        match value {
            Value::String(text) => return self.string(at, text),
            Value::BigInt { negative, digits } if digits.len() <= MAX_INLINE_DIGITS => {
                let head = word(Tag::BigInt, digits.len() as u32 * 2 + u32::from(negative));
                return Ok(self.encoder.words.put_padded(at, head, size_of_val(digits), digits));
            }
            Value::Buffer(bytes) if bytes.len() > MAX_INLINE_BUFFER => return self.attach(at, raw),
            Value::BigInt { .. } | Value::Leaf => return self.attach(at, raw),
            _ => first_meeting!(self, at, raw),
        }
        match value {
            Value::Date(time) => Ok(self.double(at, Tag::Date, time)),
            Value::Map(map) => self.collection(at, counted(Tag::Map, map.size())?, map, room),
            Value::Set(set) => self.collection(at, counted(Tag::Set, set.size())?, set, room),
            Value::Buffer(bytes) => Ok(self.encoder.words.put_bytes(at, word(Tag::Buffer, bytes.len() as u32), bytes)),
            Value::View(view) => self.view(at, &view),
            _ => Err(Refusal::Unhandled),
        }
    }

    #[inline(never)]
    fn refer(&mut self, at: At, noted: u32) -> At {
        if noted & ATTACHED != 0 {
            return self.put(at, [word(Tag::Attachment, noted & !ATTACHED)]);
        }
        let position = noted & !BUFFER_OF;
        self.encoder.words.room(position as usize, 1)[0] |= SHARED;
        self.put(at, [word(Tag::Reference, (noted & BUFFER_OF != 0).into()), position])
    }

    #[inline(never)]
    fn attach(&mut self, at: At, raw: Raw<'h>) -> Written {
        let attached =
            self.attached.as_mut().filter(|attached| attached.len() < MAX_PAYLOAD).ok_or(Refusal::Unhandled)?;
        let next = ATTACHED | attached.len() as u32;
        let noted = self.encoder.identities.get_or_note(raw.address(), next).unwrap_or_else(|| {
            attached.push(raw);
            next
        });
        Ok(self.refer(at, noted))
    }

    fn string(&mut self, at: At, text: Text<'h>) -> Written {
        if text.length() > MAX_INLINE_STRING {
            return self.attach(at, text.raw());
        }
        let (tag, width) = if text.is_latin1() { (Tag::Latin1, 1) } else { (Tag::Utf16, 2) };
        let start = self.put(at, [word(tag, text.length() as u32)]);
        let count = (text.length() * width).div_ceil(4);
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(self.encoder.words.room(start, count));
        let mut next = |length: usize| rest.split_off_mut(..length * width).unwrap_or_default();
        let copied = text.pieces(&mut self.rope, |chars| match (chars, width) {
            (Chars::Latin1(chars), 1) => next(chars.len()).copy_from_slice(chars),
            (Chars::Utf16(chars), 2) => next(chars.len()).copy_from_slice(bytemuck::cast_slice(chars)),
            (Chars::Latin1(chars), _) => {
                next(chars.len()).as_chunks_mut().0.iter_mut().zip(chars).for_each(|(to, &from)| *to = [from, 0]);
            }
            (Chars::Utf16(chars), _) => {
                next(chars.len()).iter_mut().zip(chars).for_each(|(to, &from)| *to = from as u8)
            }
        });
        copied.map(|()| start + count).ok_or(Refusal::Unhandled)
    }

    #[inline(never)]
    fn object(&mut self, at: At, object: Object<'h>, room: u32) -> Written {
        first_meeting!(self, at, object.raw());
        let room = descend(room)?;
        let shape = if object.is_described() { self.encoder.classes.shape(object) } else { None };
        let Some(shape) = shape else { return self.shapeless_object(at, object, room) };
        let mut at = self.put(at, [word(Tag::Shaped, shape.id)]);
        // SAFETY: the layout was learned from the hidden class at this address, and is forgotten before
        // any collection that could free or move it. A class never moves its fields.
        let [inside, outside] = unsafe { object.values(shape.fields) };
        for &value in inside {
            at = self.value(at, value, room)?;
        }
        if outside.is_empty() { Ok(at) } else { self.values(at, outside, room) }
    }

    #[inline(never)]
    fn values(&mut self, mut at: At, values: &[Raw<'h>], room: u32) -> Written {
        for &value in values {
            at = self.value(at, value, room)?;
        }
        Ok(at)
    }

    #[inline(never)]
    fn shapeless_object(&mut self, at: At, object: Object<'h>, room: u32) -> Written {
        let start = self.properties.len();
        object.properties(&mut self.properties).ok_or(Refusal::Unhandled)?;
        let mut at = self.put(at, [counted(Tag::Object, self.properties.len() - start)?]);
        for index in start..self.properties.len() {
            at = match self.properties[index] {
                (Key::Index(index), value) => {
                    let at = self.integer(at, index.into());
                    self.values(at, &[value], room)?
                }
                (Key::Name(name), value) => self.values(at, &[name.raw(), value], room)?,
            };
        }
        self.properties.truncate(start);
        Ok(at)
    }

    #[inline(never)]
    fn array(&mut self, at: At, array: Array<'h>, room: u32) -> Written {
        first_meeting!(self, at, array.raw());
        let room = descend(room)?;
        match array.elements().ok_or(Refusal::Unhandled)? {
            Elements::Doubles(numbers) => {
                let head = counted(Tag::Doubles, numbers.len())?;
                Ok(self.encoder.words.put_padded(at, head, size_of_val(numbers), bytemuck::cast_slice(numbers)))
            }
            Elements::Values { values, holey } => {
                let holey = holey && values.iter().any(|&value| self.heap.is_hole(value));
                let at = self.put(at, [counted(if holey { Tag::Holey } else { Tag::Array }, values.len())?]);
                self.values(at, values, room)
            }
        }
    }

    fn collection<const WIDTH: usize>(&mut self, at: At, head: u32, entries: Entries<'h, WIDTH>, room: u32) -> Written {
        let room = descend(room)?;
        let at = self.put(at, [head]);
        entries.iter().try_fold(at, |at, entry| self.values(at, entry, room))
    }

    #[inline(never)]
    fn view(&mut self, at: At, view: &View<'h>) -> Written {
        if let Some(bytes) = view.whole.filter(|bytes| bytes.len() <= MAX_INLINE_BUFFER)
            && self
                .encoder
                .identities
                .get_or_note(view.buffer.address(), BUFFER_OF | at.min(MAX_WORDS) as u32)
                .is_none()
        {
            let at = self.put(at, [word(Tag::WholeView, view.kind.into())]);
            return Ok(self.encoder.words.put_bytes(at, bytes.len() as u32, bytes));
        }
        let at = self.put(at, [word(Tag::View, view.kind.into())]);
        let at = self.values(at, &[view.buffer], 0)?;
        let at = self.integer(at, view.offset as i64);
        Ok(self.integer(at, view.length as i64))
    }
}
