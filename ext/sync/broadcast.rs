//! Named groups, in which what one member sends reaches all the others.

use std::collections::HashMap;

use crate::mutation::step;
use crate::port::{Listener, Port, Queue};
use crate::primitives::{Arc, Mutex, lock};

/// All the groups of a process. A group exists while it has members.
pub struct Groups<Q: Queue, L: Listener>(Arc<Mutex<Directory<Q, L>>>);

struct Directory<Q: Queue, L: Listener> {
    groups: HashMap<String, Group<Q, L>>,
    joined: u64,
}

/// For each member, its number and the sending end of its channel.
type Group<Q, L> = Arc<Mutex<Vec<(u64, Port<Q, L>)>>>;

/// Dropping it leaves the group.
pub struct Member<Q: Queue, L: Listener> {
    directory: Arc<Mutex<Directory<Q, L>>>,
    name: String,
    group: Group<Q, L>,
    number: u64,
}

impl<Q: Queue, L: Listener> Default for Groups<Q, L> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(Directory { groups: HashMap::new(), joined: 0 })))
    }
}

impl<Q: Queue, L: Listener> Groups<Q, L> {
    /// Returns the new member, and the port at which it receives.
    pub fn join(&self, name: &str) -> (Member<Q, L>, Port<Q, L>) {
        let (sender, receiver) = Port::pair();
        // Held throughout, so that the last member cannot remove the group in between.
        let mut directory = lock(&self.0);
        directory.joined += 1;
        let number = directory.joined;
        let group = directory.groups.entry(name.to_owned()).or_insert_with(|| Arc::new(Mutex::new(Vec::new()))).clone();
        lock(&group).push((number, sender));
        (Member { directory: self.0.clone(), name: name.to_owned(), group, number }, receiver)
    }
}

impl<Q: Queue, L: Listener> Member<Q, L> {
    /// Calls `send` with a port to each other member, and whether that is the last. No other broadcast to
    /// the group runs meanwhile, so all members see the same order.
    pub fn broadcast(&self, mut send: impl FnMut(&Port<Q, L>, bool)) {
        let members = lock(&self.group);
        let others = members.iter().filter(|(number, _)| *number != self.number);
        others.zip(2..).for_each(|((_, port), count)| send(port, count == members.len()));
    }
}

impl<Q: Queue, L: Listener> Drop for Member<Q, L> {
    fn drop(&mut self) {
        let mut directory = lock(&self.directory);
        let mut members = lock(&self.group);
        members.retain(|(number, _)| *number != self.number);
        if members.is_empty() || !step("broadcast-keep-group") {
            directory.groups.remove(&self.name);
        }
    }
}
