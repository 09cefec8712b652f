//! Bytes on a Unix socket, with a descriptor beside them.

use std::io::{IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::sync::Arc;

use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};

use crate::call::{Args, Reply};
use crate::fs::descriptors::{Owner, give};

/// The most that Linux passes at once. With room for all, none that a peer sends can be left open unseen.
const MAX_PASSED: usize = 253;

fn count(result: nix::Result<usize>) -> Reply {
    Reply::Number(result.map_or_else(|errno| -f64::from(errno as i32), |count| count as f64))
}

pub fn send(args: &Args) -> Reply {
    let passed = [args.fd(2).as_raw_fd()];
    let control = args.values[2].is_number().then_some(ControlMessage::ScmRights(&passed));
    let (fd, flags) = (args.fd(0).as_raw_fd(), MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_NOSIGNAL);
    count(args.with_bytes(1, |data| sendmsg::<()>(fd, &[IoSlice::new(data)], control.as_slice(), flags, None)))
}

pub fn receive(args: &Args, owner: Arc<Owner>) -> Reply {
    let Some(memory) = args.view(1) else { return count(Err(Errno::EINVAL)) };
    // SAFETY: the buffer is the runtime's own, and no JavaScript runs meanwhile.
    let mut target = [IoSliceMut::new(unsafe { &mut *memory })];
    let mut control = nix::cmsg_space!([RawFd; MAX_PASSED]);
    let flags = MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_CMSG_CLOEXEC;
    let message = match recvmsg::<()>(args.fd(0).as_raw_fd(), &mut target, Some(&mut control), flags) {
        Ok(message) => message,
        Err(errno) => return count(Err(errno)),
    };
    let mut passed = Vec::new();
    for control in message.cmsgs().into_iter().flatten() {
        if let ControlMessageOwned::ScmRights(fds) = control {
            // SAFETY: the kernel has just opened each for this process.
            passed.extend(fds.into_iter().map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }));
        }
    }
    match passed.pop() {
        Some(fd) => Reply::List(vec![count(Ok(message.bytes)), give(fd, Some(owner))]),
        None => count(Ok(message.bytes)),
    }
}
