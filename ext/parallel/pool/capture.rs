//! Cuts a function out of its module, with all that it needs from there and nothing else.
//!
//! What can go along is what means the same in every thread: imports, top-level functions and classes,
//! and constants that are literals. Each keeps its line and column, so stack traces stay true.

use std::collections::BTreeMap;

use deno_core::{op2, v8};
use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{Class, ClassElement, Expression, VariableDeclarationKind};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{AstNode, NodeId, Reference, Semantic, SemanticBuilder, SymbolId};
use oxc::span::{GetSpan, SourceType, Span};
use weft_base::{Exception, settle};

/// The source of a module whose default export, or of a CommonJS module whose return value, is the
/// function whose text is `text`. That is on or just before `line`, and near `column`, in `source`.
#[op2(reentrant)]
pub fn op_task_extract<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    #[string] source: &str,
    is_module: bool,
    #[string] text: &str,
    #[smi] line: u32,
    #[smi] column: u32,
) -> v8::Local<'s, v8::Value> {
    let near = source.split_inclusive('\n').take(line as usize).map(str::len).sum::<usize>() + column as usize;
    let refuse = |why: String| Exception::coded("Error", "ERR_TASK_CAPTURE", why);
    settle(scope, extract(source, is_module, text, near as u32).map_err(refuse))
}

fn extract(source: &str, is_module: bool, text: &str, near: u32) -> Result<String, String> {
    let allocator = Allocator::default();
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let source_type = if is_module { SourceType::mjs() } else { SourceType::cjs() };
    let parsed = Parser::new(&allocator, source, source_type).with_options(options).parse();
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&parsed.program).semantic;
    let (task, span) = semantic
        .nodes()
        .iter()
        .filter_map(|node| Some((node, span_as_printed(node, source, text)?)))
        .min_by_key(|(_, span)| span.start.abs_diff(near))
        .ok_or("The task's source cannot be found. Pass a function that is written in a module.")?;

    let mut cut = Cut { semantic: &semantic, is_module, pieces: BTreeMap::new() };
    cut.follow(task.span(), Some(task))?;
    let export = if is_module { "export default " } else { "return " };
    let (before, after) = match task.kind() {
        AstKind::ObjectProperty(_) | AstKind::MethodDefinition(_) => ("Object.values({", "})[0]"),
        _ => ("(", ")"),
    };
    let mut pieces: Vec<_> = cut.pieces.into_values().collect();
    let ending = match task_name(task, &pieces) {
        Some(name) => format!("{export}{name};"),
        None => {
            // A function inside one that goes along has to be written a second time, out of place.
            let inside = pieces.iter().any(|piece| piece.span.contains_inclusive(span));
            let index =
                if inside { pieces.len() } else { pieces.partition_point(|piece| piece.span.start < span.start) };
            pieces.insert(
                index,
                Piece { before: format!("const $task = [{before}"), span, after: format!("{after}][0];") },
            );
            format!("{export}$task;")
        }
    };
    let strict = if !is_module && parsed.program.has_use_strict_directive() { "'use strict';" } else { "" };
    Ok(format!("{strict}{}\n{ending}", lay_out(source, &pieces)))
}

/// The span of a function or class for which `toString` gives `text`.
fn span_as_printed(node: &AstNode, source: &str, text: &str) -> Option<Span> {
    let span = match node.kind() {
        AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) | AstKind::Class(_) => node.span(),
        AstKind::ObjectProperty(property) if property.method => node.span(),
        // Its text leaves out `static`.
        AstKind::MethodDefinition(_) => {
            Span::new(node.span().end.checked_sub(text.len() as u32)?.max(node.span().start), node.span().end)
        }
        _ => return None,
    };
    (source.get(span.start as usize..span.end as usize) == Some(text)).then_some(span)
}

/// The task's name, if it is itself a declaration that goes along.
fn task_name<'a>(task: &AstNode<'a>, pieces: &[Piece]) -> Option<&'a str> {
    let id = match task.kind() {
        AstKind::Function(function) => function.id.as_ref(),
        AstKind::Class(class) => class.id.as_ref(),
        _ => None,
    };
    id.filter(|_| pieces.iter().any(|piece| piece.span == task.span())).map(|id| id.name.as_str())
}

struct Piece {
    before: String,
    span: Span,
    after: String,
}

/// Writes each piece at its own line and column, where what comes before leaves room.
fn lay_out(source: &str, pieces: &[Piece]) -> String {
    let column = |text: &str| text[text.rfind('\n').map_or(0, |index| index + 1)..].encode_utf16().count();
    let (mut code, mut written) = (String::new(), 0);
    for Piece { before, span, after } in pieces {
        let start = span.start as usize;
        code += before;
        code += &"\n".repeat(source.get(written..start).unwrap_or_default().matches('\n').count());
        code += &" ".repeat(column(&source[..start]).saturating_sub(column(&code)));
        code += span.source_text(source);
        code += after;
        written = span.end as usize;
    }
    code
}

struct Cut<'s, 'a> {
    semantic: &'s Semantic<'a>,
    is_module: bool,
    pieces: BTreeMap<u32, Piece>,
}

fn refusal(name: &str, why: &str) -> String {
    format!("The task uses \"{name}\", {why}, so a worker cannot have it. Pass it as an argument.")
}

