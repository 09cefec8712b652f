//! The library's paths, from Rust and back: `cargo bench`.

use std::convert::Infallible;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use weft::{Pool, Port, Runtime, Script};

const MODULE: &str = "benches/programs/workers/hosted.mjs";
const BATCH: u32 = 5000;

#[derive(Serialize, Deserialize, PartialEq, Debug)]
struct Record {
    id: u32,
    name: String,
    score: f64,
    tags: Vec<String>,
}

fn records(count: u32) -> Vec<Record> {
    let tags = || vec!["red".into(), "small".into()];
    (0..count).map(|id| Record { id, name: format!("record {id}"), score: f64::from(id) / 7.0, tags: tags() }).collect()
}

fn add(pool: &Pool, n: u32) -> weft::Call<u32> {
    pool.call("add", (n, 1))
}

fn calls(criterion: &mut Criterion) {
    let runtime = Runtime::builder().op("add", |(a, b): (u32, u32)| Ok::<_, Infallible>(a + b)).build();
    let pool = runtime.pool(MODULE).start().unwrap();
    criterion.bench_function("call", |bencher| bencher.iter(|| assert_eq!(add(&pool, 1).wait().unwrap(), 2)));

    let mut group = criterion.benchmark_group("batch of 5,000");
    group.throughput(Throughput::Elements(BATCH.into()));
    group.bench_function("calls in flight", |bencher| {
        bencher.iter(|| {
            let calls: Vec<_> = (0..BATCH).map(|n| add(&pool, n)).collect();
            assert!(calls.into_iter().map(|call| call.wait().unwrap()).eq(1..=BATCH));
        });
    });
    group.bench_function("ops", |bencher| {
        bencher.iter(|| assert_eq!(pool.call::<u32>("count", (BATCH,)).wait().unwrap(), BATCH));
    });
    group.finish();

    let mut group = criterion.benchmark_group("there and back");
    for count in [1, 100, 10_000, 100_000] {
        group.bench_with_input(BenchmarkId::new("records", count), &records(count), |bencher, records| {
            bencher
                .iter(|| assert_eq!(pool.call::<Vec<Record>>("echo", (records,)).wait().unwrap().len(), records.len()));
        });
    }
    for size in [1 << 10, 1 << 20, 10 << 20] {
        group.bench_with_input(BenchmarkId::new("bytes", size), &ByteBuf::from(vec![7; size]), |bencher, bytes| {
            bencher.iter(|| assert_eq!(pool.call::<ByteBuf>("echo", (bytes,)).wait().unwrap().len(), size));
        });
    }
}

fn scripts(criterion: &mut Criterion) {
    let runtime = Runtime::new();
    let script = || Script::source("process.exitCode = 3");
    criterion.bench_function("script", |bencher| bencher.iter(|| assert_eq!(runtime.run(script()).unwrap(), 3)));

    let (mut port, remote) = Port::pair();
    let echo = "const port = require('weft:host').data; port.on('message', (value) => port.postMessage(value))";
    let _running = runtime.spawn(Script::source(echo).data(&remote)).unwrap();
    let record = &records(1)[0];
    criterion.bench_function("port", |bencher| {
        bencher.iter(|| {
            port.send(record).unwrap();
            assert_eq!(&port.receive::<Record>().wait().unwrap(), record);
        });
    });
}

criterion_group!(benches, calls, scripts);
criterion_main!(benches);
