//! The ops of `node:v8`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
