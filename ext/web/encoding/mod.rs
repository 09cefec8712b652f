//! The ops of encoding.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
