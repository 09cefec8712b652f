//! Running the program once, with its threads passing one turn among them.

use std::io;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use weft_event_loop::census;
use weft_event_loop::schedule::{Effect, Scheduler, Wait};
use weft_event_loop::thread::{self, Outcome, Thread};
use weft_sync::Doorbell;

use super::machine::{Ending, Line, Machine, Next, State, UNDECIDED};
use super::step::Actor;
use super::{Subject, atomics};
use crate::inquiry;

/// A thread that is stopped but still has not ended after this long is stuck in a system call.
const TEARDOWN: Duration = Duration::from_secs(10);

/// Finding where each step of a livelock is would take seconds, and only its first few are told.
const MAX_LOCATED_READS: usize = 5000;
const SPARES: usize = 8;

pub struct Runner {
    machine: Mutex<Option<Machine>>,
    /// Rung when the run ends, and after that whenever a thread has.
    news: Doorbell<()>,
}

pub static RUNNER: LazyLock<Runner> = LazyLock::new(|| Runner { machine: Mutex::new(None), news: Doorbell::default() });

/// A run that has ended.
pub struct Run {
    pub machine: Machine,
    pub ending: Ending,
    /// What each thread was doing, if the run was narrated and the main thread never stopped.
    pub threads: String,
    pub output: String,
}

fn own_actor() -> Actor {
    thread::with_current(|thread| thread.id() as Actor)
}

fn sleep_at(bell: &Doorbell<()>, deadline: Option<Instant>) {
    bell.park(deadline);
    bell.take(&mut ());
}

impl Runner {
    fn lock(&self) -> MutexGuard<'_, Option<Machine>> {
        self.machine.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `use_it` if a run is under way.
    pub fn with<T>(&self, use_it: impl FnOnce(&mut Machine) -> T) -> Option<T> {
        self.lock().as_mut().filter(|machine| machine.ending.is_none()).map(use_it)
    }

    /// Calls `use_it` if the step under way is the caller's, which it is not while the caller boots.
    pub fn describe(&self, use_it: impl FnOnce(&mut Line)) {
        self.with(|machine| (machine.actor() == Some(own_actor())).then(|| use_it(&mut machine.line)));
    }

    /// Gives the turn to whoever is next. False if that is the holder of `own`, or the run has ended.
    fn pass_turn(&self, own: Option<&Arc<Doorbell<()>>>) -> bool {
        loop {
            match self.with(Machine::advance).unwrap_or(Next::End) {
                Next::Alarm(job) => job(),
                Next::Turn(turn) if own.is_some_and(|own| Arc::ptr_eq(own, &turn)) => return false,
                Next::Turn(turn) => break turn.ring(()),
                Next::End => {
                    self.news.ring(());
                    return own.is_some();
                }
            }
        }
        true
    }

    /// A switch point. `prepare` says what the caller's next step is, or that it needs no switch.
    fn switch(&self, prepare: impl FnOnce(&mut Machine, Actor) -> Option<State>) {
        let own = self.with(|machine| {
            let actor = own_actor();
            let state = prepare(machine, actor)?;
            machine.seats[actor as usize].state = state;
            Some(machine.seats[actor as usize].turn.clone())
        });
        if let Some(own) = own.flatten().filter(|own| self.pass_turn(Some(own))) {
            sleep_at(&own, None);
        }
    }

    /// A switch point before `operation`. A thread that is stopping has no more of these.
    pub fn step(&self, operation: String, site: impl FnOnce() -> Option<String>) {
        self.switch(|machine, actor| {
            let is_told = machine.lines.is_some() && machine.steps_since_write < MAX_LOCATED_READS;
            let site = if is_told { site() } else { None };
            let seat = &mut machine.seats[actor as usize];
            seat.line = Line { operation, site, ..Line::default() };
            (!seat.thread.is_stopping()).then_some(State::Ready)
        });
    }

