//! What `node:util` needs to know about values and the stack that JavaScript cannot see.

use deno_core::{OpDecl, op2, v8};
use weft_base::Fields;

pub const OPS: &[OpDecl] = &[op_call_sites(), op_is_external(), op_preview_entries()];

/// The innermost `count` frames of the stack.
#[op2]
fn op_call_sites<'s>(scope: &mut v8::PinScope<'s, '_>, count: u32) -> v8::Local<'s, v8::Array> {
    let mut sites = Vec::new();
    if let Some(stack) = v8::StackTrace::current_stack_trace(scope, count as usize) {
        for frame in (0..stack.get_frame_count()).filter_map(|index| stack.get_frame(scope, index)) {
            let site = v8::Object::new(scope);
            let empty = v8::String::empty(scope);
            site.define(scope, "functionName", frame.get_function_name(scope).unwrap_or(empty));
            site.define(scope, "scriptId", weft_base::string(scope, &frame.get_script_id().to_string()));
            site.define(scope, "scriptName", frame.get_script_name(scope).unwrap_or(empty));
            site.define(scope, "lineNumber", v8::Number::new(scope, frame.get_line_number() as f64));
            site.define(scope, "columnNumber", v8::Number::new(scope, frame.get_column() as f64));
            sites.push(site.into());
        }
    }
    v8::Array::new_with_elements(scope, &sites)
}

#[op2(fast)]
fn op_is_external(value: &v8::Value) -> bool {
    value.is_external()
}

/// What a weak collection holds or an iterator has left, and whether keys and values alternate in it.
#[op2]
fn op_preview_entries<'s>(scope: &mut v8::PinScope<'s, '_>, object: v8::Local<v8::Object>) -> v8::Local<'s, v8::Array> {
    let (entries, paired) = object.preview_entries(scope);
    let entries = entries.unwrap_or_else(|| v8::Array::new(scope, 0));
    v8::Array::new_with_elements(scope, &[entries.into(), v8::Boolean::new(scope, paired).into()])
}
