//! Waiting for a future in blocking code.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Instant;

use weft_sync::Doorbell;
use weft_sync::spin::{Awake, Spinner};

#[derive(Default)]
struct Bell(Doorbell<()>);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.0.ring(());
    }
}

/// Sleeps as a JavaScript thread does, so it spins first where that pays.
pub fn block_on<F: Future>(future: F) -> F::Output {
    thread_local! {
        static SLEEPER: (Arc<Bell>, Spinner) = Default::default();
    }
    let (_awake, mut future) = (Awake::begin(), pin!(future));
    SLEEPER.with(|(bell, spinner)| {
        let waker = Waker::from(bell.clone());
        loop {
            if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return output;
            }
            spinner.wait(&bell.0, Instant::now(), None);
            bell.0.take(&mut ());
        }
    })
}
