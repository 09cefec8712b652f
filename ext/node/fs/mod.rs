//! The op of `node:fs`. `calls.ts` lists the calls and their arguments.

pub(crate) mod descriptors;
mod files;
mod tree;
mod watch;
mod whole;

use std::fs;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs as unix;
use std::path::{Path, PathBuf};
use std::time::Duration;

use deno_core::{OpDecl, op2, v8};
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{self, Mode, UtimensatFlags};
use nix::sys::time::TimeSpec;
use nix::unistd::{self, AccessFlags};
use weft_base::settle;
use weft_event_loop::blocking;
use weft_event_loop::schedule::{self, Effect};

use crate::call::{Args, Outcome, Reply, outcome, unknown};
use descriptors::Owner;

pub const OPS: &[OpDecl] = &[op_fs()];

/// Under `weft check`, its address stands for all files, as any call may depend on any other.
static FILES: u8 = 0;

type Job = Box<dyn FnOnce() -> Outcome + Send>;

/// Makes the call `name`: now if `token` is 0, and otherwise on the pool.
#[op2(reentrant)]
fn op_fs<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    token: u32,
    #[string] name: &str,
    a: v8::Local<'s, v8::Value>,
    b: v8::Local<'s, v8::Value>,
    c: v8::Local<'s, v8::Value>,
    d: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::Value> {
    schedule::touch(&FILES, Effect::Write);
    let owner = (name == "open" && d.is_true()).then(|| Owner::of(scope));
    let args = Args { scope, values: &[a, b, c, d] };
    // Only a synchronous call may use the program's memory: another could see it shrink or move away.
    // SAFETY: each call takes one view, runs no JavaScript while it has it, and only writes bytes to it.
    let room = |index| args.view(index).map(|memory| unsafe { &mut *(memory as *mut files::Room) });
    let result = match (token, name) {
        (0, "read") => outcome("read", files::read_into(args.fd(0), room(1).unwrap_or_default(), args.integer(2))),
        (0, "write") => args.with_bytes(1, |data| outcome("write", files::write(args.fd(0), data, args.integer(2)))),
        (0, "readAvailable") => outcome("read", files::read_available(args.fd(0), room(1).unwrap_or_default())),
        (0, "readFile") => whole::read_all(&whole::Source::of(&args, args.integer(1), 0o666), args.flag(2))
            .map(|contents| whole::by_way_of(room(3), contents)),
        _ => {
            let in_use = (token != 0 && a.is_number()).then(|| descriptors::Use::of(args.fd(0).as_raw_fd()));
            let job = prepare(name, &args, owner);
            return blocking::run(scope, token, move || {
                let _in_use = in_use;
                job()
            });
        }
    };
    settle(scope, result)
}

