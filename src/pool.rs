use std::io;
use std::marker::PhantomData;
use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use weft_clone::rust;
use weft_parallel::hosted::{self, Ending, Submitted};

use crate::runtime::{Guest, limits_with_heap};
use crate::script::absolute;
use crate::wait::block_on;
use crate::{Arguments, Error, Result, Runtime};

const MAX_SIZE: usize = 1024;

/// From [`Runtime::pool`].
#[must_use]
pub struct PoolBuilder<'a> {
    runtime: &'a Runtime,
    path: Result<String>,
    size: usize,
    max_queue: u64,
    timeout: Option<Duration>,
    heap_limit: Option<u32>,
}

impl<'a> PoolBuilder<'a> {
    pub(crate) fn new(runtime: &'a Runtime, path: &Path) -> Self {
        let size = weft_sync::spin::cores().min(MAX_SIZE);
        Self { runtime, path: absolute(path), size, max_queue: 1_000_000, timeout: None, heap_limit: None }
    }

    /// How many workers, from 1 to 1,024. The default is one for each core.
    pub fn size(self, size: usize) -> Self {
        Self { size, ..self }
    }

    /// How many calls may wait for a worker before [`Error::QueueFull`]. The default is a million.
    pub fn max_queue(self, max_queue: u64) -> Self {
        Self { max_queue, ..self }
    }

    /// How long a call may run, not counting its wait for a worker. By default there is no limit.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Limits the old generation of each worker. The default is 4,096.
    pub fn heap_limit_mib(self, mebibytes: u32) -> Self {
        Self { heap_limit: Some(mebibytes), ..self }
    }

    /// Returns at once. Each worker loads the module for its first call, which fails if that does.
    pub fn start(self) -> Result<Pool> {
        if !(1..=MAX_SIZE).contains(&self.size) {
            let why = format!("a pool has from 1 to {MAX_SIZE} workers, not {}", self.size);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, why).into());
        }
        let guest = self.runtime.admit(limits_with_heap(self.heap_limit), None);
        let workers = hosted::Pool::start(guest.family.clone(), &self.path?, self.size, self.max_queue);
        Ok(Pool { workers: workers.map_err(io::Error::other)?, timeout: self.timeout, _guest: guest })
    }
}

/// Workers that call the exports of one module. Any number of threads and tasks can use it at once.
///
/// A worker that dies is replaced. Dropping the pool terminates the workers, and joins their threads.
pub struct Pool {
    /// Dropped first, as the guest waits for them.
    workers: hosted::Pool,
    timeout: Option<Duration>,
    _guest: Guest,
}

impl Pool {
    /// Queues a call of the export `name`, at once. If that returns a promise, the result is what it settles with.
    pub fn call<T: DeserializeOwned>(&self, name: &str, arguments: impl Arguments + Serialize) -> Call<T> {
        self.submit(name, arguments, self.timeout)
    }

    /// As [`call`](Self::call), with a timeout in place of the pool's.
    pub fn call_with_timeout<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Arguments + Serialize,
        timeout: Duration,
    ) -> Call<T> {
        self.submit(name, arguments, Some(timeout))
    }

    fn submit<T>(&self, name: &str, arguments: impl Serialize, timeout: Option<Duration>) -> Call<T> {
        let submitted = if self.workers.has_room() {
            rust::write(&(name, arguments), |letter| self.workers.submit(letter.into(), timeout)).map_err(Error::from)
        } else {
            Err(Error::QueueFull)
        };
        Call { submitted, result: PhantomData }
    }
}

/// The future of a call's result. Dropping it cancels the call, as an `AbortSignal` does in `weft:pool`.
#[must_use = "dropping this cancels the call"]
pub struct Call<T> {
    submitted: Result<Submitted>,
    result: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Call<T> {
    /// Blocks this thread for the result.
    pub fn wait(self) -> Result<T> {
        block_on(self)
    }
}

impl<T: DeserializeOwned> Future for Call<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        let submitted = self.submitted.as_mut().map_err(|error| std::mem::replace(error, Error::Stopped))?;
        let (ending, answer) = ready!(Pin::new(&mut submitted.answer).poll(context)).map_err(|_| Error::Stopped)?;
        Poll::Ready(answer.open(|letter| match ending {
            Ending::Returned => Ok(rust::read(letter)?),
            Ending::Threw => Err(Error::Thrown(rust::read(letter)?)),
            Ending::Crashed => Err(Error::Uncaught(rust::read(letter)?)),
            Ending::Exited => Err(Error::Exited(rust::read(letter)?)),
            Ending::TimedOut => Err(Error::TimedOut),
            Ending::OutOfMemory => Err(Error::OutOfMemory),
            Ending::Aborted => Err(Error::Stopped),
        }))
    }
}
