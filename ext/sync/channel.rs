//! A bounded channel with many senders and many receivers.

use crate::mutation::step;
use crate::permits::Permits;
use crate::wait_list::{Promptness, WaitList, Waiter};

/// A sender first takes a permit from [`room`](Self::room), and only then gives up its value, so a
/// send that is cancelled or refused loses nothing. The permit returns when the value is received.
pub struct Channel<T, W> {
    room: Permits<W>,
    sender: flume::Sender<T>,
    receiver: flume::Receiver<T>,
    receivers: WaitList<W>,
}

/// `Some(None)` means that the channel is closed and empty.
pub type Received<T> = Option<Option<T>>;

impl<T, W: Waiter> Channel<T, W> {
    pub fn new(capacity: u32) -> Self {
        let (sender, receiver) = flume::unbounded();
        Self { room: Permits::new(capacity), sender, receiver, receivers: WaitList::default() }
    }

    /// Barred once the channel is closed.
    #[inline]
    pub fn room(&self) -> &Permits<W> {
        &self.room
    }

    /// How many values are waiting.
    pub fn queued(&self) -> usize {
        self.receiver.len()
    }

    /// Spends a permit. This succeeds even if the channel has closed since that was taken.
    #[inline]
    pub fn send(&self, value: T) {
        // The channel holds a receiver, so it is never disconnected.
        let _ = self.sender.send(value);
        self.receivers.wake(1);
    }

    /// Gives back a permit.
    #[inline]
    pub fn vacate(&self) {
        if self.room.release(1) && step("channel-last-wakes-all") {
            self.receivers.wake(usize::MAX);
        }
    }

    #[inline]
    pub fn try_receive(&self) -> Received<T> {
        match self.receiver.try_recv() {
            Ok(value) => {
                self.vacate();
                Some(Some(value))
            }
            Err(_) => self.room.is_drained().then_some(None),
        }
    }

    /// On `None`, see [`WaitList::wait_unless`].
    pub fn receive_or_wait(&self, waiter: &W, promptness: Promptness) -> Received<T> {
        self.receivers.wait_unless(waiter, promptness, || self.try_receive())
    }

    pub fn give_up_receiving(&self, waiter: &W) {
        self.receivers.give_up(waiter);
    }

    pub fn close(&self) {
        self.room.bar();
        self.receivers.wake(usize::MAX);
    }
}
