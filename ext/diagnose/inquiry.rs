//! Asking every thread what it is doing, even one that is spinning or blocked, and putting that in words.

use std::fmt::Write;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use deno_core::{JsRuntime, v8};
use weft_event_loop::atomics::AWAITED_INDEX;
use weft_event_loop::census::{self, Expected};
use weft_event_loop::thread::{Place, Thread};
use weft_parallel::Stake;

use crate::stack::{self, Frame};

/// Only a thread in a system call, or in a long call of V8's, takes longer to answer.
pub const PATIENCE: Duration = Duration::from_secs(1);
const MAX_FRAMES: usize = 20;

struct MainContext(v8::Global<v8::Context>);

/// An interrupt has no context of its own.
pub fn note_context(scope: &mut v8::PinScope) {
    let context = MainContext(v8::Global::new(scope, scope.get_current_context()));
    scope.set_slot(context);
}

/// What only the thread itself can tell.
struct Answer {
    frames: Vec<Frame>,
    heap: usize,
    ports: Vec<usize>,
    pools: Vec<(String, u64)>,
    stakes: Vec<Stake>,
    web_locks: Vec<(String, bool)>,
    awaited_index: u32,
    is_compiling: bool,
}

impl Answer {
    fn of(isolate: &mut v8::Isolate) -> Option<Self> {
        let context = isolate.get_slot().map(|MainContext(context)| context.clone())?;
        let (heap, is_compiling) =
            (isolate.get_heap_statistics().used_heap_size(), isolate.has_pending_background_tasks());
        let state = JsRuntime::op_state_from(isolate);
        v8::scope!(let scope, isolate);
        let context = v8::Local::new(scope, context);
        let scope = &mut v8::ContextScope::new(scope, context);
        Some(Self {
            frames: stack::frames(scope).take(MAX_FRAMES).collect(),
            heap,
            ports: weft_clone::endpoints::depths(),
            pools: weft_parallel::queued_tasks(),
            stakes: weft_parallel::stakes(),
            web_locks: state.try_borrow().map(|state| weft_workers::web_lock_claims(&state)).unwrap_or_default(),
            awaited_index: AWAITED_INDEX.get(),
            is_compiling,
        })
    }
}

struct Report {
    thread: Arc<Thread>,
    /// As it was before the question disturbed it.
    rest: Option<(Place, bool)>,
    answer: Option<Answer>,
}

pub struct Inquiry(Vec<Report>);

impl Inquiry {
    pub fn hold() -> Self {
        let report = |thread: Arc<Thread>| Report { rest: thread.resting_place(), thread, answer: None };
        let mut reports: Vec<_> = census::threads().into_iter().map(report).collect();
        let (sender, answers) = mpsc::channel();
        for (index, report) in reports.iter().enumerate() {
            let sender = sender.clone();
            report.thread.interrupt(move |isolate| drop(sender.send((index, Answer::of(isolate)))));
        }
        let deadline = Instant::now() + PATIENCE;
        for _ in 0..reports.len() {
            let Ok((index, answer)) = answers.recv_timeout(deadline.saturating_duration_since(Instant::now())) else {
                break;
            };
            reports[index].answer = answer;
        }
        Self(reports)
    }

    /// Whether V8 may be about to wake a thread, with WebAssembly that it has compiled.
    pub fn is_any_compiling(&self) -> bool {
        self.0.iter().any(|report| report.answer.as_ref().is_none_or(|answer| answer.is_compiling))
    }

    /// A paragraph for each thread. With `sizes`, also its heap and its queues.
    pub fn describe(&self, sizes: bool) -> String {
        let mut text = String::new();
        for report in &self.0 {
            let _ = writeln!(text, "\n{}: {}", report.thread, self.state(report));
            let Some(answer) = &report.answer else { continue };
            let facts = self.facts(report, answer).into_iter().chain(sizes.then(|| measures(answer)));
            facts.for_each(|fact| _ = writeln!(text, "  {fact}"));
            answer.frames.iter().for_each(|frame| _ = writeln!(text, "    {frame}"));
        }
        text
    }

    fn state(&self, report: &Report) -> String {
        let Some(answer) = &report.answer else { return "not answering, so in a system call or ending".into() };
        let timeout = |is_timed| if is_timed { ", with a timeout" } else { "" };
        match (report.rest, self.waits(answer, true).pop()) {
            (None, _) => "running".into(),
            (Some((Place::Loop, false)), _) => "idle".into(),
            (Some((Place::Loop, true)), _) => "idle, with a timer".into(),
            (Some((Place::Blocking, is_timed)), Some(wait)) => format!("blocked, waiting {wait}{}", timeout(is_timed)),
            (Some((_, is_timed)), _) => {
                format!("blocked in Atomics.wait on index {}{}", answer.awaited_index, timeout(is_timed))
            }
        }
    }

    fn waits(&self, answer: &Answer, blocking: bool) -> Vec<String> {
        let describe = |stake: &Stake, words: &str| {
            let holds = |answer: &Answer| answer.stakes.iter().any(|other| other.object == stake.object && other.holds);
            format!("{words} {}{}", stake.name, self.holders(holds))
        };
        let waits = answer.stakes.iter().flat_map(|stake| stake.waits.iter().map(move |wait| (stake, wait)));
        waits.filter(|(_, wait)| wait.1 == blocking).map(|(stake, wait)| describe(stake, wait.0)).collect()
    }

    fn holders(&self, holds: impl Fn(&Answer) -> bool) -> String {
        let holders = self.0.iter().filter(|report| report.answer.as_ref().is_some_and(&holds));
        let names: Vec<_> = holders.map(|report| report.thread.to_string()).collect();
        if names.is_empty() { String::new() } else { format!(", held by {}", names.join(" and ")) }
    }

    fn facts(&self, report: &Report, answer: &Answer) -> Vec<String> {
        let mut facts: Vec<_> =
            self.waits(answer, false).iter().map(|wait| format!("awaits its turn {wait}")).collect();
        facts.extend(report.thread.expects(Expected::Notification).then(|| "awaits an Atomics.waitAsync".into()));
        facts.extend(answer.stakes.iter().filter(|stake| stake.holds).map(|stake| format!("holds {}", stake.name)));
        facts.extend(answer.web_locks.iter().map(|(name, is_held)| match is_held {
            true => format!("holds Web Lock {name}"),
            false => {
                let holders = self.holders(|other| other.web_locks.contains(&(name.clone(), true)));
                format!("awaits its turn for Web Lock {name}{holders}")
            }
        }));
        facts
    }
}

fn measures(answer: &Answer) -> String {
    let mut text = format!("heap {:.1} MiB", answer.heap as f64 / f64::from(1 << 20));
    let _ = write!(text, "; {} messages queued on {} ports", answer.ports.iter().sum::<usize>(), answer.ports.len());
    answer.pools.iter().for_each(|(name, queued)| _ = write!(text, "; {queued} tasks queued in pool {name:?}"));
    for stake in answer.stakes.iter().filter(|stake| stake.queued > 0) {
        let _ = write!(text, "; {} values queued in {}", stake.queued, stake.name);
    }
    text
}

/// Describes threads that have only just been let go to sleep.
pub fn describe_once_settled() -> String {
    let deadline = Instant::now() + PATIENCE;
    while census::threads().iter().any(|thread| thread.resting_place().is_none()) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
    Inquiry::hold().describe(false)
}
