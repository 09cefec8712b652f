//! Weft, a JavaScript runtime for multi-core work.

mod extensions;

use std::io;

use deno_core::serde::Serialize;
use deno_core::{serde_v8, v8};
use weft_base::builtins::{self, Builtin, Mode};
pub use weft_event_loop::Limits;
use weft_event_loop::thread::Launch;
pub use weft_event_loop::thread::Outcome;
use weft_event_loop::{Blueprint, Environment};

include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

/// Where a program starts.
#[derive(Serialize, Clone, Debug)]
#[serde(crate = "deno_core::serde", tag = "kind", rename_all = "camelCase")]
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

/// A program for the main thread.
#[derive(Serialize, Clone, Debug)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
pub struct Program {
    pub entry: Entry,
    /// The arguments for the program itself.
    pub args: Vec<String>,
    /// `process.execArgv`, and those of its words that are [`weft_node::Flags`].
    pub exec_argv: Vec<String>,
    pub flag_words: Vec<String>,
}

/// Starts V8, unless it has started.
fn initialize(limits: Limits) {
    let live = cfg!(feature = "live-builtins");
    builtins::install(&BUILTINS, if live { Mode::Live(env!("CARGO_MANIFEST_DIR")) } else { Mode::Embedded });
    weft_event_loop::initialize(Blueprint {
        snapshot: include_bytes!(concat!(env!("OUT_DIR"), "/snapshot.bin")),
        extensions: extensions::all,
        hot_ops: &[weft_event_loop::HOT_OPS, weft_clone::HOT_OPS, weft_workers::HOT_OPS],
        limits,
        configure: |isolate| {
            weft_clone::configure(isolate);
            weft_loader::configure(isolate);
        },
        attend: weft_diagnose::attend,
    });
}

/// Starts `program` on a new thread, and has `stopped` called once it has run its last JavaScript.
///
/// # Errors
/// If the thread cannot be created.
pub fn start(program: Program, limits: Limits, stopped: Box<dyn FnOnce(Outcome) + Send>) -> io::Result<()> {
    initialize(limits);
    let launch = Launch {
        environment: Environment::of_process(),
        prepare: Box::new(|scope, _| serde_v8::to_v8(scope, program).unwrap_or_else(|_| v8::null(scope).into())),
        stopped,
        ended: Box::new(drop),
    };
    weft_workers::start_thread(limits, "", |_| launch).map(drop).map_err(io::Error::other)
}
