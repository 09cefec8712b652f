//! The program's standard streams go to a file in memory, which leaves the real ones to the checker.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::os::fd::AsFd;

use nix::sys::memfd::{MFdFlags, memfd_create};
use nix::unistd::{dup2_stderr, dup2_stdin, dup2_stdout};

pub struct Console {
    out: File,
    err: File,
    captured: File,
    shows_progress: bool,
}

impl Console {
    pub fn take_over() -> io::Result<Self> {
        let out = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let err = File::from(io::stderr().as_fd().try_clone_to_owned()?);
        let captured = File::from(memfd_create(c"output", MFdFlags::MFD_CLOEXEC)?);
        // Real input could be read only once.
        dup2_stdin(File::open("/dev/null")?)?;
        dup2_stdout(&captured)?;
        dup2_stderr(&captured)?;
        Ok(Self { shows_progress: err.is_terminal(), out, err, captured })
    }

    /// What the program has printed since the last call.
    pub fn take_output(&self) -> io::Result<String> {
        let (mut file, mut output) = (&self.captured, Vec::new());
        file.rewind()?;
        file.read_to_end(&mut output)?;
        file.set_len(0)?;
        file.rewind()?;
        Ok(String::from_utf8_lossy(&output).into())
    }

    /// Replaces the line of progress, if there is a terminal to show it.
    pub fn show_progress(&self, line: &str) {
        if self.shows_progress {
            let _ = write!(&self.err, "\r\x1b[K{line}");
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.show_progress("");
        // Duplicating an open descriptor onto another cannot fail.
        let _ = (dup2_stdout(&self.out), dup2_stderr(&self.err));
    }
}
