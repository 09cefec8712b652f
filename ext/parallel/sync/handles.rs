//! The shared objects that this thread knows, with what it holds of each and waits for. A thread that
//! ends, however it does, gives all of that back.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use deno_core::OpState;
use rustc_hash::FxHashMap;
use slab::Slab;
use weft_clone::message::Packet;
use weft_event_loop::thread::{Token, Waker};
use weft_sync::{Channel, Gathering, MAX_PERMITS, Permits};

pub enum Object {
    /// A death bars the lock if it `guards_data`, or if the owner was a writer.
    Lock {
        permits: Permits<Waker>,
        guards_data: bool,
    },
    Gathering(Gathering<Waker>),
    Channel(Channel<Packet, Waker>),
}

impl Object {
    pub fn share(self) -> Arc<Shared> {
        Arc::new(Shared { object: self, id: OnceLock::new() })
    }

    #[inline]
    pub fn permits(&self) -> Option<&Permits<Waker>> {
        match self {
            Self::Lock { permits, .. } => Some(permits),
            Self::Channel(channel) => Some(channel.room()),
            Self::Gathering(_) => None,
        }
    }

    #[inline]
    pub fn channel(&self) -> Option<&Channel<Packet, Waker>> {
        if let Self::Channel(channel) = self { Some(channel) } else { None }
    }

    pub fn gathering(&self) -> Option<&Gathering<Waker>> {
        if let Self::Gathering(gathering) = self { Some(gathering) } else { None }
    }
}

pub struct Shared {
    object: Object,
    /// Given when the object is first sent.
    id: OnceLock<u64>,
}

impl Deref for Shared {
    type Target = Object;

    #[inline]
    fn deref(&self) -> &Object {
        &self.object
    }
}

fn exported() -> MutexGuard<'static, FxHashMap<u64, Weak<Shared>>> {
    static EXPORTED: LazyLock<Mutex<FxHashMap<u64, Weak<Shared>>>> = LazyLock::new(Mutex::default);
    EXPORTED.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.id.get().map(|id| exported().remove(id));
    }
}

pub fn find(id: u64) -> Option<Arc<Shared>> {
    exported().get(&id)?.upgrade()
}

/// The object's id, which holds for as long as the message that is being packed exists.
pub fn export(handle: u32) -> f64 {
    static NEXT_ID: AtomicU64 = AtomicU64::new(1);
    let id = with(handle, |Handle { object, .. }| {
        weft_clone::carry(object.clone());
        Some(*object.id.get_or_init(|| {
            let id = NEXT_ID.fetch_add(1, Relaxed);
            exported().insert(id, Arc::downgrade(object));
            id
        }))
    });
    id.unwrap_or_default() as f64
}

#[derive(Clone, Copy)]
pub enum Wait {
    Permits(u32),
    Value,
    Turn,
}

pub struct Handle {
    pub object: Arc<Shared>,
    /// How many of its permits this thread has.
    pub held: u32,
    waits: FxHashMap<Token, Wait>,
}

impl Handle {
    pub fn note_wait(&mut self, token: Token, wait: Option<Wait>) {
        match wait {
            Some(wait) => self.waits.insert(token, wait),
            None => self.waits.remove(&token),
        };
    }

    pub fn is_waiting(&self, token: Token) -> bool {
        self.waits.contains_key(&token)
    }

    /// False if the wait had been let go.
    pub fn give_up(&mut self, token: Token) -> bool {
        let waker = Waker::new(token);
        match (self.waits.remove(&token), &**self.object) {
            (Some(Wait::Turn), Object::Gathering(gathering)) => return gathering.withdraw(&waker),
            (Some(Wait::Value), Object::Channel(channel)) => channel.give_up_receiving(&waker),
            (Some(Wait::Permits(count)), object) => {
                object.permits().map_or((), |permits| permits.give_up(count, &waker))
            }
            _ => {}
        }
        true
    }

    /// Ends a wait whose code will never run again.
    fn desert(&mut self, token: Token) {
        match self.object.gathering() {
            Some(gathering) => self.waits.remove(&token).map_or((), |_| gathering.desert(&Waker::new(token))),
            None => _ = self.give_up(token),
        }
    }

    #[inline]
    pub fn release(&mut self, count: u32) -> Option<()> {
        self.held = self.held.checked_sub(count)?;
        match &**self.object {
            Object::Channel(channel) => (0..count).for_each(|_| channel.vacate()),
            object => _ = object.permits()?.release(count),
        }
        Some(())
    }

    pub fn abandon(&mut self, count: u32) -> Option<()> {
        match &**self.object {
            Object::Lock { permits, guards_data } if *guards_data || count == MAX_PERMITS => {
                self.held = self.held.checked_sub(count)?;
                permits.abandon(count);
                Some(())
            }
            _ => self.release(count),
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        for token in self.waits.keys().copied().collect::<Vec<_>>() {
            self.desert(token);
        }
        if self.held > 0 {
            self.abandon(self.held);
        }
    }
}

thread_local! {
    static HANDLES: RefCell<Slab<Handle>> = const { RefCell::new(Slab::new()) };
}

/// Drops the handles along with the isolate.
struct ThreadState;

impl Drop for ThreadState {
    fn drop(&mut self) {
        drop(HANDLES.take());
    }
}

pub fn hold(state: &mut OpState, object: Arc<Shared>) -> u32 {
    if !state.has::<ThreadState>() {
        state.put(ThreadState);
    }
    HANDLES.with_borrow_mut(|handles| handles.insert(Handle { object, held: 0, waits: FxHashMap::default() }) as u32)
}

/// For a handle whose JavaScript object was collected. If it holds permits, they stay held until the thread ends.
pub fn release(handle: u32) {
    if with(handle, |handle| Some(handle.held)) == Some(0) {
        drop(HANDLES.with_borrow_mut(|handles| handles.try_remove(handle as usize)));
    }
}

#[inline(always)]
pub fn with<T>(handle: u32, use_it: impl FnOnce(&mut Handle) -> Option<T>) -> Option<T> {
    HANDLES.with_borrow_mut(|handles| use_it(handles.get_mut(handle as usize)?))
}

/// After code was interrupted, perhaps in the middle of a blocking wait.
pub fn desert_blocking_waits() {
    HANDLES.with_borrow_mut(|handles| handles.iter_mut().for_each(|(_, handle)| handle.desert(Waker::BLOCKING)));
}
