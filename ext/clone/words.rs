//! The buffer that the encoder writes to.
//!
//! The position is passed from call to call and not kept here, so that it stays in a register: a
//! length in memory would make every store wait for the one before it.

/// An index into [`Words`].
pub type At = usize;

#[derive(Default)]
pub struct Words(Vec<u32>);

impl Words {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn capacity(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn up_to(&self, end: At) -> &[u32] {
        &self.0[..end]
    }

    pub fn into_vec(mut self, end: At) -> Vec<u32> {
        self.0.truncate(end);
        self.0
    }

    /// The `count` words from `at`, to overwrite.
    #[inline(always)]
    pub fn room(&mut self, at: At, count: usize) -> &mut [u32] {
        if at + count > self.0.len() {
            self.grow(at + count);
        }
        &mut self.0[at..at + count]
    }

    #[cold]
    fn grow(&mut self, needed: usize) {
        // Zeroing touches the memory, so a large buffer is extended in steps, though it is reserved by doubling.
        self.0.resize(needed + needed.clamp(64, 1 << 14), 0);
    }

    /// Writes `words` at `at`, and returns where they end.
    #[inline(always)]
    pub fn put<const N: usize>(&mut self, at: At, words: [u32; N]) -> At {
        self.room(at, N).copy_from_slice(&words);
        at + N
    }

    /// Writes `head` and then the bytes of `items`, padded to whole words.
    pub fn put_bytes<T: bytemuck::NoUninit>(&mut self, at: At, head: u32, items: &[T]) -> At {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let room = self.room(at, 1 + bytes.len().div_ceil(4));
        room[room.len() - 1] = 0;
        room[0] = head;
        bytemuck::cast_slice_mut(&mut room[1..])[..bytes.len()].copy_from_slice(bytes);
        at + room.len()
    }

    /// As `put_bytes`, for `length` bytes that are padded already. Most are too few for a `memcpy` to pay.
    #[inline(always)]
    pub fn put_padded(&mut self, at: At, head: u32, length: usize, padded: &[u64]) -> At {
        let halves = |unit: u64| (unit as u32, (unit >> 32) as u32);
        match *padded {
            [a] => self.put(at, [head, halves(a).0, halves(a).1]),
            [a, b] => self.put(at, [head, halves(a).0, halves(a).1, halves(b).0, halves(b).1]),
            _ => self.put_bytes(at, head, padded),
        };
        at + 1 + length.div_ceil(4)
    }
}
