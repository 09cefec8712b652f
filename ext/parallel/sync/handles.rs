//! The shared objects that this thread knows, with what it holds of each and waits for. A thread that
//! ends, however it does, gives all of that back.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use deno_core::OpState;
use rustc_hash::FxHashMap;
use slab::Slab;
use weft_clone::message::Packet;
use weft_event_loop::schedule::{self, Effect};
use weft_event_loop::thread::{Token, Waker};
use weft_event_loop::timeline::{self, Mark};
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
    pub fn share(self, name: &str) -> Arc<Shared> {
        Arc::new(Shared { object: self, name: name.into(), id: OnceLock::new() })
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
    /// Its kind, and the name that the program gave it.
    pub name: Arc<str>,
    /// Given when the object is first sent.
    id: OnceLock<u64>,
}

impl Shared {
    #[inline]
    pub fn address(&self) -> usize {
        (&raw const *self).addr()
    }

    #[inline]
    pub fn is_lock(&self) -> bool {
        matches!(self.object, Object::Lock { .. })
    }

    #[inline]
    pub fn touch(&self, effect: Effect) {
        schedule::touch(self, effect);
    }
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
    pub waits: FxHashMap<Token, Wait>,
    number: u32,
    is_in_use: bool,
}

impl Handle {
    #[inline]
    pub fn note_acquired(&mut self, count: u32) {
        if !self.is_in_use {
            self.is_in_use = true;
            IN_USE.with_borrow_mut(|numbers| numbers.insert(self.number));
        }
        if self.held == 0 && self.object.is_lock() {
            timeline::mark(|| Mark::Locked(self.object.address(), self.object.name.to_string()));
        }
        self.held += count;
    }

    #[inline]
    fn note_released(&mut self, count: u32) -> Option<()> {
        self.held = self.held.checked_sub(count)?;
        self.object.touch(Effect::Write);
        if self.held == 0 && self.object.is_lock() {
            timeline::mark(|| Mark::Unlocked(self.object.address()));
        }
        Some(())
    }

    pub fn note_wait(&mut self, token: Token, wait: Option<Wait>) {
        self.object.touch(Effect::Write);
        if token == Waker::BLOCKING {
            BLOCKED_AT.set(self.number);
        }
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
        self.object.touch(Effect::Write);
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
            _ if !self.is_waiting(token) => {}
            Some(gathering) => {
                gathering.desert(&Waker::new(token));
                self.note_wait(token, None);
            }
            None => _ = self.give_up(token),
        }
    }

    #[inline]
    pub fn release(&mut self, count: u32) -> Option<()> {
        self.note_released(count)?;
        match &**self.object {
            Object::Channel(channel) => (0..count).for_each(|_| channel.vacate()),
            object => _ = object.permits()?.release(count),
        }
        Some(())
    }

    pub fn abandon(&mut self, count: u32) -> Option<()> {
        match &**self.object.clone() {
            Object::Lock { permits, guards_data } if *guards_data || count == MAX_PERMITS => {
                self.note_released(count)?;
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
    /// The numbers of all handles that hold permits, and of some that did. A thread may have very many others.
    static IN_USE: RefCell<BTreeSet<u32>> = const { RefCell::new(BTreeSet::new()) };
    /// The number of the handle of the latest blocking wait.
    pub static BLOCKED_AT: Cell<u32> = const { Cell::new(0) };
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
    HANDLES.with_borrow_mut(|handles| {
        let number = handles.vacant_key() as u32;
        handles.insert(Handle { object, held: 0, waits: FxHashMap::default(), number, is_in_use: false });
        number
    })
}

/// Calls `visit` with each handle that holds permits.
pub fn each_holding(mut visit: impl FnMut(&Handle)) {
    IN_USE.with_borrow_mut(|numbers| {
        numbers.retain(|&number| {
            let holds = |handle: &mut Handle| {
                handle.is_in_use = handle.held > 0;
                handle.is_in_use.then(|| visit(handle))
            };
            with(number, holds).is_some()
        });
    });
}

/// Calls `visit` with each handle, unless this has interrupted the use of one.
pub fn each(visit: impl FnMut(&Handle)) {
    HANDLES.with(|handles| handles.try_borrow().map_or((), |all| all.iter().map(|(_, handle)| handle).for_each(visit)));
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
