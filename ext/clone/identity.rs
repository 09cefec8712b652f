//! Which objects a message has met already, by address.

const SMALLEST: usize = 64;
/// A table larger than this many slots is freed after its message.
const LARGEST_KEPT: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
struct Slot {
    address: usize,
    /// The slot is in use if this is the table's own, so emptying the table costs nothing.
    generation: u32,
    value: u32,
}

/// A hash table with open addressing, of which each message uses only as much as the last one needed.
pub struct Identities {
    slots: Vec<Slot>,
    mask: usize,
    count: usize,
    generation: u32,
}

impl Identities {
    pub const fn new() -> Self {
        Self { slots: Vec::new(), mask: 0, count: 0, generation: 0 }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.mask = (self.count * 2).next_power_of_two().max(SMALLEST) - 1;
        self.count = 0;
        self.generation = self.generation.wrapping_add(1);
        if self.mask >= self.slots.len() || self.generation == 0 {
            self.allocate();
        }
    }

    #[inline]
    pub fn end(&mut self) {
        if self.slots.len() > LARGEST_KEPT {
            *self = Self::new();
        }
    }

    #[cold]
    fn allocate(&mut self) {
        self.slots = vec![Slot::default(); self.mask + 1];
        self.generation = 1;
    }

    /// What was noted for `address`. If nothing was, notes `value`.
    #[inline(always)]
    pub fn get_or_note(&mut self, address: usize, value: u32) -> Option<u32> {
        // Objects that were allocated together get nearby slots, which spares the cache. Scattering
        // each 4 KiB page keeps those runs from piling up.
        let mut index = (address >> 3).wrapping_add((address >> 12).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32);
        loop {
            let slot = &mut self.slots[index & self.mask];
            if slot.generation != self.generation {
                *slot = Slot { address, generation: self.generation, value };
                self.count += 1;
                if self.count * 2 > self.mask + 1 {
                    self.grow();
                }
                return None;
            }
            if slot.address == address {
                return Some(slot.value);
            }
            index += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        let used: Vec<_> =
            self.slots[..=self.mask].iter().filter(|slot| slot.generation == self.generation).copied().collect();
        self.count *= 2;
        self.begin();
        for slot in used {
            self.get_or_note(slot.address, slot.value);
        }
    }
}
