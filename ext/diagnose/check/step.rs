//! What a run of the program consists of, as the searches see it.

use smallvec::SmallVec;

/// Who can take a step: a thread, numbered in the order of starting, or the clock.
pub type Actor = u16;

/// Its step moves virtual time to the next deadline.
pub const CLOCK: Actor = Actor::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    pub actor: Actor,
    /// Whether choosing it holds up a thread that could have gone on.
    pub preempts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// An address, which means nothing in another run.
    pub object: usize,
    pub writes: bool,
}

/// All that one actor did between two switch points.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub actor: Actor,
    /// Who could have taken it. The first is the default, and never preempts.
    pub candidates: SmallVec<[Candidate; 4]>,
    pub accesses: SmallVec<[Access; 2]>,
    /// A digest of the run before this step, and of the candidates.
    pub history: u64,
    /// It repeats an earlier step of a spin loop, which stands for it in the search.
    pub spins: bool,
    /// The actor before it gave way for fairness' sake.
    pub follows_yield: bool,
}

impl Step {
    pub fn candidate(&self, actor: Actor) -> Option<Candidate> {
        self.candidates.iter().copied().find(|candidate| candidate.actor == actor)
    }

    pub fn preempts(&self) -> bool {
        self.candidate(self.actor).is_some_and(|taken| taken.preempts)
    }
}
