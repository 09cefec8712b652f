//! `--trace`: a timeline in Chrome's trace-event format, written as the program runs.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use deno_core::serde_json::json;
use deno_core::v8;
use rustc_hash::FxHashMap;
use weft_base::hooks;
use weft_event_loop::schedule;
use weft_event_loop::thread;
use weft_event_loop::timeline::{self, Mark, Route};

/// A task that is known only to be the callback of some source. What it turns out to be renames it.
const UNNAMED: &str = "event";

/// A slice that has begun, at `start` microseconds.
struct Open {
    name: String,
    start: f64,
}

#[derive(Default)]
struct Track {
    task: Option<Open>,
    waits: Vec<Open>,
    /// By the address of each lock, the id and name of its hold.
    holds: FxHashMap<usize, (u64, String)>,
}

struct Trace {
    path: PathBuf,
    file: BufWriter<File>,
    /// The first failure to write. Nothing is written after it.
    written: io::Result<()>,
    process: u32,
    tracks: FxHashMap<u32, Track>,
    /// The arrows of the messages that are on their way.
    in_flight: FxHashMap<Route, VecDeque<u64>>,
    last_id: u64,
}

fn trace() -> MutexGuard<'static, Option<Trace>> {
    static TRACE: Mutex<Option<Trace>> = Mutex::new(None);
    TRACE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn now() -> f64 {
    schedule::now().as_nanos() as f64 / 1e3
}

fn failure(path: &Path, why: &io::Error) -> io::Error {
    io::Error::other(format!("cannot write {}: {why}", path.display()))
}

pub fn start(path: &Path) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 18, File::create(path).map_err(|why| failure(path, &why))?);
    let process = std::process::id();
    let first = json!({ "ph": "M", "name": "process_name", "pid": process, "tid": 0, "args": { "name": "weft" } });
    let written = write!(file, "{{\"traceEvents\":[\n{first}");
    let (tracks, in_flight) = Default::default();
    *trace() = Some(Trace { path: path.into(), file, written, process, tracks, in_flight, last_id: 0 });
    timeline::install(|mark| with_own_track(|trace, id| trace.record(id, mark)));
    Ok(())
}

pub fn finish() -> io::Result<()> {
    let Some(mut trace) = trace().take() else { return Ok(()) };
    trace.tracks.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| trace.close_track(id));
    let ended = trace.written.and_then(|()| trace.file.write_all(b"\n]}\n")).and_then(|()| trace.file.flush());
    ended.map_err(|why| failure(&trace.path, &why))
}

/// Has this thread's loop report its tasks.
pub fn equip(scope: &mut v8::PinScope) {
    fn task(scope: &mut v8::PinScope, arguments: v8::FunctionCallbackArguments, _: v8::ReturnValue) {
        let name = arguments.get(0).try_cast::<v8::String>().ok().map(|name| name.to_rust_string_lossy(scope));
        with_own_track(|trace, id| trace.switch_task(id, name));
    }
    if trace().is_some() {
        v8::Function::new(scope, task).and_then(|task| hooks::call(scope, "trace", &[task.into()]));
    }
}

pub fn end_thread() {
    with_own_track(Trace::close_track);
}

fn with_own_track(use_it: impl FnOnce(&mut Trace, u32)) {
    let Some(trace) = &mut *trace() else { return };
    thread::with_current(|thread| {
        // Viewers take 0 for no thread.
        let id = if thread.is_launched() { thread.id() + 1 } else { u32::MAX >> 1 };
        if let Entry::Vacant(track) = trace.tracks.entry(id) {
            track.insert(Track::default());
            let name = if thread.is_launched() { thread.to_string() } else { "runtime".into() };
            trace.write(id, "M", "thread_name", 0.0, format_args!(",\"args\":{}", json!({ "name": name })));
        }
        use_it(trace, id);
    });
}

impl Trace {
    fn write(&mut self, track: u32, phase: &str, name: &str, time: f64, rest: std::fmt::Arguments) {
        if self.written.is_ok() {
            let (name, process) = (json!(name), self.process);
            self.written = write!(
                self.file,
                ",\n{{\"ph\":\"{phase}\",\"name\":{name},\"pid\":{process},\"tid\":{track},\"ts\":{time:.3}{rest}}}"
            );
        }
    }

    fn track(&mut self, id: u32) -> &mut Track {
        self.tracks.entry(id).or_default()
    }

    fn close(&mut self, id: u32, category: &str, Open { name, start }: Open) {
        self.write(id, "X", &name, start, format_args!(",\"cat\":\"{category}\",\"dur\":{:.3}", now() - start));
    }

    fn switch_task(&mut self, id: u32, name: Option<String>) {
        let ended = self.track(id).task.take();
        let kept_start = ended.as_ref().filter(|task| task.name == UNNAMED && name.is_some()).map(|task| task.start);
        if let Some(task) = ended.filter(|_| kept_start.is_none()) {
            self.close(id, "task", task);
        }
        self.track(id).task = name.map(|name| Open { name, start: kept_start.unwrap_or_else(now) });
    }

    /// One end of an arrow, in a slice of its own.
    fn flow(&mut self, id: u32, name: &str, phase: &str, arrow: u64) {
        let start = now();
        self.write(id, phase, "message", start, format_args!(",\"cat\":\"message\",\"id\":{arrow},\"bp\":\"e\""));
        self.close(id, "message", Open { name: name.into(), start });
    }

    /// Holds overlap in any order, so each is a slice apart from its thread's.
    fn hold(&mut self, id: u32, phase: &str, (hold, name): &(u64, String)) {
        self.write(id, phase, name, now(), format_args!(",\"cat\":\"lock\",\"id\":{hold}"));
    }

    fn record(&mut self, id: u32, mark: Mark) {
        self.last_id += 1;
        match mark {
            Mark::WaitBegan(name) => self.track(id).waits.push(Open { name, start: now() }),
            Mark::WaitEnded => self.track(id).waits.pop().map_or((), |wait| self.close(id, "wait", wait)),
            Mark::Sent(route) => {
                self.in_flight.entry(route).or_default().push_back(self.last_id);
                self.flow(id, "send", "s", self.last_id);
            }
            Mark::Received(route) => {
                let Some(mut arrows) = self.in_flight.remove(&route) else { return };
                arrows.pop_front().inspect(|&arrow| self.flow(id, "receive", "f", arrow));
                self.in_flight.extend((!arrows.is_empty()).then_some((route, arrows)));
            }
            Mark::Closed(route) => drop(self.in_flight.remove(&route)),
            Mark::Locked(lock, name) => {
                let hold = (self.last_id, thread::with_current(|thread| format!("{name} held by {thread}")));
                self.hold(id, "b", &hold);
                self.track(id).holds.insert(lock, hold);
            }
            Mark::Unlocked(lock) => self.track(id).holds.remove(&lock).map_or((), |hold| self.hold(id, "e", &hold)),
        }
    }

    /// Ends all that the thread has begun.
    fn close_track(&mut self, id: u32) {
        let Track { task, waits, holds } = std::mem::take(self.track(id));
        holds.values().for_each(|hold| self.hold(id, "e", hold));
        waits.into_iter().rev().for_each(|wait| self.close(id, "wait", wait));
        task.into_iter().for_each(|task| self.close(id, "task", task));
    }
}
