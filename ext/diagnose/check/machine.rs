//! One run of the program: who can take a step, who takes it, and the record of that.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use weft_event_loop::census::Expected;
use weft_event_loop::schedule::{Effect, Wait};
use weft_event_loop::thread::{Outcome, Thread};
use weft_sync::Doorbell;

use super::chooser::Chooser;
use super::clock::{Clock, TICK};
use super::spin::Slice;
use super::step::{Access, Actor, CLOCK, Candidate, Step};

pub const MAX_STEPS: usize = 1_000_000;
/// This many steps in which nothing is written, with no timer pending, are a livelock.
pub const LIVELOCK: usize = 100_000;
/// What steps touch when they depend on the time. Nothing has this address.
const TIME: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Stopped(Outcome),
    Deadlock,
    Livelock,
    TooLong,
    /// The schedule names an actor that cannot run.
    Misfit,
    /// This thread waits for something outside the program.
    Unschedulable(Actor),
    OutOfTime,
}

/// What a step did, in words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    pub operation: String,
    pub detail: String,
    pub site: Option<String>,
    pub blocks: bool,
}

/// How a step is worded until it is known what it runs.
pub const UNDECIDED: [&str; 4] =
    ["turns its loop", "hears from a worker", "looks for another message", "looks for another task"];

impl Line {
    pub fn rename(&mut self, operation: String) {
        if UNDECIDED.contains(&self.operation.as_str()) {
            self.operation = operation;
        }
    }
}

pub enum State {
    /// It runs, as part of its parent's step, up to its first switch point.
    Booting,
    Ready,
    Waiting(Wait, Option<Duration>),
    Gone,
}

pub struct Seat {
    pub thread: Arc<Thread>,
    pub turn: Arc<Doorbell<()>>,
    pub state: State,
    /// Its next step, as far as that is known.
    pub line: Line,
    /// The step that started it.
    pub origin: usize,
    /// Those that could run when it last gave way, and have not since. It waits for them.
    owed: SmallVec<[Actor; 4]>,
    yields: usize,
}

pub enum Next {
    Turn(Arc<Doorbell<()>>),
    /// Run this, as part of the present step, and ask again.
    Alarm(Box<dyn FnOnce() + Send>),
    End,
}

pub struct Machine {
    pub seats: Vec<Seat>,
    /// How many threads have been launched and have not left, including any launched after the end.
    pub present: usize,
    pub steps: Vec<Step>,
    /// One for each step, in a run that is narrated.
    pub lines: Option<Vec<Line>>,
    pub ending: Option<Ending>,
    pub clock: Clock,
    pub slice: Slice,
    /// Of the step under way.
    pub line: Line,
    made_progress: bool,
    /// How many steps have ended.
    closed: usize,
    /// A digest of all steps so far.
    pub history: u64,
    pub steps_since_write: usize,
    chooser: Chooser,
    max_delay: Duration,
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

impl Machine {
    pub fn new(chooser: Chooser, max_delay: Duration, is_narrated: bool) -> Self {
        Self {
            seats: Vec::new(),
            present: 0,
            steps: Vec::new(),
            lines: is_narrated.then(Vec::new),
            ending: None,
            clock: Clock::default(),
            slice: Slice::default(),
            line: Line::default(),
            made_progress: false,
            closed: 0,
            history: 0,
            steps_since_write: 0,
            chooser,
            max_delay,
        }
    }

    pub fn adopt(&mut self, thread: &Arc<Thread>) {
        self.seats.push(Seat {
            thread: thread.clone(),
            turn: Arc::default(),
            state: State::Booting,
            line: Line::default(),
            origin: self.steps.len().saturating_sub(1),
            owed: SmallVec::new(),
            yields: 0,
        });
    }

    pub fn actor(&self) -> Option<Actor> {
        self.steps.last().map(|step| step.actor)
    }

    pub fn touch(&mut self, object: usize, effect: Effect) {
        let Some(step) = self.steps.last_mut().filter(|_| self.ending.is_none()) else { return };
        self.made_progress |= effect == Effect::Progress;
        let writes = effect != Effect::Read;
        match step.accesses.iter_mut().rev().take(8).find(|access| access.object == object) {
            Some(access) => access.writes |= writes,
            None => step.accesses.push(Access { object, writes }),
        }
    }

    pub fn touch_time(&mut self, moves: bool) {
        self.touch(TIME, if moves { Effect::Write } else { Effect::Read });
    }

    pub fn is_over(&self, actor: Actor, wait: &Wait, deadline: Option<Duration>) -> bool {
        deadline.is_some_and(|deadline| deadline <= self.clock.now)
            || match wait {
                Wait::End(thread) => matches!(self.seats[thread.id() as usize].state, State::Gone),
                wait => self.seats[actor as usize].thread.is_rung(wait),
            }
    }

    fn can_run(&self, actor: Actor) -> bool {
        match &self.seats[actor as usize].state {
            State::Booting | State::Ready => true,
            State::Waiting(wait, deadline) => self.is_over(actor, wait, *deadline),
            State::Gone => false,
        }
    }

    fn next_deadline(&self) -> Option<Duration> {
        let deadlines = (0..).zip(&self.seats).filter_map(|(actor, seat)| match seat.state {
            State::Waiting(_, deadline) if !self.can_run(actor) => deadline,
            _ => None,
        });
        deadlines.chain(self.clock.next_alarm()).min()
    }

    /// Ends the run, unless it has ended.
    pub fn end(&mut self, ending: Ending) {
        if self.ending.is_none() && self.closed < self.steps.len() {
            self.close_step();
        }
        self.ending.get_or_insert(ending);
    }

