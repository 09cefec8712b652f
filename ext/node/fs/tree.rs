//! Listing and making directories.

use std::fs::{self, FileType};
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use nix::errno::Errno;
use nix::sys::stat::Mode;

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

/// Makes `path` and its missing parents. Returns the first directory that it made.
pub fn make_all(path: &Path, mode: Mode) -> io::Result<Reply> {
    let make = |directory: &Path| match nix::unistd::mkdir(directory, mode) {
        Err(Errno::EEXIST) if fs::metadata(directory)?.is_dir() => Ok(false),
        made => made.map(|()| true).map_err(io::Error::from),
    };
    let mut missing = Vec::new();
    let mut first = None;
    for directory in path.ancestors() {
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