impl<'a> Cut<'_, 'a> {
    /// Takes along what the code in `span` refers to, and so on from there.
    fn follow(&mut self, span: Span, task: Option<&AstNode<'a>>) -> Result<(), String> {
        let (nodes, scoping) = (self.semantic.nodes(), self.semantic.scoping());
        let mut pending = vec![span];
        while let Some(span) = pending.pop() {
            for node in nodes.iter().filter(|node| span.contains_inclusive(node.span())) {
                let name = match node.kind() {
                    AstKind::IdentifierReference(identifier) => identifier,
                    AstKind::ThisExpression(_) => {
                        self.check_own(node.id(), span, "this")?;
                        continue;
                    }
                    _ => continue,
                };
                match (scoping.get_reference(name.reference_id()).symbol_id(), name.name.as_str()) {
                    (None, "arguments") => self.check_own(node.id(), span, "arguments")?,
                    (None, name @ ("module" | "exports")) if !self.is_module => {
                        return Err(refusal(name, "which is its module's own state"));
                    }
                    (Some(symbol), _) if !self.is_declared_in(symbol, span, task) => pending.extend(self.take(symbol)?),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// A top-level task that names itself is taken along as a declaration, as others may name it too.
    fn is_declared_in(&self, symbol: SymbolId, span: Span, task: Option<&AstNode<'a>>) -> bool {
        let scoping = self.semantic.scoping();
        let is_top_level = scoping.symbol_scope_id(symbol) == scoping.root_scope_id();
        span.contains_inclusive(scoping.symbol_span(symbol))
            && !(is_top_level && task.is_some_and(|task| task.span() == span))
    }

    /// `this` and `arguments` must belong to a function or a class inside `span`.
    fn check_own(&self, node: NodeId, span: Span, name: &str) -> Result<(), String> {
        let is_binder = |kind: &AstKind| matches!(kind, AstKind::Function(_) | AstKind::ClassBody(_));
        let binder = self.semantic.nodes().ancestor_kinds(node).find(is_binder);
        let is_own = binder.is_some_and(|binder| span.contains_inclusive(binder.span()));
        if is_own { Ok(()) } else { Err(refusal(name, "which belongs to the code around it")) }
    }

    /// Adds the declaration of `symbol`, and returns its span if it is new.
    fn take(&mut self, symbol: SymbolId) -> Result<Option<Span>, String> {
        let (nodes, scoping) = (self.semantic.nodes(), self.semantic.scoping());
        let refuse = |why| Err(refusal(scoping.symbol_name(symbol), why));
        if scoping.symbol_scope_id(symbol) != scoping.root_scope_id() {
            return refuse("which is a local variable of the code around it");
        }
        let declaration = self.semantic.symbol_declaration(symbol);
        let is_written = || {
            scoping.symbol_is_mutated(symbol)
                || self.semantic.symbol_references(symbol).any(|used| self.writes_member(used))
        };
        let (before, span, is_stateless) = match declaration.kind() {
            AstKind::ImportSpecifier(_) | AstKind::ImportDefaultSpecifier(_) | AstKind::ImportNamespaceSpecifier(_) => {
                ("", nodes.parent_kind(declaration.id()).span(), true)
            }
            AstKind::Function(function) => ("", function.span, !is_written()),
            AstKind::Class(class) => ("", class.span, !is_written() && !has_static_state(class)),
            AstKind::VariableDeclarator(declarator) => {
                let is_constant = matches!(nodes.parent_kind(declaration.id()), AstKind::VariableDeclaration(list) if list.kind == VariableDeclarationKind::Const);
                let is_portable = |value| {
                    is_import(value) || (declarator.id.is_binding_identifier() && is_stateless(value) && !is_written())
                };
                ("const ", declarator.span, is_constant && declarator.init.as_ref().is_some_and(is_portable))
            }
            _ => ("", declaration.span(), false),
        };
        if !is_stateless {
            return refuse("which is state of its module and not a function, a class, an import or a literal constant");
        }
        let piece = Piece { before: before.into(), span, after: ";".into() };
        Ok(self.pieces.insert(span.start, piece).is_none().then_some(span))
    }

    /// Whether this use of a function or class is as in `f.cache = …` or `C.prototype.count++`.
    fn writes_member(&self, used: &Reference) -> bool {
        let mut inner = self.semantic.reference_span(used);
        for outer in self.semantic.nodes().ancestor_kinds(used.node_id()) {
            match outer {
                AstKind::StaticMemberExpression(_)
                | AstKind::ComputedMemberExpression(_)
                | AstKind::PrivateFieldExpression(_)
                    if outer.span().start == inner.start =>
                {
                    inner = outer.span()
                }
                AstKind::AssignmentExpression(assignment) => return assignment.left.span() == inner,
                _ => return matches!(outer, AstKind::UpdateExpression(_)),
            }
        }
        false
    }
}

fn is_stateless(value: &Expression) -> bool {
    match value {
        Expression::ClassExpression(class) => !has_static_state(class),
        Expression::UnaryExpression(unary) => is_stateless(&unary.argument),
        Expression::TemplateLiteral(template) => template.expressions.is_empty(),
        Expression::Identifier(name) => matches!(name.name.as_str(), "undefined" | "NaN" | "Infinity"),
        // It remembers where its last match ended.
        Expression::RegExpLiteral(_) => false,
        _ => value.is_function() || value.is_literal(),
    }
}

fn has_static_state(class: &Class) -> bool {
    class.body.body.iter().any(|element| match element {
        ClassElement::StaticBlock(_) => true,
        ClassElement::PropertyDefinition(field) => field.r#static && !field.value.as_ref().is_some_and(is_stateless),
        _ => false,
    })
}

/// `require(…)`, `await import(…)`, a member of either, or `createRequire(…)`.
fn is_import(value: &Expression) -> bool {
    match value {
        Expression::CallExpression(call) => matches!(call.callee_name(), Some("require" | "createRequire")),
        Expression::AwaitExpression(awaited) => matches!(awaited.argument, Expression::ImportExpression(_)),
        Expression::StaticMemberExpression(member) => is_import(&member.object),
        _ => false,
    }
}
