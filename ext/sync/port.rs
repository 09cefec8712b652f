//! The two entangled ends of a message channel.

use std::mem;

use crossbeam::utils::CachePadded;

use crate::mutation::step;
use crate::primitives::{Arc, Mutex, lock};

/// Messages in order. The sender appends to one queue while the receiver reads another, and the two
/// are swapped, so a stream of messages allocates nothing and the receiver locks once per batch.
pub trait Queue: Default {
    fn is_empty(&self) -> bool;
}

/// How to tell a port's holder that it has something to [`receive`](Port::receive).
pub trait Listener: Clone {
    fn notify(&self);

    /// For diagnosis: something has happened to the inbox at this address.
    #[inline]
    fn observe(_inbox: usize, _traffic: Traffic) {}
}

#[derive(Clone, Copy)]
pub enum Traffic {
    /// Reported under the inbox's lock, and so in the order of the messages.
    Sent,
    Received,
    /// It was found empty or closed.
    Looked,
    /// It has another listener, or has closed.
    Changed,
    Dropped,
}

/// The channel was closed, from either end.
#[derive(Debug, PartialEq, Eq)]
pub struct Closed;

/// What [`Port::receive`] found.
#[derive(Debug, PartialEq, Eq)]
pub enum Receipt<'a, Q> {
    /// At least one message. Remove one.
    Messages(&'a mut Q),
    /// Nothing yet. The listener will be notified of the next message, or of the close.
    Empty,
    /// Nothing more will come.
    Closed,
}

/// One end of a channel. To transfer it, move it: its unread messages go along. Dropping it closes
/// the channel.
pub struct Port<Q: Queue, L: Listener> {
    inboxes: Arc<[Inbox<Q, L>; 2]>,
    side: usize,
    /// Taken from the inbox and not yet read. Older than anything in the inbox.
    batch: Q,
}

type Inbox<Q, L> = CachePadded<Mutex<State<Q, L>>>;

struct State<Q, L> {
    queue: Q,
    closed: bool,
    listener: Option<L>,
    /// The holder will call `receive` again unprompted, so a notification would be wasted.
    notified: bool,
}

impl<Q, L: Listener> State<Q, L> {
    /// The listener, if it is due a notification, which the caller must then give.
    #[inline]
    fn take_turn(&mut self) -> Option<&L> {
        self.listener.as_ref().filter(|_| !std::mem::replace(&mut self.notified, true))
    }

    fn notify(&mut self) {
        self.take_turn().inspect(|listener| listener.notify());
    }
}

impl<Q: Queue, L: Listener> Port<Q, L> {
    pub fn pair() -> (Self, Self) {
        let inbox = || Mutex::new(State { queue: Q::default(), closed: false, listener: None, notified: false });
        let inboxes = Arc::new([inbox().into(), inbox().into()]);
        let end = |side| Self { inboxes: inboxes.clone(), side, batch: Q::default() };
        (end(0), end(1))
    }

    pub fn is_entangled_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.inboxes, &other.inboxes)
    }

    #[inline]
    fn observe(&self, side: usize, traffic: Traffic) {
        L::observe((&raw const self.inboxes[side]).addr(), traffic);
    }

    /// The sum of `count` over the queues of unread messages.
    pub fn count_unread(&self, count: impl Fn(&Q) -> usize) -> usize {
        count(&self.batch) + count(&lock(&self.inboxes[self.side]).queue)
    }

    /// Lets `append` add messages to the other end's queue. It runs under a lock, or not at all.
    #[inline]
    pub fn send(&self, append: impl FnOnce(&mut Q)) -> Result<(), Closed> {
        let mut state = lock(&self.inboxes[1 - self.side]);
        if state.closed && step("port-closed-check") {
            self.observe(1 - self.side, Traffic::Looked);
            return Err(Closed);
        }
        append(&mut state.queue);
        self.observe(1 - self.side, Traffic::Sent);
        // The thread that wakes may preempt this one, and would find the lock still held.
        let listener = state.take_turn().cloned();
        drop(state);
        listener.inspect(L::notify);
        Ok(())
    }

    /// Replaces the listener, and notifies the new one if there is already something to receive.
    pub fn listen(&mut self, listener: Option<L>) {
        let mut state = lock(&self.inboxes[self.side]);
        self.observe(self.side, Traffic::Changed);
        state.listener = listener;
        state.notified = false;
        let pending = !self.batch.is_empty() || !state.queue.is_empty() || state.closed;
        if pending && step("port-listen-recheck") {
            state.notify();
        }
    }

    /// Whether `receive` would find `Closed`. If it would find `Empty`, this has the same effect.
    pub fn is_done(&mut self) -> bool {
        self.refill() == Err(Closed)
    }

    /// Says whether the batch has any messages.
    #[inline]
    fn refill(&mut self) -> Result<bool, Closed> {
        if self.batch.is_empty() || !step("port-batch-first") {
            let mut state = lock(&self.inboxes[self.side]);
            self.observe(self.side, Traffic::Looked);
            if state.closed && (state.queue.is_empty() || !step("port-drain-before-close")) {
                return Err(Closed);
            }
            if state.queue.is_empty() {
                state.notified = !step("port-rearm");
                return Ok(false);
            }
            mem::swap(&mut state.queue, &mut self.batch);
        }
        Ok(true)
    }

    /// The oldest unread messages. After a notification there is no other until this finds `Empty`.
    #[inline]
    pub fn receive(&mut self) -> Receipt<'_, Q> {
        match self.refill() {
            Ok(true) => {
                self.observe(self.side, Traffic::Received);
                Receipt::Messages(&mut self.batch)
            }
            Ok(false) => Receipt::Empty,
            Err(Closed) => Receipt::Closed,
        }
    }

    /// Refuses further messages in both directions. Those already sent can still be received.
    pub fn close(&self) {
        // This end first, so that whoever learns of the close finds that sending fails too.
        for side in [self.side, 1 - self.side] {
            let mut state = lock(&self.inboxes[side]);
            self.observe(side, Traffic::Changed);
            state.closed = true;
            state.notify();
        }
    }
}

impl<Q: Queue, L: Listener> Drop for Port<Q, L> {
    fn drop(&mut self) {
        lock(&self.inboxes[self.side]).listener = None;
        self.close();
        // Unread messages may own ports, so they are dropped outside the lock.
        let unread = mem::take(&mut lock(&self.inboxes[self.side]).queue);
        self.observe(self.side, Traffic::Dropped);
        drop(unread);
    }
}
