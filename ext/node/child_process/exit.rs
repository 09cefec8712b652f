//! Waiting for a child to end. Each has a small thread for that, which outlives a worker that is terminated, so
//! that no zombie is left.

use std::io;
use std::process::{Child, ExitStatus};
use std::sync::{Arc, Mutex, PoisonError};

use nix::errno::Errno;
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;
use weft_base::settle;
use weft_event_loop::thread::{Token, Waker, with_current};

use super::ending;
use crate::call::outcome;

const STACK_SIZE: usize = 64 << 10;

/// A child that is reaped at the latest when this is dropped.
struct Unreaped(Mutex<Child>);

impl Unreaped {
    fn reap(&self) -> io::Result<ExitStatus> {
        let mut child = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // It is still running only if no thread could be made to wait for it.
        let _ = child.kill();
        child.wait()
    }
}

impl Drop for Unreaped {
    fn drop(&mut self) {
        let _ = self.reap();
    }
}

/// Completes `token` with how the child ended. It is reaped only as JavaScript is told, so until then its id cannot
/// pass to another process, and is safe to signal.
pub fn watch(child: Child, token: Token) -> io::Result<()> {
    let pid = Pid::from_raw(child.id() as _);
    let child = Arc::new(Unreaped(Mutex::new(child)));
    let (waker, parent) = (Waker::new(token), with_current(Arc::clone));
    let wait = move || {
        while waitid(Id::Pid(pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT) == Err(Errno::EINTR) {}
        let ended = child.clone();
        waker.complete(Box::new(move |scope| settle(scope, outcome("waitpid", ended.reap().map(ending)))));
        if parent.is_stopping() {
            let _ = child.reap();
        }
    };
    std::thread::Builder::new().name("weft-child".into()).stack_size(STACK_SIZE).spawn(wait).map(drop)
}
