//! The threads that run blocking calls, so that no event loop has to.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use deno_core::{ToV8, v8};
use weft_base::{Exception, Undefined, settle};
use weft_sync::spin;

use crate::thread::{Token, Waker};

const MAX_THREADS: usize = 16;

type Job = Box<dyn FnOnce() + Send>;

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
    let waker = Waker::new(token);
    let queued = submit(Box::new(move || {
        let result = job();
        UNFINISHED.fetch_sub(1, Relaxed);
        waker.complete(Box::new(|scope| settle(scope, result)));
    }));
    settle(scope, queued.map(|()| Undefined))
}

fn submit(job: Job) -> Result<(), Exception> {
    let wanted = (UNFINISHED.fetch_add(1, Relaxed) + 1).min(MAX_THREADS);
    if THREADS.load(Relaxed) < wanted {
        match std::thread::Builder::new().name("weft-blocking".into()).spawn(work) {
            Ok(_) => drop(THREADS.fetch_add(1, Relaxed)),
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
    for job in &JOBS.1 {
        let _awake = spin::Awake::begin();
        job();
    }
}
