//! The command line.

use std::io::{self, IsTerminal};

use clap::error::ErrorKind;
use clap::{Arg, Args, Command, CommandFactory, Parser};
use weft::{Entry, Limits, Outcome, Program};
use weft_diagnose::check;

/// Node's exit codes for bad options, and for an abort.
const INVALID_ARGUMENT: i32 = 9;
const ABORTED: i32 = 134;

/// A JavaScript runtime for multi-core work
#[derive(Parser)]
#[command(name = "weft", version, disable_version_flag = true, args_override_self = true)]
#[command(
    override_usage = "weft [OPTIONS] [FILE | - | -e CODE | -p CODE] [ARGS]...\n       weft check [OPTIONS] FILE [ARGS]..."
)]
struct Cli {
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run CODE and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    print: Option<String>,
    #[command(flatten)]
    flags: weft_node::Flags,
    #[command(flatten)]
    diagnosis: weft_diagnose::Options,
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

/// Run a program under every schedule of its threads, until one fails
#[derive(Parser)]
#[command(name = "weft check", no_binary_name = true, args_override_self = true)]
struct Check {
    #[command(flatten)]
    search: check::Options,
    #[command(flatten)]
    flags: weft_node::Flags,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE [ARGS]")]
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
    if words.get(1).is_some_and(|word| word == "check") {
        return Check::try_parse_from(&words[2..]).map_or_else(|error| explain(&error), |cli| check(cli, &words[2..]));
    }
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => return explain(&error),
    };
    let options = &words[1..words.len() - cli.words.len()];
    // Diagnosis is of the whole process: a worker would refuse these, and a child process write to the same files.
    let exec_argv = select(options, &Cli::command(), |id| !is_among::<weft_diagnose::Options>(id));
    let flag_words = select(options, &Cli::command(), is_among::<weft_node::Flags>);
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
    let (program, limits) = (Program { entry, args, exec_argv, flag_words }, limits_of(&cli.flags));
    let start = |stopped| weft::start(program, limits, stopped);
    Ok(match weft_diagnose::supervise(&cli.diagnosis, start, weft_node::restore_terminals)? {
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

fn check(mut cli: Check, words: &[String]) -> io::Result<i32> {
    let flag_words = select(&words[..words.len() - cli.words.len()], &Check::command(), is_among::<weft_node::Flags>);
    let words = [flag_words.as_slice(), &cli.words].concat();
    let file = cli.words.remove(0);
    let entry = Entry::File { path: file.clone() };
    let program = Program { entry, args: cli.words, exec_argv: flag_words.clone(), flag_words };
    check::prepare();
    let launch = || weft::start(program.clone(), limits_of(&cli.flags), Box::new(drop));
    check::check(&cli.search, &check::Subject { file: &file, words: &words, launch: &launch })
}

fn limits_of(flags: &weft_node::Flags) -> Limits {
    let default = Limits::default();
    let old_generation = flags.max_old_space_size.map(|mib| (mib as usize) << 20).or(default.old_generation);
    Limits { old_generation, ..default }
}

fn is_among<Options: Args>(id: &str) -> bool {
    Options::augment_args(Command::new("")).get_arguments().any(|option| option.get_id() == id)
}

/// The words of those of `options`, which `command` has accepted, whose ids are `wanted`.
fn select(options: &[String], command: &Command, wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let mut kept = Vec::new();
    let mut words = options.iter();
    while let Some(word) = words.next() {
        let spelled = |option: &&Arg| match word.strip_prefix("--") {
            Some(long) => {
                let mut names = option.get_long().into_iter().chain(option.get_all_aliases().unwrap_or_default());
                names.any(|name| long.split('=').next() == Some(name))
            }
            None => option.get_short().is_some_and(|short| word[1..].starts_with(short)),
        };
        let Some(option) = command.get_arguments().find(spelled) else { continue };
        let has_value = if word.starts_with("--") { word.contains('=') } else { word.len() > 2 };
        let value = (option.get_action().takes_values() && !has_value).then(|| words.next()).flatten();
        if wanted(option.get_id().as_str()) {
            kept.extend([word].into_iter().chain(value).cloned());
        }
    }
    kept
}
