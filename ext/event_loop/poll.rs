//! The poll phase: waiting at the doorbell, and handing its events to `loop.ts` one by one.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use deno_core::{op2, v8};
use weft_sync::spin::Spinner;

use crate::reactor::Reactor;
use crate::schedule::{self, Wait};
use crate::thread::{self, Completion, Event, Launch, ORIGIN, Place, Thread};
use crate::{Family, allocator, timeline};

/// What `op_loop_next` returns besides tokens.
const NOTHING_TO_DO: i32 = 0;
const RAN_TASK: i32 = -1;

struct Poll {
    /// The events of this turn. Later ones wait for the next, so that timers are never starved.
    batch: VecDeque<Event>,
    /// The result of the last `Event::Done`.
    result: Option<Completion>,
    /// V8's delayed tasks, by when they are due and then by arrival.
    delayed: BTreeMap<(Instant, u64), v8::Task>,
    arrivals: u64,
    spinner: Spinner,
    /// Made when the thread first watches a descriptor.
    reactor: Option<Reactor>,
}

thread_local! {
    static POLL: RefCell<Poll> = const {
        RefCell::new(Poll {
            batch: VecDeque::new(),
            result: None,
            delayed: BTreeMap::new(),
            arrivals: 0,
            spinner: Spinner::new(),
            reactor: None,
        })
    };
}

impl Poll {
    fn wait(&mut self, thread: &Thread, timeout: Option<Duration>) {
        let mut reactor = self.reactor.as_mut().filter(|reactor| reactor.is_watching());
        let has_waited = self.batch.is_empty() && schedule::has_waited(|| Wait::Events, timeout);
        if !has_waited && timeout != Some(Duration::ZERO) && self.batch.is_empty() && !thread.doorbell.is_rung() {
            let start = Instant::now();
            let task_due = self.delayed.first_key_value().map(|(&(due, _), _)| due);
            let trim_due = (allocator::wants_trim()).then(|| start + allocator::REST);
            let deadline = [timeout.map(|timeout| start + timeout), task_due, trim_due].into_iter().flatten().min();
            thread.begin_idle(start);
            let sleep = || match &mut reactor {
                Some(reactor) => reactor.wait(&self.spinner, &thread.doorbell, start, deadline),
                None => self.spinner.wait(&thread.doorbell, start, deadline),
            };
            let waited = timeline::waiting(|| "idle".into(), || thread.rest(Place::Loop, timeout.is_some(), sleep));
            thread.end_idle(waited);
            if trim_due.is_some() && waited >= allocator::REST && !thread.doorbell.is_rung() {
                allocator::trim();
            }
        }
        if thread.doorbell.is_rung() {
            thread.doorbell.take(&mut self.batch);
            if self.batch.len() > 1 {
                Self::order_sources(&mut self.batch);
            }
        }
        if let Some(reactor) = reactor {
            reactor.take(&mut self.batch);
        }
        while let Some(task) = self.delayed.first_entry().filter(|task| task.key().0 <= Instant::now()) {
            self.batch.push_back(Event::Task(task.remove()));
        }
    }

    /// Sources that are ready together take their turns oldest first, as ports do in Node.
    fn order_sources(batch: &mut VecDeque<Event>) {
        let token = |event: &Event| if let Event::Ready(token) = event { Some(*token) } else { None };
        for run in batch.make_contiguous().chunk_by_mut(|a, b| token(a).and(token(b)).is_some()) {
            run.sort_unstable_by_key(token);
        }
    }
}

/// Sleeps until the thread has a program, or is dismissed. Other events stay for its loop.
pub(crate) fn await_launch(thread: &Thread) -> Option<(Arc<Family>, Launch)> {
    POLL.with_borrow_mut(|poll| {
        loop {
            thread.doorbell.park(None);
            thread.doorbell.take(&mut poll.batch);
            let found = poll.batch.iter().position(|event| matches!(event, Event::Launch(_)));
            if let Some(Event::Launch(launch)) = found.and_then(|index| poll.batch.remove(index)) {
                return launch.map(|launch| *launch);
            }
        }
    })
}

