//! Who closes a descriptor that the program left open.

use std::collections::BTreeMap;
use std::os::fd::{IntoRawFd, OwnedFd, RawFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use deno_core::v8;

use crate::call::Reply;

/// The address of each tracked descriptor's [`Owner`]. There is one table for the process, so that
/// a descriptor that another thread closed is not closed again, when its number may be in new use.
static OWNERS: Mutex<BTreeMap<RawFd, usize>> = Mutex::new(BTreeMap::new());

fn owners() -> MutexGuard<'static, BTreeMap<RawFd, usize>> {
    OWNERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Closes a worker's descriptors once its isolate, and every `open` that it started, has ended.
pub struct Owner {
    /// Gives each owner an address of its own.
    _byte: u8,
}

impl Owner {
    pub fn of(isolate: &mut v8::Isolate) -> Arc<Self> {
        isolate.get_slot::<Arc<Self>>().cloned().unwrap_or_else(|| {
            let owner = Arc::new(Self { _byte: 0 });
            isolate.set_slot(owner.clone());
            owner
        })
    }
}

impl Drop for Owner {
    fn drop(&mut self) {
        let address = std::ptr::from_mut(self).addr();
        let left_open: Vec<_> = owners().extract_if(.., |_, owner| *owner == address).collect();
        for (fd, _) in left_open {
            abandon(fd);
        }
    }
}

/// For each descriptor that jobs on the pool are using: how many, and whether the last must close it.
static IN_USE: Mutex<BTreeMap<RawFd, (usize, bool)>> = Mutex::new(BTreeMap::new());

fn in_use() -> MutexGuard<'static, BTreeMap<RawFd, (usize, bool)>> {
    IN_USE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a descriptor open for a job whose thread may end first. Otherwise the job could find the
/// number in new use, and write to another file.
pub struct Use(RawFd);

impl Use {
    pub fn of(fd: RawFd) -> Self {
        in_use().entry(fd).or_default().0 += 1;
        Self(fd)
    }
}

impl Drop for Use {
    fn drop(&mut self) {
        let finished = in_use()
            .extract_if(self.0..=self.0, |_, (jobs, _)| {
                *jobs -= 1;
                *jobs == 0
            })
            .next();
        if let Some((fd, (_, true))) = finished {
            let _ = nix::unistd::close(fd);
        }
    }
}

/// Closes a descriptor that has lost its owner, as soon as no job is using it.
fn abandon(fd: RawFd) {
    let is_put_off = in_use().get_mut(&fd).map(|(_, abandoned)| *abandoned = true).is_some();
    if !is_put_off {
        let _ = nix::unistd::close(fd);
    }
}

/// Hands `fd` to the program as a number.
pub fn give(fd: OwnedFd, owner: Option<Arc<Owner>>) -> Reply {
    let fd = fd.into_raw_fd();
    if let Some(owner) = &owner {
        owners().insert(fd, Arc::as_ptr(owner).addr());
    }
    Reply::Number(fd.into())
}

/// Undoes [`give`], and puts a descriptor that was tracked into a [`Cell`] that can be transferred.
pub fn release(fd: RawFd) -> Option<Reply> {
    owners().remove(&fd).map(|_| Reply::Movable(Box::new(Cell(fd.to_ne_bytes()))))
}

/// Says whether `fd` was tracked.
pub fn close(fd: RawFd) -> nix::Result<Reply> {
    let tracked = owners().remove(&fd).is_some();
    nix::unistd::close(fd).map(|()| Reply::Bool(tracked))
}

/// The memory behind a `FileHandle`, a `Dir` or the watching of files: its descriptor, or -1 once it has been closed. So the file is
/// closed with the last thing that refers to it, be that an object, an isolate or an unread message.
#[repr(align(4))]
struct Cell([u8; 4]);

impl AsMut<[u8]> for Cell {
    fn as_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        if let fd @ 0.. = take(&mut self.0) {
            abandon(fd);
        }
    }
}

/// Empties a [`Cell`], and returns what it held.
pub fn take(cell: &mut [u8]) -> RawFd {
    cell.first_chunk_mut().map_or(-1, |bytes| RawFd::from_ne_bytes(std::mem::replace(bytes, [0xff; 4])))
}

pub fn handle(fd: OwnedFd) -> Reply {
    Reply::Shared(Box::new(Cell(fd.into_raw_fd().to_ne_bytes())))
}
