//! What a Rust program that embeds Weft offers its JavaScript, as `weft:host`, and hears from it.

mod ops;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Deserialize;
use weft_clone::message::Packet;

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

weft_base::extension_of!(weft_host: ops);

/// What JavaScript threw. A value that is no error has only a `message`, which describes it.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, thiserror::Error)]
#[error("{}", if stack.is_empty() { message } else { stack })]
#[non_exhaustive]
pub struct JsError {
    /// Such as `TypeError`.
    pub name: String,
    pub message: String,
    /// Such as `ENOENT`.
    pub code: Option<String>,
    /// As JavaScript prints it: the name and the message, and then the frames.
    pub stack: String,
}

/// From a list of arguments to a result, or else an error's message.
pub type OpBody = dyn Fn(Packet) -> Result<Packet, String> + Send + Sync;

pub struct Op {
    pub name: String,
    /// It runs on a thread for blocking calls, and JavaScript gets a promise.
    pub is_blocking: bool,
    pub body: Arc<OpBody>,
}

/// What all the scripts and pools of one runtime have from the host.
#[derive(Default)]
pub struct Services {
    pub ops: Vec<Op>,
    /// Hears of an error that ended a pool's thread between tasks.
    pub on_stray_error: Option<Box<dyn Fn(JsError) + Send + Sync>>,
}

/// The host of one family of threads.
pub struct Host {
    pub services: Arc<Services>,
    /// For the main thread, which takes it.
    pub data: Mutex<Option<Packet>>,
    /// The error that ended the main thread.
    pub uncaught: OnceLock<JsError>,
}

impl Host {
    pub fn take_data(&self) -> Option<Packet> {
        self.data.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
