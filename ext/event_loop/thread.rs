//! A thread that runs JavaScript, as the other threads see it.

use std::cell::OnceCell;
use std::fmt;
use std::io;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicU64};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use deno_core::{OpState, op2, v8};
use weft_sync::{Doorbell, Interrupt, Life, Listener, Nap, Rest, Traffic, spin};

use crate::census::{self, Expected};
use crate::schedule::{self, Effect, Wait};
use crate::timeline::{self, Mark};
use crate::{Environment, Family, Limits, isolate};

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
    /// The first event that a thread acts on. With nothing, it ends the thread.
    Launch(Option<Box<(Arc<Family>, Launch)>>),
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

/// Where a thread can rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Loop = 1,
    Blocking,
    Atomics,
}

/// Added to the number of a [`Place`] for a rest with a timeout.
const TIMED: u8 = 1 << 2;

pub struct Thread {
    /// Its id and its name, from its launch.
    identity: OnceLock<(u32, String)>,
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
    rest: Rest,
    /// By [`Expected`].
    expected: [AtomicI32; 3],
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.identity.get() {
            None | Some((0, _)) => write!(f, "main"),
            Some((id, name)) if name.is_empty() => write!(f, "worker {id}"),
            Some((id, name)) => write!(f, "worker {id} {name:?}"),
        }
    }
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
            identity: OnceLock::new(),
            doorbell: Doorbell::default(),
            buzzer: Doorbell::default(),
            life: Life::default(),
            interrupts: flume::unbounded(),
            loop_start: AtomicU64::new(0),
            idle_since: AtomicU64::new(0),
            idle: AtomicU64::new(0),
            rest: Rest::default(),
            expected: Default::default(),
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

    /// Gives the thread its program. Unless it is dismissed, it must get exactly one, even if it is stopped first.
    pub fn launch(self: &Arc<Self>, family: Arc<Family>, id: u32, name: &str, launch: Launch) {
        self.identity.get_or_init(|| (id, name.into()));
        census::enrol(self);
        schedule::scheduler().inspect(|scheduler| scheduler.adopt(self));
        self.doorbell.ring(Event::Launch(Some(Box::new((family, launch)))));
    }

    /// Ends a thread that will never be launched.
    pub fn dismiss(&self) {
        self.doorbell.ring(Event::Launch(None));
    }

    pub fn is_launched(&self) -> bool {
        self.identity.get().is_some()
    }

    pub fn id(&self) -> u32 {
        self.identity.get().map_or(0, |(id, _)| *id)
    }

    #[inline]
    fn ring(&self, event: Event) {
        schedule::touch(&self.doorbell, Effect::Write);
        self.doorbell.ring(event);
    }

    #[inline]
    fn buzz(&self) {
        schedule::touch(&self.buzzer, Effect::Write);
        self.buzzer.ring(());
    }

    /// Ends the thread's JavaScript, wherever it is. The first outcome stands.
    pub fn stop(&self, outcome: Outcome) {
        schedule::touch(&self.life, Effect::Progress);
        self.life.stop(outcome);
        self.ring(Event::Stop);
        self.buzz();
    }

    pub fn is_stopping(&self) -> bool {
        self.life.is_stopping()
    }

    /// Has the thread's loop call `job`, unless the thread ends first.
    pub fn call(&self, job: impl FnOnce(&mut v8::PinScope) + Send + 'static) {
        self.ring(Event::Call(Box::new(job)));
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
        schedule::touch(&self.life, Effect::Progress);
        let _ = self.interrupts.0.send(Box::new(job));
        // Whichever comes first finds the job.
        self.life
            .with_interrupt(|Terminator(isolate)| _ = isolate.request_interrupt(on_interrupt, std::ptr::null_mut()));
        self.call(|scope| run_interrupts(scope));
        self.buzz();
    }

    /// Calls `sleep` as a rest that other threads can see. Only the thread itself may call this.
    #[inline]
    pub(crate) fn rest<T>(&self, place: Place, is_timed: bool, sleep: impl FnOnce() -> T) -> T {
        self.rest.during(place as u8 | if is_timed { TIMED } else { 0 }, || {
            if !is_timed {
                census::CHANGES.wake(1);
            }
            sleep()
        })
    }

    /// Where the thread is resting, and whether that has a timeout.
    pub fn resting_place(&self) -> Option<(Place, bool)> {
        let number = self.rest.nap()?.place();
        let place =
            [Place::Loop, Place::Blocking, Place::Atomics].into_iter().find(|&at| at as u8 == number & !TIMED)?;
        Some((place, number & TIMED != 0))
    }

    /// The thread's present rest, if only another JavaScript thread can end it. V8 does not tell
    /// whether an `Atomics.wait` has been notified, so that is for the caller to rule out.
    pub fn endless_nap(&self) -> Option<Nap> {
        self.rest.undisturbed_nap(|place| {
            let has_events = match place {
                _ if place == Place::Loop as u8 => self.doorbell.has_events(),
                _ if place == Place::Blocking as u8 => self.buzzer.has_events(),
                _ => place != Place::Atomics as u8,
            };
            has_events || self.expects(Expected::Outside)
        })
    }

    pub fn expects(&self, kind: Expected) -> bool {
        self.expected[kind as usize].load(Acquire) > 0
    }

    #[inline]
    pub(crate) fn count_expected(&self, kind: usize, change: i32) {
        self.expected.get(kind).map(|count| count.fetch_add(change, Release));
    }

    /// For a scheduler: whether what `wait` waits for has been rung.
    pub fn is_rung(&self, wait: &Wait) -> bool {
        match wait {
            Wait::Events => self.doorbell.is_rung(),
            Wait::Blocking => self.buzzer.is_rung(),
            Wait::End(_) => false,
        }
    }

    /// For a scheduler: what is [touched](schedule::touch) by those who end `wait`.
    pub fn address_of(&self, wait: &Wait) -> usize {
        match wait {
            Wait::Events => (&raw const self.doorbell).addr(),
            Wait::Blocking => (&raw const self.buzzer).addr(),
            Wait::End(thread) => thread.life_address(),
        }
    }

    /// For a scheduler: what is touched by those who stop or interrupt the thread.
    pub fn life_address(&self) -> usize {
        (&raw const self.life).addr()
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
        self.thread.ring(Event::Done(self.token, completion));
    }

    /// As `complete`, for the one result of outside work. Nothing more is expected of that, even while the
    /// thread is blocked and cannot take the result.
    pub(crate) fn conclude(self, completion: Completion) {
        let outside = Expected::Outside as usize;
        self.complete(Box::new(move |scope| {
            with_current(|thread| thread.count_expected(outside, 1));
            completion(scope)
        }));
        self.thread.count_expected(outside, -1);
        census::CHANGES.wake(1);
    }
}

