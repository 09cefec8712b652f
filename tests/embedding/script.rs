use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use weft::{Error, Port, Running, Runtime, Script};

use crate::fails;

fn run(source: &str) -> weft::Result<i32> {
    Runtime::new().run(Script::source(source).heap_limit_mib(32))
}

#[test]
fn every_ending_is_reported() {
    assert_eq!(run("setTimeout(() => process.exit(5))").unwrap(), 5);
    assert_eq!(run("await new Promise(() => {})").unwrap(), 13);
    fails!(run("Promise.reject(TypeError('no'))"), Error::Uncaught(error) if error.stack.starts_with("TypeError: no\n"));
    fails!(run("for (const all = []; ; ) all.push({})"), Error::OutOfMemory);
    fails!(Runtime::new().run(Script::file("absent.js")), Error::Uncaught(error) if error.message.contains("absent.js"));

    let running = Runtime::new().spawn(Script::source("for (;;);")).unwrap();
    running.terminate();
    fails!(running.wait(), Error::Stopped);
}

#[test]
fn the_process_is_left_to_the_host() {
    for source in ["process.abort()", "process.chdir('/')", "process.umask(0)", "child_process.fork('x')"] {
        let source = format!("const child_process = require('child_process'); {source}");
        fails!(run(&source), Error::Uncaught(error) if error.code.as_deref() == Some("ERR_EMBEDDED_UNSUPPORTED_OPERATION"));
    }
}

#[test]
fn each_script_is_thread_zero_to_its_workers() {
    let source = r#"
        const { Worker, isMainThread, threadId } = require("worker_threads");
        process.on("workerMessage", (code) => (process.exitCode = isMainThread && threadId === 0 ? code : 1));
        new Worker(`require("worker_threads").postMessageToThread(0, ${require("weft:host").data})`, { eval: true });"#;
    let runtime = Runtime::new();
    let scripts = [7, 8, 9].map(|code| runtime.spawn(Script::source(source).data(&code)).unwrap());
    assert_eq!(scripts.map(|script| script.wait().unwrap()), [7, 8, 9]);
}

#[test]
fn a_port_keeps_order_and_survives_a_bad_message() {
    let (mut port, remote) = Port::pair();
    (0..10_000).for_each(|n| port.send(&n).unwrap());
    let source = r#"
        const port = require("weft:host").data;
        port.postMessage(new Error());
        port.on("message", (n) => (port.postMessage(n * 2), n === 9999 && port.close()));"#;
    let runtime = Runtime::new();
    let running = runtime.spawn(Script::source(source).data(&remote)).unwrap();
    assert!(fails!(port.receive::<i32>().wait(), Error::Value(_)).contains("not plain data"));
    (0..10_000).for_each(|n| assert_eq!(port.receive::<i32>().wait().unwrap(), n * 2));
    fails!(port.receive::<i32>().wait(), Error::Closed);
    fails!(port.send(&1), Error::Closed);
    assert_eq!(running.wait().unwrap(), 0);

    assert!(fails!(runtime.run(Script::source("").data(&remote)), Error::Value(_)).contains("sent already"));
    assert!(serde_json::to_string(&Port::pair().1).is_err());
}

#[test]
fn a_port_that_the_script_never_took_closes_at_its_end() {
    let (mut port, remote) = Port::pair();
    let running = Runtime::new().spawn(Script::source("throw 1").data(&remote)).unwrap();
    fails!(port.receive::<i32>().wait(), Error::Closed);
    fails!(running.wait(), Error::Uncaught(_));
}

#[test]
fn an_op_can_drop_its_own_script() {
    let slot = Arc::new(Mutex::new(None::<Running>));
    let (own, (sender, dropped)) = (slot.clone(), mpsc::channel::<()>());
    let quit = move |(): ()| {
        let running = own.lock().unwrap().take();
        drop(running);
        sender.send(())
    };
    let runtime = Runtime::builder().op("quit", quit).build();
    let mut held = slot.lock().unwrap();
    *held = Some(runtime.spawn(Script::source("require('weft:host').ops.quit()")).unwrap());
    drop(held);
    dropped.recv_timeout(Duration::from_secs(60)).unwrap();
}
