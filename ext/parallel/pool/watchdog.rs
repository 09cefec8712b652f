//! The thread that times tasks out, and deals with those that outlast their grace. It is a thread of
//! its own because both the submitter and the worker may be blocked.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use weft_event_loop::census::Outsider;
use weft_event_loop::detached::HELPERS;
use weft_event_loop::schedule::{self, Effect};
use weft_sync::Cancelled;

use super::interrupt;
use super::task::{Control, touch_pools};

const GRACE: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
enum Step {
    TimeOut,
    /// With the time until the next try, should the task be only awaiting now.
    Interrupt(Duration),
}

type Alarm = (Instant, Step, Weak<Control>);

static ALARMS: Mutex<Option<flume::Sender<Alarm>>> = Mutex::new(None);

fn send(alarm: Alarm) {
    let mut alarms = ALARMS.lock().unwrap_or_else(PoisonError::into_inner);
    let alarms = alarms.get_or_insert_with(|| {
        let (sender, receiver) = flume::unbounded();
        // Without this thread, an aborted task still sees that it is, and is settled when it ends.
        let _ = HELPERS.spawn("weft-watchdog", move || watch(&receiver));
        sender
    });
    let _ = alarms.send(alarm);
}

/// Has the thread end. Call it only while no task runs.
pub fn dismiss_watchdog() {
    ALARMS.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn set(after: Duration, step: Step, control: &Arc<Control>) {
    control.watched.get_or_init(Outsider::begin);
    let control = Arc::downgrade(control);
    match schedule::scheduler() {
        Some(scheduler) => scheduler.set_alarm(after, Box::new(move || ring(step, &control))),
        None => Instant::now().checked_add(after).map_or((), |due| send((due, step, control))),
    }
}

pub fn watch_timeout(control: &Arc<Control>) {
    control.timeout.inspect(|&timeout| set(timeout, Step::TimeOut, control));
}

/// For a running task that has just been aborted.
pub fn grant_grace(control: &Arc<Control>) {
    set(GRACE, Step::Interrupt(GRACE), control);
}

fn watch(incoming: &flume::Receiver<Alarm>) {
    let mut alarms = BTreeMap::<(Instant, u64), (Step, Weak<Control>)>::new();
    let mut sweep_at = 0;
    for arrival in 0.. {
        let next = match alarms.first_key_value() {
            Some((&(due, _), _)) => incoming.recv_deadline(due).ok(),
            None => incoming.recv().ok(),
        };
        if incoming.is_disconnected() {
            return;
        }
        alarms.extend(next.map(|(due, step, control)| ((due, arrival), (step, control))));
        // Most tasks end long before their timeouts.
        if alarms.len() > sweep_at {
            alarms.retain(|_, (_, control)| control.strong_count() > 0);
            sweep_at = alarms.len() * 2 + 64;
        }
        while let Some(alarm) = alarms.first_entry().filter(|alarm| alarm.key().0 <= Instant::now()) {
            let (step, control) = alarm.remove();
            ring(step, &control);
        }
    }
}

fn ring(step: Step, control: &Weak<Control>) {
    touch_pools(Effect::Progress);
    control.upgrade().filter(|control| !control.gone.load(Relaxed)).inspect(|control| act(step, control));
}

fn act(step: Step, control: &Arc<Control>) {
    match step {
        Step::TimeOut if !control.state.is_aborted() => {
            control.timed_out.store(true, Relaxed);
            if control.state.cancel() == Cancelled::Running {
                grant_grace(control);
            }
        }
        Step::TimeOut => {}
        Step::Interrupt(again) => {
            // A thread in a blocking system call has not answered the first interrupt.
            if again > GRACE {
                control.settle_as_aborted();
            }
            let target = control.clone();
            control.thread.get().inspect(|thread| thread.interrupt(move |isolate| interrupt::strike(isolate, &target)));
            // An abandoned task may yet resume and hold the thread.
            set(again, Step::Interrupt(again * 2), control);
        }
    }
}
