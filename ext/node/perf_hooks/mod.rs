//! The ops of `node:perf_hooks`.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
