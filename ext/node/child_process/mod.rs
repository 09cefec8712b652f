//! The ops of `node:child_process`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
