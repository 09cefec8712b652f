//! Running schedules until one fails, none is left, or the budget is spent.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use weft_event_loop::thread::Outcome;

use super::chooser::{Chooser, Priorities};
use super::console::Console;
use super::machine::{Ending, Machine};
use super::run::{RUNNER, Run};
use super::schedule::Schedule;
use super::search::Search;
use super::verdict::{Finding, Verdict};
use super::{Options, Subject, story};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// How long a failing schedule is simplified for.
const SHRINKING: Duration = Duration::from_secs(5);
/// A run that is under way when the budget is spent may go on for this long, and thrice the longest so far.
const GRACE: Duration = Duration::from_secs(2);

pub struct Explorer<'a> {
    options: &'a Options,
    subject: &'a Subject<'a>,
    console: Console,
    directory: PathBuf,
    started: Instant,
    progress_due: Instant,
    longest: Duration,
    schedules: u64,
}

/// The search has ended early.
enum Stop {
    Found(Finding),
    Error(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Error(error)
    }
}

impl From<Finding> for Stop {
    fn from(finding: Finding) -> Self {
        Self::Found(finding)
    }
}

const PASSED: Ending = Ending::Stopped(Outcome::Exited(0));

impl<'a> Explorer<'a> {
    pub fn new(options: &'a Options, subject: &'a Subject) -> io::Result<Self> {
        let (console, directory, started) = (Console::take_over()?, std::env::current_dir()?, Instant::now());
        let (progress_due, longest) = (started + PROGRESS_INTERVAL, Duration::ZERO);
        Ok(Self { options, subject, console, directory, started, progress_due, longest, schedules: 0 })
    }

    pub fn explore(mut self) -> io::Result<Verdict> {
        let finding = match &self.options.replay {
            Some(token) => Ok(Finding::Ran(self.run(Chooser::Follow(token.schedule.clone()), true)?.into())),
            None => self.look_for_failure(),
        };
        let finding = match finding {
            Ok(finding) => finding,
            Err(Stop::Found(finding)) => finding,
            Err(Stop::Error(error)) => return Err(error),
        };
        Ok(Verdict { finding, schedules: self.schedules, elapsed: self.started.elapsed() })
    }

    fn run(&mut self, chooser: Chooser, is_narrated: bool) -> io::Result<Run> {
        let max_delay = self.options.replay.as_ref().map_or(self.options.max_delay, |token| token.max_delay);
        let machine = Machine::new(chooser, Duration::from_millis(max_delay.into()), is_narrated);
        let start = Instant::now();
        let deadline = start.max(self.started + self.options.time) + GRACE + self.longest * 3;
        let mut run = RUNNER.run(machine, self.subject, deadline)?;
        self.longest = self.longest.max(start.elapsed());
        run.output = self.console.take_output()?;
        std::env::set_current_dir(&self.directory)?;
        Ok(run)
    }

    fn has_budget(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        if Instant::now() >= self.progress_due {
            self.progress_due = Instant::now() + PROGRESS_INTERVAL;
            let (spent, budget) = (elapsed.as_secs_f64(), self.options.time.as_secs_f64());
            self.console.show_progress(&format!("{} schedules, {spent:.1} of {budget} s", self.schedules));
        }
        elapsed < self.options.time
            && self.options.schedules.or(self.options.random).is_none_or(|most| self.schedules < most)
    }

    fn look_for_failure(&mut self) -> Result<Finding, Stop> {
        let first = self.try_schedule(Chooser::Follow(Schedule::default()), true)?;
        self.repeat(&first)?;
        let frontier = if self.options.random.is_some() { self.sample(&first) } else { self.search(&first) }?;
        // What the runs have done outside the process must not have changed the program either.
        self.repeat(&first)?;
        Ok(Finding::NoFailure { frontier })
    }

    fn try_schedule(&mut self, chooser: Chooser, is_narrated: bool) -> Result<Run, Stop> {
        self.schedules += 1;
        let run = self.run(chooser, is_narrated)?;
        match run.ending {
            PASSED => Ok(run),
            Ending::Misfit => {
                Err(Finding::Diverges(format!("Its first {} steps differed.", run.machine.steps.len())).into())
            }
            Ending::Stopped(_) | Ending::Deadlock | Ending::Livelock => Err(self.confirm(run)?.into()),
            Ending::TooLong | Ending::Unschedulable(_) | Ending::OutOfTime => Err(Finding::Ran(run.into()).into()),
        }
    }

    /// Runs a narrated run's schedule again, and stops the search unless all is the same.
    fn repeat(&mut self, run: &Run) -> Result<(), Stop> {
        let again = self.run(Chooser::Follow(Schedule::of(&run.machine.steps)), true)?;
        story::difference(run, &again).map_or(Ok(()), |difference| Err(Finding::Diverges(difference).into()))
    }

    /// Returns the fewest preemptions of any schedule that is left.
    fn search(&mut self, first: &Run) -> Result<Option<usize>, Stop> {
        let mut search = Search::new(self.options.preemptions, !self.options.no_prune);
        search.learn(&first.machine.steps);
        while self.has_budget()
            && let Some(branch) = search.take_branch()
        {
            let index = branch.schedule.0.last().map_or(0, |&(index, _)| index);
            let run = self.try_schedule(Chooser::Follow(branch.schedule), false)?;
            if run.machine.steps.get(index).is_none_or(|step| step.history != branch.history) {
                return Err(Finding::Diverges(format!("Its first {index} steps differed.")).into());
            }
            search.learn(&run.machine.steps);
        }
        Ok(search.frontier())
    }

    fn sample(&mut self, first: &Run) -> Result<Option<usize>, Stop> {
        let (mut random, mut steps) = (fastrand::Rng::with_seed(self.options.seed), first.machine.steps.len());
        while self.has_budget() {
            let priorities = Priorities::new(random.fork(), self.options.preemptions, steps);
            steps = self.try_schedule(Chooser::Sample(priorities), false)?.machine.steps.len();
        }
        Ok(Some(0))
    }

    /// Simplifies a failing run, and has it fail again with narration.
    fn confirm(&mut self, mut run: Run) -> io::Result<Finding> {
        let preemptions =
            |run: &Run| (0..run.machine.steps.len()).filter(|&at| run.machine.steps[at].preempts()).collect::<Vec<_>>();
        let deadline = Instant::now() + SHRINKING;
        // The search has tried all with fewer preemptions, but a sample has not.
        let mut untried = if self.options.random.is_some() { preemptions(&run) } else { Vec::new() };
        while let Some(dropped) = untried.pop().filter(|_| Instant::now() < deadline) {
            let simpler = self.run(Chooser::without_preemption(&run.machine.steps, dropped), false)?;
            if simpler.ending == run.ending && preemptions(&simpler).len() < preemptions(&run).len() {
                untried = preemptions(&simpler);
                run = simpler;
            }
        }
        let narrated = self.run(Chooser::Follow(Schedule::of(&run.machine.steps)), true)?;
        Ok(if (narrated.ending, narrated.machine.history) == (run.ending, run.machine.history) {
            Finding::Ran(narrated.into())
        } else {
            let output = if run.output.is_empty() {
                String::new()
            } else {
                format!(" The first time, it printed:\n\n{}", run.output)
            };
            Finding::Diverges(format!("It failed, and then did not fail in the same way.{output}"))
        })
    }
}
