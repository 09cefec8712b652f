//! A terminal's size and raw mode. The mode outlives the process, so it is put back however that ends.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::sync::{Mutex, PoisonError};

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction};
use nix::sys::termios::{self, SetArg, Termios};

use crate::call::Reply;

/// The signals by which a user ends a program.
const ENDING: [Signal; 2] = [Signal::SIGINT, Signal::SIGTERM];

struct Saved {
    device: libc::dev_t,
    /// The program may close its own descriptor.
    terminal: OwnedFd,
    mode: libc::termios,
}

/// The terminals that are in raw mode, oldest first.
static RAW: Mutex<Vec<Saved>> = Mutex::new(Vec::new());

pub fn window_size(fd: BorrowedFd) -> Reply {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request writes one `winsize`. If it fails, the size stays 0 by 0.
    unsafe { libc::ioctl(fd.as_raw_fd(), libc::TIOCGWINSZ, &raw mut size) };
    Reply::integers([size.ws_col, size.ws_row], false)
}

pub fn set_raw_mode(fd: BorrowedFd, raw: bool) -> io::Result<()> {
    let device = nix::sys::stat::fstat(fd)?.st_rdev;
    let mut all = RAW.lock().unwrap_or_else(PoisonError::into_inner);
    let known = all.iter().position(|saved| saved.device == device);
    if !raw {
        let saved = known.map(|index| Termios::from(all.remove(index).mode));
        return Ok(saved.map_or(Ok(()), |mode| termios::tcsetattr(fd, SetArg::TCSADRAIN, &mode))?);
    }
    let before = termios::tcgetattr(fd)?;
    if known.is_none() {
        all.push(Saved { device, terminal: fd.try_clone_to_owned()?, mode: before.clone().into() });
        restore_on_unhandled_endings()?;
    }
    let mut mode = before.clone();
    termios::cfmakeraw(&mut mode);
    // Only input is raw: a line feed that the program prints still starts a line.
    mode.output_flags = before.output_flags;
    Ok(termios::tcsetattr(fd, SetArg::TCSADRAIN, &mode)?)
}

/// Takes every terminal out of raw mode. Call it as the process ends.
pub fn restore_terminals() {
    // A signal handler calls this, and must not wait for the thread that it interrupted.
    let Ok(all) = RAW.try_lock() else { return };
    for saved in all.iter().rev() {
        // Otherwise a process in the background would be stopped here.
        let _ = SigSet::from(Signal::SIGTTOU).thread_block();
        let _ = termios::tcsetattr(&saved.terminal, SetArg::TCSANOW, &saved.mode.into());
    }
}

/// Call this when the program has changed which signals it handles.
pub fn guard_raw_mode() -> nix::Result<()> {
    let is_raw = !RAW.lock().unwrap_or_else(PoisonError::into_inner).is_empty();
    if is_raw { restore_on_unhandled_endings() } else { Ok(()) }
}

fn restore_on_unhandled_endings() -> nix::Result<()> {
    ENDING.into_iter().filter(|signal| is_unhandled(*signal)).try_for_each(restore_on)
}

fn is_unhandled(signal: Signal) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as _, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_DFL
    }
}

fn restore_on(signal: Signal) -> nix::Result<()> {
    extern "C" fn restore_and_die(number: i32) {
        restore_terminals();
        let _ = Signal::try_from(number).and_then(raise);
    }
    let action = SigAction::new(SigHandler::Handler(restore_and_die), SaFlags::SA_RESETHAND, SigSet::empty());
    // SAFETY: the handler neither waits nor allocates, and makes only calls that a handler may.
    unsafe { sigaction(signal, &action) }.map(drop)
}
