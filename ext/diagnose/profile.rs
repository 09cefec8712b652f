//! `--cpu-prof`: V8's sampling profiler on every thread, each of which writes its own file as it stops.

use std::cell::RefCell;
use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant, SystemTime};

use deno_core::serde_json::{self, Value, json};
use deno_core::v8::inspector::{self, StringBuffer, StringView, V8Inspector, V8InspectorSession};
use deno_core::v8::{self, UniquePtr};
use weft_event_loop::census;
use weft_event_loop::thread::{self, Outcome};

use crate::stack;

/// How long the end of the program waits for threads that are stuck in system calls.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(clap::Args, Clone, Default)]
#[group(id = "profile")]
pub struct Options {
    /// Write a CPU profile of each thread
    #[arg(long)]
    cpu_prof: bool,
    /// Where the profiles go [default: the working directory]
    #[arg(long, value_name = "DIR", requires = "cpu_prof")]
    cpu_prof_dir: Option<PathBuf>,
    /// The name of the main thread's profile. A worker's has its id in front
    #[arg(long, value_name = "NAME", requires = "cpu_prof")]
    cpu_prof_name: Option<String>,
    /// The time between samples [default: 1000]
    #[arg(long, value_name = "MICROSECONDS", requires = "cpu_prof", value_parser = clap::value_parser!(i32).range(1..))]
    cpu_prof_interval: Option<i32>,
}

static OPTIONS: OnceLock<Options> = OnceLock::new();
/// How many threads have a profile that is not yet written.
static UNWRITTEN: AtomicUsize = AtomicUsize::new(0);
static FAILURE: OnceLock<String> = OnceLock::new();

/// Says whether profiles were asked for.
pub fn start(options: &Options) -> io::Result<bool> {
    if options.cpu_prof {
        // The program may change its working directory.
        let directory = std::env::current_dir()?.join(options.cpu_prof_dir.clone().unwrap_or_default());
        std::fs::create_dir_all(&directory)
            .map_err(|why| io::Error::other(format!("cannot make {}: {why}", directory.display())))?;
        OPTIONS.get_or_init(|| Options { cpu_prof_dir: Some(directory), ..options.clone() });
    }
    Ok(options.cpu_prof)
}

/// Stops the threads that are still running, so that they write their profiles.
pub fn finish() -> io::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    while UNWRITTEN.load(SeqCst) > 0 {
        if Instant::now() > deadline {
            return Err(io::Error::other("a thread is stuck in a system call, and its profile is lost"));
        }
        census::threads().iter().for_each(|thread| thread.stop(Outcome::Terminated));
        std::thread::sleep(Duration::from_millis(1));
    }
    FAILURE.get().map_or(Ok(()), |why| Err(io::Error::other(why.clone())))
}

/// Keeps the inspector's latest response.
#[derive(Clone, Default)]
struct Responses(Rc<RefCell<String>>);

impl inspector::ChannelImpl for Responses {
    fn send_response(&self, _call: i32, message: UniquePtr<StringBuffer>) {
        self.0.replace(message.as_ref().map(|message| message.string().to_string()).unwrap_or_default());
    }

    fn send_notification(&self, _message: UniquePtr<StringBuffer>) {}

    fn flush_protocol_notifications(&self) {}
}

struct Client;

impl inspector::V8InspectorClientImpl for Client {}

/// The session must be dropped before its inspector.
struct Profiler {
    session: V8InspectorSession,
    responses: Responses,
    _inspector: V8Inspector,
}

impl Profiler {
    fn call(&self, method: &str, params: &Value) -> Value {
        let request = json!({ "id": 1, "method": method, "params": params }).to_string();
        self.session.dispatch_protocol_message(request.as_bytes().into());
        serde_json::from_str(&self.responses.0.take()).unwrap_or_default()
    }
}

thread_local! {
    static PROFILER: RefCell<Option<Profiler>> = const { RefCell::new(None) };
}

pub fn begin(scope: &mut v8::PinScope) {
    let Some(options) = OPTIONS.get() else { return };
    UNWRITTEN.fetch_add(1, SeqCst);
    let inspector = V8Inspector::create(scope, inspector::V8InspectorClient::new(Box::new(Client)));
    let responses = Responses::default();
    let channel = inspector::Channel::new(Box::new(responses.clone()));
    let trust = inspector::V8InspectorClientTrustLevel::FullyTrusted;
    let session = inspector.connect(1, channel, StringView::empty(), trust);
    let profiler = Profiler { session, responses, _inspector: inspector };
    profiler.call("Profiler.enable", &json!({}));
    profiler.call("Profiler.setSamplingInterval", &json!({ "interval": options.cpu_prof_interval.unwrap_or(1000) }));
    profiler.call("Profiler.start", &json!({}));
    PROFILER.set(Some(profiler));
}

pub fn end() {
    let Some((profiler, options)) = PROFILER.take().zip(OPTIONS.get()) else { return };
    let mut profile = profiler.call("Profiler.stop", &json!({}))["result"]["profile"].take();
    if let Some(nodes) = profile["nodes"].as_array_mut() {
        nodes.iter_mut().for_each(translate);
        mark_idle(nodes);
    }
    let path = options.cpu_prof_dir.clone().unwrap_or_default().join(file_name(options));
    if let Err(why) = std::fs::write(&path, profile.to_string()) {
        FAILURE.get_or_init(|| format!("cannot write {}: {why}", path.display()));
    }
    UNWRITTEN.fetch_sub(1, SeqCst);
}

/// Gives a function the place that it has in its TypeScript.
fn translate(node: &mut Value) {
    let frame = &mut node["callFrame"];
    let number = |name: &str| u32::try_from(frame[name].as_i64()?).ok();
    if let Some((url, position)) = frame["url"].as_str().zip(number("lineNumber").zip(number("columnNumber"))) {
        let (line, column) = weft_loader::source_position(&stack::path_of(url), position);
        (frame["lineNumber"], frame["columnNumber"]) = (line.into(), column.into());
    }
}

/// The loop waits inside JavaScript, which a viewer would count as work. It looks for `(idle)` under the root.
fn mark_idle(nodes: &mut [Value]) {
    let mut waits = Vec::new();
    for node in nodes.iter_mut() {
        if node["callFrame"]["functionName"] == "loopWait" && node["callFrame"]["url"] == "" {
            node["callFrame"]["functionName"] = "(idle)".into();
            waits.push(node["id"].clone());
        }
    }
    for (index, children) in nodes.iter_mut().filter_map(|node| node.get_mut("children")?.as_array_mut()).enumerate() {
        children.retain(|child| !waits.contains(child));
        if index == 0 {
            children.extend(waits.iter().cloned());
        }
    }
}

/// As Node's, with the time in seconds since 1970: `CPU.time.process.thread.cpuprofile`.
fn file_name(options: &Options) -> String {
    static TIME: OnceLock<u64> = OnceLock::new();
    let time = TIME.get_or_init(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs()));
    match (&options.cpu_prof_name, thread::with_current(|thread| thread.id())) {
        (Some(name), 0) => name.clone(),
        (Some(name), id) => format!("{id}.{name}"),
        (None, id) => format!("CPU.{time}.{}.{id}.cpuprofile", std::process::id()),
    }
}
