//! The ops of `weft:sync`. The protocols themselves are in `weft_sync`.

mod blocking;
mod handles;
mod stakes;

use deno_core::{OpDecl, OpState, op2, v8};
use weft_base::hot::{self, HotOp};
use weft_base::hot_op;
use weft_clone::message::Packet;
use weft_clone::{endpoints, inbox};
use weft_event_loop::schedule::Effect;
use weft_event_loop::thread::{Token, Waker};
use weft_event_loop::timeline::{self, Mark};
use weft_sync::{Acquired, Channel, Gathering, MAX_PERMITS, Permits, Promptness, spin};

pub use handles::desert_blocking_waits;
use handles::{Handle, Object, Wait, with};
pub use stakes::{Stake, stakes};

pub const OPS: &[OpDecl] = &[blocking::op_sync_block(), op_sync_create(), op_sync_hot_ops(), op_sync_import()];

const HOT_OPS: &[HotOp] = &[
    hot_op!("acquire" = acquire(handle: u32, count: u32, token: u32) -> i32),
    hot_op!("release" = release(handle: u32, count: u32) -> ()),
    hot_op!("send" = send(handle: u32) -> ()),
    hot_op!("receive" = receive(handle: u32, token: u32) -> i32),
    hot_op!("gather" = gather(handle: u32, token: u32) -> bool),
    hot_op!("giveUp" = give_up(handle: u32, token: u32) -> bool),
    hot_op!("letGo" = let_go(handle: u32, count: u32) -> ()),
    hot_op!("abandon" = abandon(handle: u32, count: u32) -> ()),
    hot_op!("recover" = recover(handle: u32) -> ()),
    hot_op!("close" = close(handle: u32) -> ()),
    hot_op!("export" = handles::export(handle: u32) -> f64),
    hot_op!("drop" = handles::release(handle: u32) -> ()),
];

/// In place of a token: only try.
const NO_WAIT: Token = MAX_PERMITS;

/// What `acquire` returns. `receive` returns the last two, or else the status of a message.
const ACQUIRED: i32 = 1;
const PENDING: i32 = 0;
const REFUSED: i32 = -1;

/// Only a thread that uses `weft:sync` pays for making these.
#[op2]
fn op_sync_hot_ops<'s>(scope: &mut v8::PinScope<'s, '_>) -> Option<v8::Local<'s, v8::Object>> {
    hot::instantiate(scope, &[HOT_OPS])
}

#[op2(fast)]
fn op_sync_create(state: &mut OpState, #[string] kind: &str, size: u32, #[string] name: &str) -> u32 {
    let object = match kind {
        "Mutex" => Object::Lock { permits: Permits::new(1), guards_data: true },
        "RwLock" => Object::Lock { permits: Permits::new(MAX_PERMITS), guards_data: false },
        "Semaphore" => Object::Lock { permits: Permits::new(size), guards_data: false },
        "Barrier" => Object::Gathering(Gathering::new(Some(size as usize))),
        "Condition" => Object::Gathering(Gathering::new(None)),
        _ => Object::Channel(Channel::new(size)),
    };
    handles::hold(state, object.share(name))
}

/// A handle to the object that `export` gave this id.
#[op2]
fn op_sync_import(state: &mut OpState, id: f64) -> Option<u32> {
    Some(handles::hold(state, handles::find(id as u64)?))
}

fn promptness(token: Token) -> Promptness {
    if token == Waker::BLOCKING { Promptness::Prompt } else { Promptness::Distracted }
}

/// What `attempt` finds within a few microseconds, for a blocking wait that has not yet been listed.
fn soon<T>(handle: &Handle, token: Token, attempt: impl Fn() -> Option<T>) -> Option<T> {
    if token == Waker::BLOCKING && !handle.is_waiting(token) { spin::retry(attempt) } else { None }
}

/// Takes permits of a lock, or room in a channel.
#[inline]
fn acquire(handle: u32, count: u32, token: Token) -> i32 {
    let acquired: Acquired = with(handle, |handle| {
        let permits = handle.object.permits()?;
        let acquired = if token == NO_WAIT {
            permits.try_acquire(count)
        } else {
            let acquired = soon(handle, token, || permits.try_acquire(count))
                .or_else(|| permits.acquire_or_wait(count, &Waker::new(token), promptness(token)));
            handle.note_wait(token, acquired.is_none().then_some(Wait::Permits(count)));
            acquired
        };
        if acquired == Some(Ok(())) {
            handle.object.touch(Effect::Write);
            handle.note_acquired(count);
        } else {
            handle.object.touch(Effect::Read);
        }
        acquired
    });
    acquired.map_or(PENDING, |acquired| if acquired.is_ok() { ACQUIRED } else { REFUSED })
}

#[inline]
fn release(handle: u32, count: u32) {
    with(handle, |handle| handle.release(count));
}

/// As `release`, for code that was interrupted.
fn abandon(handle: u32, count: u32) {
    with(handle, |handle| handle.abandon(count));
}

fn change(handle: u32, change: impl FnOnce(&Object) -> Option<()>) {
    with(handle, |handle| {
        handle.object.touch(Effect::Write);
        change(&handle.object)
    });
}

fn recover(handle: u32) {
    change(handle, |object| object.permits().map(Permits::recover));
}

/// Sends the packed message, for which the caller has acquired room.
#[inline]
fn send(handle: u32) {
    with(handle, |handle| {
        handle.held = handle.held.checked_sub(1)?;
        let (channel, packet) = (handle.object.channel()?, endpoints::post(|letter| Packet::from(letter)));
        handle.object.touch(Effect::Progress);
        timeline::in_order(|| {
            timeline::mark(|| Mark::Sent((handle.object.address(), 0)));
            channel.send(packet);
        });
        Some(())
    });
}

#[inline]
fn receive(handle: u32, token: Token) -> i32 {
    let try_receive = |handle: &mut Handle| {
        let channel = handle.object.channel()?;
        if token == NO_WAIT {
            return channel.try_receive();
        }
        let received = soon(handle, token, || channel.try_receive())
            .or_else(|| channel.receive_or_wait(&Waker::new(token), promptness(token)));
        handle.note_wait(token, received.is_none().then_some(Wait::Value));
        received
    };
    let received = with(handle, |handle| {
        timeline::in_order(|| {
            let received = try_receive(handle);
            if let Some(Some(_)) = received {
                handle.object.touch(Effect::Progress);
                timeline::mark(|| Mark::Received((handle.object.address(), 0)));
            } else {
                handle.object.touch(Effect::Read);
            }
            received
        })
    });
    received.map_or(PENDING, |packet| packet.map_or(REFUSED, |packet| packet.open(inbox::put)))
}

fn close(handle: u32) {
    change(handle, |object| object.channel().map(Channel::close));
}

/// Joins a condition's or a barrier's queue, unless this wait has. True once it has been let go.
fn gather(handle: u32, token: Token) -> bool {
    let let_go = with(handle, |handle| {
        let (gathering, waker) = (handle.object.gathering()?, Waker::new(token));
        if !handle.is_waiting(token) {
            gathering.join(waker.clone());
        }
        let waiting = gathering.is_waiting(&waker);
        handle.note_wait(token, waiting.then_some(Wait::Turn));
        Some(!waiting)
    });
    let_go == Some(true)
}

fn let_go(handle: u32, count: u32) {
    change(handle, |object| object.gathering().map(|gathering| gathering.let_go(count as usize)));
}

/// Ends a wait. False if it is too late for that: it was let go, and has succeeded.
fn give_up(handle: u32, token: Token) -> bool {
    with(handle, |handle| Some(handle.give_up(token))) != Some(false)
}
