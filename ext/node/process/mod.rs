//! The ops of `node:process`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
