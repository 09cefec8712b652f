//! A parallel distribution sort of unsigned keys.
//!
//! Each piece of the input is grouped by bucket, and then each bucket is gathered, sorted and written out.
//! Both fit in a core's cache. Every input is read once, so one that changes meanwhile breaks nothing.

use std::collections::TryReserveError;

use rayon::prelude::*;

pub trait Key: Copy + Ord + Default + Send + Sync + Into<u64> {}

impl<K: Copy + Ord + Default + Send + Sync + Into<u64>> Key for K {}

/// Up to this many keys, comparing them on one thread is the fastest.
const FEW: usize = 1 << 13;
/// About how many keys a bucket gets, and the most buckets.
const BUCKET: usize = 1 << 14;
const MAX_BUCKETS: usize = 1 << 10;
const PIECE: usize = 1 << 16;
/// Keys sampled for each bucket.
const SAMPLES: usize = 32;
/// The most keys that one pass of insertion is left to put in order.
const MAX_BIN: usize = 24;

/// Maps the keys from `low` to `high`, in order, onto digits under a power of two. Others go to the ends.
struct Digits {
    low: u64,
    shift: u32,
    last: u64,
}

impl Digits {
    fn spanning<K: Key>(keys: &[K], count: usize) -> Self {
        let (low, high) =
            keys.iter().fold((u64::MAX, 0), |(low, high), &key| (low.min(key.into()), high.max(key.into())));
        let span = high.saturating_sub(low);
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(count.ilog2() + 1);
        Self { low, shift, last: span >> shift }
    }

    fn count(&self) -> usize {
        self.last as usize + 1
    }

    #[inline]
    fn of(&self, key: impl Key) -> usize {
        (key.into().saturating_sub(self.low) >> self.shift).min(self.last) as usize
    }
}

/// Copies `keys` to `grouped` in the order of their groups, and returns where each group ends.
fn group<K: Key>(keys: &[K], grouped: &mut [K], groups: usize, group_of: impl Fn(K) -> usize) -> Vec<u32> {
    let mut places = vec![0u32; groups];
    keys.iter().for_each(|&key| places[group_of(key)] += 1);
    places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
    for &key in keys {
        let place = &mut places[group_of(key)];
        grouped[*place as usize] = key;
        *place += 1;
    }
    places
}

fn range(ends: &[u32], group: usize) -> std::ops::Range<usize> {
    group.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[group] as usize
}

/// Leaves `keys` sorted, or else their sorted copy in `spare`, and returns whichever it is.
fn sort_bucket<'a, K: Key>(keys: &'a mut [K], spare: &'a mut Vec<K>) -> &'a [K] {
    // Only a very skewed input fills a bucket so.
    if keys.len() > 64 * BUCKET {
        keys.par_sort_unstable();
        return keys;
    }
    let digits = Digits::spanning(keys, keys.len().clamp(1, 4 * BUCKET));
    spare.resize(keys.len(), K::default());
    let ends = group(keys, spare, digits.count(), |key| digits.of(key));
    for bin in (0..ends.len()).map(|bin| range(&ends, bin)).filter(|bin| bin.len() > MAX_BIN) {
        spare[bin].sort_unstable();
    }
    insert_each(spare);
    spare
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

/// Sorts `items` by the keys that `read` gives and `write` stores.
pub fn sort<T: Sync, K: Key>(
    items: &[T],
    read: impl Fn(&T) -> K + Sync,
    write: impl Fn(&T, K) + Sync,
) -> Result<(), TryReserveError> {
    let store = |items: &[T], keys: &[K]| items.iter().zip(keys).for_each(|(item, &key)| write(item, key));
    if items.len() <= FEW {
        let mut keys: Vec<_> = items.iter().map(read).collect();
        keys.sort_unstable();
        store(items, &keys);
        return Ok(());
    }

    // Neighbouring digits share a bucket until it has its share of the sample.
    let buckets = items.len().div_ceil(BUCKET).clamp(8, MAX_BUCKETS);
    let sample: Vec<_> = items.iter().step_by((items.len() / (buckets * SAMPLES)) | 1).map(&read).collect();
    let digits = Digits::spanning(&sample, (items.len() / 16).min(1 << 17));
    let ends = group(&sample, &mut sample.clone(), digits.count(), |key| digits.of(key));
    let bucket_of: Vec<_> = ends.iter().map(|&end| (end as usize * buckets / (sample.len() + 1)) as u16).collect();

    let pieces = items.par_chunks(PIECE).map_init(Vec::new, |keys, piece| {
        keys.clear();
        keys.extend(piece.iter().map(&read));
        let mut grouped = Vec::new();
        grouped.try_reserve_exact(keys.len())?;
        grouped.resize(keys.len(), K::default());
        let ends = group(keys, &mut grouped, buckets, |key| bucket_of[digits.of(key)].into());
        Ok((grouped, ends))
    });
    let pieces = pieces.collect::<Result<Vec<_>, TryReserveError>>()?;

    let start = |bucket| pieces.iter().map(|(_, ends)| range(ends, bucket).start).sum::<usize>();
    (0..buckets).into_par_iter().for_each_init(<(Vec<K>, Vec<K>)>::default, |(keys, spare), bucket| {
        keys.clear();
        pieces.iter().for_each(|(grouped, ends)| keys.extend_from_slice(&grouped[range(ends, bucket)]));
        store(&items[start(bucket)..], sort_bucket(keys, spare));
    });
    Ok(())
}
