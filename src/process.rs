//! Running a program that has the process to itself, for the command line. Unlike the rest of the
//! library, this prints, handles signals and leaves its threads running.

use std::io;

pub use weft_diagnose::Options as Diagnosis;
pub use weft_diagnose::check::Options as Search;
use weft_diagnose::check::Subject;
use weft_event_loop::Family;
use weft_event_loop::thread::Outcome;
pub use weft_node::Flags;

use crate::runtime::{initialize, limits_with_heap};
pub use crate::script::{Entry, Program};

/// Node's exit code for an abort.
const ABORTED: i32 = 134;

/// Sets the process up for Weft, calls `main`, and exits with its code.
pub fn own(main: impl FnOnce() -> io::Result<i32>) -> ! {
    weft_event_loop::allocator::keep_freed_memory();
    // A write past the limit on file size then fails with `EFBIG`. Children would inherit `SIG_IGN`.
    extern "C" fn ignore(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, ignore as *const () as libc::sighandler_t) };
    // What the process inherited beyond the standard three is kept from its children, as all that it opens is.
    // SAFETY: it takes no pointer, and with this flag closes nothing.
    unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    let code = main().unwrap_or_else(|error| {
        eprintln!("weft: {error}");
        1
    });
    weft_node::restore_terminals();
    // SAFETY: `_exit` has no preconditions. Unlike `exit`, it runs no destructor under the feet of
    // threads that are still running. All output was written unbuffered.
    unsafe { libc::_exit(code) }
}

/// Call it before [`run`]. The flags are separated by spaces.
pub fn set_v8_flags(flags: &str) {
    deno_core::v8::V8::set_flags_from_string(flags);
}

/// Returns the exit code.
pub fn run(program: Program, flags: &Flags, diagnosis: &Diagnosis) -> io::Result<i32> {
    initialize();
    let family = Family::new(limits_with_heap(flags.max_old_space_size), None);
    let start = |stopped| program.start(&family, stopped).map(drop);
    Ok(match weft_diagnose::supervise(diagnosis, start, weft_node::restore_terminals)? {
        Outcome::Exited(code) => code,
        Outcome::Terminated => 1,
        Outcome::OutOfMemory => {
            eprintln!("weft: JavaScript heap out of memory. Raise the limit with --max-old-space-size.");
            ABORTED
        }
    })
}

/// `weft check`. `words` are the file and its arguments, and `flag_words` those that gave `flags`.
pub fn check(words: &[String], flag_words: Vec<String>, flags: &Flags, search: &Search) -> io::Result<i32> {
    let (file, args) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let words = [flag_words.as_slice(), words].concat();
    let entry = Entry::File { path: file.clone() };
    let program = Program { entry, args: args.into(), exec_argv: flag_words.clone(), flag_words };
    let limits = limits_with_heap(flags.max_old_space_size);
    weft_diagnose::check::prepare();
    initialize();
    let launch = || program.clone().start(&Family::new(limits, None), Box::new(drop)).map(drop);
    weft_diagnose::check::check(search, &Subject { file, words: &words, limits, launch: &launch })
}
