use std::marker::PhantomData;
use std::pin::Pin;
use std::sync::{Mutex, PoisonError};
use std::task::{Context, Poll};

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use weft_clone::endpoints::{self, Endpoint, Holder};
use weft_clone::rust::{self, Handle};
use weft_sync::Receipt;

use crate::wait::block_on;
use crate::{Error, Result};

/// The host's end of a message channel. Dropping it closes the channel; what it sent is still delivered.
pub struct Port(Endpoint);

/// The other end. It can be sent once, in any value, and arrives as a `MessagePort`.
pub struct RemotePort(Mutex<Option<Endpoint>>);

impl Port {
    pub fn pair() -> (Self, RemotePort) {
        let (endpoint, remote) = Endpoint::pair();
        (Self(endpoint), RemotePort(Mutex::new(Some(remote))))
    }

    /// Never waits: as in JavaScript, the queue is unbounded.
    pub fn send(&self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        rust::write(value, |letter| endpoints::send_through(&self.0, letter))?.map_err(|_| Error::Closed)
    }

    /// The next message, to await or to [`wait`](Receive::wait) for. Dropping the future loses none.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Receive<'_, T> {
        Receive { endpoint: &mut self.0, message: PhantomData }
    }
}

impl Serialize for RemotePort {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let take = || self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        rust::hand_over(serializer, || take().map(Handle::port).ok_or("this port has been sent already"))
    }
}

/// The future of [`Port::receive`].
#[must_use = "nothing is received until this is awaited or waited for"]
pub struct Receive<'a, T> {
    endpoint: &'a mut Endpoint,
    message: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Receive<'_, T> {
    /// Blocks this thread for the message.
    pub fn wait(self) -> Result<T> {
        block_on(self)
    }
}

impl<T: DeserializeOwned> Future for Receive<'_, T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        let endpoint = &mut *self.get_mut().endpoint;
        match endpoint.receive() {
            Receipt::Messages(bag) => Poll::Ready(Ok(bag.pop(rust::read)?)),
            Receipt::Closed => Poll::Ready(Err(Error::Closed)),
            Receipt::Empty => {
                // This notifies at once if a message has come since.
                endpoint.listen(Some(Holder::Host(context.waker().clone())));
                Poll::Pending
            }
        }
    }
}
