//! Booting an isolate, running it to its end, and taking it down.

use std::sync::{Arc, LazyLock, OnceLock};

use deno_core::{Extension, JsRuntime, RuntimeOptions, op2, v8};
use weft_base::hot::{self, HotOp};
use weft_base::{code_cache, hooks};

use crate::thread::{ORIGIN, Outcome, Terminator, Thread};
use crate::{Limits, allocator, callbacks, census, heap_limit, memory, platform, poll, rejections, schedule};

/// What every isolate of the process is made from.
pub struct Blueprint {
    pub snapshot: &'static [u8],
    pub extensions: fn() -> Vec<Extension>,
    pub hot_ops: &'static [&'static [HotOp]],
    /// Sets V8's callbacks for the layers above this one.
    pub configure: fn(&mut v8::Isolate),
    /// Is called on each thread at each stage of its life.
    pub attend: fn(Stage, &mut v8::PinScope),
}

#[derive(Clone, Copy)]
pub enum Stage {
    /// It has no program yet.
    Booted,
    /// It is about to run its program.
    Beginning,
    /// It has run its last JavaScript.
    Stopped,
}

static BLUEPRINT: OnceLock<Blueprint> = OnceLock::new();

/// Starts V8. Call it before creating any thread that will run JavaScript.
pub fn initialize(blueprint: Blueprint) {
    BLUEPRINT.get_or_init(|| {
        LazyLock::force(&ORIGIN);
        // For short calls, V8 maps its 2 MiB of built-in code again for each isolate, page fault by page fault.
        v8::V8::set_flags_from_string("--no-short-builtin-calls --no-sparkplug-plus");
        JsRuntime::init_platform(Some(platform::create()));
        blueprint
    });
}

fn blueprint() -> &'static Blueprint {
    BLUEPRINT.get().expect("V8 is initialized before any thread starts")
}

/// The body of a JavaScript thread.
pub(crate) fn live(thread: &Arc<Thread>, limits: Limits) {
    let mut runtime = boot(thread, limits);
    allocator::note_freed();
    let Some((family, launch)) = poll::await_launch(thread) else { return take_down(thread, runtime) };
    family.adopt();
    let scheduler = schedule::scheduler().inspect(|scheduler| scheduler.enter());
    launch.environment.adopt();
    let interrupt = Terminator(runtime.v8_isolate().thread_safe_handle());
    if thread.life.begin(interrupt) {
        let state = runtime.op_state();
        deno_core::scope!(scope, runtime);
        let argument = (launch.prepare)(scope, &mut state.borrow_mut());
        (blueprint().attend)(Stage::Beginning, scope);
        hooks::call(scope, "main", &[argument]);
        (blueprint().attend)(Stage::Stopped, scope);
    } else {
        drop(launch.prepare);
    }
    // `main` never returns by itself, short of a fault in the handling of an uncaught error.
    let outcome = thread.life.end(Outcome::Exited(7));
    scheduler.inspect(|scheduler| scheduler.stopped(outcome));
    (launch.stopped)(outcome);
    if outcome != Outcome::OutOfMemory {
        deno_core::scope!(scope, runtime);
        code_cache::store_reused(scope);
    }
    take_down(thread, runtime);
    (launch.ended)(outcome);
    census::strike_off(thread);
    scheduler.inspect(|scheduler| scheduler.leave());
}

fn take_down(thread: &Thread, mut runtime: JsRuntime) {
    platform::unregister(runtime.v8_isolate());
    poll::discard_events(thread);
    drop(runtime);
    allocator::note_freed();
}

fn boot(thread: &Arc<Thread>, limits: Limits) -> JsRuntime {
    let blueprint = blueprint();
    let mut runtime = JsRuntime::new(RuntimeOptions {
        startup_snapshot: Some(blueprint.snapshot),
        extensions: (blueprint.extensions)(),
        skip_op_registration: true,
        create_params: Some(create_params(limits)),
        ..RuntimeOptions::default()
    });
    let isolate = runtime.v8_isolate();
    limit_stack(isolate, limits.stack);
    platform::register(isolate, thread);
    heap_limit::install(isolate);
    callbacks::install(isolate);
    rejections::install(isolate);
    memory::install(isolate);
    (blueprint.configure)(isolate);
    {
        deno_core::scope!(scope, runtime);
        hooks::adopt(scope).expect("the snapshot holds the hooks");
        hot::instantiate(scope, blueprint.hot_ops).and_then(|ops| hooks::call(scope, "adoptHotOps", &[ops.into()]));
        hooks::call(scope, "booted", &[]);
        (blueprint.attend)(Stage::Booted, scope);
    }
    runtime
}

/// The limit in `CreateParams` does not survive the isolate's initialization.
fn limit_stack(isolate: &mut v8::Isolate, bytes: usize) {
    unsafe extern "C" {
        #[link_name = "_ZN2v87Isolate13SetStackLimitEm"]
        fn set_stack_limit(isolate: v8::UnsafeRawIsolatePtr, limit: usize);
    }
    let here = 0u8;
    // SAFETY: this is `v8::Isolate::SetStackLimit`, and the thread's stack reaches well below the limit.
    unsafe { set_stack_limit(isolate.as_raw_isolate_ptr(), (&raw const here).addr() - bytes) };
}

fn create_params(limits: Limits) -> v8::CreateParams {
    let mut params = v8::CreateParams::default().array_buffer_allocator(memory::buffer_allocator());
    if let Some(bytes) = limits.young_generation {
        params = params.set_max_young_generation_size_in_bytes(bytes);
    }
    if let Some(bytes) = limits.old_generation {
        params = params.set_max_old_generation_size_in_bytes(bytes);
    }
    if let Some(bytes) = limits.code_range {
        params = params.set_code_range_size_in_bytes(bytes);
    }
    params
}

#[op2(fast)]
pub fn op_collect_garbage(scope: &mut v8::PinScope) {
    scope.low_memory_notification();
}
