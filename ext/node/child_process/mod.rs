//! The op of `node:child_process`: running a child to its end.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use deno_core::serde::Deserialize;
use deno_core::{OpDecl, op2, v8};
use nix::errno::Errno;
use nix::fcntl::{F_SETFL, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use weft_base::settle;

use crate::call::{Args, Reply, outcome};

pub const OPS: &[OpDecl] = &[op_spawn_sync()];

/// In `stdio`, besides descriptors.
const PIPE: i32 = -1;

#[derive(Deserialize)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
struct Request {
    file: String,
    argv0: String,
    args: Vec<String>,
    cwd: Option<String>,
    env: Vec<(String, String)>,
    stdio: [i32; 3],
    uid: Option<u32>,
    gid: Option<u32>,
    detached: bool,
    /// In milliseconds. Zero for none.
    timeout: f64,
    max_buffer: f64,
    kill_signal: i32,
}

/// `ops.d.ts` describes the result.
#[op2(reentrant)]
fn op_spawn_sync<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[serde] request: Request,
    input: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    let result = Args { scope, values: &[input] }.with_bytes(0, |input| run(&request, input));
    settle(scope, outcome("spawnSync", result))
}

fn connect(choice: i32) -> io::Result<Stdio> {
    Ok(match choice {
        PIPE => Stdio::piped(),
        ..0 => Stdio::null(),
        // SAFETY: it is not -1, and copying a closed descriptor only fails.
        fd => unsafe { BorrowedFd::borrow_raw(fd) }.try_clone_to_owned()?.into(),
    })
}

fn spawn(request: &Request) -> io::Result<Child> {
    let mut command = Command::new(&request.file);
    command.arg0(&request.argv0).args(&request.args).env_clear().envs(request.env.iter().cloned());
    command.stdin(connect(request.stdio[0])?).stdout(connect(request.stdio[1])?).stderr(connect(request.stdio[2])?);
    if let Some(cwd) = &request.cwd {
        command.current_dir(cwd);
    }
    if let Some(uid) = request.uid {
        command.uid(uid);
    }
    if let Some(gid) = request.gid {
        command.gid(gid);
    }
    if request.detached {
        // SAFETY: `setsid` may be called between `fork` and `exec`.
        unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) };
    }
    command.spawn()
}

fn run(request: &Request, input: &[u8]) -> io::Result<Reply> {
    let mut child = spawn(request)?;
    let timeout = Duration::try_from_secs_f64(request.timeout / 1e3).ok().filter(|timeout| !timeout.is_zero());
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut output = [Vec::new(), Vec::new()];
    let failure = exchange(&mut child, input, &mut output, request.max_buffer as usize, deadline)
        .and_then(|()| await_exit(&mut child, deadline))
        .err();
    if failure.is_some() {
        // SAFETY: it takes no pointer. The child has not been reaped, so the id is still its own.
        unsafe { libc::kill(child.id() as _, request.kill_signal) };
    }
    let status = child.wait()?;
    let errno = failure.map(|failure| -failure.raw_os_error().unwrap_or(libc::EIO));
    let numbers = [Some(child.id() as i32), status.code(), status.signal(), errno];
    let numbers = numbers.map(|number| number.map_or(Reply::Nothing, |number| Reply::Number(number.into())));
    Ok(Reply::List(numbers.into_iter().chain(output.map(Reply::Bytes)).collect()))
}

fn time_left(deadline: Instant) -> io::Result<Duration> {
    Ok(deadline.checked_duration_since(Instant::now()).ok_or(Errno::ETIMEDOUT)?)
}

/// Feeds the child and drains it at once, as either pipe may fill, until it has closed them all.
fn exchange(
    child: &mut Child,
    mut input: &[u8],
    output: &mut [Vec<u8>; 2],
    max_output: usize,
    deadline: Option<Instant>,
) -> io::Result<()> {
    let ends = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut readers = ends.map(|end| end.map(File::from));
    let mut writer = child.stdin.take().map(|end| File::from(OwnedFd::from(end)));
    for pipe in readers.iter().chain([&writer]).flatten() {
        fcntl(pipe, F_SETFL(OFlag::O_NONBLOCK))?;
    }
    loop {
        if let Some(pipe) = &mut writer {
            match pipe.write(input) {
                Ok(count) if count < input.len() => input = &input[count..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                // That was all of it, or the child wants no more.
                _ => writer = None,
            }
        }
        for (index, reader) in readers.iter_mut().enumerate() {
            let Some(pipe) = reader else { continue };
            // Bounded, so that a child that never pauses still meets its limits.
            match pipe.take(1 << 16).read_to_end(&mut output[index]) {
                Ok(0) => *reader = None,
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
            if output[0].len() + output[1].len() > max_output {
                return Err(Errno::ENOBUFS.into());
            }
        }
        let readable = readers.iter().flatten().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLIN));
        let writable = writer.iter().map(|pipe| PollFd::new(pipe.as_fd(), PollFlags::POLLOUT));
        let mut awaited: Vec<_> = readable.chain(writable).collect();
        if awaited.is_empty() {
            return Ok(());
        }
        let left = deadline.map(time_left).transpose()?.map(|left| left + Duration::from_millis(1));
        match poll(&mut awaited, left.map_or(PollTimeout::NONE, |left| left.try_into().unwrap_or(PollTimeout::MAX))) {
            Ok(_) | Err(Errno::EINTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
}

/// Fails if the child is still running at the deadline.
fn await_exit(child: &mut Child, deadline: Option<Instant>) -> io::Result<()> {
    let Some(deadline) = deadline else { return Ok(()) };
    let mut pause = Duration::from_micros(50);
    while child.try_wait()?.is_none() {
        std::thread::sleep(pause.min(time_left(deadline)?));
        pause = (pause * 2).min(Duration::from_millis(20));
    }
    Ok(())
}
