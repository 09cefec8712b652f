//! Reading and writing a stream, with one system call each. On a socket, `recv` and `send` skip the checks
//! of the file layer.

use std::cell::RefCell;
use std::io::IoSlice;
use std::ops::Range;
use std::os::fd::{AsRawFd, BorrowedFd};

use deno_core::v8::ValueViewData::OneByte;
use deno_core::{op2, v8};
use nix::sys::socket::{MsgFlags, recv, send};
use nix::sys::uio::writev;
use nix::unistd;

use super::negated;
use crate::call::Args;

/// A write that was cut short after `n` bytes returns `SHORT - n`, which is below every error number.
const SHORT: f64 = -4096.0;
/// Up to this size, copying a chunk beside its neighbours is cheaper than a vector of its own.
const SMALL: usize = 1024;
/// The most memory that a thread keeps for gathering chunks.
const KEPT: usize = 64 << 10;

thread_local! {
    static GATHERED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Returns how many bytes it read.
#[op2(fast)]
pub fn op_net_read(fd: i32, is_socket: bool, #[buffer] target: &mut [u8]) -> i32 {
    let room = target.len().min(i32::MAX as usize);
    let target = &mut target[..room];
    // SAFETY: it is not -1, and only goes to a system call, which refuses a closed descriptor.
    let file = unsafe { BorrowedFd::borrow_raw(if fd < 0 { i32::MAX } else { fd }) };
    // A socket that is also a child's standard stream has been made to block.
    let result = if is_socket { recv(fd, target, MsgFlags::MSG_DONTWAIT) } else { unistd::read(file, target) };
    result.map_or_else(negated, |count| count as i32)
}

/// Writes a view, a string, or an array in which each of those is followed by its own `latin1`. Returns how many
/// bytes that was, if it wrote them all.
#[op2(fast)]
pub fn op_net_write<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    fd: v8::Local<'s, v8::Value>,
    is_socket: bool,
    data: v8::Local<'s, v8::Value>,
    latin1: bool,
) -> f64 {
    let args = Args { scope, values: &[fd, data] };
    let sink = Sink { fd: args.fd(0), is_socket };
    if let Some(memory) = args.view(1) {
        // SAFETY: no JavaScript runs meanwhile, and shared memory never shrinks.
        return sink.write(unsafe { &*memory });
    }
    if let Ok(text) = data.try_cast::<v8::String>()
        && let OneByte(bytes) = v8::ValueView::new(scope, text).data()
        && (latin1 || bytes.is_ascii())
    {
        return sink.write(bytes);
    }
    GATHERED.with_borrow_mut(|bytes| {
        let mut chunks = Chunks { bytes, pieces: Vec::new(), start: 0 };
        match data.try_cast::<v8::Array>() {
            Ok(list) => chunks.add_all(scope, list),
            Err(_) => chunks.add(scope, data, latin1),
        }
        let result = chunks.write(&sink);
        bytes.clear();
        bytes.shrink_to(KEPT);
        result
    })
}

struct Sink {
    fd: BorrowedFd<'static>,
    is_socket: bool,
}

impl Sink {
    fn write(&self, bytes: &[u8]) -> f64 {
        let result = if self.is_socket {
            send(self.fd.as_raw_fd(), bytes, MsgFlags::MSG_NOSIGNAL | MsgFlags::MSG_DONTWAIT)
        } else {
            unistd::write(self.fd, bytes)
        };
        report(result, bytes.len())
    }
}

fn report(result: nix::Result<usize>, total: usize) -> f64 {
    match result {
        Ok(count) if count == total => count as f64,
        Ok(count) => SHORT - count as f64,
        Err(nix::Error::EAGAIN | nix::Error::EINTR) => SHORT,
        Err(error) => negated(error).into(),
    }
}

/// The chunks of one write. Strings and small views are copied together into `bytes`.
struct Chunks<'a> {
    bytes: &'a mut Vec<u8>,
    /// Each large view, with the part of `bytes` that comes before it.
    pieces: Vec<(Range<usize>, *const [u8])>,
    /// Where the bytes after the last large view start.
    start: usize,
}

impl Chunks<'_> {
    /// The list is the runtime's own, so reading it runs no JavaScript.
    fn add_all<'s>(&mut self, scope: &mut v8::PinScope<'s, '_>, list: v8::Local<'s, v8::Array>) {
        for index in (0..list.length()).step_by(2) {
            let Some(chunk) = list.get_index(scope, index) else { return };
            let latin1 = chunk.is_string() && list.get_index(scope, index + 1).is_some_and(|flag| flag.is_true());
            self.add(scope, chunk, latin1);
        }
    }

    fn add<'s>(&mut self, scope: &mut v8::PinScope<'s, '_>, chunk: v8::Local<'s, v8::Value>, latin1: bool) {
        if let Ok(text) = chunk.try_cast::<v8::String>() {
            return self.add_text(scope, text, latin1);
        }
        match (Args { scope, values: &[chunk] }).view(0) {
            // SAFETY: no JavaScript runs meanwhile, and shared memory never shrinks.
            Some(memory) if memory.len() <= SMALL => self.bytes.extend_from_slice(unsafe { &*memory }),
            Some(memory) => {
                self.pieces.push((self.start..self.bytes.len(), memory));
                self.start = self.bytes.len();
            }
            None => {}
        }
    }

    fn add_text<'s>(&mut self, scope: &mut v8::PinScope<'s, '_>, text: v8::Local<'s, v8::String>, latin1: bool) {
        if let OneByte(units) = v8::ValueView::new(scope, text).data()
            && (latin1 || units.is_ascii())
        {
            return self.bytes.extend_from_slice(units);
        }
        let start = self.bytes.len();
        self.bytes.resize(start + if latin1 { text.length() } else { text.utf8_length(scope) }, 0);
        let target = &mut self.bytes[start..];
        if latin1 {
            text.write_one_byte_v2(scope, 0, target, v8::WriteFlags::empty());
        } else {
            text.write_utf8_v2(scope, target, v8::WriteFlags::kReplaceInvalidUtf8, None);
        }
    }

    fn write(self, sink: &Sink) -> f64 {
        if self.pieces.is_empty() {
            return sink.write(self.bytes);
        }
        // SAFETY: no JavaScript has run since the views were read, and their memory is outside the heap.
        let pieces = self.pieces.into_iter().flat_map(|(before, view)| [&self.bytes[before], unsafe { &*view }]);
        let slices = pieces.chain([&self.bytes[self.start..]]).filter(|slice| !slice.is_empty());
        let slices: Vec<_> = slices.map(IoSlice::new).collect();
        let allowed = slices.len().min(libc::UIO_MAXIOV as usize);
        report(writev(sink.fd, &slices[..allowed]), slices.iter().map(|slice| slice.len()).sum())
    }
}
