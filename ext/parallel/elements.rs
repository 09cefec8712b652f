//! The elements of typed arrays, as the kernels read, order and add them.
//!
//! Each is read and written as a relaxed atomic, and nothing depends on reading one twice, so another
//! thread that writes the array can change the answer but cannot break anything.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

pub trait Key: Copy + Ord + Default + Send + Sync + Into<u64> {}

impl<K: Copy + Ord + Default + Send + Sync + Into<u64>> Key for K {}

/// The memory of one element.
pub trait Cell: Sync {
    type Bits: Key;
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

pub type Bits<E> = <<E as Element>::Cell as Cell>::Bits;

pub trait Element {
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
                const INFINITY: $bits = <$float>::INFINITY.to_bits();
                select_unpredictable(bits.wrapping_sub(SIGN) <= INFINITY, !bits, bits | SIGN)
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
