use std::convert::Infallible;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use weft::{Error, Pool, Port, Runtime, SharedBuffer};

use crate::{fails, one_worker, tasks};

fn run(pool: &Pool, source: &str) -> weft::Result<()> {
    pool.call("evaluate", (source,)).wait()
}

#[test]
fn many_threads_get_their_own_results() {
    let pool = tasks(&Runtime::new()).size(3).start().unwrap();
    std::thread::scope(|scope| {
        for start in (0..4).map(|thread| thread * 5000) {
            let pool = &pool;
            scope.spawn(move || {
                let calls: Vec<_> = (start..start + 5000).map(|n| (n, pool.call::<u32>("echo", (n,)))).collect();
                calls.into_iter().for_each(|(n, call)| assert_eq!(call.wait().unwrap(), n));
            });
        }
    });
}

#[tokio::test]
async fn calls_and_messages_can_be_awaited() {
    let pool = one_worker();
    let (mut port, remote) = Port::pair();
    let source = "const [port] = args; return new Promise((done) => port.once('message', done).postMessage('ready'))";
    let call = tokio::spawn(pool.call::<String>("evaluate", (source, remote)));
    assert_eq!(port.receive::<String>().await.unwrap(), "ready");
    assert!(tokio::time::timeout(Duration::from_millis(1), port.receive::<()>()).await.is_err());
    port.send("go").unwrap();
    assert_eq!(call.await.unwrap().unwrap(), "go");
}

#[test]
fn a_thrown_error_has_its_fields_and_stack() {
    let pool = one_worker();
    let text = fails!(
        pool.call::<()>("fail", ()).wait(),
        Error::Thrown(error) if (&*error.name, &*error.message, error.code.as_deref()) == ("RangeError", "too far", Some("E_FAR"))
    );
    assert!(text.starts_with("RangeError: too far\n    at ") && text.contains("tasks.mjs:13"), "{text}");
    assert_eq!(fails!(run(&pool, "throw { a: 1 }"), Error::Thrown(_)), "{ a: 1 }");
    fails!(run(&pool, "throw Object.defineProperty(Error('x'), 'name', { get() { throw 1 } })"), Error::Thrown(_));
    fails!(run(&pool, "return () => {}"), Error::Thrown(error) if error.name == "DataCloneError");
}

#[test]
fn a_missing_module_or_export_is_named() {
    let runtime = Runtime::new();
    let pool = runtime.pool("no such module.mjs").start().unwrap();
    assert!(fails!(pool.call::<()>("f", ()).wait(), Error::Thrown(_)).contains("no such module.mjs"));
    let pool = runtime.pool("tests/fixtures/embedding/common.cjs").start().unwrap();
    assert_eq!(pool.call::<i32>("add", (2, 3)).wait().unwrap(), 5);
    assert!(fails!(pool.call::<()>("toString", ()).wait(), Error::Thrown(_)).contains(r#"no function "toString""#));
    fails!(tasks(&runtime).size(0).start().map(drop), Error::Io(_));
}

#[test]
fn a_timeout_spares_the_worker() {
    let pool = one_worker();
    run(&pool, "globalThis.kept = 7").unwrap();
    for source in ["for (;;);", "return new Promise(() => {})"] {
        fails!(pool.call_with_timeout::<()>("evaluate", (source,), Duration::from_millis(1)).wait(), Error::TimedOut);
    }
    assert_eq!(pool.call::<i32>("evaluate", ("return kept",)).wait().unwrap(), 7);
}

#[test]
fn a_worker_that_dies_is_replaced() {
    let (stray, strays) = mpsc::channel();
    let runtime = Runtime::builder().on_stray_error(move |error| stray.send(error.message).unwrap()).build();
    let pool = tasks(&runtime).size(1).heap_limit_mib(16).start().unwrap();
    fails!(run(&pool, "for (const all = []; ; ) all.push({})"), Error::OutOfMemory);
    fails!(run(&pool, "process.exit(3)"), Error::Exited(3));
    let crash = "setTimeout(() => { throw Error('late') });";
    fails!(run(&pool, &format!("{crash} return new Promise(() => {{}})")), Error::Uncaught(e) if e.message == "late");
    run(&pool, crash).unwrap();
    assert_eq!(strays.recv().unwrap(), "late");
    assert_eq!(pool.call::<i32>("echo", (1,)).wait().unwrap(), 1);
}

#[test]
fn dropping_cancels_calls_and_stops_the_pool() {
    let pool = tasks(&Runtime::new()).size(1).max_queue(1).start().unwrap();
    let count = SharedBuffer::<AtomicI32>::new(1);
    let submit = || pool.call::<()>("evaluate", ("Atomics.add(new Int32Array(args[0]), 0, 1); for (;;);", &count));
    let reach = |wanted| std::iter::from_fn(|| (count[0].load(SeqCst) < wanted).then(std::thread::yield_now)).count();

    let running = submit();
    reach(1);
    let queued = submit();
    fails!(submit().wait(), Error::QueueFull);
    drop((queued, running));
    assert_eq!(pool.call::<i32>("echo", (1,)).wait().unwrap(), 1);
    assert_eq!(count[0].load(SeqCst), 1);

    let running = submit();
    reach(2);
    let queued = submit();
    drop(pool);
    fails!(running.wait(), Error::Stopped);
    fails!(queued.wait(), Error::Stopped);
}

#[test]
fn every_worker_sees_the_ops_of_its_own_runtime() {
    let pools = [2, 20].map(|factor| {
        let runtime = Runtime::builder().op("double", move |(n,): (i32,)| Ok::<_, Infallible>(n * factor)).build();
        tasks(&runtime).size(1).start().unwrap()
    });
    let results = pools.each_ref().map(|pool| pool.call::<[i32; 3]>("doubleEverywhere", (4,)).wait().unwrap());
    assert_eq!(results, [[8; 3], [80; 3]]);
}

#[test]
fn an_op_fails_in_javascript() {
    let parse = |(text,): (String,)| {
        if text == "panic" { std::panic::resume_unwind(Box::new(())) } else { text.parse::<i32>() }
    };
    let pool = tasks(&Runtime::builder().op("now", parse).blocking_op("later", parse).build()).start().unwrap();
    for op in ["now", "later"] {
        let call = |argument: &str| pool.call::<i32>("evaluate", (format!("return ops.{op}({argument})"),)).wait();
        assert_eq!(call("'12'").unwrap(), 12);
        for (argument, why) in [("'x'", "invalid digit"), ("1", "expected a string, at [0]"), ("'panic'", "panicked")] {
            fails!(call(argument), Error::Thrown(e) if e.message.contains(why) && e.code.as_deref() == Some("ERR_HOST_OP"));
        }
    }
    let source = "return Promise.all(['1', '2', '3'].map((text) => ops.later(text)))";
    assert_eq!(pool.call::<Vec<i32>>("evaluate", (source,)).wait().unwrap(), [1, 2, 3]);
}
