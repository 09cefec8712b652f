//! The threads of one program: its first, and all that descend from that.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use crate::Limits;
use crate::census;
use crate::detached::Detached;

/// What the Rust program that embeds a family keeps for it.
pub type Host = Arc<dyn Any + Send + Sync>;

pub struct Family {
    /// The id of its main thread, should it have one.
    pub id: u32,
    /// The default for each of its threads.
    pub limits: Limits,
    /// `None` if the family has the process to itself.
    pub host: Option<Host>,
    /// Those of its threads that have no parent to join them.
    pub orphans: Detached,
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Family>>> = const { RefCell::new(None) };
}

impl Family {
    pub fn new(limits: Limits, host: Option<Host>) -> Arc<Self> {
        Arc::new(Self { id: census::new_id(), limits, host, orphans: Detached::new() })
    }

    /// # Panics
    /// On a thread that has not been launched.
    pub fn current() -> Arc<Self> {
        CURRENT.with_borrow(Clone::clone).expect("a thread has a family from its launch")
    }

    pub(crate) fn adopt(self: Arc<Self>) {
        CURRENT.set(Some(self));
    }
}
