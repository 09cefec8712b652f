//! The calls on one file that take more than a line.

use std::fs::{File, Metadata};
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use nix::errno::Errno;
use nix::fcntl::{self, OFlag};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::stat::Mode;
use weft_base::Exception;

use crate::call::{Args, Outcome, Reply, outcome};

/// The most that Node's `readFile` reads.
const MAX_FILE_SIZE: u64 = i32::MAX as u64;
const COPYFILE_EXCL: i64 = 1;
const COPYFILE_FICLONE_FORCE: i64 = 4;

pub fn borrow(fd: BorrowedFd) -> ManuallyDrop<File> {
    // SAFETY: the file is never dropped, so the descriptor stays its owner's.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd.as_raw_fd()) })
}

pub fn open(path: &Path, flags: i64, mode: i64) -> nix::Result<OwnedFd> {
    fcntl::open(path, OFlag::from_bits_retain(flags as _) | OFlag::O_CLOEXEC, Mode::from_bits_truncate(mode as _))
}

/// Here and below, a negative `position` means the file's own.
fn read_raw(fd: BorrowedFd, memory: *mut [u8], position: i64) -> nix::Result<usize> {
    let (fd, start, length) = (fd.as_raw_fd(), memory.cast(), memory.len());
    // SAFETY: both callers pass writable memory that outlives this call.
    let count =
        unsafe { if position < 0 { libc::read(fd, start, length) } else { libc::pread(fd, start, length, position) } };
    Errno::result(count).map(isize::unsigned_abs)
}

pub fn read_into(fd: BorrowedFd, memory: *mut [u8], position: i64) -> nix::Result<Reply> {
    read_raw(fd, memory, position).map(|count| Reply::Number(count as f64))
}

/// Reads once into the spare room of `bytes`.
fn read_more(fd: BorrowedFd, bytes: &mut Vec<u8>, length: usize, position: i64) -> nix::Result<usize> {
    bytes.try_reserve_exact(length).map_err(|_| Errno::ENOMEM)?;
    let room = std::ptr::slice_from_raw_parts_mut(bytes.spare_capacity_mut().as_mut_ptr().cast(), length);
    let count = read_raw(fd, room, position)?;
    // SAFETY: the system wrote that many bytes.
    unsafe { bytes.set_len(bytes.len() + count) };
    Ok(count)
}

pub fn read(fd: BorrowedFd, length: usize, position: i64) -> nix::Result<Reply> {
    let mut bytes = Vec::new();
    read_more(fd, &mut bytes, length, position)?;
    bytes.shrink_to_fit();
    Ok(Reply::Bytes(bytes))
}

/// Reads what a pipe, a socket or a terminal has, or fails with `EAGAIN`. Unlike `O_NONBLOCK`, this
/// changes nothing for the other processes that share it.
pub fn read_available(fd: BorrowedFd, memory: *mut [u8]) -> nix::Result<Reply> {
    let vector = libc::iovec { iov_base: memory.cast(), iov_len: memory.len() };
    // SAFETY: the caller passes writable memory that outlives this call.
    match Errno::result(unsafe { libc::preadv2(fd.as_raw_fd(), &raw const vector, 1, -1, libc::RWF_NOWAIT) }) {
        // Terminals and named pipes refuse the flag.
        Err(Errno::EOPNOTSUPP | Errno::ENOSYS) => match poll(&mut [PollFd::new(fd, PollFlags::POLLIN)], 0u8)? {
            0 => Err(Errno::EAGAIN),
            _ => read_into(fd, memory, -1),
        },
        count => count.map(|count| Reply::Number(count as f64)),
    }
}

pub fn write(fd: BorrowedFd, data: &[u8], position: i64) -> io::Result<Reply> {
    let mut file = borrow(fd);
    let count = u64::try_from(position).ok().map(|at| file.write_at(data, at)).unwrap_or_else(|| file.write(data))?;
    Ok(Reply::Number(count as f64))
}

