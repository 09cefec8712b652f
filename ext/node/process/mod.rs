//! The op of `node:process` and `node:tty`. `ops.d.ts` lists the calls.

mod events;
mod terminal;

use std::io::IsTerminal;
use std::os::fd::{AsRawFd, BorrowedFd};

use deno_core::{OpDecl, op2, v8};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Usage, UsageWho, getrusage};
use nix::sys::stat::{Mode, umask};
use nix::sys::time::TimeValLike;
use nix::unistd;
use weft_base::{Exception, settle};
use weft_event_loop::Family;

use crate::call::{Args, Outcome, Reply, outcome, unknown};

pub use terminal::restore_terminals;

pub const OPS: &[OpDecl] = &[op_process()];

#[op2(reentrant)]
fn op_process<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] name: &str,
    a: v8::Local<'s, v8::Value>,
    b: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    let result = if name == "heap" { Ok(heap(scope)) } else { call(name, &Args { scope, values: &[a, b] }) };
    settle(scope, result)
}

fn call(name: &str, args: &Args) -> Outcome {
    let (a, b) = (args.integer(0), args.integer(1));
    let is_guest = || Family::current().host.is_some();
    match name {
        "watchSignal" if is_guest() => Ok(().into()),
        "abort" | "chdir" | "setRawMode" | "umask" if is_guest() => Err(Exception::coded(
            "TypeError",
            "ERR_EMBEDDED_UNSUPPORTED_OPERATION",
            format!("{name}() is not supported in an embedded script, as the process is its host's"),
        )),
        "write" => args.with_bytes(1, |data| outcome("write", write_whole(args.fd(0), data))),
        "cwd" => outcome("uv_cwd", std::env::current_dir().map(Reply::text)),
        "chdir" => std::env::set_current_dir(args.path(0)).map(Reply::from).map_err(|error| {
            Exception::system(error, "chdir").at(std::env::current_dir().unwrap_or_default()).at(args.path(0))
        }),
        "execPath" => outcome("readlink", std::env::current_exe().map(Reply::text)),
        "build" => {
            let argv0 = std::env::args_os().next().unwrap_or_default();
            let facts =
                [env!("CARGO_PKG_VERSION"), v8::V8::get_version(), std::env::consts::OS, std::env::consts::ARCH];
            Ok(Reply::List(facts.map(Reply::text).into_iter().chain([Reply::text(argv0)]).collect()))
        }
        "ids" => {
            let (pid, parent) = (std::process::id(), std::os::unix::process::parent_id());
            let users = [unistd::getuid(), unistd::geteuid()].map(u32::from);
            let groups = [unistd::getgid(), unistd::getegid()].map(u32::from);
            Ok(Reply::integers([[pid, parent], users, groups].concat(), false))
        }
        "groups" => {
            outcome("getgroups", unistd::getgroups().map(|all| Reply::integers(all.into_iter().map(u32::from), false)))
        }
        "umask" => Ok(Reply::Number(umask(Mode::from_bits_truncate(a as _)).bits().into())),
        "usage" => {
            let who = if args.flag(0) { UsageWho::RUSAGE_THREAD } else { UsageWho::RUSAGE_SELF };
            outcome("getrusage", getrusage(who).map(usage))
        }
        // By way of the system, a signal to oneself might come only after the loop had ended.
        "kill" if a == i64::from(std::process::id()) && events::deliver(b as _) => Ok(Reply::Number(0.0)),
        // SAFETY: `kill` takes no pointer. Unlike nix's, it can send real-time signals.
        "kill" => Ok(Reply::Number(
            Errno::result(unsafe { libc::kill(a as _, b as _) }).map_or_else(|errno| -(errno as i32), |_| 0).into(),
        )),
        "abort" => {
            restore_terminals();
            std::process::abort()
        }
        "isatty" => Ok(Reply::Bool(args.fd(0).is_terminal())),
        "windowSize" => Ok(terminal::window_size(args.fd(0))),
        "setRawMode" => outcome("setRawMode", terminal::set_raw_mode(args.fd(0), args.flag(1))),
        "watchSignal" => outcome("uv_signal_start", events::watch_signal(a as _, b as _)),
        _ => unknown(name),
    }
}

fn wait_for(fd: BorrowedFd, event: PollFlags) {
    while poll(&mut [PollFd::new(fd, event)], PollTimeout::NONE) == Err(Errno::EINTR) {}
}

/// Writes all of `data`, even if another process has made the descriptor non-blocking.
pub fn write_whole(fd: BorrowedFd, mut data: &[u8]) -> nix::Result<()> {
    // A pipe takes a long write in parts, between which another thread's output would land.
    let _stdout = (fd.as_raw_fd() == libc::STDOUT_FILENO).then(|| std::io::stdout().lock());
    let _stderr = (fd.as_raw_fd() == libc::STDERR_FILENO).then(|| std::io::stderr().lock());
    while !data.is_empty() {
        match unistd::write(fd, data) {
            Ok(count) => data = &data[count..],
            Err(Errno::EAGAIN) => wait_for(fd, PollFlags::POLLOUT),
            Err(Errno::EINTR) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

fn heap(isolate: &mut v8::Isolate) -> Reply {
    let heap = isolate.get_heap_statistics();
    Reply::integers(
        [heap.total_heap_size(), heap.used_heap_size(), heap.external_memory()].map(|size| size as u64),
        false,
    )
}

/// In the order of `process.resourceUsage()`.
fn usage(it: Usage) -> Reply {
    let times = [it.user_time(), it.system_time()].map(|time| time.num_microseconds());
    let memory = [it.max_rss(), it.shared_integral(), it.unshared_data_integral(), it.unshared_stack_integral()];
    let paging = [it.minor_page_faults(), it.major_page_faults(), it.full_swaps(), it.block_reads(), it.block_writes()];
    let messages = [it.ipc_sends(), it.ipc_receives(), it.signals()];
    let switches = [it.voluntary_context_switches(), it.involuntary_context_switches()];
    Reply::integers([&times[..], &memory, &paging, &messages, &switches].concat(), false)
}