    /// Runs the program, until it ends or `deadline` has passed.
    pub fn run(&self, machine: Machine, subject: &Subject, deadline: Instant) -> io::Result<Run> {
        let is_narrated = machine.lines.is_some();
        *self.lock() = Some(machine);
        census::restart_ids();
        (subject.launch)()?;
        self.pass_turn(None);
        // While the program runs on one core, the next isolates boot on another.
        weft_workers::stock_spares(subject.limits, SPARES);
        while self.with(|_| Instant::now() < deadline) == Some(true) {
            sleep_at(&self.news, Some(deadline));
        }
        let (ending, seats) = {
            let mut machine = self.lock();
            let machine = machine.as_mut().expect("it was put there above");
            machine.end(Ending::OutOfTime);
            let seats: Vec<_> = machine.seats.iter().map(|seat| (seat.thread.clone(), seat.turn.clone())).collect();
            (machine.ending.unwrap_or(Ending::OutOfTime), seats)
        };
        let is_stuck = matches!(ending, Ending::Deadlock if is_narrated) || ending == Ending::OutOfTime;
        let threads = if is_stuck {
            // From here on, the threads run and wait as in an ordinary program.
            seats.iter().for_each(|(_, turn)| turn.ring(()));
            inquiry::describe_once_settled()
        } else {
            String::new()
        };
        weft_parallel::close_shared_pool(0);
        seats.iter().for_each(|(thread, _)| thread.stop(Outcome::Terminated));
        seats.iter().for_each(|(_, turn)| turn.ring(()));
        // No run follows one that is out of time.
        if ending != Ending::OutOfTime {
            self.await_teardown()?;
        }
        atomics::forget_waiters();
        let machine = self.lock().take().expect("it was put there above");
        Ok(Run { machine, ending, threads, output: String::new() })
    }

    fn await_teardown(&self) -> io::Result<()> {
        let deadline = Instant::now() + TEARDOWN;
        while self.lock().as_ref().is_some_and(|machine| machine.present > 0) {
            if Instant::now() >= deadline {
                return Err(io::Error::other("a thread of the program cannot be stopped"));
            }
            sleep_at(&self.news, Some(deadline));
        }
        Ok(())
    }
}

impl Scheduler for Runner {
    fn adopt(&self, thread: &Arc<Thread>) {
        self.lock().iter_mut().for_each(|machine| machine.present += 1);
        if self.with(|machine| machine.adopt(thread)).is_none() {
            thread.stop(Outcome::Terminated);
        }
    }

    fn enter(&self) {
        let turn = self.lock().as_ref().and_then(|machine| Some(machine.seats.get(own_actor() as usize)?.turn.clone()));
        turn.inspect(|turn| sleep_at(turn, None));
    }

    fn stopped(&self, outcome: Outcome) {
        if own_actor() == 0 {
            self.with(|machine| machine.end(Ending::Stopped(outcome)));
            self.news.ring(());
        }
    }

    fn leave(&self) {
        self.with(|machine| {
            let seat = &mut machine.seats[own_actor() as usize];
            seat.state = State::Gone;
            let life = seat.thread.life_address();
            machine.touch(life, Effect::Progress);
        });
        self.pass_turn(None);
        self.lock().iter_mut().for_each(|machine| machine.present -= 1);
        if self.with(|_| ()).is_none() {
            self.news.ring(());
        }
    }

    fn touch(&self, object: usize, effect: Effect) {
        self.with(|machine| machine.touch(object, effect));
    }

    fn wait(&self, wait: Wait, timeout: Option<Duration>) -> bool {
        self.switch(|machine, actor| {
            let deadline = timeout.and_then(|timeout| machine.clock.after(timeout));
            let is_over = machine.is_over(actor, &wait, deadline);
            if deadline.is_some() && !is_over {
                machine.touch_time(false);
            }
            let is_own_step = machine.actor() == Some(actor);
            let seat = &mut machine.seats[actor as usize];
            if is_over && (matches!(seat.state, State::Booting) || seat.thread.is_stopping()) {
                return None;
            }
            match wait {
                Wait::Blocking => {
                    machine.line.blocks |= is_own_step && !is_over;
                    seat.line.detail = "wakes".into();
                }
                Wait::Events => seat.line = Line { operation: UNDECIDED[0].into(), ..Line::default() },
                Wait::End(_) => {
                    seat.line = Line { operation: "waits for its workers to end".into(), ..Line::default() }
                }
            }
            Some(State::Waiting(wait, deadline))
        });
        self.with(|_| ()).is_some()
    }

    fn give_way(&self) {
        self.with(|machine| machine.slice.gives_way = true);
    }

    fn now(&self) -> Duration {
        self.lock().as_mut().map_or(Duration::ZERO, |machine| {
            let moves = machine.clock.read();
            machine.touch_time(moves);
            machine.clock.now
        })
    }

    fn set_alarm(&self, after: Duration, job: Box<dyn FnOnce() + Send>) {
        self.with(|machine| {
            machine.touch_time(true);
            machine.clock.set_alarm(after, job);
        });
    }
}
