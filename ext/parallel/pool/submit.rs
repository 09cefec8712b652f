//! The side of a thread that submits tasks.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use deno_core::serde::Deserialize;
use deno_core::{JsRuntime, op2, v8};
use rustc_hash::FxHashMap;
use slab::Slab;
use weft_base::{Exception, settle};
use weft_clone::message::Packet;
use weft_clone::{endpoints, inbox};
use weft_event_loop::Limits;
use weft_event_loop::schedule::Effect;
use weft_event_loop::thread::{Token, Waker};
use weft_event_loop::timeline::{self, Mark};
use weft_sync::{Cancelled, Receipt, TaskState};

use super::crew::Pool;
use super::task::{Address, Control, ReplyPort, Task, submitters, touch_pools};
use super::{watchdog, worker};

struct Submitter {
    key: u32,
    replies: ReplyPort,
    pools: Slab<Opened>,
    /// Of the tasks that can be cancelled, by id, each with its pool.
    controls: FxHashMap<u32, (Arc<Control>, u32)>,
}

struct Opened {
    pool: Arc<Pool>,
    is_shared: bool,
    /// How many tasks had started when last counted. Counting reads every worker's cache line.
    started: u64,
}

thread_local! {
    static SUBMITTER: RefCell<Option<Submitter>> = const { RefCell::new(None) };
}

#[inline(always)]
fn with<T>(use_it: impl FnOnce(&mut Submitter) -> Option<T>) -> Option<T> {
    SUBMITTER.with_borrow_mut(|submitter| use_it(submitter.as_mut()?))
}

/// Ends the thread's own pools along with its isolate. Its tasks on the shared one are skipped.
struct ThreadState;

impl Drop for ThreadState {
    fn drop(&mut self) {
        let Some(Submitter { key, pools, .. }) = SUBMITTER.take() else { return };
        touch_pools(Effect::Progress);
        submitters().remove(&key);
        pools.iter().filter(|(_, opened)| !opened.is_shared).for_each(|(_, opened)| opened.pool.shut_down(None));
    }
}

fn new_submitter() -> Submitter {
    static NEXT_KEY: AtomicU32 = AtomicU32::new(0);
    let (key, (replies, far_end)) = (NEXT_KEY.fetch_add(1, Relaxed), ReplyPort::pair());
    submitters().insert(key, far_end.into());
    Submitter { key, replies, pools: Slab::new(), controls: FxHashMap::default() }
}

#[derive(Deserialize)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
struct Options {
    /// Whether this is the process-wide pool, which the first thread to open it starts.
    is_shared: bool,
    name: String,
    size: usize,
    max_queue: f64,
    limits: Option<[Option<f64>; 4]>,
    settings: String,
}

static SHARED: Mutex<Option<Arc<Pool>>> = Mutex::new(None);

/// Stops the process-wide pool's threads. The next task for it starts another.
pub fn close_shared_pool() {
    let pool = SHARED.lock().unwrap_or_else(PoisonError::into_inner).take();
    pool.inspect(|pool| pool.shut_down(None));
}

/// The name of each pool that this thread uses, and how many tasks wait in it.
pub fn queued_tasks() -> Vec<(String, u64)> {
    let queued = |(_, Opened { pool, .. }): (usize, &Opened)| {
        let started = pool.total(|tally| &tally.started);
        (pool.name.clone(), pool.submitted.load(Relaxed).saturating_sub(started))
    };
    // An interrupt may come while it is in use.
    SUBMITTER.with(|own| Some(own.try_borrow().ok()?.as_ref()?.pools.iter().map(queued).collect())).unwrap_or_default()
}

fn open(options: Options) -> Result<Arc<Pool>, String> {
    touch_pools(Effect::Progress);
    let limits = Limits::of_process().with_mebibytes(options.limits.unwrap_or_default());
    let start = || Pool::start(options.name, options.size, options.max_queue as u64, limits, options.settings);
    if !options.is_shared {
        return start();
    }
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = shared.clone().map_or_else(start, Ok)?;
    Ok(shared.insert(pool).clone())
}

/// Returns the pool's number on this thread.
#[op2(reentrant)]
pub fn op_pool_open<'s>(scope: &mut v8::PinScope<'s, '_>, #[serde] options: Options) -> v8::Local<'s, v8::Value> {
    let is_shared = options.is_shared;
    let opened = open(options).map(|pool| {
        SUBMITTER.with_borrow_mut(|submitter| {
            let submitter = submitter.get_or_insert_with(|| {
                JsRuntime::op_state_from(scope).borrow_mut().put(ThreadState);
                new_submitter()
            });
            submitter.pools.insert(Opened { pool, is_shared, started: 0 }) as u32
        })
    });
    settle(scope, opened.map_err(|why| Exception::coded("Error", "ERR_WORKER_INIT_FAILED", why)))
}

