//! The values that V8's own serializer writes.

use std::cell::RefCell;
use std::sync::Arc;

use deno_core::v8::{self, ValueDeserializerHelper, ValueSerializerHelper};
use weft_base::{hooks, string};
use weft_event_loop::memory;

use crate::attachment::Memory;
use crate::heap;

/// Stands in place of the index of a transferred object.
const CLONED: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Foreign {
    bytes: Vec<u8>,
    shared: Vec<Memory>,
    modules: Vec<Arc<v8::CompiledWasmModule>>,
    carried: Vec<Arc<dyn Send + Sync>>,
}

thread_local! {
    static CARRIED: RefCell<Vec<Arc<dyn Send + Sync>>> = const { RefCell::new(Vec::new()) };
}

/// Keeps `object` alive for as long as the message. Call it from a platform type's `clone`.
pub fn carry(object: Arc<dyn Send + Sync>) {
    CARRIED.with_borrow_mut(|carried| carried.push(object));
}

/// The private symbol of `platform_object.ts`.
pub fn platform_mark<'s>(scope: &v8::PinScope<'s, '_>) -> v8::Local<'s, v8::Private> {
    v8::Private::for_api(scope, Some(string(scope, "weft.platformType")))
}

impl Foreign {
    /// Writes `values`, which are in or are `root`. `None` if that threw.
    pub fn write<'s>(
        scope: &mut v8::PinScope<'s, '_>,
        values: &[v8::Local<'s, v8::Value>],
        root: v8::Local<'s, v8::Value>,
        transferred: &[v8::Local<'s, v8::Value>],
    ) -> Option<Self> {
        let foreign = RefCell::default();
        let writer = Writer { foreign: &foreign, root, transferred, mark: platform_mark(scope) };
        let serializer = v8::ValueSerializer::new(scope, Box::new(writer));
        serializer.write_header();
        for (index, buffer) in buffers(transferred) {
            serializer.transfer_array_buffer(index, buffer);
        }
        for &value in values {
            serializer.write_value(scope.get_current_context(), value)?;
        }
        Some(Self { bytes: serializer.release(), ..foreign.take() })
    }

    /// Reads `count` values. `transferred` holds the transferred objects, at their indices.
    pub fn read<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        count: usize,
        transferred: &[v8::Local<'s, v8::Value>],
    ) -> Option<Vec<v8::Local<'s, v8::Value>>> {
        let context = scope.get_current_context();
        let deserializer =
            v8::ValueDeserializer::new(scope, Box::new(Reader { foreign: self, transferred }), &self.bytes);
        deserializer.read_header(context)?;
        for (index, buffer) in buffers(transferred) {
            deserializer.transfer_array_buffer(index, buffer);
        }
        let values = (0..count).map(|_| deserializer.read_value(context)).collect();
        self.shared.iter().for_each(|Memory(store)| memory::note_shared(scope, store));
        values
    }
}

fn buffers<'s>(values: &[v8::Local<'s, v8::Value>]) -> impl Iterator<Item = (u32, v8::Local<'s, v8::ArrayBuffer>)> {
    (0..).zip(values).filter_map(|(index, value)| Some((index, value.try_cast().ok()?)))
}

struct Writer<'a, 's> {
    foreign: &'a RefCell<Foreign>,
    root: v8::Local<'s, v8::Value>,
    transferred: &'a [v8::Local<'s, v8::Value>],
    mark: v8::Local<'s, v8::Private>,
}

impl v8::ValueSerializerImpl for Writer<'_, '_> {
    fn throw_data_clone_error<'s>(&self, scope: &mut v8::PinScope<'s, '_>, message: v8::Local<'s, v8::String>) {
        hooks::call(scope, "refuseClone", &[message.into(), self.root]);
    }

    fn has_custom_host_object(&self, _isolate: &v8::Isolate) -> bool {
        true
    }

    fn is_host_object<'s>(&self, scope: &mut v8::PinScope<'s, '_>, object: v8::Local<'s, v8::Object>) -> Option<bool> {
        object.has_private(scope, self.mark)
    }

    fn write_host_object<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        object: v8::Local<'s, v8::Object>,
        serializer: &dyn ValueSerializerHelper,
    ) -> Option<bool> {
        if let Some(index) = self.transferred.iter().position(|&transferred| heap::is_same(transferred, object.into()))
        {
            serializer.write_uint32(index as u32);
            return Some(true);
        }
        serializer.write_uint32(CLONED);
        let state = hooks::call(scope, "clonePlatformObject", &[object.into(), self.root])?;
        self.foreign.borrow_mut().carried.extend(CARRIED.take());
        serializer.write_value(scope.get_current_context(), state)
    }

    fn get_shared_array_buffer_id<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        buffer: v8::Local<'s, v8::SharedArrayBuffer>,
    ) -> Option<u32> {
        let store = buffer.get_backing_store();
        memory::note_shared(scope, &store);
        let shared = &mut self.foreign.borrow_mut().shared;
        shared.push(Memory(store));
        Some(shared.len() as u32 - 1)
    }

    fn get_wasm_module_transfer_id(
        &self,
        _: &mut v8::PinScope,
        module: v8::Local<v8::WasmModuleObject>,
    ) -> Option<u32> {
        let modules = &mut self.foreign.borrow_mut().modules;
        modules.push(module.get_compiled_module().into());
        Some(modules.len() as u32 - 1)
    }
}

struct Reader<'a, 's> {
    foreign: &'a Foreign,
    transferred: &'a [v8::Local<'s, v8::Value>],
}

impl v8::ValueDeserializerImpl for Reader<'_, '_> {
    fn read_host_object<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        deserializer: &dyn ValueDeserializerHelper,
    ) -> Option<v8::Local<'s, v8::Object>> {
        let mut index = 0;
        let object = if deserializer.read_uint32(&mut index) && index == CLONED {
            let state = deserializer.read_value(scope.get_current_context())?;
            // V8 forbids JavaScript while it deserializes, and aborts the process if any runs.
            v8::allow_javascript_execution_scope!(let scope, scope);
            hooks::call(scope, "revivePlatformObject", &[state])?
        } else {
            v8::Local::new(scope, *self.transferred.get(index as usize)?)
        };
        object.try_cast().ok()
    }

    fn get_shared_array_buffer_from_id<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        id: u32,
    ) -> Option<v8::Local<'s, v8::SharedArrayBuffer>> {
        Some(v8::SharedArrayBuffer::with_backing_store(scope, &self.foreign.shared.get(id as usize)?.0))
    }

    fn get_wasm_module_from_id<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        id: u32,
    ) -> Option<v8::Local<'s, v8::WasmModuleObject>> {
        v8::WasmModuleObject::from_compiled_module(scope, self.foreign.modules.get(id as usize)?)
    }
}
