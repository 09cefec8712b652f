//! Telling when the running thread is in a spin loop, and must give way for the loop to end.

use rustc_hash::FxHashSet;

/// This many steps in a row that each repeat an earlier one are a spin.
const REPEATS: usize = 32;
/// A loop that counts its turns never repeats a step, so any thread gives way after this many.
const QUANTUM: usize = 1000;

/// The steps of one thread since another last ran.
#[derive(Default)]
pub struct Slice {
    seen: FxHashSet<u64>,
    length: usize,
    repeats: usize,
    /// The thread has said that it is spinning.
    pub gives_way: bool,
}

impl Slice {
    /// Notes a step, by a digest of what it did and saw, or `None` if it surely made progress. If the thread,
    /// which has done so `yields` times, must now give way, returns how many of its last steps were repeats.
    pub fn note(&mut self, digest: Option<u64>, yields: usize) -> Option<usize> {
        self.length += 1;
        self.repeats = if digest.is_none_or(|digest| self.seen.insert(digest)) { 0 } else { self.repeats + 1 };
        // The place in the loop must vary, or a thread might always give way while it holds a lock.
        let offset = yields % 8;
        (self.gives_way || self.repeats >= REPEATS + offset || self.length >= QUANTUM + offset).then(|| {
            (self.length, self.gives_way) = (0, false);
            std::mem::take(&mut self.repeats)
        })
    }
}
