//! Waiting for signals. Such a wait may never end, so it stays off the blocking pool.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use deno_core::v8;
use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use weft_event_loop::thread::{Token, Waker};

fn spawn(body: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name("weft-wait".into()).spawn(body).map(drop)
}

fn wake(waker: &Waker) {
    waker.complete(Box::new(|scope| v8::undefined(scope).into()));
}

/// Each with the action that it replaced.
static WATCHERS: Mutex<BTreeMap<i32, (Waker, SigAction)>> = Mutex::new(BTreeMap::new());
/// Where the handler writes each signal's number. It is set before any handler is.
static PIPE: AtomicI32 = AtomicI32::new(-1);

/// Tells the program of a signal, and says whether it listens for that one.
pub fn deliver(number: i32) -> bool {
    WATCHERS.lock().unwrap_or_else(PoisonError::into_inner).get(&number).inspect(|(waker, _)| wake(waker)).is_some()
}

extern "C" fn on_signal(number: i32) {
    let errno = Errno::last_raw();
    // SAFETY: `write` may be called from a handler, and reads one byte.
    unsafe { libc::write(PIPE.load(SeqCst), [number as u8].as_ptr().cast(), 1) };
    Errno::set_raw(errno);
}

fn start_forwarding() -> io::Result<()> {
    let (mut reader, writer) = io::pipe()?;
    nix::fcntl::fcntl(&writer, nix::fcntl::F_SETFL(nix::fcntl::OFlag::O_NONBLOCK))?;
    spawn(move || {
        let mut number = [0];
        while reader.read_exact(&mut number).is_ok() {
            deliver(number[0].into());
        }
    })?;
    PIPE.store(writer.into_raw_fd(), SeqCst);
    Ok(())
}

/// Has each delivery of a signal run the source `token`. Token 0 restores what the signal did before.
pub fn watch_signal(number: i32, token: Token) -> io::Result<()> {
    let signal = Signal::try_from(number)?;
    // A handler that returns from a fault would meet it again, and V8 has its own for these.
    if matches!(signal, Signal::SIGSEGV | Signal::SIGBUS | Signal::SIGILL | Signal::SIGFPE) {
        return Ok(());
    }
    let mut watchers = WATCHERS.lock().unwrap_or_else(PoisonError::into_inner);
    if PIPE.load(SeqCst) < 0 {
        start_forwarding()?;
    }
    let replaced = watchers.remove(&number).map(|(_, replaced)| replaced);
    let act = |handler| SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty());
    let action = match (token, replaced) {
        (1.., _) => act(SigHandler::Handler(on_signal)),
        (0, Some(own)) if matches!(own.handler(), SigHandler::Handler(_)) => own,
        (0, _) => act(if signal == Signal::SIGPIPE { SigHandler::SigIgn } else { SigHandler::SigDfl }),
    };
    // SAFETY: `on_signal` does only what a handler may, and any other handler was installed before.
    let previous = unsafe { sigaction(signal, &action) }?;
    if token != 0 {
        watchers.insert(number, (Waker::new(token), replaced.unwrap_or(previous)));
    }
    Ok(super::terminal::guard_raw_mode()?)
}
