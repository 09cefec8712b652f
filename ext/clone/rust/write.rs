//! Writes a Rust value as a message. Structs, maps and enums take the forms that they have in JSON.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use serde::ser::{self, Error as _, Serialize};

use super::{Handle, ValueError};
use crate::attachment::Attachment;
use crate::encode::{MAX_INLINE_BUFFER, MAX_INLINE_STRING, MAX_WORDS};
use crate::format::{Constant, MAX_PAYLOAD, Tag, split, word};
use crate::message::{Letter, Message};
use crate::shapes;
use crate::text::SharedText;
use crate::words::{At, Words};

const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;
/// The name of the newtype by which a [`Handle`] is announced.
const HANDLE: &str = "weft::Handle";

type Written = Result<(), ValueError>;
/// The address and the length of each field's name.
type Names = Vec<(usize, usize)>;

thread_local! {
    /// `Some(None)` while the writer waits for a handle, and then that handle.
    static HANDOVER: Cell<Option<Option<Handle>>> = const { Cell::new(None) };
    /// `None` if the table of shapes had no room.
    static SHAPES: RefCell<FxHashMap<Names, Option<u32>>> = RefCell::default();
}

/// Writes `value`, and hands its message to `deliver`.
pub fn write<T>(value: &(impl Serialize + ?Sized), deliver: impl FnOnce(Letter) -> T) -> Result<T, ValueError> {
    let mut writer = Writer::default();
    value.serialize(&mut writer)?;
    let Writer { words, at, attachments, .. } = writer;
    if at >= MAX_WORDS {
        return Err(ValueError::new("a message can hold up to 1 GiB, besides its long strings and bytes"));
    }
    Ok(deliver(if attachments.is_empty() && at <= crate::message::MAX_INLINE_WORDS {
        Letter::Inline(words.up_to(at))
    } else {
        let message = Message { words: words.into_vec(at).into(), attachments: attachments.into(), foreign: None };
        Letter::Parcel(message.into())
    }))
}

/// The body of `serialize` for a value that stands for a handle. Any serializer but [`write()`]'s gets an error.
pub fn hand_over<S: ser::Serializer>(
    serializer: S,
    take: impl Fn() -> Result<Handle, &'static str>,
) -> Result<S::Ok, S::Error> {
    struct Offer<F>(F);
    impl<F: Fn() -> Result<Handle, &'static str>> Serialize for Offer<F> {
        fn serialize<S: ser::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            HANDOVER.take().ok_or_else(|| S::Error::custom("this value can only be sent to JavaScript"))?;
            HANDOVER.set(Some(Some(self.0().map_err(S::Error::custom)?)));
            serializer.serialize_unit()
        }
    }
    serializer.serialize_newtype_struct(HANDLE, &Offer(take))
}

#[derive(Default)]
struct Writer {
    words: Words,
    at: At,
    attachments: Vec<Attachment>,
    /// A stack of the fields of the structs being written: where the value starts, and its name.
    starts: Vec<(At, &'static str)>,
    names: Names,
}

impl Writer {
    #[inline]
    fn put<const N: usize>(&mut self, words: [u32; N]) -> Written {
        self.at = self.words.put(self.at, words);
        Ok(())
    }

    #[inline]
    fn put_bytes<T: bytemuck::NoUninit>(&mut self, head: u32, items: &[T]) -> Written {
        self.at = self.words.put_bytes(self.at, head, items);
        Ok(())
    }

    fn attach(&mut self, attachment: Attachment) -> Written {
        let head = counted(Tag::Attachment, self.attachments.len())?;
        self.attachments.push(attachment);
        self.put([head])
    }

    /// One that a double cannot hold exactly becomes a BigInt.
    #[inline]
    fn integer(&mut self, is_negative: bool, size: u128) -> Written {
        let sign = if is_negative { -1 } else { 1 };
        match size {
            ..0x4000_0000 => self.put([((sign * size as i32) << 1) as u32]),
            0x4000_0000..=MAX_SAFE_INTEGER => f64::serialize(&(f64::from(sign) * size as u64 as f64), self),
            _ => self.put_bytes(word(Tag::BigInt, 4 + u32::from(is_negative)), &[size]),
        }
    }

