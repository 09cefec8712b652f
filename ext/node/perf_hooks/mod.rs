//! The histograms of `node:perf_hooks`.
//!
//! JavaScript holds each one by a `SharedArrayBuffer` that contains its id and removes it when freed.
//! A histogram therefore lasts as long as any thread, or any message on its way, refers to it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock};

use deno_core::{OpDecl, op2, v8};
use hdrhistogram::Histogram;

pub const OPS: &[OpDecl] = &[op_histogram_create(), op_histogram_read(), op_histogram_update()];

/// Past this many values, the arithmetic of percentiles is no longer exact.
const MAX_COUNT: u64 = 1 << f64::MANTISSA_DIGITS;

static HISTOGRAMS: RwLock<BTreeMap<u64, Mutex<Counts>>> = RwLock::new(BTreeMap::new());

/// Calls `f`, which must not use V8: a collection could drop an `Owner`, and wait for this lock.
fn with_counts<T>(id: u64, f: impl FnOnce(&mut Counts) -> T) -> Option<T> {
    let histograms = HISTOGRAMS.read().unwrap_or_else(PoisonError::into_inner);
    let mut counts = histograms.get(&id)?.lock().unwrap_or_else(PoisonError::into_inner);
    Some(f(&mut counts))
}

struct Counts {
    /// It grows with the values recorded, so a generous `highest` costs nothing.
    histogram: Histogram<u64>,
    highest: u64,
    exceeds: u64,
}

impl Counts {
    fn record(&mut self, value: u64, times: u64) {
        let fits = value <= self.highest && self.histogram.len() + times <= MAX_COUNT;
        if !fits || self.histogram.record_n(value, times).is_err() {
            self.exceeds = self.exceeds.saturating_add(times);
        }
    }

    /// Each distinct value, and how often it was recorded.
    fn recorded(&self) -> Vec<(u64, u64)> {
        let steps = self.histogram.iter_recorded();
        steps.map(|step| (self.histogram.lowest_equivalent(step.value_iterated_to()), step.count_at_value())).collect()
    }

    /// Node takes the nearest rank, where `value_at_percentile` rounds up.
    fn percentile(&self, percentile: f64) -> u64 {
        let count = self.histogram.len() as f64;
        let rank = (percentile / 100.0 * count).round().max(1.0);
        self.histogram.value_at_quantile((rank - 0.5) / count.max(1.0))
    }

    /// The values at 0%, 50%, 75%, 87.5% and so on up to the maximum, and at 100%.
    fn percentiles(&self) -> Vec<(f64, u64)> {
        let histogram = &self.histogram;
        let mut rows: Vec<_> = histogram
            .iter_quantiles(1)
            .map(|step| (step.quantile_iterated_to() * 100.0, histogram.lowest_equivalent(step.value_iterated_to())))
            .collect();
        rows.push((100.0, histogram.lowest_equivalent(histogram.max())));
        rows
    }
}

struct Owner {
    id: u64,
    /// The id as JavaScript reads it.
    bytes: [u8; 8],
}

impl AsMut<[u8]> for Owner {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        HISTOGRAMS.write().unwrap_or_else(PoisonError::into_inner).remove(&self.id);
    }
}

/// The new histogram's owner, or null if that precision is impossible from `lowest` up.
#[op2]
fn op_histogram_create<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[bigint] lowest: u64,
    #[bigint] highest: u64,
    figures: u8,
) -> v8::Local<'s, v8::Value> {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let Ok(mut histogram) = Histogram::new_with_bounds(lowest, lowest.saturating_mul(2), figures) else {
        return v8::null(scope).into();
    };
    histogram.auto(true);
    let id = NEXT_ID.fetch_add(1, Relaxed);
    let counts = Mutex::new(Counts { histogram, highest, exceeds: 0 });
    HISTOGRAMS.write().unwrap_or_else(PoisonError::into_inner).insert(id, counts);
    let owner = Box::new(Owner { id, bytes: (id as f64).to_ne_bytes() });
    let store = v8::SharedArrayBuffer::new_backing_store_from_bytes(owner).make_shared();
    v8::SharedArrayBuffer::with_backing_store(scope, &store).into()
}

/// `update` is a value of `Update` in `histogram.ts`.
#[op2(fast)]
fn op_histogram_update(#[number] id: u64, update: u32, #[bigint] operand: u64) {
    match update {
        0 => with_counts(id, |counts| counts.record(operand, 1)),
        1 => with_counts(operand, |other| (other.recorded(), other.exceeds)).and_then(|(recorded, exceeds)| {
            with_counts(id, |counts| {
                recorded.into_iter().for_each(|(value, times)| counts.record(value, times));
                counts.exceeds = counts.exceeds.saturating_add(exceeds);
            })
        }),
        _ => with_counts(id, |counts| {
            counts.histogram.reset();
            counts.exceeds = 0;
        }),
    };
}

enum Reading {
    Integer(u64),
    Real(f64),
    Table(Vec<(f64, u64)>),
}

/// `statistic` is a value of `Statistic` in `histogram.ts`. Integers are returned as bigints.
#[op2]
fn op_histogram_read<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[number] id: u64,
    statistic: u32,
    percentile: f64,
) -> v8::Local<'s, v8::Value> {
    let reading = with_counts(id, |counts| match statistic {
        0 => Reading::Integer(counts.histogram.len()),
        1 if counts.histogram.is_empty() => Reading::Integer(i64::MAX as u64),
        1 => Reading::Integer(counts.histogram.min()),
        2 => Reading::Integer(counts.histogram.max()),
        3 => Reading::Integer(counts.exceeds),
        4 | 5 if counts.histogram.is_empty() => Reading::Real(f64::NAN),
        4 => Reading::Real(counts.histogram.mean()),
        5 => Reading::Real(counts.histogram.stdev()),
        6 => Reading::Integer(counts.percentile(percentile)),
        _ => Reading::Table(counts.percentiles()),
    });
    match reading {
        Some(Reading::Integer(value)) => v8::BigInt::new_from_u64(scope, value).into(),
        Some(Reading::Real(value)) => v8::Number::new(scope, value).into(),
        Some(Reading::Table(rows)) => {
            let map = v8::Map::new(scope);
            for (key, value) in rows {
                map.set(scope, v8::Number::new(scope, key).into(), v8::BigInt::new_from_u64(scope, value).into());
            }
            map.into()
        }
        None => v8::undefined(scope).into(),
    }
}
