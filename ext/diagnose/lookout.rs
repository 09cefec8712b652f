//! The thread that started the program keeps watch over it: for a deadlock, for signals, and for its end.

use std::io::{self, Write};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal};
use nix::sys::time::TimeSpec;
use nix::time::ClockId;
use weft_event_loop::census::{CHANGES, Lookout};
use weft_event_loop::thread::Outcome;
use weft_sync::Promptness;

use crate::deadlock::Standstill;
use crate::inquiry::Inquiry;
use crate::{profile, trace};

/// `EX_SOFTWARE`.
const DEADLOCK: i32 = 70;
/// The least time between two looks for a deadlock.
const INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args, Default)]
#[group(id = "diagnosis")]
pub struct Options {
    /// Hang in a deadlock, instead of reporting it and exiting with 70
    #[arg(long)]
    no_deadlock_exit: bool,
    /// Write a timeline of all threads, in Chrome's trace-event format
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    profile: profile::Options,
}

/// A POSIX semaphore, as that is the one thing to sleep on that a signal handler may wake.
struct Alarm(*mut libc::sem_t);

// SAFETY: a semaphore is made to be used from any thread, and this one is never freed.
unsafe impl Send for Alarm {}
// SAFETY: as above.
unsafe impl Sync for Alarm {}

static ALARM: LazyLock<Alarm> = LazyLock::new(|| {
    let semaphore = Box::leak(Box::new(MaybeUninit::uninit())).as_mut_ptr();
    // SAFETY: the memory is a semaphore's, and with these arguments the call cannot fail.
    unsafe { libc::sem_init(semaphore, 0, 0) };
    Alarm(semaphore)
});

/// A bit for each signal that has come.
static SIGNALS: AtomicU64 = AtomicU64::new(0);

fn wake() {
    // SAFETY: the semaphore is initialized, before any handler is installed.
    unsafe { libc::sem_post(ALARM.0) };
}

/// It may return early.
fn sleep(timeout: Option<Duration>) {
    let deadline = timeout.and_then(|timeout| Some(ClockId::CLOCK_REALTIME.now().ok()? + TimeSpec::from(timeout)));
    // SAFETY: the semaphore is initialized, and the deadline outlives the call.
    unsafe {
        match &deadline {
            Some(deadline) => libc::sem_timedwait(ALARM.0, deadline.as_ref()),
            None => libc::sem_wait(ALARM.0),
        }
    };
}

fn catch(signal: Signal) -> io::Result<()> {
    extern "C" fn note(number: i32) {
        SIGNALS.fetch_or(1 << number, SeqCst);
        wake();
    }
    let action = SigAction::new(SigHandler::Handler(note), SaFlags::SA_RESTART, SigSet::empty());
    // SAFETY: `note` does only what a handler may.
    Ok(unsafe { signal::sigaction(signal, &action) }.map(drop)?)
}

fn report(text: &str) {
    // There is nowhere else to report to.
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Calls `start`, which starts a program and has its argument called when that stops. Returns the outcome.
/// If a signal ends the process instead, `before_dying` is called first.
///
/// # Errors
/// If the program cannot be started, or a trace or profile cannot be written.
pub fn supervise(
    options: &Options,
    start: impl FnOnce(Box<dyn FnOnce(Outcome) + Send>) -> io::Result<()>,
    before_dying: fn(),
) -> io::Result<Outcome> {
    LazyLock::force(&ALARM);
    catch(Signal::SIGQUIT)?;
    options.trace.as_deref().map(trace::start).transpose()?;
    if profile::start(&options.profile)? || options.trace.is_some() {
        // A server is ended so, and its files must still be written.
        [Signal::SIGINT, Signal::SIGTERM].into_iter().try_for_each(catch)?;
    }
    let (stopped, outcome) = mpsc::channel();
    start(Box::new(move |outcome| {
        let _ = stopped.send(outcome);
        wake();
    }))?;
    let end = watch(!options.no_deadlock_exit, &outcome);
    let written = trace::finish().and(profile::finish());
    match end {
        Ok(outcome) => written.map(|()| outcome),
        Err(fatal) => {
            written?;
            before_dying();
            // SAFETY: the default action needs no handler.
            unsafe { signal::signal(fatal, SigHandler::SigDfl) }?;
            signal::raise(fatal)?;
            Ok(Outcome::Exited(128 + fatal as i32))
        }
    }
}

/// Returns how the program ended, or the signal that is to end it.
fn watch(finds_deadlocks: bool, outcome: &mpsc::Receiver<Outcome>) -> Result<Outcome, Signal> {
    let mut next_look = finds_deadlocks.then(|| Instant::now() + INTERVAL);
    let mut suspected = None;
    loop {
        sleep(next_look.map(|due| due.saturating_duration_since(Instant::now())));
        if let Ok(outcome) = outcome.try_recv() {
            return Ok(outcome);
        }
        let signals = SIGNALS.swap(0, SeqCst);
        for signal in Signal::iterator().filter(|&signal| signals >> (signal as i32) & 1 == 1) {
            if signal != Signal::SIGQUIT {
                return Err(signal);
            }
            report(&format!(
                "weft: the threads of process {}\n{}\n",
                std::process::id(),
                Inquiry::hold().describe(true)
            ));
        }
        if next_look.is_some_and(|due| due <= Instant::now()) {
            if let Some(threads) = suspected.as_ref().and_then(Standstill::confirm) {
                report(&format!("weft: deadlock. No thread can run, and nothing can wake any of them.\n{threads}"));
                return Ok(Outcome::Exited(DEADLOCK));
            }
            // With nothing suspected, only a change can bring a deadlock, so an idle program costs nothing.
            suspected = CHANGES.wait_unless(&Lookout(wake), Promptness::Prompt, Standstill::find);
            next_look = suspected.as_ref().map(|_| Instant::now() + INTERVAL);
        } else if finds_deadlocks {
            next_look.get_or_insert_with(|| Instant::now() + INTERVAL);
        }
    }
}
