//! The ops of `node:util`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
