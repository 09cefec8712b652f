//! Being certain that nothing can ever happen again.

use std::fs;

use weft_event_loop::census::{self, Expected, Outsider};
use weft_event_loop::thread::{Place, Thread};
use weft_sync::Nap;

use crate::inquiry::Inquiry;

/// Every thread rests with no timeout, and expects nothing from outside. At least one of them is in a wait.
#[derive(PartialEq)]
pub struct Standstill(Vec<(u32, Nap)>);

fn is_waiting(thread: &Thread) -> bool {
    thread.resting_place().is_some_and(|(place, _)| place != Place::Loop)
        || thread.expects(Expected::Turn)
        || thread.expects(Expected::Notification)
}

impl Standstill {
    pub fn find() -> Option<Self> {
        weft_sync::standstill(|| {
            let threads = census::threads();
            let naps =
                threads.iter().map(|thread| Some((thread.id(), thread.endless_nap()?))).collect::<Option<_>>()?;
            (!Outsider::exists() && threads.iter().any(|thread| is_waiting(thread))).then_some(Self(naps))
        })
    }

    /// The report, if this standstill has lasted and is a deadlock.
    pub fn confirm(&self) -> Option<String> {
        // A thread that `Atomics.notify` has woken rests until it gets a core, but the kernel knows at once.
        let has_lasted = Self::find().as_ref() == Some(self) && all_others_sleep() == Some(true);
        let inquiry = (has_lasted && Self::find().as_ref() == Some(self)).then(Inquiry::hold)?;
        (!inquiry.is_any_compiling()).then(|| inquiry.describe(false))
    }
}

/// Whether every other thread of the process, V8's included, is in an interruptible sleep.
fn all_others_sleep() -> Option<bool> {
    let own = nix::unistd::gettid().to_string();
    let mut others = fs::read_dir("/proc/self/task").ok()?.flatten().filter(|task| task.file_name() != own.as_str());
    // The state follows the thread's name, which is in parentheses.
    let sleeps = |stat: String| stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('S'));
    Some(others.all(|task| fs::read_to_string(task.path().join("stat")).is_ok_and(sleeps)))
}
