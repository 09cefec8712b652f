//! The calls on one file that take more than a line.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::mem::{ManuallyDrop, MaybeUninit};
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{FileExt, FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use nix::errno::Errno;
use nix::fcntl::{self, OFlag};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::stat::Mode;

use crate::call::Reply;

const COPYFILE_EXCL: i64 = 1;
const COPYFILE_FICLONE_FORCE: i64 = 4;

pub fn borrow(fd: BorrowedFd) -> ManuallyDrop<File> {
    // SAFETY: the file is never dropped, so the descriptor stays its owner's.
    ManuallyDrop::new(unsafe { File::from_raw_fd(fd.as_raw_fd()) })
}

pub fn open(path: &Path, flags: i64, mode: i64) -> nix::Result<OwnedFd> {
    fcntl::open(path, OFlag::from_bits_retain(flags as _) | OFlag::O_CLOEXEC, Mode::from_bits_truncate(mode as _))
}

/// Memory to read into.
pub type Room = [MaybeUninit<u8>];

/// Here and below, a negative `position` means the file's own.
pub fn read_raw(fd: BorrowedFd, memory: &mut Room, position: i64) -> nix::Result<usize> {
    let (fd, start, length) = (fd.as_raw_fd(), memory.as_mut_ptr().cast(), memory.len());
    // SAFETY: the system writes at most that many bytes there.
    let count =
        unsafe { if position < 0 { libc::read(fd, start, length) } else { libc::pread(fd, start, length, position) } };
    Errno::result(count).map(isize::unsigned_abs)
}

pub fn read_into(fd: BorrowedFd, memory: &mut Room, position: i64) -> nix::Result<Reply> {
    read_raw(fd, memory, position).map(|count| Reply::Number(count as f64))
}

pub fn read(fd: BorrowedFd, length: usize, position: i64) -> nix::Result<Reply> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length).map_err(|_| Errno::ENOMEM)?;
    let count = read_raw(fd, &mut bytes.spare_capacity_mut()[..length], position)?;
    // SAFETY: the system wrote that many bytes.
    unsafe { bytes.set_len(count) };
    bytes.shrink_to_fit();
    Ok(Reply::Bytes(bytes))
}

/// As [`read_raw`], but it fails with `EAGAIN` rather than wait for a writer or a disk.
pub fn read_at_hand(fd: BorrowedFd, memory: &mut Room, position: i64) -> nix::Result<usize> {
    let vector = libc::iovec { iov_base: memory.as_mut_ptr().cast(), iov_len: memory.len() };
    // SAFETY: the system writes at most that many bytes there.
    let count = unsafe { libc::preadv2(fd.as_raw_fd(), &raw const vector, 1, position, libc::RWF_NOWAIT) };
    Errno::result(count).map(isize::unsigned_abs)
}

/// Reads what a pipe, a socket or a terminal has, or fails with `EAGAIN`. Unlike `O_NONBLOCK`, this
/// changes nothing for the other processes that share it.
pub fn read_available(fd: BorrowedFd, memory: &mut Room) -> nix::Result<Reply> {
    match read_at_hand(fd, memory, -1) {
        // Terminals and named pipes cannot be read so.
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
