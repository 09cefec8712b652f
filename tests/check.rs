//! `weft check`: the bugs that it must find, the programs that it must pass, and those that it must not judge.

mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use support::{Ended, finish, weft};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/check");
/// What ten seconds allow at 200 schedules a second. A test counts these, as it must not depend on the machine's speed.
const SCHEDULES: &str = "2000";

fn check(args: &[&str]) -> Ended {
    finish(weft().current_dir(FIXTURES).args(["check", "--time", "80"]).args(args).spawn().unwrap())
}

impl Ended {
    #[track_caller]
    fn says(&self, code: i32, phrases: &[&str]) -> &Self {
        let text = if code < 2 { &self.stdout } else { &self.stderr };
        let said = phrases.iter().all(|phrase| text.contains(phrase));
        assert!(self.code == Some(code) && said, "expected {code} and {phrases:?}: {self}");
        self
    }

    /// All of a failure's report after its heading.
    fn story(&self) -> &str {
        self.stdout.split_once("\n\n").map_or("", |(_, story)| story)
    }

    #[track_caller]
    fn replays(&self) {
        let command = self.stdout.lines().last().unwrap().trim().strip_prefix("weft check ").unwrap();
        for _ in 0..3 {
            let replay = check(&command.split(' ').collect::<Vec<_>>());
            assert!(replay.code == Some(1) && replay.story() == self.story(), "{self}\n{replay}");
        }
    }
}

/// Each bug, with the fewest preemptions that show it, and what its report says.
macro_rules! bugs {
    ($($name:ident: $preemptions:literal, $($phrase:literal),+;)+) => {$(
        #[test]
        fn $name() {
            let file = format!("bugs/{}.mjs", stringify!($name).replace('_', "-"));
            let preemptions = concat!("has ", $preemptions, " preemption");
            check(&["--schedules", SCHEDULES, &file]).says(1, &[preemptions, $($phrase),+]).replays();
            check(&[&file, "fixed"]).says(0, &["That is all of them with up to 2 preemptions", "plain reads"]);
        }
    )+};
}

bugs! {
    aba: 1, "Atomics.compareExchange [0] 1 -> 2", "AssertionError";
    async_lock_order: 1, "deadlock", "awaits its turn for Mutex \"b\", held by worker 2";
    barrier: 1, "livelock", "spins for";
    check_then_act: 1, "Atomics.sub [0] 40 -> -20";
    condition_if: 1, "waits at Condition", "took from an empty stock";
    early_close: 0, "ERR_CHANNEL_CLOSED";
    in_context: 1, "Atomics.load [0] is 0", "1 !== 2";
    late_listener: 0, "deadlock", "worker 1: idle";
    lock_order: 1, "ERR_DEADLOCK";
    lost_update: 1, "Atomics.load [0] is 0", "bugs/lost-update.mjs:7", "1 !== 2";
    lost_wake_up: 1, "deadlock", "blocked in Atomics.wait on index 1", "at wait (bugs/lost-wake-up.mjs:7:";
    message_order: 0, "receives a message", "'part 1'";
    peterson: 2, "two threads hold the lock";
    pool_tasks: 1, "runs task initialize", "2 !== 1";
    ring_buffer: 1, "0 !== 100";
    sleep_to_wait: 1, "clock", "0 !== 42";
    spin_lock: 2, "two threads hold the lock";
    terminate_midway: 1, "is terminated", "90 !== 100";
    wait_async: 1, "deadlock", "awaits an Atomics.waitAsync";
}

#[test]
fn a_bound_that_is_too_low_finds_nothing() {
    check(&["--preemptions", "1", "bugs/peterson.mjs"]).says(0, &["all of them with up to 1 preemption."]);
    check(&["--max-delay", "4", "bugs/sleep-to-wait.mjs"]).says(0, &["all of them", "by up to 4 ms"]);
}

#[test]
fn a_spent_budget_is_not_called_complete() {
    check(&["--schedules", "5", "bugs/aba.mjs", "fixed"]).says(0, &["in 5 schedules", "not all of them"]);
    check(&["--time", "0.2", "large.mjs", "fixed"]).says(0, &["not all of them"]);
}

