//! Running a child to its end, while the thread waits.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::Child;
use std::time::{Duration, Instant};

use deno_core::serde::Deserialize;
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

use super::launch::Request;
use super::{ending, optional};
use crate::call::Reply;

#[derive(Deserialize)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
pub struct Limits {
    /// In milliseconds. Zero for none.
    timeout: f64,
    max_buffer: f64,
    kill_signal: i32,
}

pub fn run(request: &Request, limits: &Limits, input: &[u8]) -> io::Result<Reply> {
    let (ours, theirs) = request.connect(false)?;
    let mut child = request.launch(theirs)?;
    let timeout = Duration::try_from_secs_f64(limits.timeout / 1e3).ok().filter(|timeout| !timeout.is_zero());
    let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
    let mut output = vec![Vec::new(); ours.len()];
    let mut pipes: Vec<_> = ours.into_iter().map(|end| end.map(File::from)).collect();
    let failure = exchange(&mut pipes, input, &mut output, limits.max_buffer as usize, deadline)
        .and_then(|()| await_exit(&mut child, deadline))
        .err();
    if failure.is_some() {
        // SAFETY: it takes no pointer. The child has not been reaped, so the id is still its own.
        unsafe { libc::kill(child.id() as _, limits.kill_signal) };
    }
    drop(pipes);
    let ending = ending(child.wait()?);
    let errno = optional(failure.map(|failure| -failure.raw_os_error().unwrap_or(libc::EIO)));
    let output = Reply::List(output.into_iter().map(Reply::Bytes).collect());
    Ok(Reply::List(vec![Reply::Number(child.id().into()), ending, errno, output]))
}

fn time_left(deadline: Instant) -> io::Result<Duration> {
    Ok(deadline.checked_duration_since(Instant::now()).ok_or(Errno::ETIMEDOUT)?)
}

/// Feeds the first pipe and drains the others at once, as any may fill, until all are closed.
fn exchange(
    pipes: &mut [Option<File>],
    mut input: &[u8],
    output: &mut [Vec<u8>],
    max_output: usize,
    deadline: Option<Instant>,
) -> io::Result<()> {
    let Some((writer, readers)) = pipes.split_first_mut() else { return Ok(()) };
    loop {
        if let Some(pipe) = writer {
            match pipe.write(input) {
                Ok(count) if count < input.len() => input = &input[count..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                // That was all of it, or the child wants no more.
                _ => *writer = None,
            }
        }
        for (reader, bytes) in readers.iter_mut().zip(&mut output[1..]) {
            let Some(pipe) = reader else { continue };
            // Bounded, so that a child that never pauses still meets its limits.
            match pipe.take(1 << 16).read_to_end(bytes) {
                Ok(0) => *reader = None,
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
                _ => {}
            }
        }
        if output.iter().map(Vec::len).sum::<usize>() > max_output {
            return Err(Errno::ENOBUFS.into());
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
