//! Making V8 values.

use std::convert::Infallible;

use deno_core::{ToV8, op2, v8};

/// The result of an op that has none.
pub struct Undefined;

impl<'s> ToV8<'s> for Undefined {
    type Error = Infallible;

    fn to_v8(self, scope: &mut v8::PinScope<'s, '_>) -> Result<v8::Local<'s, v8::Value>, Infallible> {
        Ok(v8::undefined(scope).into())
    }
}

/// `text` as a V8 string, or the empty string if it is past V8's limit of 512 MiB.
pub fn string<'s>(scope: &v8::PinScope<'s, '_, ()>, text: &str) -> v8::Local<'s, v8::String> {
    v8::String::new(scope, text).unwrap_or_else(|| v8::String::empty(scope))
}

/// Defining own properties, which runs no setter.
pub trait Fields {
    fn define<'s>(&self, scope: &v8::PinScope<'s, '_>, name: &str, value: impl Into<v8::Local<'s, v8::Value>>);
}

impl Fields for v8::Object {
    fn define<'s>(&self, scope: &v8::PinScope<'s, '_>, name: &str, value: impl Into<v8::Local<'s, v8::Value>>) {
        self.create_data_property(scope, string(scope, name).into(), value.into());
    }
}

/// The isolate's private symbol of this name: a property key that no reflection reveals.
#[op2]
pub fn op_private_symbol<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    name: v8::Local<v8::String>,
) -> v8::Local<'s, v8::Value> {
    let private = v8::Private::for_api(scope, Some(name));
    // SAFETY: a `Private` is a symbol inside V8, which JavaScript can hold and use as a key.
    unsafe { std::mem::transmute::<v8::Local<v8::Private>, v8::Local<v8::Value>>(private) }
}
