//! Starting, stopping and asking after worker threads.

use std::sync::Arc;

use deno_core::serde::Deserialize;
use deno_core::{OpDecl, OpState, ToV8, op2, v8};
use rustc_hash::FxHashMap;
use weft_base::{Exception, builtins, hooks, settle};
use weft_clone::endpoints;
use weft_event_loop::census::{self, find};
use weft_event_loop::schedule::{self, Wait};
use weft_event_loop::thread::{Launch, Outcome, Token, Waker};
use weft_event_loop::{Environment, Family, Limits};

use crate::spares::{self, Booted};

pub const OPS: &[OpDecl] = &[
    op_thread_connect(),
    op_worker_idle_time(),
    op_worker_join(),
    op_worker_replenish(),
    op_worker_spawn(),
    op_worker_terminate(),
    op_worker_usage(),
];

/// V8 aborts the process when it runs out of memory mappings, of which Linux allows 65,530.
const MAX_THREADS: usize = 2048;

/// The workers that this thread started and has not joined. They end before it does.
#[derive(Default)]
struct Children(FxHashMap<u32, Booted>);

impl Drop for Children {
    fn drop(&mut self) {
        self.0.values().for_each(|(thread, _)| thread.stop(Outcome::Terminated));
        for (_, (thread, handle)) in self.0.drain() {
            schedule::has_waited(|| Wait::End(thread), None);
            drop(handle.join());
        }
    }
}

#[derive(Deserialize)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
struct Spawn {
    /// Completes, with the exit code or else `null` if the heap ran out, once the thread has ended.
    token: Token,
    name: String,
    /// The endpoints that the worker gets.
    ports: [u32; 2],
    /// Without either, the worker gets a copy of this thread's environment.
    share_env: bool,
    env: Option<Vec<(String, String)>>,
    /// In MiB, as in `resourceLimits`: the young and old generations, the code range and the stack.
    limits: Option<[Option<f64>; 4]>,
}

/// Returns the new worker's id.
#[op2(reentrant)]
fn op_worker_spawn<'s>(scope: &mut v8::PinScope<'s, '_>, #[serde] options: Spawn) -> v8::Local<'s, v8::Value> {
    let spawned = spawn(&mut deno_core::JsRuntime::op_state_from(scope).borrow_mut(), options);
    let refuse =
        |why| Exception::coded("Error", "ERR_WORKER_INIT_FAILED", format!("Worker initialization failure: {why}"));
    settle(scope, spawned.map_err(refuse))
}

/// Starts a thread of `family`. `id` is new, or else the family's own.
pub fn start_thread(
    family: Arc<Family>,
    id: u32,
    name: &str,
    limits: Limits,
    launch: Launch,
) -> Result<Booted, String> {
    if census::count() > MAX_THREADS {
        return Err(format!("{MAX_THREADS} workers are running already"));
    }
    let (thread, handle) = spares::take(limits).map_err(|error| format!("cannot create a thread: {error}"))?;
    if id > 0 {
        builtins::expect_many_threads();
    }
    thread.launch(family, id, name, launch);
    Ok((thread, handle))
}

fn spawn(state: &mut OpState, options: Spawn) -> Result<u32, String> {
    let ports = options.ports.map(endpoints::release);
    let (family, id) = (Family::current(), census::new_id());
    let limits = family.limits.with_mebibytes(options.limits.unwrap_or_default());
    let parent = Waker::new(options.token);
    let launch = Launch {
        environment: match options.env {
            Some(variables) => variables.into_iter().collect(),
            None if options.share_env => Environment::current(),
            None => Environment::current().copy(),
        },
        prepare: Box::new(move |scope, _| {
            let numbers = [id].into_iter().chain(ports.into_iter().flatten().map(endpoints::hold));
            let numbers: Vec<_> = numbers.map(|number| v8::Integer::new_from_unsigned(scope, number).into()).collect();
            v8::Array::new_with_elements(scope, &numbers).into()
        }),
        stopped: Box::new(drop),
        ended: Box::new(move |outcome| {
            parent.complete(Box::new(move |scope| match outcome {
                Outcome::Exited(code) => v8::Integer::new(scope, code).into(),
                Outcome::Terminated => v8::Integer::new(scope, 1).into(),
                Outcome::OutOfMemory => v8::null(scope).into(),
            }));
        }),
    };
    let booted = start_thread(family, id, &options.name, limits, launch)?;
    let mut children = state.try_take::<Children>().unwrap_or_default();
    children.0.insert(id, booted);
    state.put(children);
    Ok(id)
}

#[op2(fast)]
fn op_worker_replenish(#[smi] wanted: u32) {
    spares::replenish(Family::current().limits, wanted as usize);
}

#[op2(fast)]
fn op_worker_terminate(#[smi] id: u32) {
    find(id).inspect(|thread| thread.stop(Outcome::Terminated));
}

/// Waits for the last instructions of a thread that has reported its end.
#[op2(fast)]
fn op_worker_join(state: &mut OpState, #[smi] id: u32) {
    state.try_borrow_mut().and_then(|Children(children)| children.remove(&id)).map(|(_, handle)| handle.join());
}

#[op2]
#[serde]
fn op_worker_idle_time(#[smi] id: u32) -> (f64, f64) {
    find(id).map_or((0.0, 0.0), |thread| thread.idle_time())
}

/// Asks a worker, even a busy or blocked one, for its [`weft_event_loop::usage::Usage`].
#[op2(fast)]
fn op_worker_usage(#[smi] id: u32, #[smi] token: Token) {
    let asker = Waker::new(token);
    let Some(thread) = find(id) else { return };
    thread.interrupt(move |isolate| {
        let usage = weft_event_loop::usage::Usage::of(isolate);
        asker.complete(Box::new(|scope| usage.to_v8(scope).unwrap_or_else(|_| v8::null(scope).into())));
    });
}

/// Gives the endpoint `port` to the hook `threadConnected` of any running thread. Otherwise it closes.
#[op2(fast)]
fn op_thread_connect(#[smi] id: u32, #[smi] port: u32) {
    // To a program, its main thread is always 0.
    let running = find(if id == 0 { Family::current().id } else { id }).filter(|thread| !thread.is_stopping());
    let Some((endpoint, thread)) = endpoints::release(port).zip(running) else { return };
    thread.call(|scope| {
        let port = v8::Integer::new_from_unsigned(scope, endpoints::hold(endpoint));
        hooks::call(scope, "threadConnected", &[port.into()]);
    });
}
