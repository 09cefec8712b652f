//! `sort`, `sum` and `scan`, on rayon.

use deno_core::{OpDecl, op2, v8};
use rayon::prelude::*;
use weft_base::{Exception, settle};
use weft_event_loop::blocking;

use crate::elements::{Cell, Element};
use crate::sorting;

pub const OPS: &[OpDecl] = &[op_kernel()];

/// Work is divided into pieces of this many elements, whatever the number of threads, so that
/// floating-point results are the same on every machine.
const PIECE: usize = 1 << 14;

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
    let compute = || match kernel {
        "sum" => sum::<E>(cells),
        "scan" => scan::<E>(cells),
        _ => {
            sorting::sort::<E>(cells);
            0.0
        }
    };
    Ok(blocking::BRIEF.pool()?.install(compute))
}

/// `parallel.ts` has checked that the kernel takes this type of array.
#[op2(reentrant)]
fn op_kernel<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] kernel: String,
    array: v8::Local<v8::TypedArray>,
) -> v8::Local<'s, v8::Value> {
    let run = match array {
        _ if array.is_int8_array() => run::<i8>,
        _ if array.is_uint16_array() => run::<u16>,
        _ if array.is_int16_array() => run::<i16>,
        _ if array.is_uint32_array() => run::<u32>,
        _ if array.is_int32_array() => run::<i32>,
        _ if array.is_big_uint64_array() => run::<u64>,
        _ if array.is_big_int64_array() => run::<i64>,
        _ if array.is_float32_array() => run::<f32>,
        _ if array.is_float64_array() => run::<f64>,
        _ => run::<u8>,
    };
    settle(scope, run(&kernel, array).map(deno_core::convert::Number))
}