/// A file to read or write whole.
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

pub fn read_all(source: &Source, as_text: bool) -> Outcome {
    let check = |size: u64| match size {
        ..=MAX_FILE_SIZE => Ok(size as usize),
        _ => Err(Exception::coded(
            "RangeError",
            "ERR_FS_FILE_TOO_LARGE",
            format!("File size ({size}) is greater than 2 GiB"),
        )),
    };
    source.with(|file| {
        let status = nix::sys::stat::fstat(file).map_err(|error| Exception::system(error, "fstat"))?;
        let size = check(status.st_size as u64)?;
        let mut bytes = Vec::new();
        // Asking for one byte more finds the end of an ordinary file in the same call.
        let first = if size == 0 { Ok(0) } else { read_more(file.as_fd(), &mut bytes, size + 1, -1) };
        if size == 0 || first.map_err(|error| Exception::system(error, "read"))? != size {
            file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes).map_err(|error| Exception::system(error, "read"))?;
            check(bytes.len() as u64)?;
        }
        Ok(if as_text { Reply::Text(bytes) } else { Reply::Bytes(bytes) })
    })
}

pub fn write_all(source: &Source, data: &[u8]) -> Outcome {
    source.with(|file| outcome("write", crate::process::write_whole(file.as_fd(), data)))
}

/// In the order of the fields in `stats.ts`. Each time is seconds, then nanoseconds.
pub fn status(file: &Metadata, big: bool) -> Reply {
    let birth = file.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    let (mode, uid, gid) = (file.mode().into(), file.uid().into(), file.gid().into());
    let counts =
        [file.dev(), mode, file.nlink(), uid, gid, file.rdev(), file.blksize(), file.ino(), file.size(), file.blocks()];
    let times = [file.atime(), file.atime_nsec(), file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()];
    let birth = [birth.as_secs().into(), birth.subsec_nanos().into()];
    Reply::integers(counts.map(i128::from).into_iter().chain(times.map(i128::from)).chain(birth), big)
}

pub fn file_system_status(path: &Path, big: bool) -> nix::Result<Reply> {
    let kind = nix::sys::statfs::statfs(path)?.filesystem_type().0 as u64;
    let it = nix::sys::statvfs::statvfs(path)?;
    let (free, available) = (it.blocks_free(), it.blocks_available());
    Ok(Reply::integers(
        [kind, it.block_size(), it.fragment_size(), it.blocks(), free, available, it.files(), it.files_free()],
        big,
    ))
}

/// A pipe or a socket has no path but the link by which it was reached, such as `/dev/stdin`.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    std::fs::canonicalize(path).or_else(|error| match std::fs::metadata(path).map(|found| found.file_type()) {
        Ok(kind) if kind.is_fifo() || kind.is_socket() => std::path::absolute(path),
        _ => Err(error),
    })
}

/// Unlike `std::fs::copy`, it can refuse to overwrite, and does not empty a file copied onto itself.
pub fn copy(from: &Path, to: &Path, mode: i64) -> io::Result<()> {
    let mut source = File::open(from)?;
    let original = source.metadata()?;
    if original.is_dir() {
        return Err(Errno::EISDIR.into());
    }
    if mode & COPYFILE_FICLONE_FORCE != 0 {
        return Err(Errno::ENOTSUP.into());
    }
    let exclusive = if mode & COPYFILE_EXCL == 0 { 0 } else { libc::O_EXCL };
    let mut target = File::from(open(to, (libc::O_WRONLY | libc::O_CREAT | exclusive).into(), original.mode().into())?);
    let existing = target.metadata()?;
    if (existing.dev(), existing.ino()) == (original.dev(), original.ino()) {
        return Ok(());
    }
    if existing.is_file() {
        target.set_len(0)?;
        target.set_permissions(original.permissions())?;
    }
    io::copy(&mut source, &mut target).map(drop)
}
