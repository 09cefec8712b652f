//! TypeScript to JavaScript, once for all threads.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::thread;

use deno_core::{op2, v8};
use oxc::allocator::{Allocator, CloneIn};
use oxc::ast::ast::Statement;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::SemanticBuilder;
use oxc::span::{GetSpan, SourceType};
use oxc::transformer::{TransformOptions, Transformer};
use rustc_hash::FxHashMap;
use weft_base::{code_cache::Key, settle};

/// A line and a column, both from 0.
type Position = (u32, u32);

/// The code, and each token's position there and in the source. Or else a syntax error, and its offset in UTF-16 units.
type Transpiled = Result<(String, Vec<(Position, Position)>), (String, u32)>;

/// For each path, the last text seen there and what became of it.
type Cache = FxHashMap<String, (Key, Arc<OnceLock<Transpiled>>)>;

static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

fn check<'a>(diagnostics: impl IntoIterator<Item = &'a OxcDiagnostic>, source: &str) -> Result<(), (String, u32)> {
    let Some(first) = diagnostics.into_iter().find(|found| found.severity == oxc::diagnostics::Severity::Error) else {
        return Ok(());
    };
    let offset = first.labels.iter().next().map_or(0, |label| label.offset() as usize);
    Err((first.message.to_string(), source.get(..offset).unwrap_or(source).encode_utf16().count() as u32))
}

fn transpile(source: &str, path: &Path) -> Transpiled {
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let mut parsed =
        Parser::new(&allocator, source, SourceType::ts().with_unambiguous(true)).with_options(options).parse();
    check(parsed.diagnostics.iter(), source)?;
    let program = &mut parsed.program;

    // An import whose names are all unused, or all types, is dropped. Its module must still run.
    for index in (0..program.body.len()).rev() {
        if let Statement::ImportDeclaration(import) = &program.body[index]
            && import.import_kind.is_value()
        {
            let mut bare = import.clone_in(&allocator);
            bare.specifiers = None;
            program.body.insert(index, Statement::ImportDeclaration(bare));
        }
    }
    let scoping = SemanticBuilder::new().with_enum_eval(true).build(program).semantic.into_scoping();
    let transformed =
        Transformer::new(&allocator, path, &TransformOptions::default()).build_with_scoping(scoping, program);
    check(transformed.diagnostics.iter(), source)?;
    // The `export {}` that takes the place of imported types would make CommonJS look like an ES module.
    program.body.retain(|statement| {
        !(matches!(statement, Statement::ExportNamedDeclaration(export) if export.specifiers.is_empty())
            && statement.span().is_empty())
    });

    let options = CodegenOptions { source_map_path: Some(path.into()), ..CodegenOptions::default() };
    let output = Codegen::new().with_options(options).build(program);
    let tokens = output.map.iter().flat_map(|map| map.get_tokens());
    let positions =
        tokens.map(|at| ((at.get_dst_line(), at.get_dst_col()), (at.get_src_line(), at.get_src_col()))).collect();
    Ok((output.code, positions))
}

/// The parser recurses with no check, at worst once for each byte, so it gets a stack to match.
fn transpile_on_own_stack(source: &str, path: &str) -> Transpiled {
    let stack = source.len().saturating_mul(4 << 10).clamp(8 << 20, 1 << 30);
    thread::scope(|scope| {
        let job = thread::Builder::new().stack_size(stack).spawn_scoped(scope, || transpile(source, Path::new(path)));
        let job = job.map_err(|why| (format!("Cannot start the TypeScript compiler: {why}"), 0))?;
        job.join().unwrap_or_else(|_| Err(("The TypeScript compiler failed".into(), 0)))
    })
}

/// Where the last token at or before `position` in what ran as the file `path` is in the file itself.
pub fn source_position(path: &str, position: Position) -> Position {
    let transpiled = CACHE.lock().unwrap_or_else(PoisonError::into_inner).get(path).map(|(_, shared)| shared.clone());
    let Some(Ok((_, tokens))) = transpiled.as_deref().and_then(OnceLock::get) else { return position };
    let after = tokens.partition_point(|(generated, _)| *generated <= position);
    tokens.get(after.saturating_sub(1)).map_or(position, |(_, source)| *source)
}

#[op2]
pub fn op_source_position(#[string] path: &str, #[smi] line: u32, #[smi] column: u32) -> (u32, u32) {
    source_position(path, (line, column))
}

/// Returns the code, or else a syntax error and its offset.
#[op2(reentrant)]
pub fn op_transpile<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] source: &str,
    #[string] path: &str,
) -> v8::Local<'s, v8::Value> {
    let key = Key::of(source);
    let shared = {
        let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = cache.entry(path.into()).or_insert_with(|| (key, Arc::default()));
        if entry.0 != key {
            *entry = (key, Arc::default());
        }
        entry.1.clone()
    };
    match shared.get_or_init(|| transpile_on_own_stack(source, path)) {
        Ok((code, _)) => weft_base::string(scope, code).into(),
        Err(error) => settle(scope, Ok(error.clone())),
    }
}