    /// The head is written at the end, when the count is known.
    #[inline]
    fn open(&mut self, tag: Tag) -> Result<Open<'_>, ValueError> {
        let head = self.at;
        self.put([0])?;
        Ok(Open { writer: self, tag, head, count: 0 })
    }

    /// Starts an object of one property, whose value is to follow.
    fn variant(&mut self, name: &str) -> Result<&mut Self, ValueError> {
        self.put([word(Tag::Object, 1)])?;
        name.serialize(&mut *self).map(|()| self)
    }
}

fn counted(tag: Tag, count: usize) -> Result<u32, ValueError> {
    let refuse = || ValueError::new(format!("a list or a map can have up to {MAX_PAYLOAD} items, not {count}"));
    (count <= MAX_PAYLOAD).then(|| word(tag, count as u32)).ok_or_else(refuse)
}

macro_rules! integers {
    ($($signed:ident: $i:ty, $unsigned:ident: $u:ty;)*) => {$(
        #[inline]
        fn $signed(self, value: $i) -> Written {
            self.integer(value < 0, value.unsigned_abs().into())
        }

        #[inline]
        fn $unsigned(self, value: $u) -> Written {
            self.integer(false, value.into())
        }
    )*};
}

impl<'a> ser::Serializer for &'a mut Writer {
    type Ok = ();
    type Error = ValueError;
    type SerializeSeq = Open<'a>;
    type SerializeTuple = Open<'a>;
    type SerializeTupleStruct = Open<'a>;
    type SerializeTupleVariant = Open<'a>;
    type SerializeMap = Open<'a>;
    type SerializeStruct = Open<'a>;
    type SerializeStructVariant = Open<'a>;

