//! Small random programs on a toy machine, to test the search on far more of them than could be run for real.

use std::collections::VecDeque;

use super::schedule::Schedule;
use super::step::{Access, Actor, Candidate, Step};

#[derive(Clone, Copy, Debug)]
enum Instruction {
    Load(usize),
    Exchange(usize, u8),
    /// Blocks if the cell is zero.
    Wait(usize),
    NotifyOne(usize),
    Send(usize),
    /// Cannot run until the thread has mail.
    Receive,
}

#[derive(Debug)]
pub struct Program(Vec<Vec<(Instruction, bool)>>);

const CELLS: usize = 3;

impl Program {
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let threads = random.usize(2..=4);
        let instruction = |random: &mut fastrand::Rng| {
            let cell = random.usize(..CELLS);
            let instruction = match random.u8(..10) {
                0..3 => Instruction::Load(cell),
                3..6 => Instruction::Exchange(cell, random.u8(..3)),
                6 => Instruction::Wait(cell),
                7 => Instruction::NotifyOne(cell),
                8 => Instruction::Send(random.usize(..threads)),
                _ => Instruction::Receive,
            };
            // With the flag, a result other than zero skips the next instruction.
            (instruction, random.u8(..4) == 0)
        };
        Self((0..threads).map(|_| (0..random.usize(1..=9 - threads)).map(|_| instruction(random)).collect()).collect())
    }

    /// Returns the steps, and the results that each thread saw.
    pub fn run(&self, schedule: &Schedule) -> (Vec<Step>, Vec<Vec<u8>>) {
        let threads = self.0.len();
        let (mut steps, mut seen) = (Vec::<Step>::new(), vec![Vec::new(); threads]);
        let (mut next, mut mail) = (vec![0; threads], vec![VecDeque::new(); threads]);
        let (mut cells, mut waiters) = ([0; CELLS], [const { VecDeque::new() }; CELLS]);
        let (bell, list) = (|thread| 100 + thread, |cell| 200 + cell);
        let mut woken = vec![false; threads];
        loop {
            let can_run = |&thread: &usize| match self.0[thread].get(next[thread]) {
                _ if waiters.iter().any(|list| list.contains(&thread)) => false,
                Some((Instruction::Receive, _)) => !mail[thread].is_empty(),
                instruction => instruction.is_some(),
            };
            let last = steps.last().map_or(0, |step| step.actor as usize);
            let candidate = |thread| Candidate { actor: thread as Actor, preempts: thread != last && can_run(&last) };
            let candidates = (last..threads).chain(0..last).filter(can_run).map(candidate).collect();
            let mut step = Step { candidates, ..Step::default() };
            let Some(default) = step.candidates.first() else { return (steps, seen) };
            step.actor = schedule.choice(steps.len()).unwrap_or(default.actor);
            let thread = step.actor as usize;
            let mut touch = |object, writes| step.accesses.push(Access { object, writes });
            if std::mem::take(&mut woken[thread]) {
                touch(bell(thread), true);
            }
            let (instruction, skips) = self.0[thread][next[thread]];
            let result = match instruction {
                Instruction::Load(cell) => {
                    touch(cell, false);
                    cells[cell]
                }
                Instruction::Exchange(cell, value) => {
                    touch(cell, cells[cell] != value);
                    std::mem::replace(&mut cells[cell], value)
                }
                Instruction::Wait(cell) => {
                    touch(cell, false);
                    if cells[cell] == 0 {
                        touch(list(cell), true);
                        waiters[cell].push_back(thread);
                    }
                    cells[cell]
                }
                Instruction::NotifyOne(cell) => {
                    let waiter = waiters[cell].pop_front();
                    touch(list(cell), waiter.is_some());
                    if let Some(waiter) = waiter {
                        touch(bell(waiter), true);
                        woken[waiter] = true;
                    }
                    waiter.is_some().into()
                }
                Instruction::Send(receiver) => {
                    touch(bell(receiver), true);
                    mail[receiver].push_back(thread as u8);
                    0
                }
                Instruction::Receive => {
                    touch(bell(thread), true);
                    mail[thread].pop_front().expect("the thread could run")
                }
            };
            seen[thread].push(result);
            next[thread] += 1 + usize::from(skips && result != 0);
            steps.push(step);
        }
    }
}
