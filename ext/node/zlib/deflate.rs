//! The gzip, zlib and raw deflate formats, with zlib behind a safe interface.

use std::ffi::{CStr, c_int};

use libz_rs_sys::{self as z, z_stream};

use super::engine::{Engine, Failure, Request, Step, Tuning};

const GZIP_FIRST_BYTE: u8 = 0x1f;

pub struct Settings {
    pub compress: bool,
    /// As zlib takes it: negative for a raw stream, plus 16 for gzip, or plus 32 to detect the header.
    pub window_bits: c_int,
    pub mem_level: c_int,
    pub tuning: Tuning,
    pub dictionary: Vec<u8>,
    /// Whether a gzip member may be followed by others.
    pub many_members: bool,
}

#[derive(PartialEq, Eq)]
enum Progress {
    Fresh,
    Within,
    BetweenMembers,
    Ended,
}

pub struct Zlib {
    /// Initialized for the direction in `settings`, or else without a state, which zlib refuses.
    stream: Box<z_stream>,
    settings: Settings,
    /// Of decompression only.
    progress: Progress,
}

// SAFETY: the stream alone owns its state, and its other pointers are set anew before each use.
unsafe impl Send for Zlib {}

impl Zlib {
    pub fn new(settings: Settings) -> Result<Self, Failure> {
        let Settings { compress, window_bits, mem_level, tuning: Tuning { level, strategy }, .. } = settings;
        let mut engine = Self { stream: Box::default(), settings, progress: Progress::Fresh };
        let (stream, version, size) = (&raw mut *engine.stream, z::zlibVersion(), size_of::<z_stream>() as c_int);
        // SAFETY: the stream is in its default state, and zlib checks the numbers.
        let status = unsafe {
            match compress {
                true => z::deflateInit2_(stream, level, z::Z_DEFLATED, window_bits, mem_level, strategy, version, size),
                false => z::inflateInit2_(stream, window_bits, version, size),
            }
        };
        engine.check(status)?;
        // gzip has no dictionaries, and a zlib stream asks for its own once its header has been read.
        if !engine.settings.dictionary.is_empty() && window_bits < if compress { 16 } else { 0 } {
            let status = engine.set_dictionary();
            engine.check(status)?;
        }
        Ok(engine)
    }

    /// Whether the compressed data goes on with `rest`. Zeros after a gzip member are padding.
    fn expects(&mut self, rest: &[u8]) -> bool {
        match (&self.progress, rest.first()) {
            (Progress::Fresh, Some(&first)) => {
                self.settings.many_members &= first == GZIP_FIRST_BYTE;
                self.progress = Progress::Within;
            }
            (Progress::BetweenMembers, Some(0)) => self.progress = Progress::Ended,
            (Progress::BetweenMembers, Some(_)) => {
                // SAFETY: the stream is initialized for inflating.
                unsafe { z::inflateReset(&raw mut *self.stream) };
                self.progress = Progress::Within;
            }
            _ => {}
        }
        matches!(self.progress, Progress::Fresh | Progress::Within)
    }

    fn supply_dictionary(&mut self) -> Result<(), Failure> {
        if self.settings.dictionary.is_empty() {
            return Err(Failure::zlib(z::Z_NEED_DICT, "Missing dictionary"));
        }
        if self.set_dictionary() == z::Z_OK { Ok(()) } else { Err(Failure::zlib(z::Z_NEED_DICT, "Bad dictionary")) }
    }

    fn set_dictionary(&mut self) -> c_int {
        let Settings { compress, dictionary, .. } = &self.settings;
        let set = if *compress { z::deflateSetDictionary } else { z::inflateSetDictionary };
        // SAFETY: the stream is initialized for this direction, and the dictionary is at least that long.
        unsafe { set(&raw mut *self.stream, dictionary.as_ptr(), dictionary.len().try_into().unwrap_or(u32::MAX)) }
    }

    fn check(&self, status: c_int) -> Result<(), Failure> {
        if status == z::Z_OK {
            return Ok(());
        }
        let message = if self.stream.msg.is_null() { z::zError(status) } else { self.stream.msg };
        // SAFETY: zlib's messages are static C strings.
        Err(Failure::zlib(status, unsafe { CStr::from_ptr(message) }.to_string_lossy()))
    }
}

impl Engine for Zlib {
    fn fill(&mut self, step: &mut Step, input: &[u8], Request { flush, tuning, room }: Request) -> Result<(), Failure> {
        let likely = if self.settings.compress { input.len() } else { input.len().saturating_mul(4) };
        while step.output.len() < room {
            let (rest, filled) = (&input[step.consumed..], step.output.len());
            if !self.settings.compress && !self.expects(rest) {
                break;
            }
            let retune = self.settings.compress && tuning != self.settings.tuning;
            let offered = if retune { 0 } else { rest.len().min(u32::MAX as usize) };
            let last = offered == rest.len();
            let space = step.make_space(likely, room)?.min(u32::MAX as usize);
            let stream = &mut *self.stream;
            (stream.next_in, stream.avail_in) = (rest.as_ptr(), offered as u32);
            (stream.next_out, stream.avail_out) = (step.output.spare_capacity_mut().as_mut_ptr().cast(), space as u32);
            // SAFETY: the stream is initialized for this direction, and points to that much input and space.
            // zlib has written as much of the space as it says that it used.
            let status = unsafe {
                let status = match self.settings.compress {
                    true if retune => z::deflateParams(stream, tuning.level, tuning.strategy),
                    true => z::deflate(stream, if last { flush } else { z::Z_NO_FLUSH }),
                    false => z::inflate(stream, z::Z_NO_FLUSH),
                };
                step.output.set_len(filled + space - stream.avail_out as usize);
                status
            };
            step.consumed += offered - stream.avail_in as usize;
            let starved = last && stream.avail_out > 0;
            match status {
                z::Z_OK if retune => self.settings.tuning = tuning,
                z::Z_STREAM_END if self.settings.compress => break,
                z::Z_STREAM_END if self.settings.many_members => self.progress = Progress::BetweenMembers,
                z::Z_STREAM_END => self.progress = Progress::Ended,
                z::Z_NEED_DICT => self.supply_dictionary()?,
                z::Z_OK | z::Z_BUF_ERROR if starved && flush == z::Z_FINISH => return Err(Failure::truncated()),
                z::Z_OK | z::Z_BUF_ERROR if starved => break,
                z::Z_BUF_ERROR if stream.avail_out == 0 => {}
                _ => self.check(status)?,
            }
        }
        Ok(())
    }
}

impl Drop for Zlib {
    fn drop(&mut self) {
        let end = if self.settings.compress { z::deflateEnd } else { z::inflateEnd };
        // SAFETY: the stream is initialized for this direction or has no state, and is not used again.
        unsafe { end(&raw mut *self.stream) };
    }
}
