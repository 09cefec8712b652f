//! The threads that run blocking calls and long computations, so that no event loop has to. Each kind
//! of work has threads of its own, so that none waits in line behind another.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use deno_core::{ToV8, v8};
use rayon::{ThreadPool, ThreadPoolBuilder};
use weft_base::{Exception, Undefined, settle};
use weft_sync::spin;

use crate::detached::HELPERS;
use crate::schedule;
use crate::thread::{self, Token, Waker};

const MAX_THREADS: usize = 16;

/// `None` ends the thread that takes it.
type Job = Option<Box<dyn FnOnce() + Send>>;

static JOBS: LazyLock<(flume::Sender<Job>, flume::Receiver<Job>)> = LazyLock::new(flume::unbounded);
/// These two only size the pool. The channel alone decides who runs what.
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static THREADS: AtomicUsize = AtomicUsize::new(0);

/// The body of an op with a synchronous and an asynchronous form. With token 0, runs `job` now and
/// returns or throws its result. With a token from `offload` in `loop.ts`, runs it on the pool.
pub fn run<'s, T>(
    scope: &mut v8::PinScope<'s, '_>,
    token: Token,
    job: impl FnOnce() -> Result<T, Exception> + Send + 'static,
) -> v8::Local<'s, v8::Value>
where
    T: for<'a> ToV8<'a> + Send + 'static,
{
    if token == 0 {
        return settle(scope, job());
    }
    // Under a scheduler, nothing may come at a time of its own choosing.
    if schedule::scheduler().is_some() {
        return compute(scope, token, Effort::Slight, job);
    }
    let waker = Waker::new(token);
    let queued = submit(Some(Box::new(move || {
        let result = job();
        UNFINISHED.fetch_sub(1, Relaxed);
        waker.conclude(Box::new(|scope| settle(scope, result)));
    })));
    settle(scope, queued.map(|()| Undefined))
}

fn submit(job: Job) -> Result<(), Exception> {
    let wanted = (UNFINISHED.fetch_add(1, Relaxed) + 1).min(MAX_THREADS);
    if THREADS.load(Relaxed) < wanted {
        match HELPERS.spawn("weft-blocking", work) {
            Ok(()) => drop(THREADS.fetch_add(1, Relaxed)),
            Err(error) if THREADS.load(Relaxed) == 0 => {
                UNFINISHED.fetch_sub(1, Relaxed);
                return Err(Exception::system(error, "pthread_create"));
            }
            Err(_) => {}
        }
    }
    // The static holds a receiver, so the channel is never disconnected.
    let _ = JOBS.0.send(job);
    Ok(())
}

fn work() {
    while let Ok(Some(job)) = JOBS.1.recv() {
        let _awake = spin::Awake::begin();
        job();
    }
}

/// Has each of these threads end once its work is done. Call it only while no JavaScript runs.
pub fn dismiss() {
    (0..THREADS.swap(0, Relaxed)).for_each(|_| drop(JOBS.0.send(None)));
    for cores in [&BRIEF, &LENGTHY] {
        cores.pool.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}

/// How long a computation takes, which decides where its asynchronous form runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Less than waking another thread and being woken by it. The caller does it.
    Slight,
    /// Milliseconds, such as one step of a stream.
    Brief,
    /// As long as the program likes, such as a key derivation. Brief work never waits for it.
    Lengthy,
}

/// A rayon pool with a thread for each core, which starts at its first use.
pub struct Cores {
    name: &'static str,
    pool: Mutex<Option<Arc<ThreadPool>>>,
}

/// For [`Effort::Brief`], and the kernels of `weft:parallel`.
pub static BRIEF: Cores = Cores { name: "weft-compute", pool: Mutex::new(None) };
static LENGTHY: Cores = Cores { name: "weft-lengthy", pool: Mutex::new(None) };

impl Cores {
    pub fn pool(&self) -> Result<Arc<ThreadPool>, Exception> {
        let start = || {
            let builder = ThreadPoolBuilder::new().spawn_handler(|thread| HELPERS.spawn(self.name, || thread.run()));
            let refuse = |why| Exception::coded("Error", "ERR_WORKER_INIT_FAILED", format!("{why}"));
            builder.build().map(Arc::new).map_err(refuse)
        };
        let mut pool = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        let started = pool.take().map_or_else(start, Ok)?;
        Ok(pool.insert(started).clone())
    }
}

/// Like [`run`], for a `job` that needs only a core. It may be dropped unrun if the caller's thread stops.
pub fn compute<'s, T>(
    scope: &mut v8::PinScope<'s, '_>,
    token: Token,
    effort: Effort,
    job: impl FnOnce() -> Result<T, Exception> + Send + 'static,
) -> v8::Local<'s, v8::Value>
where
    T: for<'a> ToV8<'a> + Send + 'static,
{
    if token == 0 {
        return settle(scope, job());
    }
    let waker = Waker::new(token);
    let answer = move |result| waker.conclude(Box::new(|scope| settle(scope, result)));
    if effort == Effort::Slight || schedule::scheduler().is_some() {
        answer(job());
        return v8::undefined(scope).into();
    }
    let caller = thread::with_current(Arc::clone);
    let queued = if effort == Effort::Brief { &BRIEF } else { &LENGTHY }.pool().map(|pool| {
        pool.spawn(move || {
            let _awake = spin::Awake::begin();
            if !caller.is_stopping() {
                answer(job());
            }
        });
        Undefined
    });
    settle(scope, queued)
}