fn job<T: Into<Reply>, E: Into<io::Error>>(
    syscall: &'static str,
    call: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Job {
    Box::new(move || outcome(syscall, call()))
}

fn on_path<T: Into<Reply>, E: Into<io::Error>>(
    syscall: &'static str,
    args: &Args,
    call: impl FnOnce(&Path) -> Result<T, E> + Send + 'static,
) -> Job {
    let path = args.path(0);
    Box::new(move || outcome(syscall, call(&path)).map_err(|error| error.at(&path)))
}

fn on_paths(
    syscall: &'static str,
    args: &Args,
    call: impl FnOnce(&Path, &Path) -> io::Result<()> + Send + 'static,
) -> Job {
    let (from, to) = (args.path(0), args.path(1));
    Box::new(move || outcome(syscall, call(&from, &to)).map_err(|error| error.at(&from).at(&to)))
}

fn time(seconds: f64) -> TimeSpec {
    let microseconds = (seconds * 1e6).round() as i64;
    TimeSpec::new(microseconds.div_euclid(1_000_000), microseconds.rem_euclid(1_000_000) * 1000)
}

fn prepare(name: &str, args: &Args, owner: Option<std::sync::Arc<Owner>>) -> Job {
    let fd = args.fd(0);
    let (b, c) = (args.integer(1), args.integer(2));
    let (first_flag, second_flag) = (args.flag(1), args.flag(2));
    let (atime, mtime) = (time(args.number(1)), time(args.number(2)));
    let (uid, gid) = (Some(b as u32), Some(c as u32));
    let mode = Mode::from_bits_truncate(b as _);
    let status = move |found: io::Result<fs::Metadata>| match found {
        Err(error) if second_flag && matches!(error.raw_os_error(), Some(libc::ENOENT | libc::ENOTDIR)) => {
            Ok(Reply::Nothing)
        }
        found => found.map(|found| files::status(&found, first_flag)),
    };
    let touch = move |links| move |path: &Path| stat::utimensat(AT_FDCWD, path, &atime, &mtime, links);
    let name_reply = move |name: PathBuf| Reply::name(name, first_flag);
    match name {
        "open" => on_path("open", args, move |path| files::open(path, b, c).map(|fd| descriptors::give(fd, owner))),
        "openHandle" => on_path("open", args, move |path| files::open(path, b, c).map(descriptors::handle)),
        "close" => job("close", move || descriptors::close(fd.as_raw_fd())),
        // The cell is emptied here, as a thread may be terminated between any two steps of its JavaScript.
        "closeHandle" => {
            // SAFETY: no JavaScript runs meanwhile, and only the one handle that is closing has the cell.
            let fd = args.view(0).map_or(-1, |cell| descriptors::take(unsafe { &mut *cell }));
            job("close", move || descriptors::close(fd))
        }
        "read" => {
            let length = args.view(1).map_or(0, <*mut [u8]>::len);
            job("read", move || files::read(fd, length, c))
        }
        "readChunk" => job("read", move || files::read(fd, b as usize, c)),
        "write" => {
            let data = args.bytes(1);
            job("write", move || files::write(fd, &data, c))
        }
        "readFile" => {
            let source = whole::Source::of(args, b, 0o666);
            Box::new(move || whole::read_all(&source, second_flag))
        }
        "writeFile" => {
            let (source, data) = (whole::Source::of(args, b, c), args.bytes(3));
            Box::new(move || whole::write_all(&source, &data))
        }
        "stat" => on_path("stat", args, move |path| status(fs::metadata(path))),
        "lstat" => on_path("lstat", args, move |path| status(fs::symlink_metadata(path))),
        "fstat" => job("fstat", move || status(files::borrow(fd).metadata())),
        "statfs" => on_path("statfs", args, move |path| files::file_system_status(path, first_flag)),
        "access" => on_path("access", args, move |path| unistd::access(path, AccessFlags::from_bits_truncate(b as _))),
        "exists" => {
            on_path("access", args, |path| io::Result::Ok(Reply::Bool(unistd::access(path, AccessFlags::F_OK).is_ok())))
        }
        "chmod" => {
            on_path("chmod", args, move |path| stat::fchmodat(AT_FDCWD, path, mode, stat::FchmodatFlags::FollowSymlink))
        }
        "fchmod" => job("fchmod", move || stat::fchmod(fd, mode)),
        "chown" => on_path("chown", args, move |path| unix::chown(path, uid, gid)),
        "lchown" => on_path("lchown", args, move |path| unix::lchown(path, uid, gid)),
        "fchown" => job("fchown", move || unix::fchown(fd, uid, gid)),
        "utime" => on_path("utime", args, touch(UtimensatFlags::FollowSymlink)),
        "lutime" => on_path("lutime", args, touch(UtimensatFlags::NoFollowSymlink)),
        "futime" => job("futime", move || stat::futimens(fd, &atime, &mtime)),
        "ftruncate" => job("ftruncate", move || unistd::ftruncate(fd, b)),
        "fsync" => job("fsync", move || unistd::fsync(fd)),
        "fdatasync" => job("fdatasync", move || files::borrow(fd).sync_data()),
        "rename" => on_paths("rename", args, |from, to| fs::rename(from, to)),
        "link" => on_paths("link", args, |from, to| fs::hard_link(from, to)),
        "symlink" => on_paths("symlink", args, |from, to| unix::symlink(from, to)),
        "copyfile" => on_paths("copyfile", args, move |from, to| files::copy(from, to, c)),
        "readlink" => on_path("readlink", args, move |path| fs::read_link(path).map(name_reply)),
        "realpath" => on_path("realpath", args, move |path| files::real_path(path).map(name_reply)),
        "unlink" => on_path("unlink", args, |path| fs::remove_file(path)),
        "rmdir" => on_path("rmdir", args, |path| fs::remove_dir(path)),
        "rm" => on_path("rm", args, tree::remove_all),
        "mkdir" if second_flag => on_path("mkdir", args, move |path| tree::make_all(path, mode)),
        "mkdir" => on_path("mkdir", args, move |path| unistd::mkdir(path, mode)),
        "mkdtemp" => on_path("mkdtemp", args, move |template| unistd::mkdtemp(template).map(name_reply)),
        "scandir" => on_path("scandir", args, move |path| tree::list(path, first_flag, second_flag)),
        "opendir" => {
            on_path("opendir", args, |path| files::open(path, libc::O_DIRECTORY.into(), 0).map(descriptors::handle))
        }
        "entries" => job("readdir", move || tree::next_entries(fd, first_flag)),
        "inotify" => job("watch", watch::start),
        "watch" => {
            let inotify = args.fd(1);
            on_path("watch", args, move |path| watch::add(inotify, path, c as u32))
        }
        "unwatch" => job("watch", move || watch::remove(fd, b as i32)),
        "sleep" => {
            let time = Duration::from_millis(args.integer(0).unsigned_abs());
            Box::new(move || {
                std::thread::sleep(time);
                Ok(().into())
            })
        }
        _ => {
            let refusal = unknown(name);
            Box::new(move || refusal)
        }
    }
}
