//! The ops of `node:buffer`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
