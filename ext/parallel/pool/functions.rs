//! The functions that tasks run, which the process knows by number.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use deno_core::{op2, v8};

/// Each is the JSON of a `Recipe` in `recipes.ts`.
#[derive(Default)]
struct Recipes {
    texts: Vec<Arc<str>>,
    numbers: HashMap<Arc<str>, u32>,
}

fn recipes() -> MutexGuard<'static, Recipes> {
    static RECIPES: LazyLock<Mutex<Recipes>> = LazyLock::new(Mutex::default);
    RECIPES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[op2(fast)]
pub fn op_function_intern(#[string] recipe: &str) -> u32 {
    intern(recipe)
}

pub fn intern(recipe: &str) -> u32 {
    let Recipes { texts, numbers } = &mut *recipes();
    *numbers.entry(recipe.into()).or_insert_with_key(|text| {
        texts.push(text.clone());
        texts.len() as u32 - 1
    })
}

#[op2]
pub fn op_function_lookup(#[smi] number: u32) -> Option<Arc<str>> {
    recipes().texts.get(number as usize).cloned()
}

/// Where a function was written: its script's id, line and column, and with `named`, the script's name.
#[op2]
pub fn op_function_site<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    function: v8::Local<v8::Function>,
    named: bool,
) -> Option<v8::Local<'s, v8::Array>> {
    let place = [function.script_id() as u32, function.get_script_line_number()?, function.get_script_column_number()?];
    let [script, line, column] = place.map(|number| v8::Integer::new_from_unsigned(scope, number).into());
    let name = if named { function.get_script_origin(scope).resource_name() } else { None };
    Some(v8::Array::new_with_elements(
        scope,
        &[script, line, column, name.unwrap_or_else(|| v8::undefined(scope).into())],
    ))
}
