//! The ports that this thread holds, which JavaScript knows by number.

use std::cell::RefCell;

use slab::Slab;
use weft_event_loop::thread::Waker;
use weft_sync::{Listener, Port, Receipt, Traffic};

use crate::message::{Letter, Mailbag};
use crate::{attachment, inbox, outbox};

pub type Endpoint = Port<Mailbag, Holder>;

/// Who is told of a port's messages.
#[derive(Clone)]
pub enum Holder {
    Loop(Waker),
    /// A task of the Rust program that embeds Weft.
    Host(std::task::Waker),
}

impl Listener for Holder {
    #[inline]
    fn notify(&self) {
        match self {
            Self::Loop(waker) => waker.notify(),
            Self::Host(waker) => waker.wake_by_ref(),
        }
    }

    #[inline]
    fn observe(inbox: usize, traffic: Traffic) {
        Waker::observe(inbox, traffic);
    }
}

/// What [`receive`] returns, besides the statuses of a message in the inbox.
const EMPTY: i32 = 0;
const CLOSED: i32 = -1;

thread_local! {
    static HELD: RefCell<Slab<Endpoint>> = const { RefCell::new(Slab::new()) };
}

pub fn hold(endpoint: Endpoint) -> u32 {
    HELD.with_borrow_mut(|held| held.insert(endpoint) as u32)
}

/// Takes the endpoint away from this thread, to transfer or drop it.
pub fn release(id: u32) -> Option<Endpoint> {
    let mut endpoint = HELD.with_borrow_mut(|held| held.try_remove(id as usize))?;
    endpoint.listen(None);
    Some(endpoint)
}

#[inline]
pub fn with<T>(id: u32, use_it: impl FnOnce(&mut Endpoint) -> T) -> Option<T> {
    HELD.with_borrow_mut(|held| held.get_mut(id as usize).map(use_it))
}

/// Hands the message in the outbox to `deliver`, and empties the outbox.
#[inline]
pub fn post<T>(deliver: impl FnOnce(Letter) -> T) -> T {
    outbox::take(deliver)
}

/// Sends the message in the outbox, which is dropped if the channel is closed. Returns false if the
/// message held the port that it was sent to: nobody could ever read that, so the channel closes.
#[inline]
pub fn send(id: u32) -> bool {
    post(|letter| with(id, |endpoint| send_through(endpoint, letter)) != Some(Err(Unsent::HoldsPeer)))
}

#[derive(PartialEq, Eq)]
pub enum Unsent {
    Closed,
    HoldsPeer,
}

#[inline]
pub fn send_through(endpoint: &Endpoint, letter: Letter) -> Result<(), Unsent> {
    if matches!(&letter, Letter::Parcel(message) if attachment::holds_peer(message, endpoint)) {
        return Err(Unsent::HoldsPeer);
    }
    // A refused letter is dropped only once the lock is free, as it may own ports.
    let mut letter = Some(letter);
    endpoint.send(|bag| letter.take().map_or((), |letter| bag.push(letter))).map_err(|_| Unsent::Closed)
}

/// Moves the next message to the inbox, and returns its status.
#[inline]
pub fn receive(id: u32) -> i32 {
    let status = with(id, |endpoint| match endpoint.receive() {
        Receipt::Messages(bag) => bag.pop(inbox::put),
        Receipt::Empty => EMPTY,
        Receipt::Closed => CLOSED,
    });
    status.unwrap_or(CLOSED)
}

/// How many messages wait at each of this thread's endpoints.
pub fn depths() -> Vec<usize> {
    // An interrupt may come while they are in use.
    let depths =
        |held: &Slab<Endpoint>| held.iter().map(|(_, endpoint)| endpoint.count_unread(Mailbag::count)).collect();
    HELD.with(|held| held.try_borrow().map(|held| depths(&held)).unwrap_or_default())
}

pub(crate) fn close_all() {
    drop(HELD.take());
}
