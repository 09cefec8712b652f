//! Who takes the next step of a run.

use rustc_hash::FxHashMap;

use super::schedule::Schedule;
use super::step::{Actor, CLOCK, Candidate, Step};

pub enum Chooser {
    Follow(Schedule),
    Sample(Priorities),
    /// Last first: an actor, and for how many steps it runs, as long as it can.
    Imitate(Vec<(Actor, usize)>),
}

impl Chooser {
    /// `None` if the schedule names an actor that cannot run.
    pub fn choose(&mut self, index: usize, candidates: &[Candidate]) -> Option<Actor> {
        match self {
            Self::Follow(schedule) => {
                let actor = schedule.choice(index).unwrap_or(candidates[0].actor);
                candidates.iter().any(|candidate| candidate.actor == actor).then_some(actor)
            }
            Self::Sample(priorities) => priorities.choose(index, candidates),
            Self::Imitate(stretches) => {
                let can_run = |actor| candidates.iter().any(|candidate| candidate.actor == actor);
                while stretches.pop_if(|&mut (actor, left)| left == 0 || !can_run(actor)).is_some() {}
                Some(stretches.last_mut().map_or(candidates[0].actor, |(actor, left)| {
                    *left -= 1;
                    *actor
                }))
            }
        }
    }

    /// Keeps as close to `steps` as it can, but for the preemption at `dropped`.
    pub fn without_preemption(steps: &[Step], dropped: usize) -> Self {
        let mut end = steps.len();
        let stretches = steps.chunk_by(|a, b| a.actor == b.actor).rev().filter_map(|stretch| {
            let is_cut_short = end != dropped && steps.get(end).is_some_and(Step::preempts);
            end -= stretch.len();
            match stretch[0].actor {
                CLOCK => (end != dropped).then_some((CLOCK, stretch.len())),
                thread => Some((thread, if is_cut_short { stretch.len() } else { usize::MAX })),
            }
        });
        Self::Imitate(stretches.collect())
    }
}

/// One sample of PCT (Burckhardt, Kothari, Musuvathi and Nagarakatte, ASPLOS 2010): the actor with the
/// highest of random priorities runs, and at a few random steps it drops to the lowest.
pub struct Priorities {
    random: fastrand::Rng,
    of_actors: FxHashMap<Actor, i64>,
    drops: Vec<usize>,
}

impl Priorities {
    /// With up to `drops` drops, among about `steps` steps.
    pub fn new(mut random: fastrand::Rng, drops: usize, steps: usize) -> Self {
        let drops = (0..drops.min(steps)).map(|_| random.usize(..steps)).collect();
        Self { random, of_actors: FxHashMap::default(), drops }
    }

    fn highest(&mut self, candidates: &[Candidate]) -> Option<Actor> {
        let actors = candidates.iter().map(|candidate| candidate.actor);
        actors.max_by_key(|&actor| *self.of_actors.entry(actor).or_insert_with(|| self.random.i64(1..)))
    }

    fn choose(&mut self, index: usize, candidates: &[Candidate]) -> Option<Actor> {
        let lowest = -(index as i64);
        if self.drops.contains(&index) {
            let dropped = self.highest(candidates)?;
            self.of_actors.insert(dropped, lowest);
        }
        let chosen = self.highest(candidates)?;
        // A repeating timer would otherwise hold the threads up for ever.
        if chosen == CLOCK && candidates.len() > 1 {
            self.of_actors.insert(CLOCK, i64::MIN);
        }
        Some(chosen)
    }
}
