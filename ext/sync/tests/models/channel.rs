use std::sync::Arc;

use weft_sync::Promptness::Prompt;

use crate::support::Bell;
use crate::{block, model_with_few_preemptions, spawn};

type Channel = weft_sync::Channel<u8, Bell>;

fn send(channel: &Channel, value: u8) -> bool {
    block(|bell| channel.room().acquire_or_wait(1, bell, Prompt)).map(|()| channel.send(value)).is_ok()
}

fn receive_all(channel: &Channel) -> Vec<u8> {
    std::iter::from_fn(|| block(|bell| channel.receive_or_wait(bell, Prompt))).collect()
}

#[test]
fn every_accepted_value_arrives_before_the_close() {
    model_with_few_preemptions(|| {
        let channel = Arc::new(Channel::new(1));
        let sender = spawn(&channel, |channel| (1..=2).take_while(|&value| send(channel, value)).collect::<Vec<_>>());
        spawn(&channel, Channel::close);
        assert_eq!(receive_all(&channel), sender.join().unwrap());
    });
}

#[test]
fn receivers_end_when_the_last_sender_gives_up() {
    model_with_few_preemptions(|| {
        let channel = Arc::new(Channel::new(1));
        assert_eq!(channel.room().try_acquire(1), Some(Ok(())));
        channel.close();
        spawn(&channel, Channel::vacate);
        assert!(receive_all(&channel).is_empty());
    });
}