    integers! {
        serialize_i8: i8, serialize_u8: u8;
        serialize_i16: i16, serialize_u16: u16;
        serialize_i32: i32, serialize_u32: u32;
        serialize_i64: i64, serialize_u64: u64;
        serialize_i128: i128, serialize_u128: u128;
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Written {
        self.put([word(Tag::Constant, if value { Constant::True } else { Constant::False } as u32)])
    }

    fn serialize_f32(self, value: f32) -> Written {
        self.serialize_f64(value.into())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Written {
        let bits = value.to_bits();
        self.put([word(Tag::Number, 0), bits as u32, (bits >> 32) as u32])
    }

    fn serialize_char(self, value: char) -> Written {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Written {
        let units = || text.encode_utf16().collect::<Vec<_>>();
        match (text.is_ascii(), text.len() <= MAX_INLINE_STRING) {
            (true, true) => self.put_bytes(word(Tag::Latin1, text.len() as u32), text.as_bytes()),
            (false, true) => {
                let units = units();
                self.put_bytes(word(Tag::Utf16, units.len() as u32), &units)
            }
            _ if text.len() > deno_core::v8::String::MAX_LENGTH => Err(ValueError::new("a string is too long for V8")),
            (true, false) => self.attach(Attachment::Text(SharedText::Latin1(text.as_bytes().into()))),
            (false, false) => self.attach(Attachment::Text(SharedText::Utf16(units().into()))),
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Written {
        if bytes.len() <= MAX_INLINE_BUFFER {
            self.put([word(Tag::WholeView, 0)])?;
            return self.put_bytes(bytes.len() as u32, bytes);
        }
        self.put([word(Tag::View, 0)])?;
        self.attach(Attachment::Copied(bytes.into()))?;
        self.integer(false, 0)?;
        self.integer(false, bytes.len() as u128)
    }

    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Written {
        self.put([word(Tag::Constant, Constant::Null as u32)])
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Written {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Written {
        if name != HANDLE {
            return value.serialize(self);
        }
        HANDOVER.set(Some(None));
        let offered = value.serialize(&mut Writer::default());
        HANDOVER.take().flatten().map_or(offered, |Handle(attachment)| self.attach(attachment))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, variant: &str, value: &T) -> Written {
        value.serialize(self.variant(variant)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Open<'a>, ValueError> {
        self.open(Tag::Array)
    }

    fn serialize_tuple(self, _: usize) -> Result<Open<'a>, ValueError> {
        self.open(Tag::Array)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Open<'a>, ValueError> {
        self.open(Tag::Array)
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, variant: &str, _: usize) -> Result<Open<'a>, ValueError> {
        self.variant(variant)?.open(Tag::Array)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Open<'a>, ValueError> {
        self.open(Tag::Object)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Open<'a>, ValueError> {
        self.open(Tag::Object)
    }

    fn serialize_struct_variant(self, _: &str, _: u32, variant: &str, _: usize) -> Result<Open<'a>, ValueError> {
        self.variant(variant)?.open(Tag::Object)
    }
}

/// A list, a map or a struct that is being written.
struct Open<'a> {
    writer: &'a mut Writer,
    tag: Tag,
    head: At,
    count: usize,
}

impl Open<'_> {
    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        self.count += 1;
        value.serialize(&mut *self.writer)
    }

    #[inline]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
        self.writer.starts.push((self.writer.at, name));
        self.writer.names.push((name.as_ptr().addr(), name.len()));
        self.item(value).map_err(|error| error.inside(format_args!(".{name}")))
    }

    #[inline]
    fn close(self) -> Written {
        self.writer.words.put(self.head, [counted(self.tag, self.count)?]);
        Ok(())
    }

    /// With a shape, JavaScript builds the object from a literal.
    fn close_struct(self) -> Written {
        let Writer { starts, names, .. } = &mut *self.writer;
        let first = names.len() - self.count;
        let shape = SHAPES.with_borrow_mut(|shapes| {
            shapes.get(&names[first..]).copied().unwrap_or_else(|| {
                let keys = starts[first..].iter().map(|(_, name)| name.encode_utf16().collect());
                *shapes.entry(names[first..].into()).or_insert(shapes::intern(keys.collect()))
            })
        });
        names.truncate(first);
        let Some(shape) = shape else { return self.insert_names(first) };
        starts.truncate(first);
        self.writer.words.put(self.head, [word(Tag::Shaped, shape)]);
        Ok(())
    }

    #[cold]
    fn insert_names(self, first: usize) -> Written {
        let (fields, base) = (self.writer.starts.split_off(first), self.head + 1);
        let values = self.writer.words.up_to(self.writer.at)[base..].to_vec();
        self.writer.at = base;
        for (index, (start, name)) in fields.iter().enumerate() {
            name.serialize(&mut *self.writer)?;
            let value = &values[start - base..fields.get(index + 1).map_or(values.len(), |(end, _)| end - base)];
            self.writer.put_bytes(value[0], &value[1..])?;
        }
        self.close()
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($name:ident)?) => $add:ident, $end:ident;)*) => {$(
        impl ser::$kind for Open<'_> {
            type Ok = ();
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Written {
                self.$add($($name,)? value)
            }

            fn end(self) -> Written {
                self.$end()
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() => item, close;
    SerializeTuple::serialize_element() => item, close;
    SerializeTupleStruct::serialize_field() => item, close;
    SerializeTupleVariant::serialize_field() => item, close;
    SerializeStruct::serialize_field(name) => field, close_struct;
    SerializeStructVariant::serialize_field(name) => field, close_struct;
}

impl ser::SerializeMap for Open<'_> {
    type Ok = ();
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        let start = self.writer.at;
        self.item(key)?;
        let head = self.writer.words.up_to(self.writer.at)[start];
        let is_key = head & 1 == 0
            || match split(head) {
                (Tag::Attachment, index) => matches!(self.writer.attachments[index as usize], Attachment::Text(_)),
                (tag, _) => matches!(tag, Tag::Latin1 | Tag::Utf16 | Tag::Number | Tag::BigInt),
            };
        if is_key { Ok(()) } else { Err(ValueError::new("a map's keys must be strings or numbers")) }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(&mut *self.writer)
    }

    fn end(self) -> Written {
        self.close()
    }
}
