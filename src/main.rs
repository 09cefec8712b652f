//! The command line.

use std::io::{self, IsTerminal};

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use weft::{Entry, Limits, Outcome, Program};

/// Node's exit codes for bad options, and for an abort.
const INVALID_ARGUMENT: i32 = 9;
const ABORTED: i32 = 134;

/// A JavaScript runtime for multi-core work
#[derive(Parser)]
#[command(name = "weft", version, disable_version_flag = true, args_override_self = true)]
#[command(override_usage = "weft [OPTIONS] [FILE | - | -e CODE | -p CODE] [ARGS]...")]
struct Cli {
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run CODE and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    print: Option<String>,
    #[command(flatten)]
    flags: weft_node::Flags,
    /// Pass options to V8, separated by commas
    #[arg(long, value_name = "FLAGS", require_equals = true, allow_hyphen_values = true)]
    v8_flags: Option<String>,
    /// Print version
    #[arg(short, long, action = clap::ArgAction::Version)]
    version: (),
    /// The program (by default, standard input) and its arguments
    #[arg(trailing_var_arg = true, value_name = "FILE [ARGS]")]
    words: Vec<String>,
}

fn main() {
    weft_event_loop::allocator::keep_freed_memory();
    // A write past the limit on file size then fails with `EFBIG`. Children would inherit `SIG_IGN`.
    extern "C" fn ignore(_: libc::c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(libc::SIGXFSZ, ignore as *const () as libc::sighandler_t) };
    let code = run().unwrap_or_else(|error| {
        eprintln!("weft: {error}");
        1
    });
    weft_node::restore_terminals();
    // SAFETY: `_exit` has no preconditions. Unlike `exit`, it runs no destructor under the feet of
    // threads that are still running. All output was written unbuffered.
    unsafe { libc::_exit(code) }
}

fn run() -> io::Result<i32> {
    let words: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => return explain(&error),
    };
    let exec_argv: Vec<_> =
        words[1..words.len() - cli.words.len()].iter().filter(|word| *word != "--").cloned().collect();
    let flag_words = without_code(&exec_argv);
    let mut args = cli.words;
    let print = cli.print.is_some();
    let entry = match (cli.eval.or(cli.print), args.first().map(String::as_str)) {
        (Some(source), _) => Entry::Eval { source, name: "[eval]".into(), print },
        (None, None) if io::stdin().is_terminal() => {
            return explain(&Cli::command().error(ErrorKind::MissingRequiredArgument, "no program was given"));
        }
        (None, None | Some("-")) => {
            Entry::Eval { source: io::read_to_string(io::stdin())?, name: "[stdin]".into(), print }
        }
        (None, Some(_)) => Entry::File { path: args.remove(0) },
    };
    if let Some(flags) = cli.v8_flags {
        deno_core::v8::V8::set_flags_from_string(&flags.replace(',', " "));
    }
    let mut limits = Limits::default();
    limits.old_generation = cli.flags.max_old_space_size.map(|mib| (mib as usize) << 20).or(limits.old_generation);

    Ok(match weft::run(Program { entry, args, exec_argv, flag_words }, limits)? {
        Outcome::Exited(code) => code,
        Outcome::Terminated => 1,
        Outcome::OutOfMemory => {
            eprintln!("weft: JavaScript heap out of memory. Raise the limit with --max-old-space-size.");
            ABORTED
        }
    })
}

/// Prints the help, the version or a usage error.
fn explain(error: &clap::Error) -> io::Result<i32> {
    error.print()?;
    Ok(if error.use_stderr() { INVALID_ARGUMENT } else { 0 })
}

/// `options` less those that only the command line takes.
fn without_code(options: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    let mut options = options.iter();
    while let Some(option) = options.next() {
        if ["-e", "-p", "--eval", "--print"].contains(&option.as_str()) {
            options.next();
        } else if !["-e", "-p", "--eval=", "--print=", "--v8-flags="].iter().any(|prefix| option.starts_with(prefix)) {
            kept.push(option.clone());
        }
    }
    kept
}