#[test]
fn sampling_finds_a_bug_in_a_large_program() {
    check(&["--random", SCHEDULES, "large.mjs"]).says(1, &["large.mjs:", "AssertionError"]).replays();
    check(&["--random", "50", "large.mjs", "fixed"]).says(0, &["in 50 schedules", "random sample"]);
}

#[test]
fn pruned_and_full_searches_see_the_same_outcomes() {
    for kind in ["atomics", "messages", "waits", "locks", "timers", "files", "environment"] {
        let outcomes = |options: &[&str]| {
            let log = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("outcomes-{kind}-{}", options.len()));
            fs::write(&log, "").unwrap();
            let args = [options, &["--preemptions", "1", "outcomes.mjs", kind, log.to_str().unwrap()]].concat();
            check(&args).says(0, &["That is all of them"]);
            let text = fs::read_to_string(&log).unwrap();
            (text.lines().map(String::from).collect::<BTreeSet<_>>(), text.lines().count())
        };
        let (pruned, full) = (outcomes(&[]), outcomes(&["--no-prune"]));
        assert_eq!(pruned.0, full.0, "{kind}");
        assert!(pruned.0.len() > 2 && pruned.1 <= full.1, "{kind}: {pruned:?} in place of {} runs", full.1);
    }
}

#[test]
fn time_is_virtual_and_randomness_repeats() {
    check(&["virtual-time.mjs"]).says(0, &["That is all of them"]);
}

#[test]
fn every_kind_of_spin_ends() {
    for kind in ["load", "counting", "tryLock", "locked", "port", "immediate", "interval", "timedWait"] {
        check(&["--preemptions", "1", "--schedules", "100", "spins.mjs", kind]).says(0, &["No failure"]);
    }
}

#[test]
fn the_rest_of_the_runtime_works_under_it() {
    check(&["--schedules", "60", "features.mjs"]).says(0, &["No failure in 60 schedules"]);
}

#[test]
fn typescript_is_shown_by_its_own_lines() {
    check(&["typed.ts"]).says(1, &["Atomics.store [0] 0 -> 7", "typed.ts:9"]);
}

#[test]
fn a_program_that_does_not_repeat_itself_gets_no_verdict() {
    for kind in ["steps", "later", "output", "failure"] {
        let counter = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("counter-{kind}"));
        fs::write(&counter, "").unwrap();
        check(&["unrepeatable.mjs", kind, counter.to_str().unwrap()]).says(2, &["does not repeat itself"]);
    }
    check(&["unrepeatable.mjs", "socket"]).says(2, &["main waits for real I/O"]);
}

#[test]
fn a_spin_that_cannot_be_seen_is_located() {
    let ended = check(&["--time", "1", "spins.mjs", "plain"]);
    ended.says(2, &["has not ended in time", "main: running", "at plain (spins.mjs:"]);
}

#[test]
fn tokens_are_checked() {
    check(&["--replay", "d10-3t7", "bugs/aba.mjs"]).says(2, &["does not fit it, from step 3"]);
    check(&["--replay", "d10", "bugs/aba.mjs"]).says(0, &["No failure", "main"]);
    for token in ["", "x", "d10-0t1", "d10-5t1-4t2", "d10-99999999999999999999999c"] {
        check(&["--replay", token, "bugs/aba.mjs"]).says(9, &["not a token"]);
    }
}

#[test]
fn the_replay_command_keeps_options_and_quotes_arguments() {
    let ended = check(&["--no-warnings", "--max-delay", "20", "typed.ts", "a b", "$(c)"]);
    ended.says(1, &["weft check --replay d20 --no-warnings typed.ts 'a b' '$(c)'\n"]);
}

#[test]
fn the_examples_fail_until_they_are_fixed() {
    for example in ["lost_update", "lost_wake_up", "message_order"] {
        let file = format!("../../../examples/check/{example}.mjs");
        check(&[&file]).says(1, &["FAILED"]);
        check(&[&file, "fixed"]).says(0, &["That is all of them"]);
    }
}
