use loom::{model, thread};
use weft_sync::Receipt;

use crate::support::{Bell, Messages, Port, send};

type Groups = weft_sync::Groups<Messages<u8>, Bell>;

fn broadcast(member: &weft_sync::Member<Messages<u8>, Bell>, message: u8) {
    member.broadcast(|port, _| assert!(send(port, message)));
}

fn unread(port: &mut Port<u8>) -> Vec<u8> {
    let Receipt::Messages(queue) = port.receive() else { return Vec::new() };
    queue.0.drain(..).collect()
}

#[test]
fn all_other_members_see_one_order() {
    model(|| {
        let groups = Groups::default();
        let [(a, mut to_a), (b, mut to_b), (_c, mut to_c), (_d, mut to_d)] = ["news"; 4].map(|name| groups.join(name));
        let (_stranger, mut to_stranger) = groups.join("other");
        let other = thread::spawn(move || (broadcast(&a, 1), a));
        broadcast(&b, 2);
        other.join().unwrap();
        let order = unread(&mut to_c);
        assert!(order == [1, 2] || order == [2, 1], "{order:?}");
        assert_eq!(unread(&mut to_d), order);
        assert_eq!([unread(&mut to_a), unread(&mut to_b), unread(&mut to_stranger)], [vec![2], vec![1], vec![]]);
    });
}

#[test]
fn those_who_join_as_the_last_member_leaves_still_meet() {
    model(|| {
        let groups = Groups::default();
        let (last, _to_last) = groups.join("news");
        let leaving = thread::spawn(move || drop(last));
        let (_first, mut to_first) = groups.join("news");
        let (second, _to_second) = groups.join("news");
        broadcast(&second, 1);
        assert_eq!(unread(&mut to_first), [1]);
        leaving.join().unwrap();
    });
}
