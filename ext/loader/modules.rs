//! V8's ES modules, which JavaScript knows by number. They last as long as their isolate.

use deno_core::{op2, v8};
use rustc_hash::{FxHashMap, FxHashSet};
use v8::ModuleStatus;
use weft_base::{Exception, hooks, string};

use crate::compile;

struct Record {
    module: v8::Global<v8::Module>,
    /// The module that each specifier in it stands for.
    links: FxHashMap<String, u32>,
}

#[derive(Default)]
pub struct Modules {
    records: Vec<Record>,
    ids: FxHashMap<v8::Global<v8::Module>, u32>,
}

fn add(scope: &mut v8::PinScope, module: v8::Local<v8::Module>) -> Option<u32> {
    let module = v8::Global::new(scope, module);
    let modules = scope.get_slot_mut::<Modules>()?;
    let id = modules.records.len() as u32;
    modules.ids.insert(module.clone(), id);
    modules.records.push(Record { module, links: FxHashMap::default() });
    Some(id)
}

fn record(isolate: &v8::Isolate, id: u32) -> Option<&Record> {
    isolate.get_slot::<Modules>()?.records.get(id as usize)
}

fn get<'s>(scope: &v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Module>> {
    Some(v8::Local::new(scope, &record(scope, id)?.module))
}

/// V8 aborts if it is asked to run, or to look into, a module that is not linked.
fn get_linked<'s>(scope: &v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Module>> {
    get(scope, id)
        .filter(|module| !matches!(module.get_status(), ModuleStatus::Uninstantiated | ModuleStatus::Instantiating))
}

pub fn id_of(scope: &v8::PinScope, module: v8::Local<v8::Module>) -> Option<u32> {
    scope.get_slot::<Modules>()?.ids.get(&v8::Global::new(scope, module)).copied()
}

/// Import attributes as an object. In `list`, each takes `stride` elements.
pub fn attributes<'s>(
    scope: &v8::PinScope<'s, '_>,
    list: v8::Local<v8::FixedArray>,
    stride: usize,
) -> Option<v8::Local<'s, v8::Value>> {
    if list.length() == 0 {
        return Some(v8::undefined(scope).into());
    }
    let object = v8::Object::new(scope);
    for index in (0..list.length()).step_by(stride) {
        let (key, value) = (list.get(scope, index)?.try_cast().ok()?, list.get(scope, index + 1)?.try_cast().ok()?);
        object.create_data_property(scope, key, value)?;
    }
    Some(object.into())
}

/// Returns the module's number and its requests.
#[op2(reentrant)]
pub fn op_module_compile<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    text: v8::Local<'s, v8::String>,
    url: v8::Local<'s, v8::String>,
) -> Option<v8::Local<'s, v8::Array>> {
    let module = compile::module(scope, text, url)?;
    let id = add(scope, module)?;
    let list = module.get_module_requests();
    let mut requests = Vec::with_capacity(list.length());
    for index in 0..list.length() {
        let request = list.get(scope, index)?.try_cast::<v8::ModuleRequest>().ok()?;
        let is_source = v8::Boolean::new(scope, request.get_phase() == v8::ModuleImportPhase::kSource);
        let attributes = attributes(scope, request.get_import_attributes(), 3)?;
        let request = [request.get_specifier().into(), attributes, is_source.into()];
        requests.push(v8::Array::new_with_elements(scope, &request).into());
    }
    let result =
        [v8::Integer::new_from_unsigned(scope, id).into(), v8::Array::new_with_elements(scope, &requests).into()];
    Some(v8::Array::new_with_elements(scope, &result))
}

fn keys<'s>(scope: &v8::PinScope<'s, '_>, object: v8::Local<v8::Object>) -> Option<Vec<v8::Local<'s, v8::String>>> {
    let as_strings =
        v8::GetPropertyNamesArgs { key_conversion: v8::KeyConversionMode::ConvertToString, ..Default::default() };
    let keys = object.get_own_property_names(scope, as_strings)?;
    (0..keys.length()).map(|index| keys.get_index(scope, index)?.to_string(scope)).collect()
}

/// Makes a module that exports the keys of `shape`. Running it calls the hook `evaluateSynthetic`.
#[op2]
pub fn op_module_synthesize<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    url: v8::Local<v8::String>,
    shape: v8::Local<v8::Object>,
) -> Option<u32> {
    let module = v8::Module::create_synthetic_module(scope, url, &keys(scope, shape)?, evaluate_synthetic);
    add(scope, module)
}

