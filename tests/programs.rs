//! Runs each program under `tests/programs` as one test.
//!
//! A program passes if it exits with 0 and the last line that it prints is `ok`. A first line of the
//! form `// flags: --expose-gc` gives options to the runtime. Folders named `fixtures` or
//! `node_modules` hold what the programs use, and are not run.
//!
//! To run some: `cargo test --release --test programs -- containment/`.

mod support;

use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use libtest_mimic::{Arguments, Failed, Trial};

const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");

fn main() -> io::Result<ExitCode> {
    let mut trials = Vec::new();
    collect(Path::new(PROGRAMS), &mut trials)?;
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn collect(folder: &Path, trials: &mut Vec<Trial>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_file() {
            let name = path.strip_prefix(PROGRAMS).map_err(io::Error::other)?.display().to_string();
            trials.push(Trial::test(name, move || run(&path)));
        } else if !path.ends_with("fixtures") && !path.ends_with("node_modules") {
            collect(&path, trials)?;
        }
    }
    Ok(())
}

fn run(program: &Path) -> Result<(), Failed> {
    let source = fs::read_to_string(program)?;
    let flags = source.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let ended = support::finish(support::weft().args(flags.split_whitespace()).arg(program).spawn()?);
    if ended.code == Some(0) && ended.stdout.lines().last() == Some("ok") { Ok(()) } else { Err(ended.into()) }
}
