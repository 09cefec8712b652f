//! Listing, making and removing directories.

use std::ffi::{OsStr, OsString};
use std::fs::{self, FileType};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use nix::dir::Dir;
use nix::errno::Errno;
use nix::fcntl::{AT_FDCWD, AtFlags, OFlag};
use nix::sys::stat::{Mode, fstatat};
use nix::unistd::{UnlinkatFlags, unlinkat};

use crate::call::Reply;

/// One of the `UV_DIRENT_*` constants.
fn kind(of: FileType) -> Reply {
    let kinds = [
        of.is_file(),
        of.is_dir(),
        of.is_symlink(),
        of.is_fifo(),
        of.is_socket(),
        of.is_char_device(),
        of.is_block_device(),
    ];
    Reply::Number(kinds.iter().position(|is| *is).map_or(0.0, |index| index as f64 + 1.0))
}

/// The sorted names in a directory, each followed by its kind if `with_kinds`.
pub fn list(directory: &Path, raw: bool, with_kinds: bool) -> io::Result<Reply> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        entries.push((entry.file_name(), with_kinds.then(|| entry.file_type().map_or(Reply::Number(0.0), kind))));
    }
    entries.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    Ok(Reply::List(
        entries.into_iter().flat_map(|(name, kind)| [Some(Reply::name(name, raw)), kind]).flatten().collect(),
    ))
}

/// The next entries of an open directory, as [`list`] gives them with kinds but unsorted. Nothing at its end.
pub fn next_entries(directory: BorrowedFd, raw: bool) -> nix::Result<Reply> {
    const NAME: usize = std::mem::offset_of!(libc::dirent64, d_name);
    const LENGTH: usize = std::mem::offset_of!(libc::dirent64, d_reclen);
    const KIND: usize = std::mem::offset_of!(libc::dirent64, d_type);
    const KINDS: [u8; 7] =
        [libc::DT_REG, libc::DT_DIR, libc::DT_LNK, libc::DT_FIFO, libc::DT_SOCK, libc::DT_CHR, libc::DT_BLK];
    let mut batch = vec![0u8; 32 << 10];
    // SAFETY: the call writes at most the length that it is given.
    let count = unsafe { libc::syscall(libc::SYS_getdents64, directory.as_raw_fd(), batch.as_mut_ptr(), batch.len()) };
    let mut rest = &batch[..Errno::result(count)? as usize];
    let mut entries = Vec::new();
    while rest.len() > NAME {
        let record;
        (record, rest) = rest.split_at(u16::from_ne_bytes([rest[LENGTH], rest[LENGTH + 1]]).into());
        let name = OsStr::from_bytes(record[NAME..].split(|byte| *byte == 0).next().unwrap_or_default());
        if name == "." || name == ".." {
            continue;
        }
        // Some file systems leave the kind out. It is the top four bits of a mode.
        let status = || fstatat(directory, name, AtFlags::AT_SYMLINK_NOFOLLOW).map(|it| (it.st_mode >> 12) as u8);
        let kind = if record[KIND] == libc::DT_UNKNOWN { status().unwrap_or_default() } else { record[KIND] };
        let kind = KINDS.iter().position(|known| *known == kind).map_or(0, |index| index + 1);
        entries.extend([Reply::name(name, raw), Reply::Number(kind as f64)]);
    }
    Ok(if count == 0 { Reply::Nothing } else { Reply::List(entries) })
}

/// Makes `path` and its missing parents. Returns the first directory that it made.
pub fn make_all(path: &Path, mode: Mode) -> io::Result<Reply> {
    let make = |directory: &Path| match nix::unistd::mkdir(directory, mode) {
        Err(Errno::EEXIST) if fs::metadata(directory)?.is_dir() => Ok(false),
        made => made.map(|()| true).map_err(io::Error::from),
    };
    let mut missing = Vec::new();
    let mut first = None;
    // The ancestors of `a/.` do not include `a`.
    for directory in std::iter::once(path).chain(path.components().as_path().ancestors()) {
        match make(directory) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => missing.push(directory),
            made => {
                first = made?.then_some(directory);
                break;
            }
        }
    }
    for directory in missing.into_iter().rev() {
        first = first.or(make(directory)?.then_some(directory));
    }
    Ok(first.map_or(Reply::Nothing, Reply::text))
}

/// A directory that is being emptied.
struct Level {
    directory: Dir,
    /// In the level above.
    name: OsString,
    left: Vec<OsString>,
}

impl Level {
    /// Follows no link, so that one swapped in meanwhile cannot lead out of the tree.
    fn enter(parent: BorrowedFd, name: OsString) -> nix::Result<Self> {
        let flags = OFlag::O_DIRECTORY | OFlag::O_NOFOLLOW | OFlag::O_CLOEXEC;
        let mut directory = Dir::openat(parent, name.as_os_str(), flags, Mode::empty())?;
        let names = directory.iter().map(|entry| Ok(OsStr::from_bytes(entry?.file_name().to_bytes()).to_owned()));
        let mut left = names.collect::<nix::Result<Vec<_>>>()?;
        left.retain(|name| name != "." && name != "..");
        Ok(Self { directory, name, left })
    }
}

/// Removes a directory and all in it. `fs::remove_dir_all` recurses, and overflows the stack in a deep tree.
pub fn remove_all(path: &Path) -> nix::Result<()> {
    let mut levels = vec![Level::enter(AT_FDCWD, path.into())?];
    while let Some(level) = levels.last_mut() {
        let step = if let Some(name) = level.left.pop() {
            match unlinkat(&level.directory, name.as_os_str(), UnlinkatFlags::NoRemoveDir) {
                Err(Errno::EISDIR) => Level::enter(level.directory.as_fd(), name).map(|below| levels.push(below)),
                removed => removed,
            }
        } else {
            let name = std::mem::take(&mut level.name);
            levels.pop();
            let parent = levels.last().map_or(AT_FDCWD, |above| above.directory.as_fd());
            unlinkat(parent, name.as_os_str(), UnlinkatFlags::RemoveDir)
        };
        // Another process may be removing it too.
        if step != Err(Errno::ENOENT) {
            step?;
        }
    }
    Ok(())
}
