//! `sort`, `sum` and `scan`, on rayon.
//!
//! Every element is read and written as a relaxed atomic, and nothing depends on reading one twice,
//! so another thread that writes the array can change the answer but cannot break anything.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

use deno_core::{OpDecl, op2, v8};
use rayon::prelude::*;
use weft_base::{Exception, settle};

use crate::sorting;

pub const OPS: &[OpDecl] = &[op_kernel()];

/// Work is divided into pieces of this many elements, whatever the number of threads, so that
/// floating-point results are the same on every machine.
const PIECE: usize = 1 << 14;

static THREADS: LazyLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().thread_name(|_| "weft-kernel".into()).build());

/// The memory of one element.
trait Cell: Sync {
    type Bits: sorting::Key;
    fn get(&self) -> Self::Bits;
    fn set(&self, bits: Self::Bits);
}

macro_rules! cells {
    ($($cell:ty: $bits:ty),+) => {$(
        impl Cell for $cell {
            type Bits = $bits;
            #[inline]
            fn get(&self) -> $bits {
                self.load(Relaxed)
            }
            #[inline]
            fn set(&self, bits: $bits) {
                self.store(bits, Relaxed);
            }
        }
    )+};
}
cells!(AtomicU8: u8, AtomicU16: u16, AtomicU32: u32, AtomicU64: u64);

type Bits<E> = <<E as Element>::Cell as Cell>::Bits;

trait Element {
    type Cell: Cell;
    /// What sums are kept in. Integers wrap, and no array is long enough for that to show in `sum`.
    type Total: Copy + Default + Send + Sync;
    /// A key that orders as `TypedArray.prototype.sort` does, and the way back.
    fn to_key(bits: Bits<Self>) -> Bits<Self>;
    fn from_key(key: Bits<Self>) -> Bits<Self>;
    fn widen(bits: Bits<Self>) -> Self::Total;
    fn narrow(total: Self::Total) -> Bits<Self>;
    fn add(left: Self::Total, right: Self::Total) -> Self::Total;
    fn to_number(total: Self::Total) -> f64;
}

macro_rules! integers {
    ($($integer:ty: $cell:ty, $bits:ty;)+) => {$(
        impl Element for $integer {
            type Cell = $cell;
            type Total = i128;
            fn to_key(bits: $bits) -> $bits {
                bits ^ <$integer>::MIN as $bits
            }
            fn from_key(key: $bits) -> $bits {
                Self::to_key(key)
            }
            fn widen(bits: $bits) -> i128 {
                (bits as $integer).into()
            }
            fn narrow(total: i128) -> $bits {
                total as $bits
            }
            fn add(left: i128, right: i128) -> i128 {
                left.wrapping_add(right)
            }
            fn to_number(total: i128) -> f64 {
                total as f64
            }
        }
    )+};
}
integers! {
    u8: AtomicU8, u8;
    i8: AtomicU8, u8;
    u16: AtomicU16, u16;
    i16: AtomicU16, u16;
    u32: AtomicU32, u32;
    i32: AtomicU32, u32;
    u64: AtomicU64, u64;
    i64: AtomicU64, u64;
}

macro_rules! floats {
    ($($float:ty: $cell:ty, $bits:ty;)+) => {$(
        impl Element for $float {
            type Cell = $cell;
            type Total = f64;
            /// Negative numbers are inverted and the others get the top bit. Every NaN counts as positive.
            fn to_key(bits: $bits) -> $bits {
                const SIGN: $bits = 1 << (<$bits>::BITS - 1);
                if bits & SIGN == 0 || <$float>::from_bits(bits).is_nan() { bits | SIGN } else { !bits }
            }
            fn from_key(key: $bits) -> $bits {
                const SIGN: $bits = 1 << (<$bits>::BITS - 1);
                if key & SIGN == 0 { !key } else { key ^ SIGN }
            }
            fn widen(bits: $bits) -> f64 {
                <$float>::from_bits(bits).into()
            }
            fn narrow(total: f64) -> $bits {
                (total as $float).to_bits()
            }
            fn add(left: f64, right: f64) -> f64 {
                left + right
            }
            fn to_number(total: f64) -> f64 {
                total
            }
        }
    )+};
}
floats! {
    f32: AtomicU32, u32;
    f64: AtomicU64, u64;
}

fn sort<E: Element>(cells: &[E::Cell]) -> Result<f64, Exception> {
    sorting::sort(cells, |cell| E::to_key(cell.get()), |cell, key| cell.set(E::from_key(key))).map_err(|_| {
        Exception::coded("RangeError", "ERR_MEMORY_ALLOCATION_FAILED", "No memory to sort the array in")
    })?;
    Ok(0.0)
}

/// The total of all pieces before each piece, and last, of all of them.
fn totals_before<E: Element>(cells: &[E::Cell]) -> Vec<E::Total> {
    let total = |piece: &[E::Cell]| piece.iter().map(|cell| E::widen(cell.get())).fold(E::Total::default(), E::add);
    let mut totals = vec![E::Total::default()];
    totals.par_extend(cells.par_chunks(PIECE).map(total));
    for index in 1..totals.len() {
        totals[index] = E::add(totals[index - 1], totals[index]);
    }
    totals
}

fn sum<E: Element>(cells: &[E::Cell]) -> f64 {
    totals_before::<E>(cells).pop().map_or(0.0, E::to_number)
}

fn scan<E: Element>(cells: &[E::Cell]) -> f64 {
    cells.par_chunks(PIECE).zip(totals_before::<E>(cells)).for_each(|(piece, mut total)| {
        for cell in piece {
            total = E::add(total, E::widen(cell.get()));
            cell.set(E::narrow(total));
        }
    });
    0.0
}

fn run<E: Element>(kernel: &str, array: v8::Local<v8::TypedArray>) -> Result<f64, Exception> {
    let length = array.length();
    if length == 0 {
        return Ok(0.0);
    }
    // SAFETY: a typed array's elements are aligned and in bounds, and the atomics have their layout.
    // This thread waits here, so an unshared buffer stays as it is, and a shared one never shrinks.
    let cells = unsafe { std::slice::from_raw_parts(array.data().cast::<E::Cell>(), length) };
    let threads =
        THREADS.as_ref().map_err(|why| Exception::coded("Error", "ERR_WORKER_INIT_FAILED", why.to_string()))?;
    let compute = || match kernel {
        "sort" => sort::<E>(cells),
        "sum" => Ok(sum::<E>(cells)),
        _ => Ok(scan::<E>(cells)),
    };
    threads.install(compute)
}

/// `class` is the name of the array's type, which `parallel.ts` has checked.
#[op2(reentrant)]
fn op_kernel<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] kernel: String,
    #[string] class: &str,
    array: v8::Local<v8::TypedArray>,
) -> v8::Local<'s, v8::Value> {
    let run = match class {
        "Int8Array" => run::<i8>,
        "Uint16Array" => run::<u16>,
        "Int16Array" => run::<i16>,
        "Uint32Array" => run::<u32>,
        "Int32Array" => run::<i32>,
        "BigUint64Array" => run::<u64>,
        "BigInt64Array" => run::<i64>,
        "Float32Array" => run::<f32>,
        "Float64Array" => run::<f64>,
        _ => run::<u8>,
    };
    settle(scope, run(&kernel, array).map(deno_core::convert::Number))
}
