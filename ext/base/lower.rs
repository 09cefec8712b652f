//! Turns a built-in's TypeScript into the body of a function that returns its exports.
//!
//! `import` becomes a call, and `import defer * as name` a call at the first use of `name`. Exports
//! are values, not live bindings, and only deferred imports may form a cycle.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    Declaration, ExportDefaultDeclarationKind, ImportDeclaration, ImportDeclarationSpecifier, ImportPhase, Statement,
};
use oxc::codegen::{Codegen, CodegenOptions, CommentOptions};
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::Parser;
use oxc::semantic::{Semantic, SemanticBuilder};
use oxc::span::{GetSpan, SourceType, Span};
use oxc::transformer::{TransformOptions, Transformer};

/// The name of the function's one parameter, which loads another built-in by its id.
pub const LOAD: &str = "$load";

/// Every module under `directory`, with its id under `prefix`.
pub fn find_modules(directory: &Path, prefix: &str) -> std::io::Result<Vec<(String, PathBuf)>> {
    let mut modules = Vec::new();
    for entry in fs::read_dir(directory)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_dir() {
            modules.extend(find_modules(&path, &format!("{prefix}/{name}"))?);
        } else if let Some(stem) = name.strip_suffix(".ts").filter(|stem| !stem.ends_with(".d")) {
            modules.push((format!("{prefix}/{stem}"), path));
        }
    }
    Ok(modules)
}

/// Lowers the module `id`, which is at `path`.
pub fn lower_file(path: &Path, id: &str) -> Result<String, String> {
    fs::read_to_string(path)
        .map_err(|error| error.to_string())
        .and_then(|source| strip_types(&source, path))
        .and_then(|code| link(&code, id))
        .map(|code| escape_non_ascii(&code))
        .map_err(|why| format!("{}: {why}", path.display()))
}

fn check<'a>(diagnostics: impl IntoIterator<Item = &'a OxcDiagnostic>, source: &str) -> Result<(), String> {
    diagnostics
        .into_iter()
        .next()
        .map_or(Ok(()), |first| Err(format!("{:?}", first.clone().with_source_code(source.to_owned()))))
}

fn strip_types(source: &str, path: &Path) -> Result<String, String> {
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, source, SourceType::ts().with_module(true)).parse();
    check(parsed.diagnostics.iter(), source)?;
    let scoping = SemanticBuilder::new().build(&parsed.program).semantic.into_scoping();
    let transformed = Transformer::new(&allocator, path, &TransformOptions::default())
        .build_with_scoping(scoping, &mut parsed.program);
    check(transformed.diagnostics.iter(), source)?;
    let options = CodegenOptions { comments: CommentOptions::disabled(), ..CodegenOptions::default() };
    Ok(Codegen::new().with_options(options).build(&parsed.program).code)
}

/// Replaces the module syntax in `code`.
fn link(code: &str, id: &str) -> Result<String, String> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, code, SourceType::mjs()).parse();
    check(parsed.diagnostics.iter(), code)?;
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&parsed.program).semantic;
    let mut edits = Vec::new();
    let mut exports = Vec::new();
    for statement in &parsed.program.body {
        let keyword = |rest: Span| Span::new(statement.span().start, rest.start);
        match statement {
            Statement::ImportDeclaration(import) => link_import(import, id, &semantic, &mut edits),
            Statement::ExportDeclaration(export) => {
                edits.push((keyword(export.declaration.span()), String::new()));
                exports.extend(declared_names(&export.declaration));
            }
            Statement::ExportNamedDeclaration(export) => {
                edits.push((export.span, String::new()));
                exports.extend(export.specifiers.iter().map(|name| format!("{}: {}", name.exported, name.local)));
            }
            Statement::ExportFromDeclaration(export) => {
                edits.push((export.span, String::new()));
                let from = load(&export.source.value, id);
                exports
                    .extend(export.specifiers.iter().map(|name| format!("{}: {from}.{}", name.exported, name.local)));
            }
            Statement::ExportAllDeclaration(export) => {
                edits.push((export.span, String::new()));
                let key = export.exported.as_ref().map_or("...".to_owned(), |name| format!("{name}: "));
                exports.push(format!("{key}{}", load(&export.source.value, id)));
            }
            Statement::ExportDefaultDeclaration(export) => {
                let name = match &export.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.id.as_ref(),
                    ExportDefaultDeclarationKind::ClassDeclaration(class) => class.id.as_ref(),
                    _ => None,
                };
                let binding = if name.is_some() { "" } else { "const $default = " };
                edits.push((keyword(export.declaration.span()), binding.to_owned()));
                exports.push(format!("default: {}", name.map_or("$default", |id| id.name.as_str())));
            }
            _ => {}
        }
    }

    edits.sort_by_key(|(span, _)| span.start);
    let mut linked = String::from("\"use strict\";");
    let mut copied = 0;
    for (span, replacement) in edits {
        linked.push_str(&code[copied..span.start as usize]);
        linked.push_str(&replacement);
        copied = span.end as usize;
    }
    Ok(format!("{linked}{}\nreturn {{ {} }};", &code[copied..], exports.join(", ")))
}

fn link_import(import: &ImportDeclaration, id: &str, semantic: &Semantic, edits: &mut Vec<(Span, String)>) {
    let module = load(&import.source.value, id);
    let mut statements = String::new();
    let mut names = Vec::new();
    for specifier in import.specifiers.iter().flatten() {
        let local = specifier.local();
        match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(named) => names.push(format!("{}: {local}", named.imported)),
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => names.push(format!("default: {local}")),
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) if import.phase == Some(ImportPhase::Defer) => {
                statements = format!("var {local};");
                let uses = semantic.symbol_references(local.symbol_id());
                edits.extend(uses.map(|used| (semantic.reference_span(used), format!("({local} ??= {module})"))));
            }
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => {
                statements = format!("const {local} = {module};")
            }
        }
    }
    if statements.is_empty() || !names.is_empty() {
        let _ = write!(statements, "const {{ {} }} = {module};", names.join(", "));
    }
    edits.push((import.span, statements));
}

fn declared_names(declaration: &Declaration) -> Vec<String> {
    match declaration {
        Declaration::VariableDeclaration(variables) => variables
            .declarations
            .iter()
            .flat_map(|variable| variable.id.get_binding_identifiers())
            .map(ToString::to_string)
            .collect(),
        other => other.id().iter().map(ToString::to_string).collect(),
    }
}

/// The expression that loads `specifier` from the module `importer`.
fn load(specifier: &str, importer: &str) -> String {
    let mut segments: Vec<_> = importer.split('/').collect();
    if specifier.starts_with('.') {
        segments.pop();
    } else {
        segments.clear();
    }
    for segment in specifier.trim_end_matches(".ts").split('/') {
        match segment {
            "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    format!("{LOAD}({:?})", segments.join("/"))
}

fn escape_non_ascii(code: &str) -> String {
    code.encode_utf16().fold(String::with_capacity(code.len()), |mut ascii, unit| {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => ascii.push(byte.into()),
            _ => drop(write!(ascii, "\\u{unit:04x}")),
        }
        ascii
    })
}
