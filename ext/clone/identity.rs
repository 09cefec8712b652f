//! Which objects a message has met already, by address.
//!
//! Most messages meet no object twice. So an object only sets its bit in a map of its region of the
//! heap, and joins a list; the list is indexed when some bit turns out to be set already.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// No two objects start within 16 bytes of each other.
const GRAIN_BITS: u32 = 4;
const REGION_BITS: u32 = 16;
const REGION_WORDS: usize = 1 << (REGION_BITS - GRAIN_BITS - 6);
/// Past this many regions or objects, the memory is freed after the message.
const MOST_REGIONS_KEPT: usize = 1 << 11;
const MOST_OBJECTS_KEPT: usize = 1 << 17;

struct Met {
    address: usize,
    value: u32,
    /// The index in `bits` of the word that has its bit.
    word: u32,
}

pub struct Identities {
    /// All clear between messages.
    bits: Vec<u64>,
    /// Where in `bits` each region's words start. `recent` spares most lookups.
    regions: FxHashMap<usize, usize>,
    recent: [(usize, usize); 16],
    met: Vec<Met>,
    /// The values of the first of `met`.
    index: FxHashMap<usize, u32>,
}

impl Identities {
    pub const fn new() -> Self {
        Self {
            bits: Vec::new(),
            regions: FxHashMap::with_hasher(FxBuildHasher),
            recent: [(usize::MAX, 0); 16],
            met: Vec::new(),
            index: FxHashMap::with_hasher(FxBuildHasher),
        }
    }

    /// Ends a message.
    #[inline]
    pub fn clear(&mut self) {
        if self.regions.len() > MOST_REGIONS_KEPT || self.met.len() > MOST_OBJECTS_KEPT {
            *self = Self::new();
        }
        self.met.iter().for_each(|met| self.bits[met.word as usize] = 0);
        self.met.clear();
        if !self.index.is_empty() {
            // Clearing takes as long as the table is large, which an earlier message may have made it.
            self.index.shrink_to(4 * self.index.len());
            self.index.clear();
        }
    }

    /// What was noted for `address`. If nothing was, notes `value`.
    #[inline(always)]
    pub fn get_or_note(&mut self, address: usize, value: u32) -> Option<u32> {
        let region = address >> REGION_BITS;
        let (recent, start) = self.recent[region % 16];
        let start = if recent == region { start } else { self.enter(region) };
        let grain = address >> GRAIN_BITS;
        let (word, bit) = (start + (grain >> 6) % REGION_WORDS, 1 << (grain % 64));
        if self.bits[word] & bit != 0
            && let Some(noted) = self.look_up(address)
        {
            return Some(noted);
        }
        self.bits[word] |= bit;
        self.met.push(Met { address, value, word: word as u32 });
        None
    }

    #[inline(never)]
    fn enter(&mut self, region: usize) -> usize {
        let start = *self.regions.entry(region).or_insert_with(|| {
            self.bits.extend([0; REGION_WORDS]);
            self.bits.len() - REGION_WORDS
        });
        self.recent[region % 16] = (region, start);
        start
    }

    #[inline(never)]
    fn look_up(&mut self, address: usize) -> Option<u32> {
        self.index.extend(self.met[self.index.len()..].iter().map(|met| (met.address, met.value)));
        self.index.get(&address).copied()
    }
}
