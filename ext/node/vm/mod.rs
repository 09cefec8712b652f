//! The ops of `node:vm`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
