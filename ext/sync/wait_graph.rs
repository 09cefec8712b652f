//! Which threads sleep for a lock while they hold others, so that the one who would close a cycle is refused.

use std::collections::{BTreeMap, HashMap};

use crate::mutation::step;
use crate::primitives::{Mutex, lock};

/// Some of the permits of one lock.
#[derive(Clone, Copy)]
pub struct Claim {
    pub lock: usize,
    pub permits: u32,
}

/// A thread that is about to sleep with no timeout. What it holds stays held until it has left the graph.
pub struct Sleeper<N> {
    pub name: N,
    pub wants: Claim,
    /// How many permits the wanted lock has in all.
    pub capacity: u32,
    pub holds: Vec<Claim>,
}

impl<N> Sleeper<N> {
    fn holds(&self, lock: usize) -> bool {
        self.holds.iter().any(|held| held.lock == lock)
    }
}

pub struct WaitGraph<N>(Mutex<BTreeMap<u64, Sleeper<N>>>);

impl<N> Default for WaitGraph<N> {
    fn default() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }
}

impl<N: Clone> WaitGraph<N> {
    /// Calls `sleep`, unless nothing could ever end it. The error then names the sleepers, from this one on,
    /// each of which wants a lock that the next holds. The last is a repeat.
    pub fn sleep<T>(&self, sleeper: Sleeper<N>, sleep: impl FnOnce() -> T) -> Result<T, Vec<N>> {
        let mut sleepers = lock(&self.0);
        let key = sleepers.last_key_value().map_or(0, |(last, _)| last + 1);
        sleepers.insert(key, sleeper);
        if let Some(cycle) = cycle_through(key, &sleepers) {
            sleepers.remove(&key);
            return Err(cycle);
        }
        drop(sleepers);
        let result = sleep();
        if step("wait-graph-leave") {
            lock(&self.0).remove(&key);
        }
        Ok(result)
    }
}

fn cycle_through<N: Clone>(key: u64, sleepers: &BTreeMap<u64, Sleeper<N>>) -> Option<Vec<N>> {
    // A sleeper may wake if the others leave it enough permits. It may then release its own, and so on.
    let mut stuck: BTreeMap<_, _> = sleepers.iter().map(|(&key, sleeper)| (key, sleeper)).collect();
    loop {
        let mut taken = HashMap::<usize, u32>::new();
        for held in stuck.values().flat_map(|sleeper| &sleeper.holds) {
            *taken.entry(held.lock).or_default() += held.permits;
        }
        let before = stuck.len();
        stuck.retain(|_, Sleeper { wants, capacity, .. }| {
            taken.get(&wants.lock).unwrap_or(&0) + wants.permits > *capacity
        });
        stuck.get(&key)?;
        if stuck.len() == before {
            break;
        }
    }
    let (mut at, mut names) = (key, Vec::new());
    let mut unvisited = stuck.clone();
    while let Some(sleeper) = unvisited.remove(&at) {
        names.push(sleeper.name.clone());
        // The newest holder, so that the path comes back to this sleeper as soon as it can.
        at = *stuck.iter().rfind(|(_, holder)| holder.holds(sleeper.wants.lock))?.0;
    }
    names.push(stuck[&at].name.clone());
    Some(names)
}
