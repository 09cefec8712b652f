//! A narrated run, as a table with a line for each step.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::machine::{Ending, Line, Machine};
use super::run::Run;
use super::step::{CLOCK, Step};

/// Of a longer schedule, the middle is left out.
const MAX_ROWS: usize = 2000;
const SPIN_STEPS: usize = 40;

/// For each step, its own place in the program, or else that of the step that led to it.
fn sites(machine: &Machine, lines: &[Line], entry: &str) -> Vec<String> {
    let mut sites = Vec::<String>::with_capacity(lines.len());
    let mut writers = FxHashMap::<usize, usize>::default();
    for (index, (step, line)) in machine.steps.iter().zip(lines).enumerate() {
        let writers_of_others = step.accesses.iter().filter_map(|access| writers.get(&access.object).copied());
        let cause = writers_of_others.filter(|&writer| machine.steps[writer].actor != step.actor).max();
        let origin = machine.seats.get(step.actor as usize).filter(|_| step.actor != 0).map(|seat| seat.origin);
        let is_cause = |at: &usize| machine.steps[*at].actor != CLOCK && !line.operation.starts_with("exits");
        sites.push(match (&line.site, cause.filter(is_cause).or(origin)) {
            _ if step.actor == CLOCK => String::new(),
            (Some(site), _) => site.clone(),
            (None, Some(cause)) => format!("from {}", sites[cause].trim_start_matches("from ")),
            (None, None) => format!("{entry}:1"),
        });
        writers.extend(step.accesses.iter().filter(|access| access.writes).map(|access| (access.object, index)));
    }
    sites
}

pub fn words(line: &Line) -> String {
    let blocks = if line.blocks { ", and blocks" } else { "" };
    format!("{} {}", line.operation, line.detail).trim_end().to_owned() + blocks
}

pub fn actor_name(machine: &Machine, step: &Step) -> String {
    machine.seats.get(step.actor as usize).map_or_else(|| "clock".into(), |seat| seat.thread.to_string())
}

pub fn tell(machine: &Machine, entry: &str) -> String {
    let (steps, lines) = (&machine.steps, machine.lines.as_deref().unwrap_or_default());
    let sites = sites(machine, lines, entry);
    let mut rows = Vec::new();
    // Of a livelock, enough to show each thread's spin.
    let spinning = steps.len() - machine.steps_since_write + SPIN_STEPS * machine.seats.len();
    let steps = if machine.ending == Some(Ending::Livelock) { &steps[..spinning.min(steps.len())] } else { steps };
    let mut index = 0;
    while let Some((step, line)) = steps.get(index).zip(lines.get(index)) {
        let number = format!("{}{}", if step.preempts() { "*" } else { "" }, index + 1);
        let spun = steps[index..].iter().take_while(|other| other.spins && other.actor == step.actor).count();
        let operation = if spun > 0 { format!("spins for {spun} steps") } else { words(line) };
        rows.push([number, actor_name(machine, step), operation, sites[index].clone()]);
        index += spun.max(1);
    }
    if rows.len() > MAX_ROWS {
        let gap = ["...".into(), String::new(), format!("{} more lines", rows.len() - MAX_ROWS), String::new()];
        rows.splice(MAX_ROWS / 2..rows.len() - MAX_ROWS / 2, [gap]);
    }
    let [numbers, names, operations] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    rows.iter().fold(String::new(), |mut table, [number, name, operation, site]| {
        let row = format!("  {number:>numbers$}  {name:names$}  {operation:operations$}  {site}");
        let _ = writeln!(table, "{}", row.trim_end());
        table
    })
}

/// The first way in which two narrated runs differ, if they do.
pub fn difference(one: &Run, other: &Run) -> Option<String> {
    let step = |run: &Run, index: usize| {
        let (step, line) = run.machine.steps.get(index).zip(run.machine.lines.as_ref()?.get(index))?;
        let site = line.site.as_ref().map(|site| format!(" at {site}")).unwrap_or_default();
        Some(format!("{} {}{site}", actor_name(&run.machine, step), words(line)))
    };
    let contrast = |what: String, sides: [Option<String>; 2]| {
        let [first, second] = sides.map(|side| side.unwrap_or_else(|| "nothing".into()));
        (first != second).then(|| format!("{what} was\n  {first}\nand then\n  {second}"))
    };
    let [printed, reprinted] =
        [one, other].map(|run| run.output.lines().map(|line| Some(format!("{line:?}"))).chain([None]));
    (0..=one.machine.steps.len())
        .find_map(|index| contrast(format!("Step {}", index + 1), [step(one, index), step(other, index)]))
        .or_else(|| printed.zip(reprinted).find_map(|lines| contrast("A line of its output".into(), lines.into())))
        .or_else(|| contrast("Its ending".into(), [one, other].map(|run| Some(format!("{:?}", run.ending)))))
}
