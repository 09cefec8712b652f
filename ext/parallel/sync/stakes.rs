//! What this thread holds and waits for, for reports.

use std::sync::Arc;

use weft_event_loop::thread::Waker;

use super::handles::{self, Wait};

/// A thread's part in one object of `weft:sync`.
pub struct Stake {
    /// The same on every thread.
    pub object: usize,
    pub name: Arc<str>,
    pub holds: bool,
    /// For each of its waits, the words that go before the name, and whether it blocks the thread.
    pub waits: Vec<(&'static str, bool)>,
    /// How many values wait in a channel.
    pub queued: usize,
}

pub fn stakes() -> Vec<Stake> {
    let mut stakes = Vec::new();
    handles::each(|handle| {
        let object = &handle.object;
        let words = |wait: &Wait| match wait {
            Wait::Permits(_) if object.is_lock() => "for",
            Wait::Permits(_) => "for room in",
            Wait::Value => "for a value from",
            Wait::Turn => "at",
        };
        let waits: Vec<_> = handle.waits.iter().map(|(&token, wait)| (words(wait), token == Waker::BLOCKING)).collect();
        let (holds, queued) =
            (handle.held > 0 && object.is_lock(), object.channel().map_or(0, |channel| channel.queued()));
        if holds || queued > 0 || !waits.is_empty() {
            stakes.push(Stake { object: object.address(), name: object.name.clone(), holds, waits, queued });
        }
    });
    stakes
}
