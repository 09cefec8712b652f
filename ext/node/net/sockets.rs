//! Opening, setting up and closing sockets. All are non-blocking, and close with the thread that has them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::path::{self, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use deno_core::v8;
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::sys::stat::fstat;
use socket2::{SockAddr, SockAddrStorage, SockRef, Socket, Type};
use weft_event_loop::memory;

use super::address;
use crate::call::{Args, Reply};
use crate::fs::descriptors::{self, Owner};

/// The file that binding a Unix socket made. It goes when the socket does.
struct SocketFile(PathBuf);

impl Drop for SocketFile {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

/// What one isolate has open.
pub struct Sockets {
    files: RefCell<BTreeMap<RawFd, SocketFile>>,
    owner: Arc<Owner>,
}

fn number(value: impl Into<f64>) -> Reply {
    Reply::Number(value.into())
}

impl Sockets {
    pub fn of(isolate: &mut v8::Isolate) -> Rc<Self> {
        isolate.get_slot::<Rc<Self>>().cloned().unwrap_or_else(|| {
            let sockets = Rc::new(Self { files: RefCell::default(), owner: Owner::of(isolate) });
            isolate.set_slot(sockets.clone());
            sockets
        })
    }

    fn keep(&self, fd: impl Into<OwnedFd>) -> Reply {
        descriptors::give(fd.into(), Some(self.owner.clone()))
    }

    pub fn call(&self, name: &str, args: &Args) -> io::Result<Reply> {
        let fd = args.fd(0);
        let socket = SockRef::from(&fd);
        let done = |result: io::Result<()>| result.map(|()| number(0));
        let (level, option) = (args.integer(1) as i32, args.integer(2) as i32);
        match name {
            "accept" => socket.accept4(libc::SOCK_NONBLOCK | libc::SOCK_CLOEXEC).map(|(peer, _)| self.keep(peer)),
            // The standard streams stay the process's.
            "close" if fd.as_raw_fd() <= libc::STDERR_FILENO => Ok(number(0)),
            "close" => {
                self.files.borrow_mut().remove(&fd.as_raw_fd());
                done(descriptors::close(fd.as_raw_fd()).map(drop).map_err(Into::into))
            }
            "shutdown" => done(socket.shutdown(Shutdown::Write)),
            "setOption" if args.values[3].is_number() => {
                done(set_option(fd, level, option, &(args.integer(3) as i32).to_ne_bytes()))
            }
            "setOption" => done(args.with_bytes(3, |value| set_option(fd, level, option, value))),
            "getOption" => get_option(fd, level, option).map(number),
            "socket" => {
                let kind = if args.flag(1) { Type::DGRAM } else { Type::STREAM };
                Socket::new(address::domain(args.integer(0)), kind.nonblocking(), None).map(|socket| self.keep(socket))
            }
            "adopt" => self.adopt(fd).map(Reply::Bool),
            "release" => descriptors::release(fd.as_raw_fd()).ok_or(Errno::EBADF.into()),
            "claim" => {
                let cell = args.view(0).ok_or(Errno::EINVAL)?;
                // SAFETY: no JavaScript runs meanwhile.
                let fd @ 0.. = descriptors::take(unsafe { &mut *cell }) else { return Err(Errno::EBADF.into()) };
                // SAFETY: the cell owned it, and is now empty.
                Ok(self.keep(unsafe { OwnedFd::from_raw_fd(fd) }))
            }
            "bind" => done(self.bind(&socket, &address::from_args(args, 1)?)),
            "listen" => done(socket.listen(args.integer(1) as i32)),
            "connect" => done(socket.connect(&address::from_args(args, 1)?)),
            "disconnect" => {
                let storage = SockAddrStorage::zeroed();
                let length = storage.size_of();
                // SAFETY: all zeros is an address of the family AF_UNSPEC.
                done(socket.connect(&unsafe { SockAddr::new(storage, length) }))
            }
            "localAddress" => socket.local_addr().map(|local| address::describe(&local)),
            "peerAddress" => socket.peer_addr().map(|peer| address::describe(&peer)),
            "dissect" => address::dissect(&args.text(0)),
            "send" => {
                let to = (!args.values[2].is_undefined()).then(|| address::from_args(args, 2)).transpose()?;
                let sent =
                    args.with_bytes(1, |data| to.map_or_else(|| socket.send(data), |to| socket.send_to(data, &to)));
                sent.map(|count| number(count as f64))
            }
            "read" => {
                let mut bytes = Vec::with_capacity(args.integer(1) as usize);
                let count = socket.recv_with_flags(bytes.spare_capacity_mut(), libc::MSG_DONTWAIT)?;
                // SAFETY: the kernel has written that many.
                unsafe { bytes.set_len(count) };
                memory::note_copied(args.scope, count);
                Ok(if count == 0 { number(0) } else { Reply::Bytes(bytes) })
            }
            "receive" => {
                let memory = args.view(1).ok_or(Errno::EINVAL)?;
                // SAFETY: no JavaScript runs meanwhile, and the kernel writes only initialized bytes.
                let (count, from) = socket.recv_from(unsafe { &mut *(memory as *mut [MaybeUninit<u8>]) })?;
                Ok(Reply::List(vec![number(count as f64), address::describe(&from)]))
            }
            _ => Err(Errno::ENOSYS.into()),
        }
    }

    fn bind(&self, socket: &Socket, address: &SockAddr) -> io::Result<()> {
        socket.bind(address)?;
        // Absolute, as the working directory may change.
        if let Some(Ok(file)) = address.as_pathname().map(path::absolute) {
            self.files.borrow_mut().insert(socket.as_raw_fd(), SocketFile(file));
        }
        Ok(())
    }

    /// Takes over a socket or a pipe, and says whether it is a socket.
    fn adopt(&self, fd: BorrowedFd) -> io::Result<bool> {
        let kind = fstat(fd)?.st_mode & libc::S_IFMT;
        if kind != libc::S_IFSOCK && kind != libc::S_IFIFO {
            return Err(Errno::ENOTSOCK.into());
        }
        let flags = OFlag::from_bits_retain(fcntl(fd, FcntlArg::F_GETFL)?);
        fcntl(fd, FcntlArg::F_SETFL(flags | OFlag::O_NONBLOCK))?;
        if fd.as_raw_fd() > libc::STDERR_FILENO {
            // SAFETY: it is open, and the program has given it up.
            self.keep(unsafe { OwnedFd::from_raw_fd(fd.as_raw_fd()) });
        }
        Ok(kind == libc::S_IFSOCK)
    }
}

fn set_option(fd: BorrowedFd, level: i32, option: i32, value: &[u8]) -> io::Result<()> {
    // SAFETY: the kernel reads no more than the length of `value`.
    Errno::result(unsafe { libc::setsockopt(fd.as_raw_fd(), level, option, value.as_ptr().cast(), value.len() as _) })?;
    Ok(())
}

fn get_option(fd: BorrowedFd, level: i32, option: i32) -> io::Result<i32> {
    let (mut value, mut length) = (0, size_of::<i32>() as libc::socklen_t);
    // SAFETY: the kernel writes no more than `length` bytes.
    Errno::result(unsafe {
        libc::getsockopt(fd.as_raw_fd(), level, option, (&raw mut value).cast(), &raw mut length)
    })?;
    Ok(value)
}
