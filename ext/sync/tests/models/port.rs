use std::sync::Arc;

use loom::{model, thread};
use weft_sync::Receipt;

use crate::support::{Port, read, read_to_close, send};

#[test]
fn messages_arrive_in_order_with_no_close_to_prompt_them() {
    model(|| {
        let (sender, mut receiver) = Port::pair();
        let sending = thread::spawn(move || {
            assert!((1..=3).all(|n| send(&sender, n)));
            sender
        });
        assert_eq!(read(&mut receiver, 3), [1, 2, 3]);
        let _still_open = sending.join().unwrap();
        assert!(matches!(receiver.receive(), Receipt::Empty));
    });
}

#[test]
fn the_close_comes_after_every_message() {
    model(|| {
        let (sender, mut receiver) = Port::pair();
        thread::spawn(move || assert!(send(&sender, 1) && send(&sender, 2)));
        assert_eq!(read_to_close(&mut receiver), [1, 2]);
    });
}

#[test]
fn a_send_that_races_with_a_close_is_either_delivered_or_refused() {
    model(|| {
        let (sender, mut receiver) = Port::pair();
        let sending = thread::spawn(move || (1..=2).filter(|&n| send(&sender, n)).collect::<Vec<_>>());
        receiver.close();
        assert_eq!(read_to_close(&mut receiver), sending.join().unwrap());
    });
}

#[test]
fn whoever_learns_of_the_close_cannot_send() {
    model(|| {
        let (closer, mut other) = Port::<u8>::pair();
        let closing = thread::spawn(move || {
            closer.close();
            closer
        });
        assert_eq!(read_to_close(&mut other), []);
        assert!(!send(&other, 1));
        closing.join().unwrap();
    });
}

#[test]
fn a_transferred_port_takes_its_unread_messages_along() {
    model(|| {
        let (sender, mut receiver) = Port::pair();
        assert!(send(&sender, 1) && send(&sender, 2));
        let sending = thread::spawn(move || {
            assert!(send(&sender, 3) && send(&sender, 4));
            sender
        });
        // This stops in the middle of a batch, while more messages are on their way.
        assert_eq!(read(&mut receiver, 1), [1]);
        receiver.listen(None);
        let new_holder = thread::spawn(move || (read(&mut receiver, 3), receiver));
        assert_eq!(new_holder.join().unwrap().0, [2, 3, 4]);
        sending.join().unwrap();
    });
}

#[test]
fn a_port_that_closes_in_transit_delivers_and_then_says_so() {
    model(|| {
        let (sender, receiver) = Port::pair();
        let (carrier, mut destination) = Port::pair();
        assert!(send(&carrier, receiver));
        thread::spawn(move || assert!(send(&sender, 1)));
        let mut arrived = read(&mut destination, 1);
        assert_eq!(read_to_close(&mut arrived[0]), [1]);
    });
}

#[test]
fn unread_messages_are_dropped_with_their_port() {
    model(|| {
        let message = Arc::new(());
        let (sender, mut receiver) = Port::pair();
        assert!(send(&sender, message.clone()) && send(&sender, message.clone()));
        let dropping = thread::spawn(move || drop(read(&mut receiver, 1)));
        send(&sender, message.clone());
        dropping.join().unwrap();
        // The other end is still alive, and must not be what keeps them.
        assert_eq!(Arc::strong_count(&message), 1);
    });
}

#[test]
fn a_port_stranded_in_an_unread_message_closes_its_peer() {
    model(|| {
        let (stranded, mut peer) = Port::<u8>::pair();
        let (carrier, destination) = Port::pair();
        thread::spawn(move || drop(destination));
        send(&carrier, stranded);
        assert_eq!(read_to_close(&mut peer), []);
    });
}
