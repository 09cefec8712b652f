//! Writes a value as the words of [`crate::format`], with no side effect on the JavaScript heap.

use crate::format::{MAX_PAYLOAD, SHARED, Tag, word};
use crate::heap::{Array, Chars, Elements, Glance, Heap, Key, Object, Raw, Text, Value, View};
use crate::identity::Identities;
use crate::shapes::Classes;

/// How deeply a message may nest. The decoder needs about half of a default stack for this.
pub const MAX_DEPTH: u32 = 8192;
/// Longer strings and buffers are attachments, which are copied once and not three times.
const MAX_INLINE_STRING: usize = 8 << 10;
const MAX_INLINE_BUFFER: usize = 2 << 10;
const MAX_INLINE_DIGITS: usize = 8;

/// What is noted for an object is the position of its first word, or else with one of these bits,
const ATTACHED: u32 = 1 << 31; // its index among the attachments,
const BUFFER_OF: u32 = 1 << 30; // or the position of the `WholeView` that it belongs to.
const MAX_WORDS: usize = 1 << 28;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// V8's serializer must take the value, and decide whether it can be cloned.
    Unhandled,
    TooDeep,
}

type Written = Result<(), Refusal>;

/// What one thread keeps from message to message.
pub struct Memory {
    pub classes: Classes,
    identities: Identities,
}

impl Memory {
    pub const fn new() -> Self {
        Self { classes: Classes::new(), identities: Identities::new() }
    }
}

/// Replaces `words` with the encoding of `root`. `attached` starts with the objects being transferred,
/// and gains the other values that travel beside the words. Without it, such values are refused.
#[inline]
pub fn encode<'h>(
    heap: Heap<'h>,
    root: Raw<'h>,
    words: &mut Vec<u32>,
    attached: Option<&mut Vec<Raw<'h>>>,
    memory: &mut Memory,
) -> Written {
    words.clear();
    memory.classes.trim();
    memory.identities.begin();
    for (index, transferred) in (0..).zip(attached.iter().flat_map(|attached| attached.iter())) {
        memory.identities.get_or_note(transferred.address(), ATTACHED | index);
    }
    let mut encoder = Encoder { heap, words, attached, memory, properties: Vec::new(), rope: Vec::new() };
    let written = encoder.value(root, MAX_DEPTH);
    memory.identities.end();
    written.and(if words.len() < MAX_WORDS { Ok(()) } else { Err(Refusal::Unhandled) })
}

#[inline(always)]
fn descend(room: u32) -> Result<u32, Refusal> {
    room.checked_sub(1).ok_or(Refusal::TooDeep)
}

struct Encoder<'a, 'h> {
    heap: Heap<'h>,
    words: &'a mut Vec<u32>,
    attached: Option<&'a mut Vec<Raw<'h>>>,
    memory: &'a mut Memory,
    /// A stack of the properties of the shapeless objects being written.
    properties: Vec<(Key<'h>, Raw<'h>)>,
    rope: Vec<Text<'h>>,
}

