//! What the checker tells the user.

use std::io::{self, Write};
use std::time::Duration;

use weft_event_loop::thread::Outcome;

use super::machine::{Ending, LIVELOCK, MAX_STEPS};
use super::run::Run;
use super::schedule::{Schedule, Token};
use super::{Options, Subject, story};

const PASSED: i32 = 0;
const FAILED: i32 = 1;
const UNKNOWN: i32 = 2;

pub enum Finding {
    /// With the fewest preemptions of any schedule that was not run.
    NoFailure { frontier: Option<usize> },
    /// The run that ended the search, or the replay.
    Ran(Box<Run>),
    /// How two runs of one schedule differed.
    Diverges(String),
}

pub struct Verdict {
    pub finding: Finding,
    pub schedules: u64,
    pub elapsed: Duration,
}

fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(u64::MAX);
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Verdict {
    /// Returns the exit code.
    pub fn print(&self, options: &Options, subject: &Subject) -> io::Result<i32> {
        let (code, text) = match &self.finding {
            Finding::NoFailure { frontier } => (PASSED, self.no_failure(*frontier, options)),
            Finding::Ran(run) => self.ran(run, options, subject),
            Finding::Diverges(how) => {
                let why = "It may depend on real I/O, or on real randomness such as crypto's.";
                (UNKNOWN, format!("the program does not repeat itself under the same schedule.\n{why}\n\n{how}\n"))
            }
        };
        match code {
            UNKNOWN => write!(io::stderr(), "weft: cannot check {}: {text}", subject.file),
            _ => io::stdout().write_all(text.as_bytes()),
        }?;
        Ok(code)
    }

    fn no_failure(&self, frontier: Option<usize>, options: &Options) -> String {
        let bound = count(options.preemptions, "preemption");
        let coverage = match frontier {
            None => format!("That is all of them with up to {bound}."),
            Some(_) if options.random.is_some() => "That is a random sample, and not all of them.".into(),
            Some(0) => format!("That is not all of them with up to {bound}: the budget ran out."),
            Some(next) => format!(
                "That is not all of them with up to {bound}: the budget ran out after those with up to {}.",
                next - 1
            ),
        };
        format!(
            "No failure in {} ({:.1} s). {coverage}\n\
             The check cannot see plain reads and writes of shared memory, or WebAssembly's atomics.\n\
             It lets a timeout overtake a thread by up to {} ms.\n",
            count(self.schedules, "schedule"),
            self.elapsed.as_secs_f64(),
            options.max_delay,
        )
    }

    fn ran(&self, run: &Run, options: &Options, subject: &Subject) -> (i32, String) {
        let steps = &run.machine.steps;
        let max_delay = options.replay.as_ref().map_or(options.max_delay, |token| token.max_delay);
        let token = Token { max_delay, schedule: Schedule::of(steps) }.to_string();
        let words = ["weft", "check", "--replay", &token].into_iter().chain(subject.words.iter().map(String::as_str));
        let replay = shlex::try_join(words).unwrap_or_default();
        let unknown = |why: String| (UNKNOWN, format!("{why}\n{}", run.threads));
        let (code, heading) = match run.ending {
            Ending::Stopped(Outcome::Exited(0)) => (PASSED, "No failure: the program exits with code 0".into()),
            Ending::Stopped(Outcome::Exited(code)) => (FAILED, format!("FAILED: the program exits with code {code}")),
            Ending::Stopped(_) => (FAILED, "FAILED: the program runs out of memory".into()),
            Ending::Deadlock => (FAILED, "FAILED: deadlock. No thread can run, and the program has not ended".into()),
            Ending::Livelock => {
                (FAILED, format!("FAILED: livelock. Threads spin for {LIVELOCK} steps, and nothing changes"))
            }
            Ending::Misfit => return unknown(format!("the token does not fit it, from step {} on.", steps.len() + 1)),
            Ending::TooLong => {
                return unknown(format!("a run has not ended after {MAX_STEPS} steps. It is too long, or never ends."));
            }
            Ending::OutOfTime => {
                return unknown(format!(
                    "a run has not ended in time, after {}. It is too long (raise --time), never ends,\n\
                     or waits in a way that cannot be seen, such as a spin on a plain read or a wait in WebAssembly.",
                    count(steps.len(), "step")
                ));
            }
            Ending::Unschedulable(actor) => {
                let thread = &run.machine.seats[actor as usize].thread;
                return unknown(format!(
                    "{thread} waits for real I/O, such as a socket or a child process.\n\
                     That would not repeat itself under the same schedule."
                ));
            }
        };
        let preemptions = count(steps.iter().filter(|step| step.preempts()).count(), "preemption");
        let which = match options.replay {
            Some(_) => "The schedule".into(),
            None => format!(
                "Found after {} ({:.1} s). This one",
                count(self.schedules, "schedule"),
                self.elapsed.as_secs_f64()
            ),
        };
        let table = story::tell(&run.machine, subject.file);
        let output =
            if run.output.is_empty() { String::new() } else { format!("\nIts output:\n\n{}\n", run.output.trim_end()) };
        let threads = &run.threads;
        (
            code,
            format!(
                "{heading}.\n{which} has {preemptions} (*):\n\n{table}{threads}{output}\nTo run it again:\n\n  {replay}\n"
            ),
        )
    }
}
