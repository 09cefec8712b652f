//! The few ops on the path of every message and every turn of the loop.
//!
//! Optimized code calls these directly, through V8's fast API. A snapshot cannot hold such functions,
//! and deno_core can only restore those of all its ops together, which would slow every spawn.

use deno_core::v8::{self, fast_api::Type};

use crate::Fields;

pub struct HotOp {
    pub name: &'static str,
    pub template: for<'s> fn(&mut v8::PinScope<'s, '_>) -> v8::Local<'s, v8::FunctionTemplate>,
}

/// An object with a method for each op, for `hot.ts`.
pub fn instantiate<'s>(scope: &mut v8::PinScope<'s, '_>, ops: &[&[HotOp]]) -> Option<v8::Local<'s, v8::Object>> {
    let object = v8::Object::new(scope);
    for op in ops.iter().copied().flatten() {
        let function = (op.template)(scope).get_function(scope)?;
        function.set_name(crate::string(scope, op.name));
        object.define(scope, op.name, function);
    }
    Some(object)
}

/// A type that passes in a register. The built-ins are the only callers, and pass the right types.
pub trait Argument<'s> {
    const TYPE: Type;
    fn from_js(value: v8::Local<'s, v8::Value>) -> Self;
}

impl<'s> Argument<'s> for v8::Local<'s, v8::Value> {
    const TYPE: Type = Type::V8Value;
    #[inline]
    fn from_js(value: Self) -> Self {
        value
    }
}

impl Argument<'_> for f64 {
    const TYPE: Type = Type::Float64;
    #[inline]
    fn from_js(value: v8::Local<v8::Value>) -> Self {
        value.try_cast::<v8::Number>().map_or(0.0, |number| number.value())
    }
}

impl Argument<'_> for u32 {
    const TYPE: Type = Type::Uint32;
    #[inline]
    fn from_js(value: v8::Local<v8::Value>) -> Self {
        f64::from_js(value) as u32
    }
}

pub trait Output {
    const TYPE: Type;
    fn set(self, result: v8::ReturnValue);
}

macro_rules! outputs {
    ($($type:ty: $tag:ident, $set:ident;)+) => {$(
        impl Output for $type {
            const TYPE: Type = Type::$tag;
            #[inline]
            fn set(self, mut result: v8::ReturnValue) {
                result.$set(self);
            }
        }
    )+};
}

impl Output for () {
    const TYPE: Type = Type::Void;
    fn set(self, _result: v8::ReturnValue) {}
}

outputs! {
    bool: Bool, set_bool;
    i32: Int32, set_int32;
    f64: Float64, set_double;
}

/// Declares the function `$function` as the hot op `$name`.
#[macro_export]
macro_rules! hot_op {
    ($name:literal = $($function:ident)::+($($argument:ident: $type:ty),*) -> $output:ty) => {{
        use deno_core::v8::{self, fast_api};
        use $crate::hot::{Argument, Output};

        extern "C" fn fast(_receiver: v8::Local<v8::Value> $(, $argument: $type)*) -> $output {
            $($function)::+($($argument),*)
        }

        #[allow(unused, reason = "an op may take no arguments")]
        unsafe extern "C" fn slow(info: *const v8::FunctionCallbackInfo) {
            // SAFETY: V8 passes a pointer that is valid for the call.
            let info = unsafe { &*info };
            let arguments = v8::FunctionCallbackArguments::from_function_callback_info(info);
            let mut index = -1;
            $(let $argument = Argument::from_js(arguments.get({ index += 1; index }));)*
            $($function)::+($($argument),*).set(v8::ReturnValue::from_function_callback_info(info));
        }

        const SIGNATURE: &fast_api::CFunctionInfo = &fast_api::CFunctionInfo::new(
            <$output as Output>::TYPE.as_info(),
            &[fast_api::Type::V8Value.as_info() $(, <$type as Argument>::TYPE.as_info())*],
            fast_api::Int64Representation::Number,
        );
        const FAST: &[fast_api::CFunction] = &[fast_api::CFunction::new(fast as _, SIGNATURE)];
        $crate::hot::HotOp {
            name: $name,
            template: |scope| {
                let builder = v8::FunctionTemplate::builder_raw(slow);
                builder.constructor_behavior(v8::ConstructorBehavior::Throw).build_fast(scope, FAST)
            },
        }
    }};
}
