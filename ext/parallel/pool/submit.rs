//! The side of a thread that submits tasks.

use std::cell::RefCell;
use std::collections::btree_map::{BTreeMap, Entry};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use deno_core::serde::Deserialize;
use deno_core::{JsRuntime, op2, v8};
use rustc_hash::FxHashMap;
use slab::Slab;
use weft_base::{Exception, settle};
use weft_clone::message::Packet;
use weft_clone::{endpoints, inbox};
use weft_event_loop::schedule::Effect;
use weft_event_loop::thread::{Token, Waker};
use weft_event_loop::{Environment, Family};
use weft_sync::Receipt;

use super::crew::{Plan, Pool};
use super::task::{Address, Control, ReplyPort, Task, submitters, touch_pools};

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
    /// For [`Pool::has_room`].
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
    /// Whether this is the pool of the whole program, which the first thread to open it starts.
    is_shared: bool,
    name: String,
    size: usize,
    max_queue: f64,
    limits: Option<[Option<f64>; 4]>,
    settings: String,
}

/// The pool that each family shares, by the family's id.
static SHARED: Mutex<BTreeMap<u32, Arc<Pool>>> = Mutex::new(BTreeMap::new());

/// Stops the threads of a family's shared pool. The next task for it starts another.
pub fn close_shared_pool(family: u32) {
    let pool = SHARED.lock().unwrap_or_else(PoisonError::into_inner).remove(&family);
    pool.inspect(|pool| pool.shut_down(None));
}

/// The name of each pool that this thread uses, and how many tasks wait in it.
pub fn queued_tasks() -> Vec<(String, u64)> {
    let queued = |(_, Opened { pool, .. }): (usize, &Opened)| {
        let started = pool.total(|tally| &tally.started);
        (pool.plan.name.clone(), pool.submitted.load(Relaxed).saturating_sub(started))
    };
    // An interrupt may come while it is in use.
    SUBMITTER.with(|own| Some(own.try_borrow().ok()?.as_ref()?.pools.iter().map(queued).collect())).unwrap_or_default()
}

fn open(options: Options) -> Result<Arc<Pool>, String> {
    touch_pools(Effect::Progress);
    let (Options { is_shared, name, size, max_queue, limits, settings }, family) = (options, Family::current());
    let (id, limits) = (family.id, family.limits.with_mebibytes(limits.unwrap_or_default()));
    let environment = Environment::current().copy();
    let start = || Pool::start(Plan { name, size, max_queue: max_queue as u64, limits, family, environment, settings });
    if !is_shared {
        return start();
    }
    match SHARED.lock().unwrap_or_else(PoisonError::into_inner).entry(id) {
        Entry::Occupied(pool) => Ok(pool.get().clone()),
        Entry::Vacant(place) => Ok(place.insert(start()?).clone()),
    }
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
    with(|submitter| submitter.pools.get_mut(pool as usize).map(|opened| opened.pool.has_room(&mut opened.started)))
        == Some(true)
}

/// Submits the packed arguments. A `timeout` of NaN means that the task cannot be cancelled.
#[inline]
pub fn submit(pool_number: u32, function: u32, id: u32, timeout: f64) {
    let arguments = endpoints::post(|letter| Packet::from(letter));
    with(|submitter| {
        let pool = &submitter.pools.get(pool_number as usize)?.pool;
        let address = Address { submitter: submitter.key, id };
        let control = (!timeout.is_nan()).then(|| {
            let control = Control::new(address, Duration::try_from_secs_f64(timeout / 1e3).ok(), None);
            submitter.controls.insert(id, (control.clone(), pool_number));
            control
        });
        pool.submit(Task { arguments, function, address, control });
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
        Some(submitter.pools.get(pool as usize)?.pool.cancel(&control))
    });
    dropped == Some(true)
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
