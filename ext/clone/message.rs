//! A message between threads, and a port's queue of them.

use std::collections::VecDeque;

use smallvec::SmallVec;
use weft_sync::Queue;

use crate::attachment::Attachment;
use crate::foreign::Foreign;

/// A message of up to this many words, with nothing attached, is copied into the queue itself.
pub(crate) const MAX_INLINE_WORDS: usize = 1 << 10;
/// A queue that a burst made larger than this many words gives the memory back.
const MAX_IDLE_WORDS: usize = 1 << 16;

/// It owns all that it carries, so dropping one unread frees its buffers and closes its ports.
///
/// A small one is a single allocation, as each is a cache miss for the receiver.
#[derive(Default)]
pub struct Message {
    pub(crate) words: SmallVec<[u32; 8]>,
    pub(crate) attachments: SmallVec<[Attachment; 1]>,
    pub(crate) foreign: Option<Box<Foreign>>,
}

impl Message {
    /// A copy for another receiver. `None` if the message transfers a port.
    fn duplicate(&self) -> Option<Self> {
        let attachments = self.attachments.iter().map(Attachment::duplicate).collect::<Option<_>>()?;
        Some(Self { words: SmallVec::from_slice(&self.words), attachments, foreign: self.foreign.clone() })
    }
}

/// A message on its way into or out of a [`Mailbag`].
pub enum Letter<'a> {
    Inline(&'a [u32]),
    Parcel(Box<Message>),
}

impl Letter<'_> {
    pub(crate) fn into_message(self) -> Box<Message> {
        match self {
            Self::Inline(words) => Box::new(Message { words: SmallVec::from_slice(words), ..Message::default() }),
            Self::Parcel(message) => message,
        }
    }

    pub fn duplicate(&self) -> Option<Self> {
        match self {
            Self::Inline(words) => Some(Self::Inline(words)),
            Self::Parcel(message) => Some(Self::Parcel(message.duplicate()?.into())),
        }
    }
}

const PACKET_WORDS: usize = 22;

/// One message by itself, for a queue that is not a [`Mailbag`]. A small one needs no allocation.
pub enum Packet {
    Inline(u8, [u32; PACKET_WORDS]),
    Parcel(Box<Message>),
}

impl From<Letter<'_>> for Packet {
    #[inline]
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::Inline(words) if words.len() <= PACKET_WORDS => {
                let mut padded = [0; PACKET_WORDS];
                padded[..words.len()].copy_from_slice(words);
                Self::Inline(words.len() as u8, padded)
            }
            letter => Self::Parcel(letter.into_message()),
        }
    }
}

impl Packet {
    /// The message of an integer of up to 31 bits.
    pub fn of_integer(integer: i32) -> Self {
        Letter::Inline(&[(integer << 1) as u32]).into()
    }

    #[inline]
    pub fn open<T>(self, read: impl FnOnce(Letter) -> T) -> T {
        match self {
            Self::Inline(length, words) => read(Letter::Inline(&words[..length.into()])),
            Self::Parcel(message) => read(Letter::Parcel(message)),
        }
    }
}

#[derive(Default)]
pub struct Mailbag {
    /// For each message, its length and its words, or else 0 for the next of the parcels.
    words: Vec<u32>,
    read: usize,
    parcels: VecDeque<Box<Message>>,
}

impl Queue for Mailbag {
    #[inline]
    fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

impl Mailbag {
    #[inline]
    pub fn push(&mut self, letter: Letter) {
        match letter {
            Letter::Inline(words) => {
                self.words.push(words.len() as u32);
                self.words.extend_from_slice(words);
            }
            Letter::Parcel(message) => {
                self.words.push(0);
                self.parcels.push_back(message);
            }
        }
    }

    pub fn count(&self) -> usize {
        let next = |&start: &usize| self.words.get(start).map(|&length| start + 1 + length as usize);
        std::iter::successors(Some(self.read), next).count() - 1
    }

    /// Hands the oldest message to `open`. The bag must not be empty.
    #[inline]
    pub fn pop<T>(&mut self, open: impl FnOnce(Letter) -> T) -> T {
        let start = self.read + 1;
        self.read = start + self.words[self.read] as usize;
        let opened = open(match &self.words[start..self.read] {
            [] => Letter::Parcel(self.parcels.pop_front().unwrap_or_default()),
            words => Letter::Inline(words),
        });
        if self.read == self.words.len() {
            self.read = 0;
            self.words.clear();
            if self.words.capacity() > MAX_IDLE_WORDS || self.parcels.capacity() > MAX_IDLE_WORDS / 16 {
                *self = Self::default();
            }
        }
        opened
    }
}
