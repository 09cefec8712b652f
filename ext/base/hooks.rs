//! The JavaScript functions that Rust calls. Built-ins put them on the object in `hooks.ts`.

use deno_core::v8;

use crate::string;

struct Hooks(v8::Global<v8::Object>);

/// Takes the hooks from `globalThis.Deno`, where the snapshot keeps them, and removes that global.
pub fn adopt(scope: &mut v8::PinScope) -> Option<()> {
    let global = scope.get_current_context().global(scope);
    let key = string(scope, "Deno").into();
    let namespace = global.get(scope, key)?.to_object(scope)?;
    let hooks = namespace.get(scope, string(scope, "hooks").into())?.to_object(scope)?;
    global.delete(scope, key)?;
    let hooks = Hooks(v8::Global::new(scope, hooks));
    scope.set_slot(hooks);
    Some(())
}

/// Calls the hook `name`. `None` if it threw, or the thread is stopping.
pub fn call<'s>(
    scope: &v8::PinScope<'s, '_>,
    name: &str,
    arguments: &[v8::Local<v8::Value>],
) -> Option<v8::Local<'s, v8::Value>> {
    let hooks = v8::Local::new(scope, &scope.get_slot::<Hooks>()?.0);
    let hook = hooks.get(scope, string(scope, name).into())?.try_cast::<v8::Function>().ok()?;
    hook.call(scope, hooks.into(), arguments)
}
