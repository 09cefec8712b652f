//! The command line: options, the ways to give a program, exit codes, and what the user is told.

mod support;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use support::{Ended, finish, weft};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

fn run(args: &[&str]) -> Ended {
    finish(weft().current_dir(FIXTURES).args(args).spawn().unwrap())
}

fn run_with_input(args: &[&str], input: &[u8]) -> Ended {
    let mut child = weft().args(args).stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    finish(child)
}

impl Ended {
    /// Succeeded, with exactly this output and no complaint.
    #[track_caller]
    fn prints(&self, stdout: &str) {
        assert!(self.code == Some(0) && self.stdout == stdout && self.stderr.is_empty(), "expected {stdout:?}: {self}");
    }

    /// Exited with `code`, and said each of `phrases` on standard error.
    #[track_caller]
    fn complains(&self, code: i32, phrases: &[&str]) {
        let said = phrases.iter().all(|phrase| self.stderr.contains(phrase));
        assert!(self.code == Some(code) && said && self.stdout.is_empty(), "expected {code} and {phrases:?}: {self}");
    }
}

#[test]
fn version_is_the_package_s() {
    let version = env!("CARGO_PKG_VERSION");
    run(&["--version"]).prints(&format!("weft {version}\n"));
    run(&["-v"]).prints(&format!("weft {version}\n"));
    run(&["-p", "process.versions.weft"]).prints(&format!("{version}\n"));
}

#[test]
fn help_lists_the_options() {
    let ended = run(&["--help"]);
    let listed = ["Usage: weft", "--eval", "--print", "--expose-gc", "--no-warnings"].map(|s| ended.stdout.contains(s));
    assert!(ended.code == Some(0) && listed == [true; 5], "{ended}");
}

#[test]
fn bad_options_are_named_and_exit_with_9() {
    run(&["--no-such-option", "arguments.cjs"]).complains(9, &["--no-such-option"]);
    run(&["-e"]).complains(9, &["--eval"]);
    run(&["-e", "1", "-p", "2"]).complains(9, &["--eval", "--print"]);
    run(&["--max-old-space-size=lots", "-e", ""]).complains(9, &["lots", "--max-old-space-size"]);
    run(&["--input-type=perl", "-e", ""]).complains(9, &["perl", "commonjs"]);
}

#[test]
fn eval_runs_code_and_print_shows_its_value() {
    run(&["-e", "6 * 7"]).prints("");
    run(&["--eval=console.log(require('node:path').basename('/a/b'))"]).prints("b\n");
    run(&["-e", "import { sep } from 'node:path'; console.log(await sep)"]).prints("/\n");
    run(&["-p", "-6 * 7"]).prints("-42\n");
    run(&["--print", "({ text: 'é' })"]).prints("{ text: 'é' }\n");
}

#[test]
fn standard_input_is_the_default_program() {
    run_with_input(&[], b"console.log(typeof require)").prints("function\n");
    run_with_input(&[], b"\xEF\xBB\xBFconsole.log(1)\r\nconsole.log(2)\r\n").prints("1\n2\n");
    run_with_input(&["--input-type=module"], b"console.log(typeof require)").prints("undefined\n");
    run_with_input(&["-", "a", "--b"], b"console.log(process.argv.slice(1).join())").prints("-,a,--b\n");
    run_with_input(&[], b"").prints("");
}

#[test]
fn options_after_the_file_belong_to_the_program() {
    run(&["arguments.cjs", "--help", "-e", "two words", ""]).prints("[[],[\"--help\",\"-e\",\"two words\",\"\"]]\n");
    run(&["--no-warnings", "--", "arguments.cjs", "--", "a"]).prints("[[\"--no-warnings\"],[\"--\",\"a\"]]\n");
    run(&["-p", "process.argv.slice(1).join()", "--", "--a", "b"]).prints("--a,b\n");
}

#[test]
fn preloaded_modules_run_first_and_required_ones_before_imported_ones() {
    let import = "--import=data:text/javascript,console.log(await 'imported')";
    let ended = run(&[import, "-r", "./arguments.cjs", "-p", "'entry'"]);
    assert!(ended.stdout.starts_with("[[") && ended.stdout.ends_with("]]\nimported\nentry\n"), "{ended}");
}

#[test]
fn gc_is_exposed_only_on_request() {
    run(&["-p", "typeof gc"]).prints("undefined\n");
    run(&["--expose-gc", "-p", "gc(), typeof gc"]).prints("function\n");
    finish(weft().env("NODE_OPTIONS", "--expose-gc").args(["-p", "typeof gc"]).spawn().unwrap()).prints("function\n");
}

#[test]
fn warnings_can_be_silenced() {
    run(&["-e", "process.emitWarning('careful')"]).complains(0, &["Warning: careful"]);
    run(&["--no-warnings", "-e", "process.emitWarning('careful')"]).prints("");
}

#[test]
fn preloaded_modules_run_first() {
    let ended = run(&["-r", "./arguments.cjs", "-p", "'main'"]);
    assert!(ended.code == Some(0) && ended.stdout.ends_with("]]\nmain\n"), "{ended}");
}

#[test]
fn the_program_chooses_its_exit_code() {
    run(&["-e", "process.exitCode = 3"]).complains(3, &[]);
    run(&["-e", "setInterval(() => {}, 1); process.exit(4); console.log('too late')"]).complains(4, &[]);
    run(&["-e", "process.on('exit', () => { process.exitCode = 5 })"]).complains(5, &[]);
}

