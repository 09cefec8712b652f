//! The command line.

use std::io::{self, IsTerminal, Write};

use clap::error::ErrorKind;
use clap::{Arg, Args, Command, CommandFactory, Parser, Subcommand, ValueHint};
use clap_complete::Shell;
use weft::process::{self, Diagnosis, Entry, Flags, Program, Search};

/// Node's exit code for bad options.
const INVALID_ARGUMENT: i32 = 9;

/// A JavaScript runtime for multi-core work
#[derive(Parser)]
#[command(name = "weft", version, disable_version_flag = true, args_override_self = true)]
#[command(override_usage = "weft [OPTIONS] [FILE | - | -e CODE | -p CODE] [ARGS]...\n       weft <COMMAND>")]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Tool>,
    /// Run CODE
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true)]
    eval: Option<String>,
    /// Run CODE and print its value
    #[arg(short, long, value_name = "CODE", allow_hyphen_values = true, conflicts_with = "eval")]
    print: Option<String>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    diagnosis: Diagnosis,
    /// Pass options to V8, separated by commas
    #[arg(long, value_name = "FLAGS", require_equals = true, allow_hyphen_values = true)]
    v8_flags: Option<String>,
    /// Print version
    #[arg(short, long, action = clap::ArgAction::Version)]
    version: (),
    /// The program (by default, standard input) and its arguments
    #[arg(trailing_var_arg = true, value_name = "FILE [ARGS]", value_hint = ValueHint::FilePath)]
    words: Vec<String>,
}

#[derive(Subcommand)]
enum Tool {
    /// Run a program under every schedule of its threads, until one fails
    #[command(args_override_self = true)]
    Check(Box<Check>),
    /// Print the TypeScript declarations of the weft: modules
    Types,
    /// Print the completions for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
struct Check {
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    flags: Flags,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "FILE [ARGS]", value_hint = ValueHint::FilePath)]
    words: Vec<String>,
}

fn main() {
    process::own(|| {
        let mut words: Vec<_> = std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect();
        // Node's other spellings of `-p`, in which clap would take the `e` for the code.
        match words.get(1..).unwrap_or_default() {
            [first, ..] if first == "-pe" => words[1] = "-p".into(),
            [first, second, ..] if matches!((&**first, &**second), ("-p" | "--print", "-e" | "--eval")) => {
                drop(words.remove(2))
            }
            _ => {}
        }
        match Cli::try_parse_from(&words) {
            Ok(Cli { command: Some(tool), .. }) => use_tool(tool, &words[2..]),
            Ok(cli) => run(cli, &words),
            Err(error) => explain(&error),
        }
    })
}

fn use_tool(tool: Tool, words: &[String]) -> io::Result<i32> {
    let mut text = Vec::new();
    match tool {
        Tool::Check(check) => {
            let options = &words[..words.len() - check.words.len()];
            let flag_words = select(options, &Check::augment_args(Command::new("")), is_among::<Flags>);
            return process::check(&check.words, flag_words, &check.flags, &check.search);
        }
        Tool::Types => text.extend(weft::TYPES.as_bytes()),
        Tool::Completions { shell } => clap_complete::generate(shell, &mut Cli::command(), "weft", &mut text),
    }
    io::stdout().write_all(&text).map(|()| 0)
}

fn run(cli: Cli, words: &[String]) -> io::Result<i32> {
    let options = &words[1..words.len() - cli.words.len()];
    // Diagnosis is of the whole process: a worker would refuse these, and a child process write to the same files.
    let exec_argv = select(options, &Cli::command(), |id| !is_among::<Diagnosis>(id));
    let flag_words = select(options, &Cli::command(), is_among::<Flags>);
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
    cli.v8_flags.inspect(|flags| process::set_v8_flags(&flags.replace(',', " ")));
    process::run(Program { entry, args, exec_argv, flag_words }, &cli.flags, &cli.diagnosis)
}

/// Prints the help, the version or a usage error.
fn explain(error: &clap::Error) -> io::Result<i32> {
    error.print()?;
    Ok(if error.use_stderr() { INVALID_ARGUMENT } else { 0 })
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
