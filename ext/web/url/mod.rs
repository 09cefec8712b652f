//! The ops of url.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
