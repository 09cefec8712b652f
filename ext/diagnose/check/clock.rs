//! Virtual time. It stands still while threads run, unless they spin.

use std::collections::BTreeMap;
use std::time::Duration;

type Job = Box<dyn FnOnce() + Send>;

/// What a spin costs, or one reading in a loop that waits for the time to change.
pub const TICK: Duration = Duration::from_micros(100);
/// One step that reads the time more often than this is such a loop.
const FREE_READINGS: usize = 100;

#[derive(Default)]
pub struct Clock {
    pub now: Duration,
    /// In the present step.
    pub readings: usize,
    /// By when they are due, and then by when they were set.
    alarms: BTreeMap<(Duration, usize), Job>,
    set: usize,
}

impl Clock {
    /// Says whether reading has moved the time on.
    pub fn read(&mut self) -> bool {
        self.readings += 1;
        let moves = self.readings > FREE_READINGS;
        self.now = self.now.saturating_add(if moves { TICK } else { Duration::ZERO });
        moves
    }

    /// Rounded up to a microsecond, so that the program's own arithmetic agrees that the time has come.
    pub fn after(&self, delay: Duration) -> Option<Duration> {
        self.now.checked_add(Duration::from_micros(delay.as_nanos().div_ceil(1000).try_into().ok()?))
    }

    pub fn set_alarm(&mut self, delay: Duration, job: Job) {
        self.set += 1;
        self.alarms.extend(self.after(delay).map(|due| ((due, self.set), job)));
    }

    pub fn next_alarm(&self) -> Option<Duration> {
        self.alarms.first_key_value().map(|(&(due, _), _)| due)
    }

    pub fn take_due_alarm(&mut self) -> Option<Job> {
        self.alarms.first_entry().filter(|alarm| alarm.key().0 <= self.now).map(|alarm| alarm.remove())
    }
}