#[test]
fn an_uncaught_error_shows_its_source_line_and_only_the_program_s_stack() {
    let ended = run(&["throws.mjs"]);
    ended.complains(
        1,
        &["throws.mjs:2", "  throw new RangeError(\"out of reach\");\n", "^", "RangeError: out of reach"],
    );
    let frames: Vec<_> = ended.stderr.lines().filter(|line| line.starts_with("    at ")).collect();
    assert!(matches!(frames[..], [a, b] if a.ends_with("throws.mjs:2:9)") && b.ends_with("throws.mjs:5:1")), "{ended}");
}

#[test]
fn every_kind_of_failure_is_explained_and_exits_with_1() {
    run(&["missing.js"]).complains(1, &["Cannot find module", "missing.js"]);
    run(&["-e", "let a = ;"]).complains(1, &["let a = ;", "SyntaxError"]);
    run(&["-e", "Promise.reject(new Error('nobody listens'))"]).complains(1, &["Error: nobody listens"]);
    run(&["-e", "setTimeout(() => { throw { code: 6 * 7 } })"]).complains(1, &["{ code: 42 }"]);
    run(&["-e", "(function again() { again() })()"]).complains(1, &["Maximum call stack size exceeded"]);
}

#[test]
fn an_unsettled_top_level_await_exits_with_13() {
    run(&["--input-type=module", "-e", "await new Promise(() => {})"]).complains(13, &["unsettled top-level await"]);
}

#[test]
fn running_out_of_heap_names_the_option_that_raises_the_limit() {
    let hoard = "for (const kept = []; ; ) kept.push({ at: kept.length })";
    run(&["--max-old-space-size=16", "-e", hoard]).complains(134, &["out of memory", "--max-old-space-size"]);
}

/// Judged by what the kernel counts, which a loaded machine does not change: a thread that polls is
/// switched out, and one that spins is never found asleep.
#[test]
#[cfg(target_os = "linux")]
fn an_idle_process_never_wakes() {
    use std::io::{BufRead, BufReader};
    use std::{thread, time::Duration};

    let mut child = weft().arg(Path::new(FIXTURES).join("idle.mjs")).spawn().unwrap();
    let mut greeting = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut greeting).unwrap();

    let threads = format!("/proc/{}/task", child.id());
    let activity = || -> Vec<String> {
        let statuses = fs::read_dir(&threads).unwrap().flatten().map(|entry| entry.path().join("status"));
        let text: String = statuses.flat_map(fs::read_to_string).collect();
        text.lines()
            .filter(|line| line.starts_with("State:") || line.contains("ctxt_switches"))
            .map(Into::into)
            .collect()
    };
    // Start-up leaves background work, such as compiling. After that, one quiet stretch is the proof.
    let fell_quiet = (0..20).any(|_| {
        let before = activity();
        thread::sleep(Duration::from_millis(1500));
        before == activity() && before.iter().all(|line| !line.starts_with("State:") || line.contains("sleeping"))
    });
    let last = activity();
    child.kill().unwrap();
    let ended = finish(child);
    assert!(greeting == "idle\n" && fell_quiet, "{last:#?}\n{ended}");
}

#[test]
fn the_mandelbrot_example_writes_a_picture() {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mandelbrot.png");
    let ended = run(&["../../examples/mandelbrot.mjs", "210", file.to_str().unwrap()]);
    assert!(ended.code == Some(0) && ended.stdout.contains("Speed-up: "), "{ended}");

    let png = fs::read(&file).unwrap();
    fs::remove_file(file).unwrap();
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR\0\0\0\xd2\0\0\0\x8c"), "not a PNG of 210 by 140");
    assert!(png.ends_with(b"\0\0\0\0IEND\xae\x42\x60\x82"), "the last chunk or its checksum is wrong");
    let data = png.windows(4).position(|name| name == b"IDAT").unwrap() + 4;
    let pixels = miniz_oxide::inflate::decompress_to_vec_zlib(&png[data..png.len() - 16]).unwrap();
    let rows: Vec<_> = pixels.chunks(1 + 210 * 3).collect();
    assert_eq!(rows.len(), 140);
    assert!(rows.iter().all(|row| row.iter().any(|&value| value > 0)), "a row was left out");
    assert!(rows[0].ends_with(&[0, 0, 0]), "the top right corner is in the set, and so black");
}

#[test]
fn print_has_node_s_other_spellings() {
    run(&["-pe", "1 + 1"]).prints("2\n");
    run(&["-p", "-e", "1 + 1"]).prints("2\n");
    run(&["--print", "--eval", "1 + 1"]).prints("2\n");
}

#[test]
fn types_and_completions_are_printed() {
    run(&["types"]).prints(include_str!("../types/weft.d.ts"));
    for shell in ["bash", "fish", "zsh"] {
        let ended = run(&["completions", shell]);
        assert!(ended.code == Some(0) && ended.stdout.contains("preemptions"), "{ended}");
    }
    run(&["completions", "perl"]).complains(9, &["perl", "bash"]);
}

#[test]
fn a_command_s_name_is_an_ordinary_argument_after_the_program() {
    run(&["-p", "process.argv[1]", "types"]).prints("types\n");
    run_with_input(&["-", "check"], b"console.log(process.argv[2])").prints("check\n");
}

#[test]
fn the_deadlock_in_the_manual_is_reported_as_shown() {
    let ended =
        finish(weft().current_dir(env!("CARGO_MANIFEST_DIR")).arg("examples/check/transfers.mjs").spawn().unwrap());
    ended.complains(70, &["deadlock"]);
    assert!(include_str!("../docs/debugging.md").contains(&ended.stderr), "{ended}");
}
