//! A thread that runs JavaScript, as the other threads see it.

use std::cell::OnceCell;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use deno_core::{OpState, op2, v8};
use weft_sync::{Doorbell, Interrupt, Life, Listener, spin};

use crate::{Environment, Limits, isolate};

/// Native stack beyond V8's limit, for the Rust and C++ frames that V8 does not check.
const STACK_HEADROOM: usize = 4 << 20;

/// The origin of `performance.now()`, on every thread.
pub(crate) static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);

/// Names a source of events on one thread. JavaScript hands them out, from 1.
pub type Token = u32;

/// Turns the result of work done elsewhere into a value, or throws.
pub type Completion = Box<dyn for<'s> FnOnce(&mut v8::PinScope<'s, '_>) -> v8::Local<'s, v8::Value> + Send>;

type Prepare = Box<dyn for<'s> FnOnce(&mut v8::PinScope<'s, '_>, &mut OpState) -> v8::Local<'s, v8::Value> + Send>;
type InterruptJob = Box<dyn FnOnce(&mut v8::Isolate) + Send>;

pub(crate) enum Event {
    /// The first event that a thread acts on.
    Launch(Launch),
    /// Look at the thread's life.
    Stop,
    Ready(Token),
    Done(Token, Completion),
    Task(v8::Task),
    DelayedTask(v8::Task, Instant),
    Call(Box<dyn FnOnce(&mut v8::PinScope) + Send>),
}

/// Why a thread ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Exited(i32),
    Terminated,
    OutOfMemory,
}

/// What a booted thread needs in order to run a program.
pub struct Launch {
    pub environment: Environment,
    /// Readies the thread, and returns the argument of the `main` hook.
    pub prepare: Prepare,
    /// Called once the thread has run its last JavaScript.
    pub stopped: Box<dyn FnOnce(Outcome) + Send>,
    /// Called after that, once it has freed all that it held.
    pub ended: Box<dyn FnOnce(Outcome) + Send>,
}

pub struct Thread {
    pub(crate) doorbell: Doorbell<Event>,
    /// For a wait that blocks the thread, and so must leave the loop's events alone.
    buzzer: Doorbell<()>,
    pub(crate) life: Life<Terminator, Outcome>,
    interrupts: (flume::Sender<InterruptJob>, flume::Receiver<InterruptJob>),
    /// Nanoseconds since [`ORIGIN`] at which the loop first waited, and at which its present wait
    /// began. Zero for never. Like `idle`, written only by the thread.
    loop_start: AtomicU64,
    idle_since: AtomicU64,
    idle: AtomicU64,
}

pub(crate) struct Terminator(pub v8::IsolateHandle);

impl Interrupt for Terminator {
    fn interrupt(&self) {
        self.0.terminate_execution();
    }
}

thread_local! {
    static CURRENT: OnceCell<Arc<Thread>> = const { OnceCell::new() };
}

/// Calls `use_it` with the thread that is running JavaScript.
#[inline]
pub fn with_current<T>(use_it: impl FnOnce(&Arc<Thread>) -> T) -> T {
    CURRENT.with(|current| use_it(current.get_or_init(Thread::new)))
}

impl Thread {
    fn new() -> Arc<Self> {
        Arc::new(Self {
            doorbell: Doorbell::default(),
            buzzer: Doorbell::default(),
            life: Life::default(),
            interrupts: flume::unbounded(),
            loop_start: AtomicU64::new(0),
            idle_since: AtomicU64::new(0),
            idle: AtomicU64::new(0),
        })
    }

    /// Starts a thread, which boots an isolate and then waits to be [launched](Self::launch).
    pub fn boot(limits: Limits) -> io::Result<(Arc<Self>, JoinHandle<()>)> {
        let thread = Self::new();
        let own = thread.clone();
        let awake = spin::Awake::begin();
        let builder = std::thread::Builder::new().name("weft".into());
        let handle = builder.stack_size(limits.stack.saturating_add(STACK_HEADROOM)).spawn(move || {
            let _awake = awake;
            CURRENT.with(|current| isolate::live(current.get_or_init(|| own), limits));
        })?;
        Ok((thread, handle))
    }

    /// Gives the thread its program. Every thread must get exactly one, even if it is stopped first.
    pub fn launch(&self, launch: Launch) {
        self.doorbell.ring(Event::Launch(launch));
    }

    /// Ends the thread's JavaScript, wherever it is. The first outcome stands.
    pub fn stop(&self, outcome: Outcome) {
        self.life.stop(outcome);
        self.doorbell.ring(Event::Stop);
        self.buzzer.ring(());
    }

