#![doc = include_str!("../docs/embedding.md")]

mod error;
mod extensions;
mod pool;
mod port;
#[doc(hidden)]
pub mod process;
mod runtime;
mod script;
mod values;
mod wait;

pub use error::{Error, Result};
pub use pool::{Call, Pool, PoolBuilder};
pub use port::{Port, Receive, RemotePort};
pub use runtime::{Runtime, RuntimeBuilder};
pub use script::{Running, Script};
pub use values::{Arguments, Atomic, SharedBuffer};
pub use weft_clone::rust::ValueError;
pub use weft_host::JsError;

/// The TypeScript declarations of the `weft:` modules.
pub const TYPES: &str = include_str!("../types/weft.d.ts");
