//! Every protocol by which Weft's threads talk to each other. `README.md` says why each holds, and
//! `tests/` has their loom models.

mod broadcast;
mod doorbell;
mod life;
mod mutation;
mod port;
mod primitives;
pub mod spin;
pub mod web_locks;

pub use broadcast::{Groups, Member};
pub use doorbell::Doorbell;
pub use life::{Interrupt, Life};
pub use port::{Closed, Listener, Port, Queue, Receipt};
