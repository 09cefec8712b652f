//! The ops of `node:fs`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