    pub fn is_stopping(&self) -> bool {
        self.life.is_stopping()
    }

    /// Has the thread's loop call `job`, unless the thread ends first.
    pub fn call(&self, job: impl FnOnce(&mut v8::PinScope) + Send + 'static) {
        self.doorbell.ring(Event::Call(Box::new(job)));
    }

    /// Has the thread call `job` as soon as it can, even in the middle of its JavaScript or of a wait,
    /// unless it ends first. The job must run no JavaScript.
    pub fn interrupt(&self, job: impl FnOnce(&mut v8::Isolate) + Send + 'static) {
        extern "C" fn on_interrupt(mut isolate: v8::UnsafeRawIsolatePtr, _: *mut std::ffi::c_void) {
            // SAFETY: V8 calls this on the isolate's own thread, with a valid pointer.
            run_interrupts(unsafe { v8::Isolate::ref_from_raw_isolate_ptr_mut(&mut isolate) });
        }
        fn run_interrupts(isolate: &mut v8::Isolate) {
            with_current(|thread| thread.interrupts.1.clone()).try_iter().for_each(|job| job(isolate));
        }
        let _ = self.interrupts.0.send(Box::new(job));
        // Whichever comes first finds the job.
        self.life
            .with_interrupt(|Terminator(isolate)| _ = isolate.request_interrupt(on_interrupt, std::ptr::null_mut()));
        self.call(|scope| run_interrupts(scope));
        self.buzzer.ring(());
    }

    pub(crate) fn begin_idle(&self, at: Instant) {
        let at = (at - *ORIGIN).as_nanos() as u64;
        if self.loop_start.load(Relaxed) == 0 {
            self.loop_start.store(at, Relaxed);
        }
        self.idle_since.store(at, Relaxed);
    }

    pub(crate) fn end_idle(&self, waited: Duration) {
        self.idle_since.store(0, Relaxed);
        self.idle.store(self.idle.load(Relaxed) + waited.as_nanos() as u64, Relaxed);
    }

    /// When the loop started and how long it has waited for events, in milliseconds.
    pub fn idle_time(&self) -> (f64, f64) {
        let (idle, since) = (self.idle.load(Relaxed), self.idle_since.load(Relaxed));
        let waiting = if since == 0 { 0 } else { (ORIGIN.elapsed().as_nanos() as u64).saturating_sub(since) };
        (self.loop_start.load(Relaxed) as f64 / 1e6, (idle + waiting) as f64 / 1e6)
    }
}

/// The way back to one source of events on one thread.
#[derive(Clone)]
pub struct Waker {
    thread: Arc<Thread>,
    token: Token,
}

impl PartialEq for Waker {
    fn eq(&self, other: &Self) -> bool {
        self.token == other.token && Arc::ptr_eq(&self.thread, &other.thread)
    }
}

impl Waker {
    /// The token of a wait in [`block`].
    pub const BLOCKING: Token = 0;

    /// For `token` on the current thread.
    pub fn new(token: Token) -> Self {
        Self { thread: with_current(Arc::clone), token }
    }

    /// Has the source's callback run in the poll phase, with `op_loop_result` giving this result.
    pub fn complete(&self, completion: Completion) {
        self.thread.doorbell.ring(Event::Done(self.token, completion));
    }
}

impl Listener for Waker {
    /// Has the source's callback run in the poll phase.
    #[inline]
    fn notify(&self) {
        match self.token {
            Self::BLOCKING => self.thread.buzzer.ring(()),
            token => self.thread.doorbell.ring(Event::Ready(token)),
        }
    }
}

/// Sleeps until the [`Waker::BLOCKING`] waker is notified, the thread is stopped or interrupted, or
/// `timeout` milliseconds have passed. It may also return for an earlier notification.
pub fn block(timeout: f64) {
    thread_local! {
        static SPINNER: spin::Spinner = const { spin::Spinner::new() };
    }
    let start = Instant::now();
    let deadline = Duration::try_from_secs_f64(timeout / 1e3).ok().and_then(|timeout| start.checked_add(timeout));
    with_current(|thread| {
        SPINNER.with(|spinner| spinner.wait(&thread.buzzer, start, deadline));
        thread.buzzer.take(&mut ());
    });
}

/// Ends this thread's JavaScript with an exit code. It unwinds at the next function call.
#[op2(fast)]
pub fn op_exit(code: i32) {
    with_current(|thread| thread.stop(Outcome::Exited(code)));
}

#[op2(fast)]
pub fn op_cores() -> u32 {
    spin::cores() as u32
}

#[op2]
#[serde]
pub fn op_idle_time() -> (f64, f64) {
    with_current(|thread| thread.idle_time())
}
