use std::io;

use crate::{JsError, ValueError};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a script, a call or a message failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The called function threw or rejected, or its module failed to load.
    #[error("{0}")]
    Thrown(JsError),
    /// An error that nothing caught ended the script, or the worker that was running the call.
    #[error("uncaught {0}")]
    Uncaught(JsError),
    /// The call's worker exited, with this code.
    #[error("the worker exited with code {0}")]
    Exited(i32),
    #[error("the call ran past its timeout")]
    TimedOut,
    #[error("the JavaScript heap reached its limit")]
    OutOfMemory,
    /// The script was terminated, or the pool dropped, before there was a result.
    #[error("stopped by the host")]
    Stopped,
    #[error("the pool's queue is full")]
    QueueFull,
    /// The port's channel is closed, and nothing is left to receive.
    #[error("the port is closed")]
    Closed,
    #[error(transparent)]
    Value(#[from] ValueError),
    /// A path is unusable, or no thread can be started.
    #[error(transparent)]
    Io(#[from] io::Error),
}
