//! Every protocol by which Weft's threads talk to each other. `README.md` says why each holds, and
//! `tests/` has their loom models.

mod broadcast;
mod channel;
mod doorbell;
mod gathering;
mod life;
mod mutation;
mod permits;
mod port;
mod primitives;
mod rest;
mod scheduler;
pub mod spin;
mod task_state;
mod wait_graph;
mod wait_list;
pub mod web_locks;

pub use broadcast::{Groups, Member};
pub use channel::{Channel, Received};
pub use doorbell::Doorbell;
pub use gathering::Gathering;
pub use life::{Interrupt, Life};
pub use permits::{Acquired, Barred, MAX_PERMITS, Permits};
pub use port::{Closed, Listener, Port, Queue, Receipt, Traffic};
pub use rest::{Nap, Rest, standstill};
pub use scheduler::{Roster, Scheduler, Seat};
pub use task_state::{Cancelled, TaskState};
pub use wait_graph::{Claim, Sleeper, WaitGraph};
pub use wait_list::{Promptness, WaitList, Waiter};
