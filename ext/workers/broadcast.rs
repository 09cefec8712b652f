//! The ops of `broadcast_channel.ts`.

use std::sync::LazyLock;

use deno_core::{OpDecl, OpState, op2};
use rustc_hash::FxHashMap;
use weft_clone::endpoints::{self, Holder};
use weft_clone::message::{Letter, Mailbag};
use weft_event_loop::schedule::{self, Effect};
use weft_sync::{Groups, Member};

pub const OPS: &[OpDecl] = &[op_broadcast_join(), op_broadcast_leave(), op_broadcast_send()];

static GROUPS: LazyLock<Groups<Mailbag, Holder>> = LazyLock::new(Groups::default);

/// This thread's channels, by the endpoint at which each receives.
#[derive(Default)]
struct Members(FxHashMap<u32, Member<Mailbag, Holder>>);

#[op2(fast)]
fn op_broadcast_join(state: &mut OpState, #[string] name: &str) -> u32 {
    schedule::touch(&GROUPS, Effect::Progress);
    let (member, endpoint) = GROUPS.join(name);
    let id = endpoints::hold(endpoint);
    let mut members = state.try_take::<Members>().unwrap_or_default();
    members.0.insert(id, member);
    state.put(members);
    id
}

#[op2(fast)]
fn op_broadcast_leave(state: &mut OpState, #[smi] id: u32) {
    schedule::touch(&GROUPS, Effect::Progress);
    state.try_borrow_mut().map(|Members(members)| members.remove(&id));
}

/// Sends the packed message to the other members.
#[op2(fast)]
fn op_broadcast_send(state: &mut OpState, #[smi] id: u32) {
    schedule::touch(&GROUPS, Effect::Read);
    endpoints::post(|letter| {
        let Some(member) = state.try_borrow().and_then(|Members(members)| members.get(&id)) else { return };
        let mut letter = Some(letter);
        member.broadcast(|port, is_last| {
            if let Some(copy) = if is_last { letter.take() } else { letter.as_ref().and_then(Letter::duplicate) } {
                let _ = port.send(|bag| bag.push(copy));
            }
        });
    });
}
