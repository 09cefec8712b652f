//! Stand-ins for the runtime's queue and listener. Neither adds any ordering of its own.

use std::collections::VecDeque;
use std::sync::Arc;

use weft_sync::{Doorbell, Listener, Queue, Receipt};

pub struct Messages<T>(pub VecDeque<T>);

impl<T> Default for Messages<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Queue for Messages<T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A thread's real doorbell, as a listener.
#[derive(Clone, Default)]
pub struct Bell(pub Arc<Doorbell<()>>);

impl Listener for Bell {
    fn notify(&self) {
        self.0.ring(());
    }
}

impl PartialEq for Bell {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Bell {
    /// Sleeps until a notification. If one is lost, this never returns.
    pub fn wait(&self) {
        self.0.park(None);
        self.0.take(&mut Vec::new());
    }
}

pub type Port<T> = weft_sync::Port<Messages<T>, Bell>;

/// Whether the channel accepted `message`.
pub fn send<T>(port: &Port<T>, message: T) -> bool {
    port.send(|queue| queue.0.push_back(message)).is_ok()
}

/// Reads `limit` messages, or until the close, as an event loop does: only when notified.
pub fn read<T>(port: &mut Port<T>, limit: usize) -> Vec<T> {
    let bell = Bell::default();
    port.listen(Some(bell.clone()));
    bell.wait();
    let mut read = Vec::new();
    while read.len() < limit {
        match port.receive() {
            Receipt::Messages(queue) => read.push(queue.0.pop_front().expect("a batch is never empty")),
            Receipt::Empty => bell.wait(),
            Receipt::Closed => break,
        }
    }
    read
}

pub fn read_to_close<T>(port: &mut Port<T>) -> Vec<T> {
    read(port, usize::MAX)
}
