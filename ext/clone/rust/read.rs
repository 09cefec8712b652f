//! Reads a message as a Rust value.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::ValueError;
use super::node::{Cursor, Node};
use crate::message::Letter;

/// The value is built by recursion, on a stack of the host's. This also ends a cycle.
const MAX_DEPTH: usize = 512;
/// An object that a message holds twice becomes two values, so a few references can mean any amount.
/// A value may take this many bytes, and this many more for each byte of its message.
const ALLOWANCE: (usize, usize) = (1 << 30, 32);
const MAX_SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

type Read<T> = Result<T, ValueError>;

pub fn read<T: DeserializeOwned>(letter: Letter) -> Read<T> {
    let cursor = match &letter {
        Letter::Inline(words) => Cursor::new(words, &[]),
        Letter::Parcel(message) => Cursor::new(&message.words, &message.attachments),
    };
    Reader { allowance: ALLOWANCE.0 + ALLOWANCE.1 * cursor.size(), cursor, depth: 0 }.next(PhantomData)
}

struct Reader<'m> {
    cursor: Cursor<'m>,
    depth: usize,
    /// How many more bytes the value may take.
    allowance: usize,
}

impl<'m> Reader<'m> {
    #[inline]
    fn charge(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub(bytes);
    }

    /// However much of the value `seed` reads, the cursor ends up after it.
    #[inline]
    fn next<S: DeserializeSeed<'m>>(&mut self, seed: S) -> Read<S::Value> {
        let mut node = self.cursor.node();
        let mut back = None;
        if let Node::Reference(position, is_buffer) = node {
            back = Some(self.cursor.at);
            node = self.cursor.follow(position, is_buffer);
        }
        self.charge(node.size());
        self.depth += 1;
        let mut left = node.children();
        let value = if self.depth > MAX_DEPTH {
            Err(ValueError::new(format!("the value has a cycle, or nests more than {MAX_DEPTH} levels deep")))
        } else if self.allowance == 0 {
            Err(ValueError::new("the value refers to the same objects so often that it would take over 1 GiB"))
        } else {
            seed.deserialize(Value { reader: self, node, left: &mut left, key: Node::Nothing })
        };
        self.depth -= 1;
        match back {
            Some(at) => self.cursor.at = at,
            None => self.cursor.skip(left),
        }
        value
    }
}

/// A node, with `left` of its children still at the cursor.
struct Value<'r, 'm> {
    reader: &'r mut Reader<'m>,
    node: Node<'m>,
    left: &'r mut usize,
    /// The last one read, for an error's path.
    key: Node<'m>,
}

fn visit_text<'m, V: Visitor<'m>>(text: Cow<'m, str>, visitor: V) -> Read<V::Value> {
    match text {
        Cow::Borrowed(text) => visitor.visit_borrowed_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

fn visit_big<'m, V: Visitor<'m>>(is_negative: bool, words: &[u32], visitor: V) -> Read<V::Value> {
    let too_big = || ValueError::new("a BigInt needs more than 128 bits");
    let size = words.iter().rev().try_fold(0u128, |size, &word| Some(size.checked_mul(1 << 32)? | u128::from(word)));
    let size = size.ok_or_else(too_big)?;
    if !is_negative {
        return if let Ok(small) = size.try_into() { visitor.visit_u64(small) } else { visitor.visit_u128(size) };
    }
    let value = 0i128.checked_sub_unsigned(size).ok_or_else(too_big)?;
    if let Ok(small) = value.try_into() { visitor.visit_i64(small) } else { visitor.visit_i128(value) }
}

/// JavaScript has one kind of number. Serde lets an integer fill a float, but not the reverse.
#[inline]
fn visit_number<'m, V: Visitor<'m>>(number: f64, visitor: V) -> Read<V::Value> {
    let integer = number as i64;
    match integer {
        _ if (integer as f64).to_bits() != number.to_bits() || number.abs() > MAX_SAFE_INTEGER => {
            visitor.visit_f64(number)
        }
        0.. => visitor.visit_u64(integer as u64),
        _ => visitor.visit_i64(integer),
    }
}

fn visit_elements<'m, V: Visitor<'m>>(kind: u32, bytes: &[u8], visitor: V) -> Read<V::Value> {
    fn visit<'m, T: bytemuck::Pod, E: IntoDeserializer<'m, ValueError>, V: Visitor<'m>>(
        bytes: &[u8],
        element: impl Fn(T) -> E,
        visitor: V,
    ) -> Read<V::Value> {
        let elements = bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).map(element);
        de::Deserializer::deserialize_any(SeqDeserializer::new(elements), visitor)
    }
    match kind {
        0 | 8 | 12 => visit(bytes, u8::from_le, visitor),
        1 => visit(bytes, i8::from_le, visitor),
        2 => visit(bytes, u16::from_le, visitor),
        3 => visit(bytes, i16::from_le, visitor),
        4 => visit(bytes, u32::from_le, visitor),
        5 => visit(bytes, i32::from_le, visitor),
        6 => visit(bytes, u64::from_le, visitor),
        7 => visit(bytes, i64::from_le, visitor),
        9 => visit(bytes, |number: f32| Number(number.into()), visitor),
        10 => visit(bytes, Number, visitor),
        _ => Err(ValueError::new("a Float16Array has no Rust form")),
    }
}

/// An element of an array of doubles, which may be meant as an integer, or be optional.
struct Number(f64);

impl IntoDeserializer<'_, ValueError> for Number {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The methods for the types that only wrap another.
macro_rules! transparent {
    () => {
        fn deserialize_option<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
            visitor.visit_some(self)
        }

        fn deserialize_newtype_struct<V: Visitor<'m>>(self, _: &str, visitor: V) -> Read<V::Value> {
            visitor.visit_newtype_struct(self)
        }
    };
}

