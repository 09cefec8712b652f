//! The ops of `node:os`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
