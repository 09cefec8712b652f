//! `weft check`: running a program again and again, under a different schedule each time.
//!
//! [`run`] lets one thread run at a time, as [`machine`] directs. [`search`] or a random [`chooser`] picks
//! the schedules, [`explore`] runs them, and [`verdict`] says what came of it.

mod atomics;
mod chooser;
mod clock;
mod console;
mod explore;
mod inside;
mod machine;
mod run;
mod schedule;
mod search;
mod spin;
mod step;
mod story;
#[cfg(test)]
mod toy;
mod verdict;

use std::io;
use std::time::Duration;

use deno_core::v8;

use explore::Explorer;
pub(crate) use inside::equip;
use schedule::Token;

#[derive(clap::Args)]
#[group(id = "search")]
pub struct Options {
    /// The most times that a schedule switches away from a thread that could go on
    #[arg(long, value_name = "N", default_value_t = 2)]
    preemptions: usize,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    time: Duration,
    /// Stop after this many schedules
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    schedules: Option<u64>,
    /// Sample this many schedules at random, instead of searching in order
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), conflicts_with = "schedules")]
    random: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "random")]
    seed: u64,
    /// How far away a timeout may be, and still fire before a thread that could run
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 10)]
    max_delay: u32,
    /// Also run the schedules that only reorder independent steps
    #[arg(long)]
    no_prune: bool,
    /// Run only the schedule that a failure printed
    #[arg(long, value_name = "TOKEN", conflicts_with_all = ["random", "schedules", "max_delay"])]
    replay: Option<Token>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    // More than a century could overflow the clock.
    let seconds = text.parse().ok().filter(|seconds| (1e-3..3e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("this is not a positive number of seconds")
}

/// The program to check.
pub struct Subject<'a> {
    pub file: &'a str,
    /// What follows the checker's own options on the command line.
    pub words: &'a [String],
    pub limits: weft_event_loop::Limits,
    /// Starts its main thread.
    pub launch: &'a dyn Fn() -> io::Result<()>,
}

/// Puts all threads under the scheduler. Call it before V8 starts.
pub fn prepare() {
    // V8's own threads would make runs differ, and there is work enough for the other cores in booting isolates.
    // Baseline code does not pay in so short a life.
    v8::V8::set_flags_from_string("--single-threaded --no-sparkplug");
    weft_base::builtins::expect_many_threads();
    weft_event_loop::schedule::install(&*run::RUNNER);
}

/// Prints the verdict, and returns the exit code: 0 if no schedule fails, 1 if one does, and 2 if that cannot be told.
///
/// # Errors
/// If the program cannot be started, or its output captured.
pub fn check(options: &Options, subject: &Subject) -> io::Result<i32> {
    let verdict = Explorer::new(options, subject)?.explore()?;
    verdict.print(options, subject)
}
