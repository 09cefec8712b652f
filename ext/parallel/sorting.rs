//! A parallel sort, in place, of elements that have unsigned keys.
//!
//! Quicksort's partitions split the array among the threads, down to parts that fit in a core's cache. Each
//! part is then copied out and sorted by distribution. An element that changes meanwhile is only misplaced.

use std::mem;

use crate::elements::{Bits, Cell, Element, Key};

/// The most elements in a part.
const PART: usize = 1 << 16;
/// How many elements a pivot is the median of.
const SAMPLES: usize = 63;
/// The most keys that insertion is left to put in order.
const MAX_BIN: usize = 24;

pub fn sort<E: Element>(cells: &[E::Cell]) {
    split::<E>(cells, 2 * cells.len().max(1).ilog2());
}

/// `levels` runs out only on an input that defeats the choice of pivots.
fn split<E: Element>(cells: &[E::Cell], levels: u32) {
    let key = |cell: &E::Cell| E::to_key(cell.get());
    if cells.len() <= PART || levels == 0 {
        let sorted = distribute(cells.iter().map(key).collect());
        return cells.iter().zip(sorted).for_each(|(cell, key)| cell.set(E::from_key(key)));
    }
    let mut sample: [_; SAMPLES] = std::array::from_fn(|index| key(&cells[index * (cells.len() / SAMPLES)]));
    let pivot = *sample.select_nth_unstable(SAMPLES / 2).1;
    let (low, high) = match partition::<E>(cells, |key| key < pivot) {
        // The pivot is the least, so those that equal it are in place once they are in front.
        0 => (&cells[..0], &cells[partition::<E>(cells, |key| key == pivot)..]),
        count => cells.split_at(count),
    };
    rayon::join(|| split::<E>(low, levels - 1), || split::<E>(high, levels - 1));
}

/// Moves those that `goes_first` to the front, with no branch, and counts them.
fn partition<E: Element>(cells: &[E::Cell], goes_first: impl Fn(Bits<E>) -> bool) -> usize {
    cells.iter().fold(0, |count, cell| {
        let bits = cell.get();
        cell.set(cells[count].get());
        cells[count].set(bits);
        count + usize::from(goes_first(E::to_key(bits)))
    })
}

/// Sorts by putting each key in one of about as many bins, by its place between the least and the greatest.
fn distribute<K: Key>(mut keys: Vec<K>) -> Vec<K> {
    if !(4 * MAX_BIN..=PART).contains(&keys.len()) {
        keys.sort_unstable();
        return keys;
    }
    let (low, high) = keys.iter().fold((u64::MAX, 0), |(low, high), &key| (low.min(key.into()), high.max(key.into())));
    let shift = (u64::BITS - (high - low).leading_zeros()).saturating_sub(keys.len().ilog2() + 2);
    let bin_of = |key: u64| ((key - low) >> shift) as usize;

    let mut places = vec![0u32; bin_of(high) + 1];
    keys.iter().for_each(|&key| places[bin_of(key.into())] += 1);
    let mut crowded = Vec::new();
    places.iter_mut().fold(0, |start, place| {
        let end = start + mem::replace(place, start);
        if (end - start) as usize > MAX_BIN {
            crowded.push(start as usize..end as usize);
        }
        end
    });
    let mut sorted = vec![K::default(); keys.len()];
    for key in keys {
        let place = &mut places[bin_of(key.into())];
        sorted[*place as usize] = key;
        *place += 1;
    }
    crowded.into_iter().for_each(|bin| sorted[bin].sort_unstable());
    insert_each(&mut sorted);
    sorted
}

/// An insertion sort whose first step has no branch, as most keys move one place or none.
fn insert_each<K: Key>(keys: &mut [K]) {
    let Some(&(mut greatest)) = keys.first() else { return };
    for next in 1..keys.len() {
        let (key, mut at) = (keys[next].min(greatest), next - 1);
        greatest = greatest.max(keys[next]);
        keys[next] = greatest;
        while at > 0 && keys[at - 1] > key {
            keys[at] = keys[at - 1];
            at -= 1;
        }
        keys[at] = key;
    }
}
