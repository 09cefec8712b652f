//! Readiness of descriptors. A loop that watches any sleeps in epoll, where its doorbell can still wake it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::Arc;
use std::task::{Wake, Waker};
use std::time::{Duration, Instant};

use deno_core::op2;
use nix::errno::Errno;
use nix::libc;
use weft_sync::Doorbell;
use weft_sync::spin::Spinner;

use crate::poll;
use crate::thread::{Event, Token};

/// The most descriptors served in one turn. Epoll reports the others first in the next.
const BATCH: usize = 256;

/// A descriptor's key in epoll holds its two tokens. The alarm's holds none.
const ALARM: mio::Token = mio::Token(0);

struct Alarm(mio::Waker);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        // Writing to an open eventfd fails only when its counter is full, which mio deals with.
        let _ = self.0.wake();
    }
}

pub(crate) struct Reactor {
    epoll: Epoll,
    alarm: Waker,
    watched: usize,
}

struct Epoll {
    poll: mio::Poll,
    events: mio::Events,
    /// `events` is of this turn.
    fresh: bool,
}

impl Epoll {
    /// Says whether anything is ready.
    fn look(&mut self, timeout: Option<Duration>) -> bool {
        // Only a signal can make it fail, which leaves no events.
        let _ = self.poll.poll(&mut self.events, timeout);
        self.fresh = true;
        !self.events.is_empty()
    }
}

impl Reactor {
    pub fn new() -> io::Result<Self> {
        let poll = mio::Poll::new()?;
        let alarm = Arc::new(Alarm(mio::Waker::new(poll.registry(), ALARM)?)).into();
        Ok(Self { epoll: Epoll { poll, events: mio::Events::with_capacity(BATCH), fresh: false }, alarm, watched: 0 })
    }

    #[inline]
    pub fn is_watching(&self) -> bool {
        self.watched > 0
    }

    /// Waits until the doorbell rings, a descriptor is ready or `deadline` has passed, and says how long it took.
    pub fn wait(
        &mut self,
        spinner: &Spinner,
        doorbell: &Doorbell<Event>,
        start: Instant,
        deadline: Option<Instant>,
    ) -> Duration {
        let epoll = RefCell::new(&mut self.epoll);
        if !spinner.spin(start, deadline, || doorbell.is_rung() || epoll.borrow_mut().look(Some(Duration::ZERO))) {
            let timeout = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            doorbell.park_in(&self.alarm, || _ = self.epoll.look(timeout));
        }
        let waited = start.elapsed();
        // Only an answer from another thread is worth spinning for.
        spinner.record(if doorbell.is_rung() { waited } else { Duration::MAX });
        waited
    }

    /// Adds the sources whose descriptors are ready. Every turn looks, however busy the thread is otherwise.
    pub fn take(&mut self, batch: &mut VecDeque<Event>) {
        if !self.epoll.fresh {
            self.epoll.look(Some(Duration::ZERO));
        }
        self.epoll.fresh = false;
        for event in &self.epoll.events {
            let key = event.token().0;
            // After an error or a hang-up, either call returns at once, and says which it was.
            let broken = event.is_error() || event.is_write_closed();
            for (token, ready) in [(key as Token, event.is_readable()), ((key >> 32) as Token, event.is_writable())] {
                if token != 0 && (ready || broken) {
                    batch.push_back(Event::Ready(token));
                }
            }
        }
    }

    /// Mio's own registrations are edge-triggered, so that each read would have to be repeated until it
    /// fails. These are level-triggered.
    fn watch(&mut self, fd: RawFd, watched: bool, readable: Token, writable: Token) -> io::Result<()> {
        let events = if readable == 0 { 0 } else { libc::EPOLLIN } | if writable == 0 { 0 } else { libc::EPOLLOUT };
        let mut event =
            libc::epoll_event { events: events as u32, u64: u64::from(writable) << 32 | u64::from(readable) };
        let operation = match (watched, events) {
            (false, _) => libc::EPOLL_CTL_ADD,
            (true, 0) => libc::EPOLL_CTL_DEL,
            (true, _) => libc::EPOLL_CTL_MOD,
        };
        // SAFETY: `event` outlives the call, and a descriptor that is not open is refused.
        let result =
            Errno::result(unsafe { libc::epoll_ctl(self.epoll.poll.as_raw_fd(), operation, fd, &raw mut event) });
        if operation == libc::EPOLL_CTL_DEL {
            // It fails only if the descriptor has been closed, which removed it.
            self.watched = self.watched.saturating_sub(1);
            return Ok(());
        }
        result?;
        self.watched += usize::from(!watched);
        Ok(())
    }
}

/// Sets the sources that run in each turn in which `fd` can be read and written, 0 being none. `watched`
/// says whether it had any. Returns 0 or a negated error number.
#[op2(fast)]
pub fn op_watch(fd: i32, watched: bool, readable: u32, writable: u32) -> i32 {
    let result = poll::with_reactor(|reactor| reactor.watch(fd, watched, readable, writable));
    result.map_or_else(|error| -error.raw_os_error().unwrap_or(libc::EINVAL), |()| 0)
}
