//! What travels beside a message's words.

use std::cell::RefCell;

use deno_core::v8;
use weft_base::hooks;

use crate::endpoints::{self, Endpoint};
use crate::inbox;
use crate::message::Message;
use crate::text::SharedText;

pub enum Attachment {
    /// A transferred `ArrayBuffer`.
    Moved(Memory),
    /// A large `ArrayBuffer` that was not transferred.
    Copied(Box<[u8]>),
    /// A `SharedArrayBuffer` of a host's.
    Shared(Memory),
    Text(SharedText),
    Port(InTransit),
    /// Any other transferred object: a message of its type's name and its state.
    Platform(Box<Message>),
    /// The next of the values that V8's serializer wrote.
    Foreign,
}

/// The memory of an `ArrayBuffer` or a `SharedArrayBuffer`.
#[derive(Clone)]
pub struct Memory(pub v8::SharedRef<v8::BackingStore>);

// SAFETY: the count of references is atomic, V8 frees a backing store on any thread, and no byte of
// it is touched through this type.
unsafe impl Send for Memory {}

impl Attachment {
    pub fn duplicate(&self) -> Option<Self> {
        match self {
            Self::Copied(bytes) => Some(Self::Copied(bytes.clone())),
            Self::Shared(memory) => Some(Self::Shared(memory.clone())),
            Self::Text(text) => Some(Self::Text(text.clone())),
            Self::Foreign => Some(Self::Foreign),
            Self::Moved(_) | Self::Port(_) | Self::Platform(_) => None,
        }
    }

    /// The value on the receiving thread. `Foreign` ones are made later, and stand as `undefined`.
    pub fn arrive<'s>(self, scope: &mut v8::PinScope<'s, '_>) -> Option<v8::Local<'s, v8::Value>> {
        match self {
            Self::Moved(Memory(store)) => Some(v8::ArrayBuffer::with_backing_store(scope, &store).into()),
            Self::Copied(bytes) => {
                weft_event_loop::memory::note_copied(scope, bytes.len());
                let store = v8::ArrayBuffer::new_backing_store_from_boxed_slice(bytes).make_shared();
                Some(v8::ArrayBuffer::with_backing_store(scope, &store).into())
            }
            Self::Shared(Memory(store)) => {
                weft_event_loop::memory::note_shared(scope, &store);
                Some(v8::SharedArrayBuffer::with_backing_store(scope, &store).into())
            }
            Self::Text(text) => text.into_string(scope).map(Into::into),
            Self::Port(mut port) => {
                let id = v8::Integer::new_from_unsigned(scope, endpoints::hold(port.0.take()?));
                hooks::call(scope, "portArrived", &[id.into()])
            }
            Self::Platform(message) => {
                let status = v8::Integer::new(scope, inbox::put(crate::message::Letter::Parcel(message)));
                hooks::call(scope, "transferArrived", &[status.into()])
            }
            Self::Foreign => Some(v8::undefined(scope).into()),
        }
    }
}

/// Whether `message` transfers the other end of `endpoint`'s channel.
pub fn holds_peer(message: &Message, endpoint: &Endpoint) -> bool {
    let is_peer = |attachment: &Attachment| matches!(attachment, Attachment::Port(InTransit(Some(port))) if port.is_entangled_with(endpoint));
    message.attachments.iter().any(is_peer)
}

/// A port inside a message.
pub struct InTransit(Option<Endpoint>);

impl From<Endpoint> for InTransit {
    fn from(endpoint: Endpoint) -> Self {
        Self(Some(endpoint))
    }
}

impl Drop for InTransit {
    /// Its queue may hold a port, whose queue holds another, and so on: a loop frees such a chain
    /// where recursion would overflow the stack.
    fn drop(&mut self) {
        thread_local! {
            static BACKLOG: RefCell<Option<Vec<Endpoint>>> = const { RefCell::new(None) };
        }
        let Some(port) = self.0.take() else { return };
        // During the thread's own destruction, the port is simply dropped with the closure.
        let _ = BACKLOG.try_with(|backlog| {
            let outermost = backlog.borrow().is_none();
            backlog.borrow_mut().get_or_insert_default().push(port);
            if outermost {
                let next = || backlog.borrow_mut().as_mut().and_then(Vec::pop);
                std::iter::from_fn(next).for_each(drop);
                backlog.take();
            }
        });
    }
}
