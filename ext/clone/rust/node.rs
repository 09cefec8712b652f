//! Takes the words of a message apart, one value at a time.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ValueError;
use crate::attachment::{Attachment, Memory};
use crate::format::{Constant, Tag, split};
use crate::shapes;
use crate::text::SharedText;

/// The kind of a `Float64Array`, in the list of classes in `decode.ts`.
const DOUBLES: u32 = 10;

/// A value, less its children, which follow it.
#[derive(Clone)]
pub enum Node<'m> {
    Nothing,
    Bool(bool),
    Number(f64),
    /// Whether it is negative, and the words of its size.
    BigInt(bool, &'m [u32]),
    Latin1(&'m [u8]),
    Utf16(&'m [u16]),
    /// A kind of view, and its bytes.
    Elements(u32, &'m [u8]),
    List(usize),
    Fields(Rc<[String]>),
    Properties(usize),
    Entries(usize),
    /// The position of a value, and whether only its buffer is meant.
    Reference(usize, bool),
    /// What only V8 can read.
    Opaque,
}

impl<'m> Node<'m> {
    pub fn children(&self) -> usize {
        match self {
            Self::List(count) => *count,
            Self::Fields(names) => names.len(),
            Self::Properties(count) | Self::Entries(count) => count * 2,
            _ => 0,
        }
    }

    /// About how many bytes it takes in Rust.
    pub fn size(&self) -> usize {
        size_of::<String>()
            + match self {
                Self::Latin1(bytes) | Self::Elements(_, bytes) => bytes.len(),
                Self::Utf16(units) => size_of_val(*units),
                _ => 0,
            }
    }

    /// A string, or a number as the key that it makes.
    pub fn text(&self) -> Result<Cow<'m, str>, ValueError> {
        match *self {
            Self::Latin1(bytes) => Ok(encoding_rs::mem::decode_latin1(bytes)),
            Self::Utf16(units) => String::from_utf16(units).map(Cow::Owned).map_err(ValueError::new),
            Self::Number(number) => Ok(number.to_string().into()),
            _ => Err(ValueError::new("expected a string")),
        }
    }
}

pub struct Cursor<'m> {
    words: &'m [u32],
    attachments: &'m [Attachment],
    pub at: usize,
    names: FxHashMap<u32, Rc<[String]>>,
}

impl<'m> Cursor<'m> {
    pub fn new(words: &'m [u32], attachments: &'m [Attachment]) -> Self {
        Self { words, attachments, at: 0, names: FxHashMap::default() }
    }

    /// About how many bytes the message has.
    pub fn size(&self) -> usize {
        size_of_val(self.words) + self.attachments.iter().map(|attachment| attached(attachment).size()).sum::<usize>()
    }

    #[inline]
    fn take(&mut self, count: usize) -> &'m [u32] {
        self.at += count;
        &self.words[self.at - count..self.at]
    }

    #[inline]
    fn bytes(&mut self, length: usize) -> &'m [u8] {
        &bytemuck::cast_slice(self.take(length.div_ceil(4)))[..length]
    }

    pub fn skip(&mut self, mut values: usize) {
        while values > 0 {
            values = values - 1 + self.node().children();
        }
    }

    #[inline]
    pub fn node(&mut self) -> Node<'m> {
        let word = self.take(1)[0];
        if word & 1 == 0 {
            return Node::Number((word as i32 >> 1).into());
        }
        let (tag, payload) = split(word);
        let count = payload as usize;
        match tag {
            Tag::Constant => match bytemuck::checked::cast(payload) {
                Constant::Undefined | Constant::Null | Constant::Hole => Node::Nothing,
                Constant::False => Node::Bool(false),
                Constant::True => Node::Bool(true),
            },
            Tag::Number | Tag::Date => Node::Number(bytemuck::pod_read_unaligned(self.bytes(8))),
            Tag::Latin1 => Node::Latin1(self.bytes(count)),
            Tag::Utf16 => Node::Utf16(bytemuck::cast_slice(self.bytes(count * 2))),
            Tag::BigInt => Node::BigInt(count & 1 == 1, self.take(count & !1)),
            Tag::Reference => Node::Reference(self.take(1)[0] as usize, payload == 1),
            Tag::Attachment => attached(&self.attachments[count]),
            Tag::Shaped => Node::Fields(self.names.entry(payload).or_insert_with(|| names_of(payload)).clone()),
            Tag::Object => Node::Properties(count),
            Tag::Array | Tag::Holey | Tag::Set => Node::List(count),
            Tag::Map => Node::Entries(count),
            Tag::Doubles => Node::Elements(DOUBLES, self.bytes(count * 8)),
            Tag::Buffer => Node::Elements(0, self.bytes(count)),
            Tag::WholeView => {
                let length = self.take(1)[0];
                Node::Elements(payload, self.bytes(length as usize))
            }
            Tag::View => self.view(payload),
        }
    }

    /// Moves to the value that a reference means.
    pub fn follow(&mut self, position: usize, is_buffer: bool) -> Node<'m> {
        self.at = position;
        match self.node() {
            Node::Elements(_, bytes) if is_buffer => Node::Elements(0, bytes),
            node => node,
        }
    }

    fn view(&mut self, kind: u32) -> Node<'m> {
        let [mut buffer, offset, length] = [self.node(), self.node(), self.node()];
        if let Node::Reference(position, is_buffer) = buffer {
            let end = self.at;
            buffer = self.follow(position, is_buffer);
            self.at = end;
        }
        let (Node::Elements(_, bytes), Node::Number(offset), Node::Number(length)) = (buffer, offset, length) else {
            return Node::Opaque;
        };
        bytes.get(offset as usize..(offset + length) as usize).map_or(Node::Opaque, |bytes| Node::Elements(kind, bytes))
    }
}

fn names_of(shape: u32) -> Rc<[String]> {
    shapes::keys_of(shape).unwrap_or_default().iter().map(|key| String::from_utf16_lossy(key)).collect()
}

fn attached(attachment: &Attachment) -> Node<'_> {
    match attachment {
        Attachment::Copied(bytes) => Node::Elements(0, bytes),
        Attachment::Moved(Memory(store)) => {
            let cells: &[std::cell::Cell<u8>] = store;
            // SAFETY: the buffer was detached, so nothing but the message reaches its bytes.
            Node::Elements(0, unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) })
        }
        Attachment::Text(SharedText::Latin1(bytes)) => Node::Latin1(bytes),
        Attachment::Text(SharedText::Utf16(units)) => Node::Utf16(units),
        Attachment::Shared(_) | Attachment::Port(_) | Attachment::Platform(_) | Attachment::Foreign => Node::Opaque,
    }
}
