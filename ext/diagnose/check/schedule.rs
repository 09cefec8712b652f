//! A schedule, and the token that stands for it on the command line.

use std::fmt;
use std::str::FromStr;

use super::step::{Actor, CLOCK, Step};

/// The steps at which a run departs from the default candidate, in order, and who takes them instead.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Schedule(pub Vec<(usize, Actor)>);

impl Schedule {
    pub fn of(steps: &[Step]) -> Self {
        let departs = |(_, step): &(usize, &Step)| step.actor != step.candidates[0].actor;
        Self(steps.iter().enumerate().filter(departs).map(|(index, step)| (index, step.actor)).collect())
    }

    pub fn choice(&self, index: usize) -> Option<Actor> {
        self.0.binary_search_by_key(&index, |&(at, _)| at).ok().map(|found| self.0[found].1)
    }

    /// The same up to step `index`, which `actor` takes.
    pub fn branch(&self, index: usize, actor: Actor) -> Self {
        Self(self.0.iter().copied().take_while(|&(at, _)| at < index).chain([(index, actor)]).collect())
    }
}

/// All that a replay needs. `d10-4t2-9c` allows delays of 10 ms, gives step 4 to thread 2, and step 9 to the clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub max_delay: u32,
    pub schedule: Schedule,
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "d{}", self.max_delay)?;
        self.schedule.0.iter().try_for_each(|&(index, actor)| match actor {
            CLOCK => write!(f, "-{}c", index + 1),
            thread => write!(f, "-{}t{thread}", index + 1),
        })
    }
}

impl FromStr for Token {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let choice = |part: &str| {
            let (number, actor) = match part.strip_suffix('c') {
                Some(number) => (number, CLOCK),
                None => part.split_once('t').and_then(|(number, thread)| Some((number, thread.parse().ok()?)))?,
            };
            Some((number.parse::<usize>().ok()?.checked_sub(1)?, actor))
        };
        let token = || {
            let mut parts = text.strip_prefix('d')?.split('-');
            let max_delay = parts.next()?.parse().ok()?;
            let choices: Vec<_> = parts.map(choice).collect::<Option<_>>()?;
            choices.is_sorted_by(|a, b| a.0 < b.0).then_some(Self { max_delay, schedule: Schedule(choices) })
        };
        token().ok_or("this is not a token that `weft check` printed")
    }
}
