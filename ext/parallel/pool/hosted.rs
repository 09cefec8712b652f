//! A pool whose tasks come from the Rust program that embeds Weft. Each calls an export of one module.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use deno_core::futures::channel::oneshot;
use deno_core::serde_json::json;
use weft_clone::message::Packet;
use weft_event_loop::{Environment, Family};

pub use super::task::Ending;

use super::crew::{self, Plan};
use super::functions;
use super::task::{Address, Control, Task};

/// No thread's, as the answers go by callback.
const ADDRESS: Address = Address { submitter: u32::MAX, id: 0 };

/// Dropping it has its threads end.
pub struct Pool {
    crew: Arc<crew::Pool>,
    function: u32,
    /// For [`crew::Pool::has_room`].
    started: AtomicU64,
}

/// Dropping it cancels the task, if that has not ended.
pub struct Submitted {
    /// It is cancelled if the pool ends first.
    pub answer: oneshot::Receiver<(Ending, Packet)>,
    control: Weak<Control>,
    crew: Weak<crew::Pool>,
}

impl Pool {
    /// `path` is absolute.
    pub fn start(family: Arc<Family>, path: &str, size: usize, max_queue: u64) -> Result<Self, String> {
        let (name, limits, environment) = (String::from("pool"), family.limits, Environment::of_process());
        let settings = json!({ "name": name, "execArgv": [], "servesHost": true }).to_string();
        Ok(Self {
            crew: crew::Pool::start(Plan { name, size, max_queue, limits, family, environment, settings })?,
            function: functions::intern(&json!({ "kind": "exports", "path": path }).to_string()),
            started: AtomicU64::new(0),
        })
    }

    pub fn has_room(&self) -> bool {
        let mut started = self.started.load(Relaxed);
        let has_room = self.crew.has_room(&mut started);
        self.started.store(started, Relaxed);
        has_room
    }

    /// `arguments` are the name of the export, and the list to call it with.
    pub fn submit(&self, arguments: Packet, timeout: Option<Duration>) -> Submitted {
        let (callback, answer) = oneshot::channel();
        let control = Control::new(ADDRESS, timeout, Some(callback));
        let submitted = Submitted { answer, control: Arc::downgrade(&control), crew: Arc::downgrade(&self.crew) };
        self.crew.submit(Task { arguments, function: self.function, address: ADDRESS, control: Some(control) });
        submitted
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.crew.shut_down(None);
    }
}

impl Drop for Submitted {
    fn drop(&mut self) {
        self.control.upgrade().and_then(|control| Some(self.crew.upgrade()?.cancel(&control)));
    }
}