/// JavaScript makes -0 of `0 * -1`, which only a float can tell from zero.
macro_rules! integers {
    () => {
        integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128);
        integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);
    };
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
            if self.is_zero() { visitor.visit_u64(0) } else { self.deserialize_any(visitor) }
        }
    )*};
}

impl Number {
    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }
}

impl<'m> de::Deserializer<'m> for Number {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        visit_number(self.0, visitor)
    }

    transparent!();
    integers!();
    forward_to_deserialize_any! {
        <V: Visitor<'m>>
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct enum identifier
        ignored_any
    }
}

impl Value<'_, '_> {
    fn is_zero(&self) -> bool {
        matches!(self.node, Node::Number(0.0))
    }
}

impl<'m> de::Deserializer<'m> for Value<'_, 'm> {
    type Error = ValueError;

    #[inline]
    fn deserialize_any<V: Visitor<'m>>(mut self, visitor: V) -> Read<V::Value> {
        match self.node {
            Node::Nothing => visitor.visit_unit(),
            Node::Bool(value) => visitor.visit_bool(value),
            Node::Number(number) => visit_number(number, visitor),
            Node::BigInt(is_negative, words) => visit_big(is_negative, words, visitor),
            Node::Latin1(_) | Node::Utf16(_) => visit_text(self.node.text()?, visitor),
            Node::Elements(kind, bytes) => visit_elements(kind, bytes, visitor),
            Node::List(length) => {
                let value = visitor.visit_seq(&mut self)?;
                let expected = || format!("{} elements", length - *self.left);
                if *self.left == 0 { Ok(value) } else { Err(ValueError::invalid_length(length, &&*expected())) }
            }
            Node::Fields(_) | Node::Properties(_) | Node::Entries(_) => visitor.visit_map(self),
            Node::Reference(..) | Node::Opaque => Err(ValueError::new(
                "the value is not plain data: it holds an error, a regular expression, shared memory, a platform \
                 object, a getter, or an array that is sparse or has other properties",
            )),
        }
    }

    fn deserialize_option<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        if matches!(self.node, Node::Nothing) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'m>>(self, _: &str, visitor: V) -> Read<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_bytes<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        let Node::Elements(0 | 8 | 12, bytes) = self.node else { return self.deserialize_any(visitor) };
        visitor.visit_borrowed_bytes(bytes)
    }

    fn deserialize_byte_buf<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_enum<V: Visitor<'m>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        match &self.node {
            Node::Latin1(_) | Node::Utf16(_) => visitor.visit_enum(self.node.text()?.into_deserializer()),
            Node::Properties(1) => visitor.visit_enum(MapAccessDeserializer::new(self)),
            Node::Fields(names) if names.len() == 1 => visitor.visit_enum(MapAccessDeserializer::new(self)),
            _ => self.deserialize_any(visitor),
        }
    }

    /// Whoever asks for `()` has no use for the value.
    fn deserialize_unit<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_ignored_any<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_unit()
    }

    integers!();
    forward_to_deserialize_any! {
        <V: Visitor<'m>> bool f32 f64 char str string unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'m> de::SeqAccess<'m> for Value<'_, 'm> {
    type Error = ValueError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'m>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        let index = self.node.children() - *self.left;
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        *self.left = left;
        self.reader.next(seed).map(Some).map_err(|error| error.inside(format_args!("[{index}]")))
    }

    fn size_hint(&self) -> Option<usize> {
        Some(*self.left)
    }
}

impl<'m> de::MapAccess<'m> for Value<'_, 'm> {
    type Error = ValueError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'m>>(&mut self, seed: S) -> Read<Option<S::Value>> {
        match &self.node {
            _ if *self.left == 0 => Ok(None),
            Node::Fields(names) => {
                let name = &names[names.len() - *self.left];
                self.reader.charge(name.len());
                seed.deserialize(Key(name)).map(Some)
            }
            Node::Properties(_) => {
                *self.left -= 1;
                self.key = self.reader.cursor.node();
                self.reader.charge(self.key.size());
                seed.deserialize(Key(&self.key.text()?)).map(Some)
            }
            _ => de::SeqAccess::next_element_seed(self, seed),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'m>>(&mut self, seed: S) -> Read<S::Value> {
        *self.left -= 1;
        self.reader.next(seed).map_err(|error| match &self.node {
            Node::Fields(names) => error.inside(format_args!(".{}", names[names.len() - *self.left - 1])),
            _ => error.inside(format_args!(".{}", self.key.text().unwrap_or("get()".into()))),
        })
    }
}

/// The name of a property, which is text even where a map's keys are numbers.
struct Key<'a>(&'a str);

macro_rules! parsed_keys {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
            if let Ok(number) = self.0.parse() { visitor.$visit(number) } else { visitor.visit_str(self.0) }
        }
    )*};
}

impl<'m> de::Deserializer<'m> for Key<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'m>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_str(self.0)
    }

    fn deserialize_enum<V: Visitor<'m>>(self, _: &str, _: &[&str], visitor: V) -> Read<V::Value> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    transparent!();
    parsed_keys! {
        deserialize_i8 visit_i8 deserialize_i16 visit_i16 deserialize_i32 visit_i32 deserialize_i64 visit_i64
        deserialize_u8 visit_u8 deserialize_u16 visit_u16 deserialize_u32 visit_u32 deserialize_u64 visit_u64
        deserialize_i128 visit_i128 deserialize_u128 visit_u128
    }
    forward_to_deserialize_any! {
        <V: Visitor<'m>>
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
        ignored_any
    }
}
