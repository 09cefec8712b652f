//! Reading and writing a file whole.

use std::fs::File;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::PathBuf;
use std::thread;

use nix::errno::Errno;
use nix::unistd::{Whence, lseek};
use weft_base::Exception;

use super::files::{Room, borrow, open, read_at_hand, read_raw};
use crate::call::{Args, Outcome, Reply, outcome};

/// The most that Node's `readFile` reads.
const MAX_FILE_SIZE: usize = i32::MAX as usize;
/// Most files are shorter than this, and are read without asking for their size.
const FIRST_READ: usize = 64 << 10;
/// The least that is worth starting a thread for, and the most threads that one read takes.
const SMALLEST_PART: usize = 4 << 20;
const MOST_PARTS: usize = 4;

pub enum Source {
    Open(BorrowedFd<'static>),
    Named { path: PathBuf, flags: i64, mode: i64 },
}

impl Source {
    pub fn of(args: &Args, flags: i64, mode: i64) -> Self {
        if args.values[0].is_number() {
            Self::Open(args.fd(0))
        } else {
            Self::Named { path: args.path(0), flags, mode }
        }
    }

    fn with(&self, use_it: impl FnOnce(&File) -> Outcome) -> Outcome {
        match self {
            Self::Open(fd) => use_it(&borrow(*fd)),
            Self::Named { path, flags, mode } => {
                use_it(&open(path, *flags, *mode).map_err(|error| Exception::system(error, "open").at(path))?.into())
            }
        }
    }
}

/// Reads until `room` is full or the file ends, and gives the count.
fn fill(fd: BorrowedFd, room: &mut [MaybeUninit<u8>]) -> Result<usize, Exception> {
    let mut filled = 0;
    while filled < room.len() {
        match read_raw(fd, &mut room[filled..], -1) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(Errno::EINTR) => {}
            Err(error) => return Err(Exception::system(error, "read")),
        }
    }
    Ok(filled)
}

/// Has several cores fill `room` from the system's cache. Gives the count, up to the first byte that was not
/// cached: a disk is best read in order.
fn fill_from_cache(fd: BorrowedFd, room: &mut [MaybeUninit<u8>]) -> usize {
    let parts = (room.len() / SMALLEST_PART).min(MOST_PARTS);
    let parts = if parts < 2 { 1 } else { parts.min(thread::available_parallelism().map_or(1, usize::from)) };
    let Some(start) = (parts > 1).then(|| lseek(fd, 0, Whence::SeekCur).ok()).flatten() else { return 0 };
    let length = room.len().div_ceil(parts);
    let mut counts = [0; MOST_PARTS];
    thread::scope(|scope| {
        for (index, (part, count)) in room.chunks_mut(length).zip(&mut counts).enumerate().rev() {
            let position = start + (index * length) as i64;
            let mut read = move || *count = read_at_hand(fd, part, position).unwrap_or(0);
            // A part whose thread cannot start stays unread.
            if index == 0 { read() } else { drop(thread::Builder::new().spawn_scoped(scope, read)) }
        }
    });
    let whole = counts.iter().take_while(|count| **count == length).count();
    let filled = whole * length + counts.get(whole).unwrap_or(&0);
    lseek(fd, start + filled as i64, Whence::SeekSet).map_or(0, |_| filled)
}

fn read_to_end(fd: BorrowedFd) -> Result<Vec<u8>, Exception> {
    let mut first = [MaybeUninit::uninit(); FIRST_READ];
    let count = fill(fd, &mut first)?;
    // SAFETY: the system wrote that many bytes.
    let mut bytes = unsafe { first[..count].assume_init_ref() }.to_vec();
    if count < FIRST_READ {
        return Ok(bytes);
    }
    let size = nix::sys::stat::fstat(fd).map_err(|error| Exception::system(error, "fstat"))?.st_size as usize;
    let mut is_over = false;
    while size.max(bytes.len()) <= MAX_FILE_SIZE {
        if is_over {
            return Ok(bytes);
        }
        // One byte more than the file has, so that room left over shows its end. A pipe has no size.
        let more = size.checked_sub(bytes.len()).map_or(bytes.len(), |rest| rest + 1);
        bytes.try_reserve_exact(more).map_err(|_| Exception::system(Errno::ENOMEM, "read"))?;
        let room = &mut bytes.spare_capacity_mut()[..more];
        let cached = fill_from_cache(fd, room);
        let count = cached + fill(fd, &mut room[cached..])?;
        // SAFETY: the system wrote that many bytes.
        unsafe { bytes.set_len(bytes.len() + count) };
        is_over = count < more;
    }
    let message = format!("File size ({}) is greater than 2 GiB", size.max(bytes.len()));
    Err(Exception::coded("RangeError", "ERR_FS_FILE_TOO_LARGE", message))
}

pub fn read_all(source: &Source, as_text: bool) -> Outcome {
    source.with(|file| read_to_end(file.as_fd()).map(if as_text { Reply::Text } else { Reply::Bytes }))
}

/// Moves bytes that fit into `scratch`, and gives their count: an `ArrayBuffer` costs more than a small read.
pub fn by_way_of(scratch: Option<&mut Room>, reply: Reply) -> Reply {
    match (reply, scratch) {
        (Reply::Bytes(bytes), Some(scratch)) if bytes.len() <= scratch.len() => {
            scratch[..bytes.len()].write_copy_of_slice(&bytes);
            Reply::Number(bytes.len() as f64)
        }
        (reply, _) => reply,
    }
}

pub fn write_all(source: &Source, data: &[u8]) -> Outcome {
    source.with(|file| outcome("write", crate::process::write_whole(file.as_fd(), data)))
}
