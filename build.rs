//! Compiles the built-in modules, and makes the startup snapshot.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use deno_core::{JsRuntimeForSnapshot, RuntimeOptions, v8};
use weft_base::builtins::{self, Builtin, Mode};
use weft_base::lower;

#[path = "src/extensions.rs"]
mod extensions;

const SOURCES: [(&str, &str); 11] = [
    ("ext/base", weft_base::SOURCES),
    ("ext/clone", weft_clone::SOURCES),
    ("ext/diagnose", weft_diagnose::SOURCES),
    ("ext/event_loop", weft_event_loop::SOURCES),
    ("ext/host", weft_host::SOURCES),
    ("ext/loader", weft_loader::SOURCES),
    ("ext/node", weft_node::SOURCES),
    ("ext/parallel", weft_parallel::SOURCES),
    ("ext/web", weft_web::SOURCES),
    ("ext/workers", weft_workers::SOURCES),
    ("src", concat!(env!("CARGO_MANIFEST_DIR"), "/src")),
];

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut modules = Vec::new();
    for (prefix, directory) in SOURCES {
        println!("cargo::rerun-if-changed={directory}");
        modules.extend(lower::find_modules(Path::new(directory), prefix)?);
    }
    modules.sort();

    // The same table twice: in memory for the snapshot, and as Rust for the binary.
    let mut table = Vec::new();
    let mut rust = String::new();
    for (id, path) in modules {
        let code = lower::lower_file(&path, &id)?;
        let bytes = code.as_bytes().escape_ascii();
        writeln!(rust, "Builtin {{ id: {id:?}, code: v8::String::create_external_onebyte_const(b\"{bytes}\") }},")?;
        table.push(Builtin { id: id.leak(), code: v8::String::create_external_onebyte_const(code.leak().as_bytes()) });
    }
    fs::write(
        out.join("builtins.rs"),
        format!("#[allow(long_running_const_eval)] static BUILTINS: [Builtin; {}] = [{rust}];", table.len()),
    )?;
    builtins::install(table.leak(), Mode::Snapshot);

    let mut runtime = JsRuntimeForSnapshot::new(RuntimeOptions {
        extensions: extensions::all(),
        v8_platform: Some(weft_event_loop::platform::create()),
        ..RuntimeOptions::default()
    });
    runtime.execute_script("weft:bootstrap", builtins::bootstrap("src/boot")).map_err(|error| error.to_string())?;
    fs::write(out.join("snapshot.bin"), runtime.snapshot())?;
    Ok(())
}
