//! A global object that reads from another object first, and writes to both.
//!
//! Departure from Node: integer keys stay on the global object.

use deno_core::v8::{self, Intercepted, PropertyCallbackArguments as Arguments};

type Key<'s> = v8::Local<'s, v8::Name>;

pub fn global_template<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    sandbox: v8::Local<'s, v8::Value>,
) -> v8::Local<'s, v8::ObjectTemplate> {
    let template = v8::ObjectTemplate::new(scope);
    let handlers = v8::NamedPropertyHandlerConfiguration::new()
        .getter(get)
        .setter(set)
        .query(query)
        .descriptor(describe)
        .definer(define)
        .deleter(delete)
        .enumerator(enumerate);
    template.set_named_property_handler(handlers.data(sandbox));
    template
}

/// Calls `handle` with the sandbox. It says whether it dealt with the access, or `None` if it threw.
fn intercept(arguments: &Arguments, handle: impl FnOnce(v8::Local<v8::Object>) -> Option<bool>) -> Intercepted {
    if handle(arguments.data().cast()) == Some(false) { Intercepted::kNo } else { Intercepted::kYes }
}

fn get<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    arguments: Arguments<'s>,
    mut result: v8::ReturnValue,
) -> Intercepted {
    intercept(&arguments, |sandbox| {
        let found = sandbox.has(scope, key.into())?;
        if found {
            let value = sandbox.get(scope, key.into())?;
            result.set(if value == sandbox { scope.get_current_context().global(scope).into() } else { value });
        }
        Some(found)
    })
}

fn set<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    value: v8::Local<'s, v8::Value>,
    arguments: Arguments<'s>,
    _: v8::ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(&arguments, |sandbox| {
        let own = arguments.holder().get_real_named_property_attributes(scope, key);
        if own.as_ref().is_some_and(|attributes| attributes.is_read_only()) {
            return Some(false);
        }
        let existed = sandbox.has_own_property(scope, key)?;
        sandbox.set(scope, key.into(), value)?;
        Some(existed && own.is_none())
    })
}

fn query<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    arguments: Arguments<'s>,
    mut result: v8::ReturnValue<v8::Integer>,
) -> Intercepted {
    intercept(&arguments, |sandbox| {
        let found = sandbox.has_own_property(scope, key)?;
        if found {
            result.set_uint32(sandbox.get_property_attributes(scope, key.into())?.as_u32());
        }
        Some(found)
    })
}

fn describe<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    arguments: Arguments<'s>,
    mut result: v8::ReturnValue,
) -> Intercepted {
    intercept(&arguments, |sandbox| {
        let descriptor = sandbox.get_own_property_descriptor(scope, key)?;
        if descriptor.is_object() {
            result.set(descriptor);
        }
        Some(descriptor.is_object())
    })
}

/// What the sandbox refused fails. What it accepted is left for the global object to do as well.
fn refuse_unless(done: bool, result: &mut v8::ReturnValue<v8::Boolean>) -> bool {
    if !done {
        result.set_bool(false);
    }
    !done
}

fn define<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    descriptor: &v8::PropertyDescriptor,
    arguments: Arguments<'s>,
    mut result: v8::ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(&arguments, |sandbox| {
        sandbox.define_property(scope, key, descriptor).map(|done| refuse_unless(done, &mut result))
    })
}

fn delete<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    key: Key<'s>,
    arguments: Arguments<'s>,
    mut result: v8::ReturnValue<v8::Boolean>,
) -> Intercepted {
    intercept(&arguments, |sandbox| sandbox.delete(scope, key.into()).map(|done| refuse_unless(done, &mut result)))
}

fn enumerate<'s>(scope: &mut v8::PinScope<'s, '_>, arguments: Arguments<'s>, mut result: v8::ReturnValue<v8::Array>) {
    let names = v8::GetPropertyNamesArgs {
        property_filter: v8::PropertyFilter::ALL_PROPERTIES,
        index_filter: v8::IndexFilter::SkipIndices,
        ..Default::default()
    };
    if let Some(keys) = arguments.data().cast::<v8::Object>().get_own_property_names(scope, names) {
        result.set(keys);
    }
}
