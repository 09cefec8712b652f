//! The calls behind `inotify.ts`.

use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::Path;

use nix::NixPath;
use nix::errno::Errno;
use nix::sys::inotify::{InitFlags, Inotify};

use super::descriptors;
use crate::call::Reply;

pub fn start() -> nix::Result<Reply> {
    Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).map(|inotify| descriptors::handle(inotify.into()))
}

/// Returns the number of the watch. nix's own form keeps that private.
pub fn add(inotify: BorrowedFd, path: &Path, events: u32) -> nix::Result<Reply> {
    // SAFETY: the path is a C string that outlives the call.
    let watch =
        path.with_nix_path(|path| unsafe { libc::inotify_add_watch(inotify.as_raw_fd(), path.as_ptr(), events) })?;
    Errno::result(watch).map(|watch| Reply::Number(watch.into()))
}

pub fn remove(inotify: BorrowedFd, watch: i32) -> nix::Result<()> {
    // SAFETY: it takes no pointer.
    match Errno::result(unsafe { libc::inotify_rm_watch(inotify.as_raw_fd(), watch) }) {
        // The system has removed it already, along with its file.
        Ok(_) | Err(Errno::EINVAL) => Ok(()),
        Err(error) => Err(error),
    }
}
