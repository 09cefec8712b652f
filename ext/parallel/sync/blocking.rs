//! Sleeping in a blocking wait, unless that would close a cycle of threads that wait for each other's locks.

use std::sync::{Arc, LazyLock};

use deno_core::op2;
use weft_event_loop::schedule::{self, Effect};
use weft_event_loop::thread::{self, Thread, Waker};
use weft_event_loop::timeline;
use weft_sync::{Claim, Sleeper, WaitGraph};

use super::handles::{self, BLOCKED_AT, Wait};

/// A thread, and the lock that it wants.
type Name = (Arc<Thread>, Arc<str>);

static GRAPH: LazyLock<WaitGraph<Name>> = LazyLock::new(WaitGraph::default);

/// This thread's place in the graph. It needs none unless it both waits for a lock and holds one.
fn sleeper() -> Option<Sleeper<Name>> {
    let (wanted, permits) = handles::with(BLOCKED_AT.get(), |handle| match handle.waits.get(&Waker::BLOCKING) {
        Some(&Wait::Permits(count)) if handle.object.is_lock() => Some((handle.object.clone(), count)),
        _ => None,
    })?;
    let mut holds = Vec::new();
    handles::each_holding(|handle| holds.push(Claim { lock: handle.object.address(), permits: handle.held }));
    let (wants, capacity) = (Claim { lock: wanted.address(), permits }, wanted.permits()?.capacity());
    let name = || (thread::with_current(Arc::clone), wanted.name.clone());
    (!holds.is_empty()).then(|| Sleeper { name: name(), wants, capacity, holds })
}

fn describe(cycle: &[Name]) -> String {
    let link = |pair: &[Name]| format!("{} waits for {}, which {} holds", pair[0].0, pair[0].1, pair[1].0);
    cycle.windows(2).map(link).collect::<Vec<_>>().join("; ")
}

/// Sleeps until the wait with the blocking token may be over, or for `timeout` milliseconds. If it never
/// could be, returns the reason instead.
#[op2]
#[string]
pub fn op_sync_block(timeout: f64) -> Option<String> {
    let name = || handles::with(BLOCKED_AT.get(), |handle| Some(format!("wait for {}", handle.object.name)));
    let sleep = || timeline::waiting(|| name().unwrap_or_default(), || thread::block(timeout));
    let Some(sleeper) = timeout.is_infinite().then(sleeper).flatten() else {
        sleep();
        return None;
    };
    schedule::touch(&GRAPH, Effect::Write);
    let slept = GRAPH.sleep(sleeper, sleep);
    schedule::touch(&GRAPH, Effect::Write);
    slept.err().map(|cycle| describe(&cycle))
}