fn evaluate_synthetic<'s>(
    context: v8::Local<'s, v8::Context>,
    module: v8::Local<'s, v8::Module>,
) -> Option<v8::Local<'s, v8::Value>> {
    // SAFETY: V8 calls this on the thread of the context's isolate.
    v8::callback_scope!(unsafe scope, context);
    let id = v8::Integer::new_from_unsigned(scope, id_of(scope, module)?);
    hooks::call(scope, "evaluateSynthetic", &[id.into()])?;
    let done = v8::PromiseResolver::new(scope)?;
    done.resolve(scope, v8::undefined(scope).into())?;
    Some(done.get_promise(scope).into())
}

fn set_exports(scope: &mut v8::PinScope, id: u32, values: v8::Local<v8::Object>) -> Option<()> {
    let module = get_linked(scope, id).filter(|module| module.is_synthetic_module())?;
    for key in keys(scope, values)? {
        let value = values.get(scope, key.into())?;
        module.set_synthetic_module_export(scope, key, value)?;
    }
    Some(())
}

#[op2(nofast, reentrant)]
pub fn op_module_set_exports(scope: &mut v8::PinScope, id: u32, values: v8::Local<v8::Object>) {
    set_exports(scope, id, values);
}

/// Links the graph under `root`, given its new edges, and says whether it has a top-level await.
#[op2(reentrant)]
pub fn op_module_link(
    scope: &mut v8::PinScope,
    root: u32,
    url: v8::Local<v8::String>,
    #[scoped] edges: Vec<(u32, String, u32)>,
) -> Option<bool> {
    let modules = scope.get_slot_mut::<Modules>()?;
    for (from, specifier, to) in edges {
        modules.records.get_mut(from as usize)?.links.insert(specifier, to);
    }
    if is_reentrant(scope, root)? {
        let message = format!("Cannot require() ES Module {} in a cycle.", url.to_rust_string_lossy(scope));
        Exception::coded("Error", "ERR_REQUIRE_CYCLE_MODULE", message).throw(scope);
        return None;
    }
    let module = get(scope, root)?;
    module.instantiate_module(scope, follow_link)?;
    Some(module.is_graph_async())
}

fn follow_link<'s>(
    context: v8::Local<'s, v8::Context>,
    specifier: v8::Local<'s, v8::String>,
    _attributes: v8::Local<'s, v8::FixedArray>,
    referrer: v8::Local<'s, v8::Module>,
) -> Option<v8::Local<'s, v8::Module>> {
    // SAFETY: V8 calls this on the thread of the context's isolate.
    v8::callback_scope!(unsafe scope, context);
    let specifier = specifier.to_rust_string_lossy(scope);
    let linked = id_of(scope, referrer).and_then(|id| get(scope, *record(scope, id)?.links.get(&specifier)?));
    if linked.is_none() {
        scope.throw_exception(v8::Exception::error(scope, string(scope, &format!("Cannot link '{specifier}'"))));
    }
    linked
}

/// Whether `root` leads to a module that is running now, further up the stack. V8 would abort.
fn is_reentrant(scope: &v8::PinScope, root: u32) -> Option<bool> {
    let (mut pending, mut seen) = (vec![root], FxHashSet::default());
    while let Some(id) = pending.pop() {
        match get(scope, id)?.get_status() {
            ModuleStatus::Evaluating => return Some(true),
            ModuleStatus::Uninstantiated | ModuleStatus::Instantiated if seen.insert(id) => {
                pending.extend(record(scope, id)?.links.values())
            }
            _ => {}
        }
    }
    Some(false)
}

/// Runs the module, but no microtask, and returns the promise of its end.
#[op2(reentrant)]
pub fn op_module_evaluate<'s>(scope: &mut v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Value>> {
    get_linked(scope, id)?.evaluate(scope)
}

#[op2]
pub fn op_module_namespace<'s>(scope: &mut v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Value>> {
    Some(get_linked(scope, id)?.get_module_namespace())
}

/// The first top-level await that the module is waiting for, in the form of `op_throw_site`.
#[op2]
pub fn op_module_stalled<'s>(scope: &mut v8::PinScope<'s, '_>, id: u32) -> Option<v8::Local<'s, v8::Object>> {
    let module = get_linked(scope, id).filter(|module| module.is_source_text_module())?;
    let (_, message) = *module.get_stalled_top_level_await_message(scope).first()?;
    weft_event_loop::site_of(scope, message)
}
