//! The ops of `node:v8`.

use deno_core::v8::{self, ValueDeserializerHelper, ValueSerializerHelper};
use deno_core::{OpDecl, op2};
use weft_event_loop::usage::Usage;

pub const OPS: &[OpDecl] = &[op_heap_spaces(), op_usage(), op_v8_deserialize(), op_v8_serialize()];

#[op2]
fn op_usage(scope: &mut v8::PinScope) -> Usage {
    Usage::of(scope)
}

/// Each space's name, and its whole, used, available and physical sizes.
#[op2]
#[serde]
fn op_heap_spaces(scope: &mut v8::PinScope) -> Vec<(String, [usize; 4])> {
    let spaces = (0..scope.number_of_heap_spaces()).filter_map(|index| scope.get_heap_space_statistics(index));
    let sizes = |space: &v8::HeapSpaceStatistics| {
        [space.space_size(), space.space_used_size(), space.space_available_size(), space.physical_space_size()]
    };
    spaces.map(|space| (space.space_name().to_string_lossy().into_owned(), sizes(&space))).collect()
}

/// Writes and reads views as Node does: a number for the class, the length, and only the view's own
/// bytes. The function gives that number for a view, or the view for a number and a buffer.
struct Views<'s>(v8::Local<'s, v8::Function>);

fn throw(scope: &mut v8::PinScope, message: v8::Local<v8::String>) {
    scope.throw_exception(v8::Exception::error(scope, message));
}

impl v8::ValueSerializerImpl for Views<'_> {
    fn throw_data_clone_error<'s>(&self, scope: &mut v8::PinScope<'s, '_>, message: v8::Local<'s, v8::String>) {
        throw(scope, message);
    }

    fn write_host_object<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        object: v8::Local<'s, v8::Object>,
        serializer: &dyn ValueSerializerHelper,
    ) -> Option<bool> {
        let class = self.0.call(scope, object.into(), &[object.into()])?.uint32_value(scope)?;
        let view = object.try_cast::<v8::ArrayBufferView>().ok()?;
        let Ok(length) = view.byte_length().try_into() else {
            throw(scope, weft_base::string(scope, "A view of 4 GiB or more could not be serialized."));
            return None;
        };
        let mut bytes = vec![0; view.byte_length()];
        view.copy_contents(&mut bytes);
        serializer.write_uint32(class);
        serializer.write_uint32(length);
        serializer.write_raw_bytes(&bytes);
        Some(true)
    }

    fn get_shared_array_buffer_id<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        _: v8::Local<'s, v8::SharedArrayBuffer>,
    ) -> Option<u32> {
        throw(scope, weft_base::string(scope, "#<SharedArrayBuffer> could not be cloned."));
        None
    }

    fn get_wasm_module_transfer_id(&self, scope: &mut v8::PinScope, _: v8::Local<v8::WasmModuleObject>) -> Option<u32> {
        throw(scope, weft_base::string(scope, "#<Module> could not be cloned."));
        None
    }
}

impl v8::ValueDeserializerImpl for Views<'_> {
    fn read_host_object<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        deserializer: &dyn ValueDeserializerHelper,
    ) -> Option<v8::Local<'s, v8::Object>> {
        let (mut class, mut length) = (0, 0);
        (deserializer.read_uint32(&mut class) && deserializer.read_uint32(&mut length)).then_some(())?;
        let buffer = buffer_of(scope, deserializer.read_raw_bytes(length as usize)?.to_vec());
        let class = v8::Integer::new_from_unsigned(scope, class).into();
        v8::allow_javascript_execution_scope!(let scope, scope);
        self.0.call(scope, class, &[class, buffer.into()])?.try_cast().ok()
    }
}

fn buffer_of<'s>(scope: &v8::PinScope<'s, '_>, bytes: Vec<u8>) -> v8::Local<'s, v8::ArrayBuffer> {
    v8::ArrayBuffer::with_backing_store(scope, &v8::ArrayBuffer::new_backing_store_from_vec(bytes).make_shared())
}

#[op2(reentrant)]
fn op_v8_serialize<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    value: v8::Local<v8::Value>,
    class_of: v8::Local<'s, v8::Function>,
) -> Option<v8::Local<'s, v8::ArrayBuffer>> {
    let serializer = v8::ValueSerializer::new(scope, Box::new(Views(class_of)));
    serializer.set_treat_array_buffer_views_as_host_objects(true);
    serializer.write_header();
    serializer.write_value(scope.get_current_context(), value)?;
    Some(buffer_of(scope, serializer.release()))
}

#[op2(reentrant)]
fn op_v8_deserialize<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    view: v8::Local<v8::ArrayBufferView>,
    view_of: v8::Local<'s, v8::Function>,
) -> Option<v8::Local<'s, v8::Value>> {
    // A copy, as the view may be of shared memory.
    let mut bytes = vec![0; view.byte_length()];
    view.copy_contents(&mut bytes);
    let deserializer = v8::ValueDeserializer::new(scope, Box::new(Views(view_of)), &bytes);
    deserializer.read_header(scope.get_current_context())?;
    deserializer.read_value(scope.get_current_context())
}