    /// Ends the step under way, and begins the next.
    pub fn advance(&mut self) -> Next {
        while self.ending.is_none() {
            if let Some(seat) = self.seats.iter().find(|seat| matches!(seat.state, State::Booting)) {
                return Next::Turn(seat.turn.clone());
            }
            if let Some(job) = self.clock.take_due_alarm() {
                return Next::Alarm(job);
            }
            let has_yielded = self.close_step();
            match self.open_step(has_yielded) {
                Ok(CLOCK) => {}
                Ok(actor) => return Next::Turn(self.seats[actor as usize].turn.clone()),
                Err(ending) => self.end(ending),
            }
        }
        Next::End
    }

    /// Says whether the step's actor must give way.
    fn close_step(&mut self) -> bool {
        let Some(step) = self.steps.last() else { return false };
        let (actor, line) = (step.actor, std::mem::take(&mut self.line));
        self.closed = self.steps.len();
        let words = digest((actor, &line.operation, &line.detail));
        self.history = digest((self.history, words));
        self.lines.iter_mut().for_each(|lines| lines.push(line.clone()));
        let has_written = step.accesses.iter().any(|access| access.writes && access.object != TIME);
        self.steps_since_write = if has_written { 0 } else { self.steps_since_write + 1 };
        let deed = (!std::mem::take(&mut self.made_progress)).then(|| digest((words, &step.accesses)));
        let yields = self.seats.get(actor as usize).map(|seat| seat.yields);
        let Some(repeats) = yields.and_then(|yields| self.slice.note(deed, yields)) else { return false };

        self.steps.iter_mut().rev().take(repeats).for_each(|step| step.spins = true);
        let owed = (0..self.seats.len() as Actor).filter(|&other| other != actor && self.can_run(other)).collect();
        let seat = &mut self.seats[actor as usize];
        (seat.owed, seat.yields) = (owed, seat.yields + 1);
        // The longer that threads only read, the likelier it is that they wait for a timer.
        let spun = self.clock.now + TICK * (1 << (self.steps_since_write / 128).min(24));
        self.clock.now = self.next_deadline().map_or(self.clock.now + TICK, |deadline| deadline.min(spun));
        self.touch_time(true);
        true
    }

    fn candidates(&self) -> SmallVec<[Candidate; 4]> {
        let last = self.steps.iter().rev().map(|step| step.actor).find(|&actor| actor != CLOCK).unwrap_or(0);
        let may_run = |&actor: &Actor| {
            self.can_run(actor) && !self.seats[actor as usize].owed.iter().any(|&other| self.can_run(other))
        };
        let goes_on = self.actor() == Some(last) && may_run(&last);
        let threads = (last..self.seats.len() as Actor).chain(0..last).filter(may_run);
        let mut candidates: SmallVec<_> =
            threads.map(|actor| Candidate { actor, preempts: goes_on && actor != last }).collect();
        let preempts = !candidates.is_empty();
        let is_near = |deadline: Duration| deadline.saturating_sub(self.clock.now) <= self.max_delay;
        if self.next_deadline().is_some_and(|deadline| !preempts || is_near(deadline)) {
            candidates.push(Candidate { actor: CLOCK, preempts });
        }
        candidates
    }

    fn open_step(&mut self, follows_yield: bool) -> Result<Actor, Ending> {
        let expects_io = |seat: &Seat| {
            matches!(seat.state, State::Waiting(Wait::Events, _)) && seat.thread.expects(Expected::Outside)
        };
        if let Some(actor) = self.seats.iter().position(expects_io) {
            return Err(Ending::Unschedulable(actor as Actor));
        }
        let candidates = self.candidates();
        if candidates.is_empty() {
            return Err(Ending::Deadlock);
        } else if self.steps_since_write >= LIVELOCK && self.next_deadline().is_none() {
            return Err(Ending::Livelock);
        } else if self.steps.len() >= MAX_STEPS {
            return Err(Ending::TooLong);
        }
        let actor = self.chooser.choose(self.steps.len(), &candidates).ok_or(Ending::Misfit)?;
        if self.actor() != Some(actor) {
            self.slice = Slice::default();
        }
        let history = digest((self.history, &candidates));
        self.steps.push(Step { actor, candidates, history, follows_yield, ..Step::default() });
        self.seats.iter_mut().for_each(|seat| seat.owed.retain(|owed| *owed != actor));
        self.clock.readings = 0;
        if actor == CLOCK {
            self.clock.now = self.next_deadline().map_or(self.clock.now, |deadline| deadline.max(self.clock.now));
            self.line.operation = format!("moves on to {:?}", self.clock.now);
            self.touch_time(true);
        } else {
            self.resume(actor);
        }
        Ok(actor)
    }

    fn resume(&mut self, actor: Actor) {
        let seat = &mut self.seats[actor as usize];
        let (thread, state) = (seat.thread.clone(), std::mem::replace(&mut seat.state, State::Ready));
        self.line = seat.line.clone();
        self.touch(thread.life_address(), Effect::Read);
        if thread.is_stopping() && !matches!(state, State::Waiting(Wait::End(_), _)) {
            self.line.operation = "is terminated".into();
        }
        if let State::Waiting(wait, deadline) = state {
            let effect = if thread.is_rung(&wait) { Effect::Write } else { Effect::Read };
            self.touch(thread.address_of(&wait), effect);
            if deadline.is_some() {
                self.touch_time(false);
            }
        }
    }
}