impl Listener for Waker {
    /// Has the source's callback run in the poll phase.
    #[inline]
    fn notify(&self) {
        match self.token {
            Self::BLOCKING => self.thread.buzz(),
            token => self.thread.ring(Event::Ready(token)),
        }
    }

    #[inline]
    fn observe(inbox: usize, traffic: Traffic) {
        schedule::scheduler().inspect(|scheduler| match traffic {
            Traffic::Sent | Traffic::Received => scheduler.touch(inbox, Effect::Progress),
            Traffic::Looked => scheduler.touch(inbox, Effect::Read),
            Traffic::Changed | Traffic::Dropped => scheduler.touch(inbox, Effect::Write),
        });
        match traffic {
            Traffic::Sent => timeline::mark(|| Mark::Sent((inbox, 0))),
            Traffic::Received => timeline::mark(|| Mark::Received((inbox, 0))),
            Traffic::Dropped => timeline::mark(|| Mark::Closed((inbox, 0))),
            Traffic::Looked | Traffic::Changed => {}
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
    let timeout = Duration::try_from_secs_f64(timeout / 1e3).ok();
    let deadline = timeout.and_then(|timeout| start.checked_add(timeout));
    with_current(|thread| {
        if !schedule::has_waited(|| Wait::Blocking, timeout) {
            let sleep = || SPINNER.with(|spinner| spinner.wait(&thread.buzzer, start, deadline));
            thread.rest(Place::Blocking, deadline.is_some(), sleep);
        }
        thread.buzzer.take(&mut ());
    });
}

/// Ends this thread's JavaScript with an exit code. It unwinds at the next function call.
#[op2(fast)]
pub fn op_exit(code: i32) {
    with_current(|thread| thread.stop(Outcome::Exited(code)));
}

/// Under a scheduler it is always two, so that a schedule fits on every machine.
#[op2(fast)]
pub fn op_cores() -> u32 {
    schedule::scheduler().map_or(spin::cores() as u32, |_| 2)
}

#[op2]
#[serde]
pub fn op_idle_time() -> (f64, f64) {
    with_current(|thread| thread.idle_time())
}