/// Has the source `token` run when there are replies, which may be now.
pub fn listen(token: Token) {
    with(|submitter| {
        submitter.replies.listen(Some(Waker::new(token)));
        Some(())
    });
}

#[inline]
pub fn has_room(pool: u32) -> bool {
    let room = with(|submitter| {
        let Opened { pool, started, .. } = submitter.pools.get_mut(pool as usize)?;
        let has_room = |started: u64| pool.submitted.load(Relaxed).saturating_sub(started) < pool.max_queue;
        if !has_room(*started) {
            *started = pool.total(|tally| &tally.started);
        }
        Some(has_room(*started))
    });
    room == Some(true)
}

/// Submits the packed arguments. A `timeout` of NaN means that the task cannot be cancelled.
#[inline]
pub fn submit(pool_number: u32, function: u32, id: u32, timeout: f64) {
    static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
    let arguments = endpoints::post(|letter| Packet::from(letter));
    with(|submitter| {
        let pool = &submitter.pools.get(pool_number as usize)?.pool;
        let address = Address { submitter: submitter.key, id };
        let control = (!timeout.is_nan()).then(|| {
            let control = Arc::new(Control {
                state: TaskState::default(),
                address,
                serial: NEXT_SERIAL.fetch_add(1, Relaxed),
                timeout: Duration::try_from_secs_f64(timeout / 1e3).ok(),
                timed_out: AtomicBool::new(false),
                thread: OnceLock::new(),
                gone: AtomicBool::new(false),
                watched: OnceLock::new(),
            });
            submitter.controls.insert(id, (control.clone(), pool_number));
            control
        });
        touch_pools(Effect::Progress);
        timeline::mark(|| Mark::Sent(address.route()));
        pool.submitted.fetch_add(1, Relaxed);
        worker::with_seat_in(pool, |seat| pool.scheduler.submit(Task { arguments, function, address, control }, seat));
        Some(())
    });
}

/// Moves the next reply to the inbox, and returns `(id * 8 + ending) * 4 + status`, or else zero.
#[inline]
pub fn next_reply() -> f64 {
    let reply = with(|submitter| {
        let Receipt::Messages(replies) = submitter.replies.receive() else { return None };
        let (id, ending) = replies.headers.pop_front()?;
        if !submitter.controls.is_empty() {
            submitter.controls.remove(&id);
        }
        Some((u64::from(id) * 8 + ending as u64) * 4 + replies.messages.pop(inbox::put) as u64)
    });
    reply.unwrap_or(0) as f64
}

/// True if the task had not started. Otherwise its reply is still to come.
pub fn cancel(id: u32) -> bool {
    let dropped = with(|submitter| {
        let (control, pool) = submitter.controls.remove(&id)?;
        touch_pools(Effect::Progress);
        match control.state.cancel() {
            Cancelled::Queued => {
                timeline::mark(|| Mark::Closed(control.address.route()));
                return Some(submitter.pools.get(pool as usize)?.pool.submitted.fetch_sub(1, Relaxed));
            }
            Cancelled::Running => watchdog::grant_grace(&control),
            Cancelled::TooLate => {}
        }
        None
    });
    dropped.is_some()
}

/// Stops the threads of a pool of this thread's own, and has the source `token` run when they have ended.
pub fn shut_down(pool: u32, token: Token) {
    if let Some(opened) = with(|submitter| submitter.pools.try_remove(pool as usize)) {
        touch_pools(Effect::Progress);
        opened.pool.shut_down(Some(Waker::new(token)));
    }
}

/// How many tasks failed, completed, started and were submitted, and each thread's `op_idle_time`.
type Stats = ([f64; 4], Vec<(f64, f64)>);

#[op2]
#[serde]
pub fn op_pool_stats(#[smi] pool: u32) -> Option<Stats> {
    with(|submitter| {
        let pool = &submitter.pools.get(pool as usize)?.pool;
        touch_pools(Effect::Read);
        // In this order, no count that is read later can be behind one read earlier.
        let (failed, completed) = (pool.total(|tally| &tally.failed), pool.total(|tally| &tally.completed));
        let counts = [failed, completed, pool.total(|tally| &tally.started), pool.submitted.load(Relaxed)];
        Some((
            counts.map(|count| count as f64),
            pool.roster.threads().iter().map(|thread| thread.idle_time()).collect(),
        ))
    })
}
