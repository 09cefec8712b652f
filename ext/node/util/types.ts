// node:util/types

import * as ops from "ext:ops";
import { platformTypeOf } from "../../base/platform_object.ts";
import { typedArrayName } from "./intrinsics.ts";

const isTypedArrayNamed = (name: string) => (value: unknown) => typedArrayName(value) === name;
const isPlatformObjectNamed = (name: string) => (value: unknown) => platformTypeOf(Object(value))?.name === name;

export default {
  isAnyArrayBuffer: ops.op_is_any_array_buffer,
  isArgumentsObject: ops.op_is_arguments_object,
  isArrayBuffer: ops.op_is_array_buffer,
  isAsyncFunction: ops.op_is_async_function,
  isBigIntObject: ops.op_is_big_int_object,
  isBooleanObject: ops.op_is_boolean_object,
  isBoxedPrimitive: ops.op_is_boxed_primitive,
  isDataView: ops.op_is_data_view,
  isDate: ops.op_is_date,
  isExternal: ops.op_is_external,
  isGeneratorFunction: ops.op_is_generator_function,
  isGeneratorObject: ops.op_is_generator_object,
  isMap: ops.op_is_map,
  isMapIterator: ops.op_is_map_iterator,
  isModuleNamespaceObject: ops.op_is_module_namespace_object,
  isNativeError: ops.op_is_native_error,
  isNumberObject: ops.op_is_number_object,
  isPromise: ops.op_is_promise,
  isProxy: ops.op_is_proxy,
  isRegExp: ops.op_is_reg_exp,
  isSet: ops.op_is_set,
  isSetIterator: ops.op_is_set_iterator,
  isSharedArrayBuffer: ops.op_is_shared_array_buffer,
  isStringObject: ops.op_is_string_object,
  isSymbolObject: ops.op_is_symbol_object,
  isWeakMap: ops.op_is_weak_map,
  isWeakSet: ops.op_is_weak_set,
  isArrayBufferView: ArrayBuffer.isView,
  isTypedArray: (value: unknown): value is NodeJS.TypedArray => typedArrayName(value) !== undefined,
  isUint8Array: isTypedArrayNamed("Uint8Array"),
  isUint8ClampedArray: isTypedArrayNamed("Uint8ClampedArray"),
  isUint16Array: isTypedArrayNamed("Uint16Array"),
  isUint32Array: isTypedArrayNamed("Uint32Array"),
  isInt8Array: isTypedArrayNamed("Int8Array"),
  isInt16Array: isTypedArrayNamed("Int16Array"),
  isInt32Array: isTypedArrayNamed("Int32Array"),
  isFloat16Array: isTypedArrayNamed("Float16Array"),
  isFloat32Array: isTypedArrayNamed("Float32Array"),
  isFloat64Array: isTypedArrayNamed("Float64Array"),
  isBigInt64Array: isTypedArrayNamed("BigInt64Array"),
  isBigUint64Array: isTypedArrayNamed("BigUint64Array"),
  // Weft has neither class, so no value is one.
  isKeyObject: isPlatformObjectNamed("KeyObject"),
  isCryptoKey: isPlatformObjectNamed("CryptoKey"),
};
