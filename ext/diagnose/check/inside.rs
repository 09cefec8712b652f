//! The functions through which `inside.ts` reaches the scheduler. They are no ops, which every thread would pay for.

use deno_core::v8::{self, FunctionCallbackArguments as Arguments, PinScope, ReturnValue};
use weft_base::{Fields, hooks};
use weft_event_loop::atomics::AWAITED_INDEX;
use weft_event_loop::schedule;
use weft_event_loop::thread::{self, Waker};

use super::atomics;
use super::run::RUNNER;
use crate::stack;

/// Has this thread's JavaScript submit to the scheduler, if there is one.
pub fn equip(scope: &mut PinScope) -> Option<()> {
    schedule::scheduler()?;
    let scheduler = v8::Object::new(scope);
    macro_rules! define {
        ($($function:ident),+) => {$(
            let function = v8::Function::new(scope, $function)?;
            scheduler.define(scope, stringify!($function), function);
        )+};
    }
    define!(step, rename, locate, access, wait, enlist, withdraw, notify);
    hooks::call(scope, "check", &[scheduler.into()]).map(drop)
}

fn number(arguments: &Arguments, index: i32) -> f64 {
    arguments.get(index).try_cast::<v8::Number>().map_or(0.0, |number| number.value())
}

fn step(scope: &mut PinScope, arguments: Arguments, mut result: ReturnValue) {
    let is_stopping = || thread::with_current(|thread| thread.is_stopping());
    RUNNER.step(arguments.get(0).to_rust_string_lossy(scope), || stack::frames(scope).next().map(|frame| frame.site()));
    result.set_bool(is_stopping());
}

fn rename(scope: &mut PinScope, arguments: Arguments, _: ReturnValue) {
    let operation = arguments.get(0).to_rust_string_lossy(scope);
    RUNNER.describe(|line| line.rename(operation));
}

fn locate(_: &mut PinScope, arguments: Arguments, mut result: ReturnValue) {
    let view = arguments.get(0).try_cast::<v8::TypedArray>().ok();
    let shared = view.filter(|view| view.get_backing_store().is_some_and(|store| store.is_shared()));
    result.set_double(shared.map_or(0, |view| view.data().addr()) as f64);
}

fn access(scope: &mut PinScope, arguments: Arguments, _: ReturnValue) {
    atomics::touch_memory(number(&arguments, 0) as usize, number(&arguments, 1) as usize, arguments.get(2).is_true());
    let detail = arguments.get(3).to_rust_string_lossy(scope);
    RUNNER.describe(|line| line.detail = detail);
}

fn wait(scope: &mut PinScope, arguments: Arguments, mut result: ReturnValue) {
    let now = || schedule::now().as_secs_f64() * 1e3;
    let (address, timeout) = (number(&arguments, 0) as usize, number(&arguments, 2));
    let Ok(take_interrupts) = arguments.get(3).try_cast::<v8::Function>() else { return };
    let left = timeout.is_finite().then(|| now() + timeout).map(|deadline| move || deadline - now());
    let left = || left.as_ref().map_or(f64::INFINITY, |left| left());
    AWAITED_INDEX.set(number(&arguments, 1) as u32);
    atomics::enlist(address, Waker::BLOCKING);
    while atomics::is_listed(address, Waker::BLOCKING) && left() > 1e-6 {
        thread::block(left());
        if take_interrupts.call(scope, v8::undefined(scope).into(), &[]).is_none() {
            break;
        }
    }
    let has_timed_out = atomics::withdraw(address, Waker::BLOCKING);
    RUNNER.describe(|line| line.detail = if has_timed_out { "times out" } else { "wakes" }.into());
    result.set_bool(!has_timed_out);
}

fn enlist(_: &mut PinScope, arguments: Arguments, _: ReturnValue) {
    atomics::enlist(number(&arguments, 0) as usize, number(&arguments, 1) as u32);
}

fn withdraw(_: &mut PinScope, arguments: Arguments, mut result: ReturnValue) {
    result.set_bool(atomics::withdraw(number(&arguments, 0) as usize, number(&arguments, 1) as u32));
}

fn notify(_: &mut PinScope, arguments: Arguments, mut result: ReturnValue) {
    result.set_uint32(atomics::notify(number(&arguments, 0) as usize, number(&arguments, 1) as usize) as u32);
}
