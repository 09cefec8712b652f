//! The systematic search: every schedule within a bound on preemptions, fewest preemptions first.
//!
//! It is pruned by bounded partial-order reduction (Coons, Musuvathi and McKinley, OOPSLA 2013). Two steps
//! race if they touch the same thing and one writes. For each race, the later step's actor is tried in
//! place of the earlier step. That may exceed the bound, so it is also tried where the earlier actor last
//! took over, which costs no more than that switch did.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

use super::schedule::Schedule;
use super::step::{Actor, Step};

/// How many choices the known schedules may hold in all. No budget could run that many.
const MAX_CHOICES: usize = 1 << 22;

/// A schedule that is still to be run. Up to its last choice, it is an earlier run.
pub struct Branch {
    pub schedule: Schedule,
    /// The [`Step::history`] at that choice.
    pub history: u64,
}

pub struct Search {
    bound: usize,
    prunes: bool,
    /// By their number of preemptions.
    pending: BTreeMap<usize, VecDeque<Branch>>,
    known: FxHashSet<Schedule>,
    choices: usize,
}

impl Search {
    pub fn new(bound: usize, prunes: bool) -> Self {
        Self { bound, prunes, pending: BTreeMap::new(), known: FxHashSet::default(), choices: 0 }
    }

    pub fn take_branch(&mut self) -> Option<Branch> {
        self.pending.values_mut().find_map(VecDeque::pop_front)
    }

    /// The fewest preemptions of any schedule that has not been run. `None` if the search is complete.
    pub fn frontier(&self) -> Option<usize> {
        let first = self.pending.iter().find(|(_, branches)| !branches.is_empty()).map(|(&cost, _)| cost);
        if self.choices > MAX_CHOICES { Some(0) } else { first }
    }

    /// Notes the schedules that branch off a run.
    pub fn learn(&mut self, steps: &[Step]) {
        let wanted = if self.prunes { reversals(steps) } else { (0..steps.len()).map(|index| (index, None)).collect() };
        let schedule = Schedule::of(steps);
        let preemptions: Vec<_> = (0..steps.len()).filter(|&index| steps[index].preempts()).collect();
        for (index, actor) in wanted.into_iter().filter(|&(index, _)| !steps[index].spins) {
            let step = &steps[index];
            // If that actor cannot run there, any other may be what it waits for.
            let actor = actor.filter(|&actor| step.candidate(actor).is_some());
            // The default has been run already, as every run that departs from it branches off one that did not.
            for other in step.candidates[1..].iter().filter(|other| actor.is_none_or(|actor| actor == other.actor)) {
                let cost = preemptions.partition_point(|&at| at < index) + usize::from(other.preempts);
                if cost <= self.bound && self.choices <= MAX_CHOICES {
                    self.add(cost, Branch { schedule: schedule.branch(index, other.actor), history: step.history });
                }
            }
        }
    }

    fn add(&mut self, cost: usize, branch: Branch) {
        if self.known.insert(branch.schedule.clone()) {
            self.choices += branch.schedule.0.len();
            self.pending.entry(cost).or_default().push_back(branch);
        }
    }
}

/// The steps at which to try another actor: the one given, or else all.
fn reversals(steps: &[Step]) -> BTreeSet<(usize, Option<Actor>)> {
    let mut wanted = BTreeSet::new();
    // For each step, the first of the run of steps by the same actor.
    let mut takeovers = Vec::with_capacity(steps.len());
    let mut latest = FxHashMap::<Actor, usize>::default();
    // For each object and actor, the steps that touched it, and those that wrote it.
    let mut uses = FxHashMap::<usize, FxHashMap<Actor, [Vec<usize>; 2]>>::default();
    for (index, step) in steps.iter().enumerate() {
        let pending_since = latest.insert(step.actor, index);
        takeovers.push(pending_since.filter(|before| before + 1 == index).map_or(index, |before| takeovers[before]));
        if step.follows_yield {
            wanted.insert((index, None));
        }
        for access in step.accesses.iter().filter(|_| !step.spins) {
            let users = uses.entry(access.object).or_default();
            for (_, [touches, writes]) in users.iter().filter(|(actor, _)| **actor != step.actor) {
                let rivals = if access.writes { touches } else { writes };
                // All that ran while this step was pending, and the last one before.
                let first = pending_since.map_or(0, |since| rivals.partition_point(|&at| at < since).saturating_sub(1));
                // A step cannot swap places with the one that woke its thread.
                let woke = |&at: &usize| {
                    let could_run = |at: usize| steps[at].candidate(step.actor).is_some();
                    pending_since < Some(at) && !could_run(at) && could_run(at + 1)
                };
                let places = rivals[first..].iter().filter(|at| !woke(at)).flat_map(|&at| [at, takeovers[at]]);
                wanted.extend(places.map(|at| (at, Some(step.actor))));
            }
            let [touches, writes] = users.entry(step.actor).or_default();
            touches.push(index);
            writes.extend(access.writes.then_some(index));
        }
    }
    // The last step may have ended the program, and so races with all that never ran.
    if let Some((last, step)) = steps.iter().enumerate().next_back() {
        wanted
            .extend(step.candidates.iter().flat_map(|other| [last, takeovers[last]].map(|at| (at, Some(other.actor)))));
    }
    wanted
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::toy::Program;

    /// How many runs it took, and each outcome with the fewest preemptions that gave it.
    fn explore(program: &Program, bound: usize, prunes: bool) -> (usize, BTreeMap<Vec<Vec<u8>>, usize>) {
        let (mut search, mut runs, mut outcomes) = (Search::new(bound, prunes), 0, BTreeMap::new());
        let mut next = Some(Schedule::default());
        while let Some(schedule) = next {
            let (steps, outcome) = program.run(&schedule);
            runs += 1;
            outcomes.entry(outcome).or_insert_with(|| steps.iter().filter(|step| step.preempts()).count());
            search.learn(&steps);
            next = search.take_branch().map(|branch| branch.schedule);
        }
        assert_eq!(search.frontier(), None);
        (runs, outcomes)
    }

    #[test]
    fn pruned_and_full_searches_find_the_same_outcomes_with_the_same_preemptions() {
        let mut runs = [0; 2];
        for seed in 0..1500 {
            let program = Program::random(&mut fastrand::Rng::with_seed(seed));
            for bound in 0..=3 {
                let [full, pruned] = [false, true].map(|prunes| explore(&program, bound, prunes));
                assert_eq!(pruned.1, full.1, "bound {bound}, {program:?}");
                runs = [runs[0] + full.0, runs[1] + pruned.0];
            }
        }
        assert!(runs[1] * 3 < runs[0], "pruning saves little: {runs:?}");
    }
}
