//! What the formats have in common.

use std::ffi::c_int;

use libz_rs_sys::{Z_BUF_ERROR, Z_MEM_ERROR};
use weft_event_loop::blocking::Effort;

/// A step with no more input than this takes some tens of microseconds.
const SLIGHT_INPUT: usize = 2048;

/// The settings of deflate that can change in mid-stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tuning {
    pub level: c_int,
    pub strategy: c_int,
}

#[derive(Clone, Copy)]
pub struct Request {
    /// In the format's own numbering.
    pub flush: c_int,
    pub tuning: Tuning,
    pub room: usize,
}

pub struct Failure {
    pub errno: c_int,
    pub message: String,
    /// Absent if `errno` is one of zlib's.
    pub code: Option<String>,
}

impl Failure {
    pub fn zlib(errno: c_int, message: impl Into<String>) -> Self {
        Self { errno, message: message.into(), code: None }
    }

    pub fn truncated() -> Self {
        Self::zlib(Z_BUF_ERROR, "unexpected end of file")
    }
}

#[derive(Default)]
pub struct Step {
    pub output: Vec<u8>,
    /// With room to spare and no failure, any input beyond this lies after the end of the stream.
    pub consumed: usize,
}

impl Step {
    /// Gives the output spare capacity within `room`, at first for the `likely` size, and says how much.
    pub fn make_space(&mut self, likely: usize, room: usize) -> Result<usize, Failure> {
        let filled = self.output.len();
        if filled == self.output.capacity() {
            let more = filled.max(likely.min(16 << 20) + 1024).min(room - filled);
            self.output.try_reserve_exact(more).map_err(|_| Failure::zlib(Z_MEM_ERROR, "Out of memory"))?;
        }
        Ok(self.output.capacity().min(room) - filled)
    }
}

/// One stream of compression or decompression.
pub trait Engine: Send {
    /// Takes `input` until it is used up, the stream ends or fails, or the output fills the request's room.
    fn fill(&mut self, step: &mut Step, input: &[u8], request: Request) -> Result<(), Failure>;

    /// Of a step with this much input.
    fn effort(&self, size: usize) -> Effort {
        if size <= SLIGHT_INPUT { Effort::Slight } else { Effort::Brief }
    }
}
