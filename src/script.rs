use std::io;
use std::path::Path;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use deno_core::futures::channel::oneshot;
use deno_core::{serde_v8, v8};
use serde::Serialize;
use weft_clone::message::Packet;
use weft_clone::rust;
use weft_event_loop::thread::{Launch, Outcome, Thread};
use weft_event_loop::{Environment, Family};

use crate::runtime::{Guest, limits_with_heap};
use crate::wait::block_on;
use crate::{Error, Result, Runtime};

/// Where a program starts. `entry.ts` mirrors this.
#[derive(Serialize, Clone)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Entry {
    File {
        path: String,
    },
    /// `name` is what stack traces call the source. With `print`, its value is printed.
    Eval {
        source: String,
        name: String,
        print: bool,
    },
}

/// What a main thread is started with. `boot.ts` mirrors this.
#[derive(Serialize, Clone)]
#[serde(rename_all = "camelCase")]
pub struct Program {
    pub entry: Entry,
    /// The arguments for the program itself.
    pub args: Vec<String>,
    /// `process.execArgv`, and those of its words that are [`weft_node::Flags`].
    pub exec_argv: Vec<String>,
    pub flag_words: Vec<String>,
}

impl Program {
    /// Starts the main thread of `family`, and has `stopped` called once that has run its last JavaScript.
    pub(crate) fn start(
        self,
        family: &Arc<Family>,
        stopped: Box<dyn FnOnce(Outcome) + Send>,
    ) -> io::Result<Arc<Thread>> {
        let launch = Launch {
            environment: Environment::of_process(),
            prepare: Box::new(|scope, _| serde_v8::to_v8(scope, self).unwrap_or_else(|_| v8::null(scope).into())),
            stopped,
            ended: Box::new(drop),
        };
        let started = weft_workers::start_thread(family.clone(), family.id, "", family.limits, launch);
        let (thread, handle) = started.map_err(io::Error::other)?;
        family.orphans.keep(handle);
        Ok(thread)
    }
}

/// A program for [`Runtime::run`]: an ES module, CommonJS or TypeScript, as on the command line.
#[must_use]
pub struct Script {
    /// A mistake in describing the script is reported when it is run.
    entry: Result<Entry>,
    args: Vec<String>,
    data: Result<Option<Packet>>,
    heap_limit: Option<u32>,
}

/// `path`, made absolute, as the text that JavaScript knows it by.
pub(crate) fn absolute(path: &Path) -> Result<String> {
    let refuse = |path| io::Error::new(io::ErrorKind::InvalidFilename, format!("{path:?} is not UTF-8"));
    Ok(std::path::absolute(path)?.into_os_string().into_string().map_err(refuse)?)
}

impl Script {
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::new(absolute(path.as_ref()).map(|path| Entry::File { path }))
    }

    /// JavaScript, as for `weft -e`. Its imports are found from the working directory.
    pub fn source(source: impl Into<String>) -> Self {
        Self::new(Ok(Entry::Eval { source: source.into(), name: "[eval]".into(), print: false }))
    }

    fn new(entry: Result<Entry>) -> Self {
        Self { entry, args: Vec::new(), data: Ok(None), heap_limit: None }
    }

    /// The end of `process.argv`.
    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// What the script's main thread imports as `data` from `weft:host`.
    pub fn data(self, value: &(impl Serialize + ?Sized)) -> Self {
        Self { data: rust::write(value, |letter| Some(letter.into())).map_err(Error::from), ..self }
    }

    /// Limits the old generation of each of the script's threads. The default is 4,096.
    pub fn heap_limit_mib(self, mebibytes: u32) -> Self {
        Self { heap_limit: Some(mebibytes), ..self }
    }
}

/// A script that was started, and the future of its exit code. Dropping it terminates the script, and joins its threads.
#[must_use = "dropping this terminates the script"]
pub struct Running {
    thread: Arc<Thread>,
    outcome: oneshot::Receiver<Outcome>,
    guest: Guest,
}

impl Running {
    pub(crate) fn start(runtime: &Runtime, Script { entry, args, data, heap_limit }: Script) -> Result<Self> {
        let program = Program { entry: entry?, args, exec_argv: Vec::new(), flag_words: Vec::new() };
        let guest = runtime.admit(limits_with_heap(heap_limit), data?);
        let (sender, outcome) = oneshot::channel();
        let host = guest.host.clone();
        let stopped = move |outcome: Outcome| {
            // A port in data that the script never imported must close, or its other end would wait for ever.
            drop(host.take_data());
            let _ = sender.send(outcome);
        };
        let thread = program.start(&guest.family, Box::new(stopped))?;
        Ok(Self { thread, outcome, guest })
    }

    /// Ends the script wherever it is, with [`Error::Stopped`].
    pub fn terminate(&self) {
        self.thread.stop(Outcome::Terminated);
    }

    /// Blocks this thread for the exit code.
    pub fn wait(self) -> Result<i32> {
        block_on(self)
    }
}

impl Future for Running {
    type Output = Result<i32>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<i32>> {
        let outcome = ready!(Pin::new(&mut self.outcome).poll(context));
        Poll::Ready(match (outcome, self.guest.host.uncaught.get()) {
            (_, Some(error)) => Err(Error::Uncaught(error.clone())),
            (Ok(Outcome::Exited(code)), _) => Ok(code),
            (Ok(Outcome::OutOfMemory), _) => Err(Error::OutOfMemory),
            (Ok(Outcome::Terminated) | Err(_), _) => Err(Error::Stopped),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.terminate();
    }
}
