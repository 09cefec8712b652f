//! Starting a child, with the descriptors that it is to have.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use deno_core::serde::Deserialize;
use nix::errno::Errno;
use nix::fcntl::{F_GETFL, F_SETFL, OFlag, fcntl};

/// In `stdio`, besides descriptors. Any other negative number is for none.
const PIPE: RawFd = -1;
/// Where programs are looked for if the child has no `PATH`.
const DEFAULT_PATH: &str = "/usr/local/bin:/bin:/usr/bin";

/// By their numbers in the child.
pub type Ends = Vec<Option<OwnedFd>>;

#[derive(Deserialize)]
#[serde(crate = "deno_core::serde", rename_all = "camelCase")]
pub struct Request {
    file: String,
    /// From the name by which the child knows itself.
    args: Vec<String>,
    cwd: Option<String>,
    env_pairs: Vec<String>,
    stdio: Vec<RawFd>,
    uid: Option<u32>,
    gid: Option<u32>,
    detached: bool,
}

impl Request {
    /// Returns the parent's ends of the pipes, which never block, and all of the child's descriptors.
    /// Without `duplex`, the three standard pipes go one way.
    pub fn connect(&self, duplex: bool) -> io::Result<(Ends, Ends)> {
        let connect = |(index, &choice): (usize, &RawFd)| {
            Ok(match choice {
                PIPE => {
                    let (ours, theirs): (OwnedFd, OwnedFd) = match index {
                        0 if !duplex => io::pipe().map(|(reader, writer)| (writer.into(), reader.into()))?,
                        1 | 2 if !duplex => io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))?,
                        _ => UnixStream::pair().map(|(ours, theirs)| (ours.into(), theirs.into()))?,
                    };
                    fcntl(&ours, F_SETFL(OFlag::O_NONBLOCK))?;
                    (Some(ours), Some(theirs))
                }
                ..0 => (None, None),
                fd => {
                    // SAFETY: it is not -1, and copying a closed descriptor only fails.
                    let theirs = unsafe { BorrowedFd::borrow_raw(fd) }.try_clone_to_owned()?;
                    // Few programs expect `EAGAIN` from their standard streams.
                    if index <= 2 && fd > 2 {
                        let flags = OFlag::from_bits_retain(fcntl(&theirs, F_GETFL)?);
                        fcntl(&theirs, F_SETFL(flags - OFlag::O_NONBLOCK))?;
                    }
                    (None, Some(theirs))
                }
            })
        };
        self.stdio.iter().enumerate().map(connect).collect()
    }

    pub fn launch(&self, theirs: Ends) -> io::Result<Child> {
        let mut command = Command::new(self.program());
        if let Some((name, args)) = self.args.split_first() {
            command.arg0(name).args(args);
        }
        command.env_clear().envs(self.variables());
        if let Some(cwd) = &self.cwd {
            command.current_dir(cwd);
        }
        if let Some(uid) = self.uid {
            command.uid(uid);
        }
        if let Some(gid) = self.gid {
            command.gid(gid);
        }
        let mut theirs = theirs.into_iter();
        let mut standard = || theirs.next().flatten().map_or_else(Stdio::null, Stdio::from);
        command.stdin(standard()).stdout(standard()).stderr(standard());

        // With nothing to do before `exec`, the library starts a child without copying the parent's memory map.
        if self.detached {
            // SAFETY: `setsid` may be called between `fork` and `exec`.
            unsafe { command.pre_exec(|| Ok(nix::unistd::setsid().map(drop)?)) };
        }
        let mut plugs = Vec::new();
        for (number, end) in (3..).zip(theirs) {
            let Some(mut end) = end else { continue };
            // Neither this nor the library's own pipe may have a number that the child is about to overwrite.
            loop {
                let copy = end.try_clone()?;
                plugs.push(std::mem::replace(&mut end, copy));
                if end.as_raw_fd() as usize >= self.stdio.len() {
                    break;
                }
            }
            // SAFETY: `dup2` takes no pointer, and may be called between `fork` and `exec`.
            unsafe { command.pre_exec(move || Ok(Errno::result(libc::dup2(end.as_raw_fd(), number)).map(drop)?)) };
        }
        command.spawn().or_else(|error| match error.raw_os_error() {
            // A script without `#!`. After a real `fork`, `execvp` runs it.
            // SAFETY: the closure does nothing.
            Some(libc::ENOEXEC) => unsafe { command.pre_exec(|| Ok(())) }.spawn(),
            _ => Err(error),
        })
    }

    fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.env_pairs.iter().filter_map(|pair| pair.split_once('='))
    }

    /// The file's path, if that is plain to see. The library would `fork` in order to search the child's `PATH`.
    fn program(&self) -> PathBuf {
        let path = self.variables().find(|(name, _)| *name == "PATH").map_or(DEFAULT_PATH, |(_, value)| value);
        let searched = !self.file.contains('/') && self.uid.is_none() && self.gid.is_none();
        std::env::split_paths(path)
            .take_while(|folder| searched && folder.is_absolute())
            .map(|folder| folder.join(&self.file))
            .find(|file| nix::unistd::access(file, nix::unistd::AccessFlags::X_OK).is_ok() && file.is_file())
            .unwrap_or_else(|| self.file.clone().into())
    }
}