impl<'h> Encoder<'_, 'h> {
    #[inline(always)]
    fn tag(&mut self, tag: Tag, payload: usize) -> Written {
        self.words.push(word(tag, payload as u32));
        if payload <= MAX_PAYLOAD { Ok(()) } else { Err(Refusal::Unhandled) }
    }

    #[inline(always)]
    fn double(&mut self, tag: Tag, number: f64) {
        let bits = number.to_bits();
        self.words.extend_from_slice(&[word(tag, 0), bits as u32, (bits >> 32) as u32]);
    }

    #[inline(always)]
    fn number(&mut self, number: i64) {
        if (-1 << 30..1 << 30).contains(&number) {
            self.words.push((number << 1) as u32);
        } else {
            self.double(Tag::Number, number as f64);
        }
    }

    fn bytes<T: bytemuck::NoUninit>(&mut self, items: &[T]) {
        let (whole, rest) = bytemuck::cast_slice::<T, u8>(items).as_chunks();
        self.words.extend(whole.iter().map(|&word| u32::from_le_bytes(word)));
        if !rest.is_empty() {
            self.words.push(rest.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte)));
        }
    }

    /// A call to `memcpy` would cost more than the few words of most strings do.
    #[inline(always)]
    fn latin1(&mut self, length: usize, padded: &[u64]) {
        self.words.reserve(1 + padded.len() * 2);
        // SAFETY: there is room for the tag and all of `padded`, which covers the words that are kept.
        unsafe {
            let end = self.words.as_mut_ptr().add(self.words.len());
            end.write(word(Tag::Latin1, length as u32));
            let chars = end.add(1).cast::<u64>();
            match *padded {
                [first] => chars.write_unaligned(first),
                [first, second] => chars.cast::<[u64; 2]>().write_unaligned([first, second]),
                [first, second, third] => chars.cast::<[u64; 3]>().write_unaligned([first, second, third]),
                _ => chars.cast::<u8>().copy_from_nonoverlapping(padded.as_ptr().cast(), size_of_val(padded)),
            }
            self.words.set_len(self.words.len() + 1 + length.div_ceil(4));
        }
    }

    /// `room` is how many more levels may nest.
    #[inline(always)]
    fn value(&mut self, raw: Raw<'h>, room: u32) -> Written {
        match self.heap.glance(raw) {
            Glance::Integer(integer) => self.number(integer.into()),
            Glance::Number(number) => self.double(Tag::Number, number),
            Glance::Constant(constant) => self.words.push(word(Tag::Constant, constant as u32)),
            Glance::Latin1(length, padded) if length <= MAX_INLINE_STRING => self.latin1(length, padded),
            Glance::Object(object) => return self.object(object, room),
            Glance::Array(array) => return self.array(raw, array, room),
            _ => return self.any_value(raw, room),
        }
        Ok(())
    }

    #[inline(never)]
    fn any_value(&mut self, raw: Raw<'h>, room: u32) -> Written {
        match self.heap.value(raw) {
            Value::Constant(constant) => return self.tag(Tag::Constant, constant as usize),
            Value::Number(number) => self.double(Tag::Number, number),
            Value::String(text) => return self.string(text),
            Value::BigInt { digits, .. } if digits.len() > MAX_INLINE_DIGITS => return self.attach(raw),
            Value::BigInt { negative, digits } => {
                self.tag(Tag::BigInt, digits.len() * 2 + usize::from(negative))?;
                self.bytes(digits);
            }
            Value::Object(object) => return self.object(object, room),
            Value::Array(array) => return self.array(raw, array, room),
            Value::Date(time) if self.is_new(raw) => self.double(Tag::Date, time),
            Value::Map(map) if self.is_new(raw) => return self.collection(Tag::Map, map.size(), map.values(), room),
            Value::Set(set) if self.is_new(raw) => return self.collection(Tag::Set, set.size(), set.values(), room),
            Value::Buffer(bytes) if bytes.len() > MAX_INLINE_BUFFER => return self.attach(raw),
            Value::Buffer(bytes) if self.is_new(raw) => {
                self.tag(Tag::Buffer, bytes.len())?;
                self.bytes(bytes);
            }
            Value::View(view) if self.is_new(raw) => return self.view(&view, room),
            Value::Leaf => return self.attach(raw),
            // It may be in the transfer list.
            Value::Other if self.is_new(raw) => return Err(Refusal::Unhandled),
            _ => {}
        }
        Ok(())
    }

    /// Notes that `object` starts here. If it was met before, writes a reference to it instead.
    #[inline(always)]
    fn is_new(&mut self, object: Raw) -> bool {
        let position = self.words.len().min(MAX_WORDS) as u32;
        self.memory.identities.get_or_note(object.address(), position).map(|noted| self.refer(noted)).is_none()
    }

    #[inline(never)]
    fn refer(&mut self, noted: u32) {
        if noted & ATTACHED != 0 {
            self.words.push(word(Tag::Attachment, noted & !ATTACHED));
        } else {
            let position = noted & !BUFFER_OF;
            self.words[position as usize] |= SHARED;
            self.words.extend_from_slice(&[word(Tag::Reference, (noted & BUFFER_OF != 0).into()), position]);
        }
    }

    #[inline(never)]
    fn attach(&mut self, raw: Raw<'h>) -> Written {
        let attached =
            self.attached.as_mut().filter(|attached| attached.len() < MAX_PAYLOAD).ok_or(Refusal::Unhandled)?;
        let next = ATTACHED | attached.len() as u32;
        let noted = self.memory.identities.get_or_note(raw.address(), next).unwrap_or_else(|| {
            attached.push(raw);
            next
        });
        self.refer(noted);
        Ok(())
    }

    #[inline(never)]
    fn string(&mut self, text: Text<'h>) -> Written {
        if text.length() > MAX_INLINE_STRING {
            return self.attach(text.raw());
        }
        let (tag, width) = if text.is_latin1() { (Tag::Latin1, 1) } else { (Tag::Utf16, 2) };
        self.tag(tag, text.length())?;
        let start = self.words.len();
        self.words.resize(start + (text.length() * width).div_ceil(4), 0);
        let mut rest: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words[start..]);
        let mut next = |length: usize| rest.split_off_mut(..length * width).unwrap_or_default();
        let copied = text.pieces(&mut self.rope, |chars| match (chars, width) {
            (Chars::Latin1(chars), 1) => next(chars.len()).copy_from_slice(chars),
            (Chars::Utf16(chars), 2) => next(chars.len()).copy_from_slice(bytemuck::cast_slice(chars)),
            (Chars::Latin1(chars), _) => {
                next(chars.len()).iter_mut().step_by(2).zip(chars).for_each(|(to, from)| *to = *from)
            }
            (Chars::Utf16(chars), _) => {
                next(chars.len()).iter_mut().zip(chars).for_each(|(to, from)| *to = *from as u8)
            }
        });
        copied.ok_or(Refusal::Unhandled)
    }

    #[inline(never)]
    fn object(&mut self, object: Object<'h>, room: u32) -> Written {
        if !self.is_new(object.raw()) {
            return Ok(());
        }
        let room = descend(room)?;
        let shape = if object.is_described() { self.memory.classes.shape(object) } else { None };
        let Some(shape) = shape else { return self.shapeless_object(object, room) };
        self.words.push(word(Tag::Shaped, shape.id));
        for index in shape.places.0..shape.places.1 {
            // SAFETY: the places were learned from the hidden class at this address, and are forgotten
            // before any collection that could free or move it. A class never moves its fields.
            self.value(unsafe { object.get(self.memory.classes.place(index)) }, room)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn shapeless_object(&mut self, object: Object<'h>, room: u32) -> Written {
        let start = self.properties.len();
        object.properties(&mut self.properties).ok_or(Refusal::Unhandled)?;
        self.tag(Tag::Object, self.properties.len() - start)?;
        for index in start..self.properties.len() {
            let (key, value) = self.properties[index];
            match key {
                Key::Index(index) => self.number(index.into()),
                Key::Name(name) => self.value(name.raw(), room)?,
            }
            self.value(value, room)?;
        }
        self.properties.truncate(start);
        Ok(())
    }

    #[inline(never)]
    fn array(&mut self, raw: Raw<'h>, array: Array<'h>, room: u32) -> Written {
        if !self.is_new(raw) {
            return Ok(());
        }
        let room = descend(room)?;
        match array.elements().ok_or(Refusal::Unhandled)? {
            Elements::Doubles(numbers) => {
                self.tag(Tag::Doubles, numbers.len())?;
                self.bytes(numbers);
            }
            Elements::Values(values) => {
                let holey = values.iter().any(|&value| self.heap.is_hole(value));
                self.tag(if holey { Tag::Holey } else { Tag::Array }, values.len())?;
                for &value in values {
                    self.value(value, room)?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn collection(&mut self, tag: Tag, size: usize, values: impl Iterator<Item = Raw<'h>>, room: u32) -> Written {
        let room = descend(room)?;
        self.tag(tag, size)?;
        for value in values {
            self.value(value, room)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn view(&mut self, view: &View<'h>, room: u32) -> Written {
        let here = BUFFER_OF | self.words.len().min(MAX_WORDS) as u32;
        if let Some(bytes) = view.whole.filter(|bytes| bytes.len() <= MAX_INLINE_BUFFER)
            && self.memory.identities.get_or_note(view.buffer.address(), here).is_none()
        {
            self.words.extend_from_slice(&[word(Tag::WholeView, view.kind.into()), bytes.len() as u32]);
            self.bytes(bytes);
            return Ok(());
        }
        self.tag(Tag::View, view.kind.into())?;
        self.any_value(view.buffer, room)?;
        self.number(view.offset as i64);
        self.number(view.length as i64);
        Ok(())
    }
}
