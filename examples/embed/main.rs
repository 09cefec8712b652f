//! A Rust program that offloads JavaScript: `cargo run --release --example embed`.

use std::convert::Infallible;
use std::time::Duration;

use serde::Deserialize;
use weft::Runtime;

#[derive(Deserialize)]
struct Keyword {
    word: String,
    count: u32,
}

fn main() -> weft::Result<()> {
    let runtime = Runtime::builder().op("isCommon", |(word,): (String,)| Ok::<_, Infallible>(word.len() < 5)).build();
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/embed/text.mjs");
    let pool = runtime.pool(module).timeout(Duration::from_secs(1)).heap_limit_mib(128).start()?;

    // A call starts at once, so these two run side by side.
    let keywords = pool.call::<Vec<Keyword>>("keywords", (include_str!("../../LICENSE"), 3));
    let runaway = pool.call::<bool>("matches", ("^(a+)+$", "a".repeat(50) + "!"));

    for Keyword { word, count } in keywords.wait()? {
        println!("{count} × {word}");
    }
    match runaway.wait() {
        Ok(matches) => println!("the pattern gave {matches}"),
        Err(error) => println!("the pattern failed: {error}"),
    }
    Ok(())
}
