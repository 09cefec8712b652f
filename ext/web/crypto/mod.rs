//! Random bytes, and comparison in constant time.

use deno_core::{OpDecl, op2};
use subtle::ConstantTimeEq;

pub const OPS: &[OpDecl] = &[op_random_fill(), op_timing_safe_equal()];

/// Returns whether the system had random bytes to give.
#[op2(fast)]
fn op_random_fill(#[buffer] target: &mut [u8]) -> bool {
    getrandom::fill(target).is_ok()
}

#[op2(fast)]
fn op_timing_safe_equal(#[buffer] a: &[u8], #[buffer] b: &[u8]) -> bool {
    a.ct_eq(b).into()
}