/// V8's tasks must not outlive their isolate.
pub(crate) fn discard_events(thread: &Thread) {
    POLL.with_borrow_mut(|poll| {
        thread.doorbell.take(&mut poll.batch);
        poll.batch.clear();
        poll.delayed.clear();
        poll.reactor = None;
    });
}

/// Calls `use_it` with the thread's reactor, which it makes if there is none.
pub(crate) fn with_reactor(use_it: impl FnOnce(&mut Reactor) -> io::Result<()>) -> io::Result<()> {
    POLL.with_borrow_mut(|poll| match &mut poll.reactor {
        Some(reactor) => use_it(reactor),
        none => use_it(none.insert(Reactor::new()?)),
    })
}

/// Waits up to `timeout` milliseconds for events, and says how many there are.
#[inline]
pub fn wait(timeout: f64) -> i32 {
    // Rounded up, so that what is not yet due is never taken to be.
    let rounded = || Duration::try_from_secs_f64(timeout / 1e3 + 1e-9).ok();
    let timeout = if timeout <= 0.0 { Some(Duration::ZERO) } else { rounded() };
    POLL.with_borrow_mut(|poll| {
        thread::with_current(|thread| poll.wait(thread, timeout));
        poll.batch.len() as i32
    })
}

/// Takes one event. Returns the token of the source that is ready, or else deals with the event.
#[op2(nofast, reentrant)]
pub fn op_loop_next(scope: &mut v8::PinScope) -> i32 {
    match POLL.with_borrow_mut(|poll| poll.batch.pop_front()) {
        Some(Event::Ready(token)) => token as i32,
        Some(Event::Done(token, result)) => {
            POLL.with_borrow_mut(|poll| poll.result = Some(result));
            token as i32
        }
        Some(Event::Task(task)) => {
            task.run();
            RAN_TASK
        }
        Some(Event::Call(job)) => {
            job(scope);
            RAN_TASK
        }
        Some(Event::DelayedTask(task, due)) => POLL.with_borrow_mut(|poll| {
            poll.arrivals += 1;
            poll.delayed.insert((due, poll.arrivals), task);
            NOTHING_TO_DO
        }),
        // V8 may have dropped the first request while it was not running JavaScript.
        Some(Event::Stop) => {
            scope.terminate_execution();
            NOTHING_TO_DO
        }
        Some(Event::Launch(_)) | None => NOTHING_TO_DO,
    }
}

/// Returns or throws the result that came with the last token.
#[op2(reentrant)]
pub fn op_loop_result<'s>(scope: &mut v8::PinScope<'s, '_>) -> v8::Local<'s, v8::Value> {
    match POLL.with_borrow_mut(|poll| poll.result.take()) {
        Some(result) => result(scope),
        None => v8::undefined(scope).into(),
    }
}

/// Whether V8 is compiling WebAssembly, and will post a task when it has finished.
#[op2(fast)]
pub fn op_loop_background_work(scope: &mut v8::PinScope) -> bool {
    scope.has_pending_background_tasks()
}

/// Milliseconds since the process started.
#[op2(fast)]
pub fn op_now() -> f64 {
    schedule::now().as_nanos() as f64 / 1e6
}

/// When the process started, in milliseconds since 1970.
#[op2(fast)]
pub fn op_time_origin() -> f64 {
    static EPOCH_OFFSET: std::sync::LazyLock<Duration> = std::sync::LazyLock::new(|| {
        (SystemTime::now() - ORIGIN.elapsed()).duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
    });
    // Virtual time starts with 2030.
    schedule::scheduler().map_or_else(|| EPOCH_OFFSET.as_micros() as f64 / 1e3, |_| 1_893_456_000_000.0)
}
