//! The `node:` modules, one file or folder each.

mod buffer;
mod call;
mod child_process;
mod crypto;
mod flags;
mod fs;
mod http;
mod net;
mod os;
mod perf_hooks;
mod process;
mod tls;
mod util;
mod v8;
mod vm;
mod zlib;

pub use flags::Flags;
pub use process::restore_terminals;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

weft_base::extension_of!(
    weft_node: buffer, child_process, crypto, flags, fs, http, net, os, perf_hooks, process, tls, util, v8, vm, zlib
);
