//! What the library leaves of its host's process. This needs a process to itself, so it has no harness.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use weft::{Runtime, Script};

/// Starts each kind of thread, and does what the command line would print something for.
const BUSY: &str = r#"
    import { pbkdf2 } from "node:crypto";
    import { open } from "node:fs/promises";
    import { Worker } from "node:worker_threads";
    import { sort } from "weft:parallel";
    import { Pool, pool } from "weft:pool";

    process.on("SIGINT", () => {});
    process.emitWarning("careful");
    globalThis.kept = await open("Cargo.toml");
    sort(new Float64Array(1 << 20));
    await new Promise((done) => pbkdf2("", "", 100000, 8, "sha1", done));
    await Promise.all([pool, new Pool()].map((each) => each.run(() => 1, [], { timeout: 1e6 })));
    await new Promise((done) => new Worker("for (;;);", { eval: true }).on("online", done));
    throw new Error("the end");
"#;

/// The signals that have handlers, and the number of descriptors.
fn state() -> (String, usize) {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    // The C library takes two of the real-time signals for itself, with the first thread.
    let caught = u64::from_str_radix(caught.trim(), 16).unwrap() & 0x7fff_ffff;
    (format!("{caught:x}"), fs::read_dir("/proc/self/fd").unwrap().count())
}

fn wefts_threads() -> Vec<String> {
    let tasks = fs::read_dir("/proc/self/task").unwrap().flatten();
    // The kernel lists a thread for a moment after it was joined, with the flag `PF_EXITING`.
    let is_live = |stat: &String| stat.split(' ').nth(8).unwrap().parse::<u32>().unwrap() & 4 == 0;
    let stats = tasks.filter_map(|task| fs::read_to_string(task.path().join("stat")).ok());
    stats.filter(|stat| stat.contains(" (weft")).filter(is_live).collect()
}

fn main() {
    if env::args().all(|word| word != "--as-host") {
        let output = Command::new(env::current_exe().unwrap()).arg("--as-host").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&[output.stderr, output.stdout].concat()), "done\n");
        return;
    }
    let before = state();
    for _ in 0..2 {
        let runtime = Runtime::new();
        assert!(runtime.run(Script::source(BUSY)).unwrap_err().to_string().contains("the end"));
        let pool = runtime.pool("tests/fixtures/embedding/tasks.mjs").timeout(Duration::from_secs(60)).start().unwrap();
        pool.call::<()>("fail", ()).wait().unwrap_err();
        // No isolate was left in between, so V8 has made its constants anew, elsewhere.
        assert_eq!(pool.call::<[bool; 2]>("echo", ([true, false],)).wait().unwrap(), [true, false]);
        let running = runtime.spawn(Script::source("setInterval(() => {})")).unwrap();
        assert!(!wefts_threads().is_empty());
        drop((runtime, pool, running));

        assert_eq!(wefts_threads(), [""; 0]);
        assert_eq!(state(), before);
    }
    println!("done");
}
