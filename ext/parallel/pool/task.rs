//! A task, and the way back to the thread that submitted it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use deno_core::futures::channel::oneshot;
use rustc_hash::FxHashMap;
use weft_clone::message::{Letter, Mailbag, Packet};
use weft_event_loop::census::Outsider;
use weft_event_loop::schedule::{self, Effect};
use weft_event_loop::thread::{Thread, Waker};
use weft_event_loop::timeline::Route;
use weft_sync::{Port, Queue, TaskState};

pub struct Task {
    pub arguments: Packet,
    pub function: u32,
    pub address: Address,
    /// Only a task with a signal or a timeout has this, or one of a host's.
    pub control: Option<Arc<Control>>,
}

/// Numbers and not an `Arc`, whose count would bounce between the cores with every task.
#[derive(Clone, Copy)]
pub struct Address {
    pub submitter: u32,
    pub id: u32,
}

impl Address {
    /// The way from the submitter to whichever worker takes the task. No queue has an address as low as this.
    pub fn route(self) -> Route {
        (0, u64::from(self.submitter) << 32 | u64::from(self.id))
    }
}

/// To a scheduler, all pools are one shared thing.
#[inline]
pub fn touch_pools(effect: Effect) {
    static POOLS: u8 = 0;
    schedule::touch(&POOLS, effect);
}

/// How a task ended. `outcomes.ts` mirrors this, and says what message comes with each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Returned,
    Threw,
    Aborted,
    TimedOut,
    Crashed,
    Exited,
    OutOfMemory,
}

#[derive(Default)]
pub struct Replies {
    /// The task and the ending of each message.
    pub headers: VecDeque<(u32, Ending)>,
    pub messages: Mailbag,
}

impl Queue for Replies {
    #[inline]
    fn is_empty(&self) -> bool {
        self.headers.is_empty()
    }
}

/// All workers send through the one far end of a submitter's port.
pub type ReplyPort = Port<Replies, Waker>;

pub fn submitters() -> MutexGuard<'static, FxHashMap<u32, Arc<ReplyPort>>> {
    static SUBMITTERS: LazyLock<Mutex<FxHashMap<u32, Arc<ReplyPort>>>> = LazyLock::new(Mutex::default);
    SUBMITTERS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub fn reply(port: &ReplyPort, id: u32, ending: Ending, letter: Letter) {
    // A refused letter is dropped only once the lock is free, as it may own ports.
    let mut letter = Some(letter);
    let _ = port.send(|replies| {
        replies.headers.push_back((id, ending));
        if let Some(letter) = letter.take() {
            replies.messages.push(letter);
        }
    });
}

/// The way back to a host, which has no loop to read a port. It is dropped unused if the task never runs.
pub type Callback = oneshot::Sender<(Ending, Packet)>;

pub struct Control {
    pub state: TaskState,
    pub address: Address,
    /// Names the task in its async context.
    pub serial: u64,
    pub timeout: Option<Duration>,
    /// Set before the abort that it is the cause of.
    pub timed_out: AtomicBool,
    /// Set before the task starts.
    pub thread: OnceLock<Arc<Thread>>,
    /// Whether its code has finished, was interrupted or died. An abandoned task has not.
    pub gone: AtomicBool,
    /// Set once the watchdog has an alarm for the task, and so may break into its thread.
    pub watched: OnceLock<Outsider>,
    callback: Option<Mutex<Option<Callback>>>,
}

impl Control {
    pub fn new(address: Address, timeout: Option<Duration>, callback: Option<Callback>) -> Arc<Self> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        Arc::new(Self {
            state: TaskState::default(),
            address,
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
            timeout,
            timed_out: AtomicBool::new(false),
            thread: OnceLock::new(),
            gone: AtomicBool::new(false),
            watched: OnceLock::new(),
            callback: callback.map(|callback| Mutex::new(Some(callback))),
        })
    }

    pub fn is_hosts(&self) -> bool {
        self.callback.is_some()
    }

    /// Answers a task of a host's. Only the caller that settled it may.
    pub fn call_back(&self, ending: Ending, answer: Packet) {
        let take = |callback: &Mutex<Option<_>>| callback.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.callback.as_ref().and_then(take).map(|callback: Callback| callback.send((ending, answer)));
    }

    pub fn abort_ending(&self) -> Ending {
        if self.timed_out.load(Relaxed) { Ending::TimedOut } else { Ending::Aborted }
    }

    /// Settles a task that was aborted, unless something else has.
    pub fn settle_as_aborted(&self) {
        if self.state.settle().is_none() {
            return;
        }
        if self.is_hosts() {
            return self.call_back(self.abort_ending(), Packet::of_integer(0));
        }
        let Some(port) = submitters().get(&self.address.submitter).cloned() else { return };
        Packet::of_integer(0).open(|letter| reply(&port, self.address.id, self.abort_ending(), letter));
    }
}
