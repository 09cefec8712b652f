//! Runs the real binary.

use std::fmt;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Only a hang takes this long, even on a loaded machine.
const TIMEOUT: Duration = Duration::from_secs(90);

/// The binary, with its output captured, and deaf to the settings of whoever runs the tests.
pub fn weft() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_weft"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    for name in ["FORCE_COLOR", "NODE_DEBUG", "NODE_NO_WARNINGS", "NODE_OPTIONS", "NODE_PATH", "NO_COLOR"] {
        command.env_remove(name);
    }
    command
}

/// How a process ended.
pub struct Ended {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    how: String,
}

impl fmt::Display for Ended {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}\n--- stdout\n{}--- stderr\n{}", self.how, self.stdout, self.stderr)
    }
}

/// Waits for `child`, and kills it if it hangs.
pub fn finish(child: Child) -> Ended {
    let pid = child.id() as libc::pid_t;
    let (done, output) = mpsc::channel();
    thread::spawn(move || done.send(child.wait_with_output().expect("the output can be read")));
    let ended = |output: Output, code, how| Ended {
        code,
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
        how,
    };
    if let Ok(output) = output.recv_timeout(TIMEOUT) {
        let status = output.status;
        return ended(output, status.code(), status.to_string());
    }
    // SAFETY: `kill` has no preconditions.
    unsafe { libc::kill(pid, libc::SIGKILL) };
    let output = output.recv_timeout(TIMEOUT).expect("no descendant of a killed process keeps its output open");
    ended(output, None, format!("killed after {TIMEOUT:?}"))
}
