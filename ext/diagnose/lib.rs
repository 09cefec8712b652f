//! Making concurrency visible: deadlock reports, thread dumps, traces, profiles, and [`check`].

pub mod check;
mod deadlock;
mod inquiry;
mod lookout;
mod profile;
mod stack;
mod trace;

use deno_core::v8;
use weft_event_loop::Stage;

pub use lookout::{Options, supervise};

/// Where this crate's TypeScript is.
pub const SOURCES: &str = env!("CARGO_MANIFEST_DIR");

/// For [`weft_event_loop::Blueprint::attend`]. It does nothing unless something was asked for.
pub fn attend(stage: Stage, scope: &mut v8::PinScope) {
    match stage {
        Stage::Booted => {
            check::equip(scope);
            trace::equip(scope);
        }
        Stage::Beginning => {
            inquiry::note_context(scope);
            profile::begin(scope);
        }
        Stage::Stopped => {
            trace::end_thread();
            profile::end();
        }
    }
}
