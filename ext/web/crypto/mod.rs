//! The ops of crypto.

use deno_core::OpDecl;

pub const OPS: &[OpDecl] = &[];
