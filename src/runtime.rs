use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;
use weft_base::builtins::{self, Builtin, Mode};
use weft_clone::message::Packet;
use weft_clone::rust;
use weft_event_loop::detached::HELPERS;
use weft_event_loop::{Blueprint, Family, Limits, Stage, blocking};
use weft_host::{Host, Op, Services};

use crate::{Arguments, JsError, PoolBuilder, Result, Running, Script, extensions};

use deno_core::v8;
include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// Starts V8, unless it has started.
pub(crate) fn initialize() {
    let live = cfg!(feature = "live-builtins");
    builtins::install(&BUILTINS, if live { Mode::Live(env!("CARGO_MANIFEST_DIR")) } else { Mode::Embedded });
    weft_event_loop::initialize(Blueprint {
        snapshot: include_bytes!(concat!(env!("OUT_DIR"), "/snapshot.bin")),
        extensions: extensions::all,
        hot_ops: &[weft_event_loop::HOT_OPS, weft_clone::HOT_OPS, weft_workers::HOT_OPS],
        configure: |isolate| {
            weft_clone::configure(isolate);
            weft_loader::configure(isolate);
        },
        attend: |stage, scope| {
            if let Stage::Booted = stage {
                weft_clone::calibrate(scope);
            }
            weft_diagnose::attend(stage, scope);
        },
    });
}

/// How many [`Lease`]s exist.
static LEASES: Mutex<usize> = Mutex::new(0);

/// Keeps the threads that serve all runtimes. The last to be dropped joins them.
struct Lease(());

impl Lease {
    fn new() -> Self {
        *LEASES.lock().unwrap_or_else(PoisonError::into_inner) += 1;
        Self(())
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        // Held throughout, so that no JavaScript starts meanwhile.
        let mut leases = LEASES.lock().unwrap_or_else(PoisonError::into_inner);
        *leases -= 1;
        if *leases == 0 {
            weft_workers::dismiss_spares();
            weft_parallel::dismiss_watchdog();
            blocking::dismiss();
            HELPERS.join(|| ());
        }
    }
}

/// Runs scripts and starts pools, all of which see its ops.
///
/// What it has started may outlive it. Once all of that is dropped too, and any other runtime, every
/// thread that Weft started has been joined.
pub struct Runtime {
    services: Arc<Services>,
    _lease: Lease,
}

impl Default for Runtime {
    fn default() -> Self {
        Self::new()
    }
}

impl Runtime {
    /// A runtime with no ops.
    pub fn new() -> Self {
        Self::builder().build()
    }

    pub fn builder() -> RuntimeBuilder {
        RuntimeBuilder(Services::default())
    }

    /// Runs `script` to its end, blocking this thread, and returns its exit code.
    pub fn run(&self, script: Script) -> Result<i32> {
        self.spawn(script)?.wait()
    }

    /// Starts `script` on a thread of its own.
    pub fn spawn(&self, script: Script) -> Result<Running> {
        Running::start(self, script)
    }

    /// Describes a pool whose workers each load the module at `path`.
    pub fn pool(&self, path: impl AsRef<Path>) -> PoolBuilder<'_> {
        PoolBuilder::new(self, path.as_ref())
    }

    pub(crate) fn admit(&self, limits: Limits, data: Option<Packet>) -> Guest {
        let host = Arc::new(Host { services: self.services.clone(), data: data.into(), uncaught: OnceLock::new() });
        Guest { family: Family::new(limits, Some(host.clone())), host, _lease: Lease::new() }
    }
}

/// The threads of one script or one pool. Dropping this joins them, so its owner must have stopped the first.
pub(crate) struct Guest {
    pub family: Arc<Family>,
    pub host: Arc<Host>,
    _lease: Lease,
}

impl Drop for Guest {
    fn drop(&mut self) {
        self.family.orphans.join(|| weft_parallel::close_shared_pool(self.family.id));
    }
}

/// From [`Runtime::builder`].
#[must_use]
pub struct RuntimeBuilder(Services);

impl RuntimeBuilder {
    /// Adds a function that every thread can call, as `ops[name]` of `weft:host`. It runs on the calling thread,
    /// which nothing can interrupt meanwhile. An error or a panic is thrown there, with the code `ERR_HOST_OP`.
    pub fn op<A: Arguments + DeserializeOwned, T: Serialize, E: Display>(
        self,
        name: &str,
        body: impl Fn(A) -> std::result::Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, false, body)
    }

    /// As [`op`](Self::op), but it runs on one of the 16 threads for blocking calls, and JavaScript gets a promise.
    pub fn blocking_op<A: Arguments + DeserializeOwned, T: Serialize, E: Display>(
        self,
        name: &str,
        body: impl Fn(A) -> std::result::Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, true, body)
    }

    fn add<A: DeserializeOwned, T: Serialize, E: Display>(
        mut self,
        name: &str,
        is_blocking: bool,
        body: impl Fn(A) -> std::result::Result<T, E> + Send + Sync + 'static,
    ) -> Self {
        let own_name = name.to_owned();
        let body = Arc::new(move |arguments: Packet| {
            let arguments = arguments.open(rust::read).map_err(|why| format!("The arguments of {own_name}: {why}"))?;
            let result = body(arguments).map_err(|error| error.to_string())?;
            rust::write(&result, |letter| letter.into()).map_err(|why| format!("The result of {own_name}: {why}"))
        });
        self.0.ops.push(Op { name: name.into(), is_blocking, body });
        self
    }

    /// Has `listener` hear of an uncaught error that ends a pool's worker while it runs no call, and so has
    /// nobody else to tell. The worker is replaced.
    pub fn on_stray_error(mut self, listener: impl Fn(JsError) + Send + Sync + 'static) -> Self {
        self.0.on_stray_error = Some(Box::new(listener));
        self
    }

    pub fn build(self) -> Runtime {
        initialize();
        Runtime { services: Arc::new(self.0), _lease: Lease::new() }
    }
}

/// The default limits, but for an old generation of `mebibytes`.
pub(crate) fn limits_with_heap(mebibytes: Option<u32>) -> Limits {
    Limits::default().with_mebibytes([None, mebibytes.map(f64::from), None, None])
}
