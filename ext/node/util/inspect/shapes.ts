// What `inspect` shows of each kind of object.

import { op_get_constructor_name, op_get_non_index_property_names, op_get_promise_details } from "ext:ops";
import { plain } from "../inspect.ts";
import { enumerableKeys, mapSize, setSize, typedArrayLength, typedArrayName } from "../intrinsics.ts";
import { unbox, wrapperClass } from "../intrinsics.ts";
import types from "../types.ts";
import { arrayItems, bufferContents, iteratorPreview, limited, mapEntry, weakItems } from "./collections.ts";
import { isInstance, type Identity } from "./identity.ts";
import type { Frame } from "./layout.ts";
import { showPrimitive } from "./primitives.ts";
import type { Printer } from "./printer.ts";
import defer * as errors from "./errors.ts";

export type Key = string | symbol;

export interface Shape extends Frame {
  /** What to call the object if it has no prototype. */
  kind: string;
  /** The properties to list. */
  keys: Key[];
  /** The entries that come before the properties. */
  items?: ((level: number) => string[]) | undefined;
  /** The object itself, if its items can be set in columns. */
  list?: ArrayLike<unknown>;
  /** What to show past the depth limit, if not its name. */
  summary?: string;
}

const braced = (label: string, kind: string, keys: Key[], items?: Shape["items"]): Shape => ({
  head: "",
  open: label ? `${label} {` : "{",
  close: "}",
  kind,
  keys,
  items,
});

/** For an object that `head` describes fully unless it has properties. */
const headed = (head: string, kind: string, keys: Key[]): Shape => ({ head, open: "{", close: "}", kind, keys });

const isIterator = (object: object) => types.isMapIterator(object) || types.isSetIterator(object);
const isPrototype = (object: object) => Object.hasOwn(object, "constructor");

function ownKeys(object: object, showHidden: boolean): Key[] {
  // Asking whether an export is enumerable throws until it is initialised.
  if (types.isModuleNamespaceObject(object) && !showHidden) return Object.getOwnPropertyNames(object);
  return showHidden ? Reflect.ownKeys(object) : enumerableKeys(object);
}

/** Entries for state that an object exposes through its prototype's getters. */
function internals(object: any, names: string[], printer: Printer, level: number, brief = false): string[] {
  return names.map(
    (name) => `${printer.style(`[${name}]`, "string")}: ${printer.nested(object[name], level, 2, brief)}`,
  );
}

function listShape(list: any, identity: Identity, printer: Printer): Shape {
  const { showHidden } = printer.options;
  const typed = typedArrayName(list);
  const kind = typed ?? "Array";
  const length = typed ? typedArrayLength(list) : list.length;
  const ordinary = identity.className === "Array" && identity.tag === "";
  const shape: Shape = {
    head: "",
    open: ordinary ? "[" : `${identity.label(kind, length)} [`,
    close: "]",
    kind,
    keys: op_get_non_index_property_names(list, showHidden ? 0 : 2),
    list,
  };
  if (length === 0 && !(typed && showHidden)) return shape;
  shape.items = (level) => {
    const items = arrayItems(list, length, printer, level);
    if (!typed || !showHidden) return items;
    const view = identity.className === null ? new (globalThis as any)[kind](list) : list;
    const names = ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset", "buffer"];
    return items.concat(internals(view, names, printer, level, true));
  };
  return shape;
}

function functionLabel(fn: Function, identity: Identity): string {
  const { className, tagSuffix } = identity;
  const source = Function.prototype.toString.call(fn);
  // A method can be named `class` too, but then a parenthesis comes next.
  if (/^class(?![\w$])(?!(?:\s|\/\*[^]*?\*\/|\/\/.*\n)*\()/.test(source) && source.endsWith("}")) {
    const name = (Object.hasOwn(fn, "name") && fn.name) || "(anonymous)";
    const parent = className === null ? "[null prototype]" : Object.getPrototypeOf(fn).name;
    const metaclass = className === null || className === "Function" ? "" : ` [${className}]`;
    return `[class ${String(name)}${metaclass}${tagSuffix}${parent ? ` extends ${String(parent)}` : ""}]`;
  }
  const kind = `${types.isAsyncFunction(fn) ? "Async" : ""}${types.isGeneratorFunction(fn) ? "Generator" : ""}Function`;
  const name = fn.name === "" ? " (anonymous)" : `: ${String(fn.name)}`;
  if (className === null) return `[${kind} (null prototype)${name}]${tagSuffix}`;
  return `[${kind}${name}]${className === kind ? "" : ` ${className}`}${tagSuffix}`;
}

function boxShape(box: object, identity: Identity, keys: Key[], printer: Printer): Shape {
  const kind = wrapperClass(box).name;
  const value = unbox(box);
  const origin = identity.className === kind ? "" : ` (${identity.className ?? "null prototype"})`;
  const shown = showPrimitive(value, { ...printer.options, stylize: plain }, printer.indent);
  const label = `[${kind}${origin}: ${shown}]${identity.tagSuffix}`;
  const rest = typeof value === "string" ? keys.slice(value.length) : keys;
  return headed(rest.length === 0 ? printer.style(label, kind.toLowerCase()) : label, kind, rest);
}

/** For dates and regular expressions, which name their class only if it is not the usual one. */
function literalShape(text: string, kind: string, identity: Identity, keys: Key[], printer: Printer): Shape {
  const label = identity.label(kind);
  const head = label === kind ? text : `${label} ${text}`;
  const styled = printer.style(head, kind.toLowerCase());
  if (kind === "RegExp") return { ...headed(styled, kind, keys), summary: styled };
  return headed(keys.length === 0 ? styled : head, kind, keys);
}

function collectionShape(object: object, identity: Identity, keys: Key[], printer: Printer): Shape | undefined {
  if (types.isMap(object) || types.isSet(object)) {
    const isMap = types.isMap(object);
    const size = isMap ? mapSize(object) : setSize(object);
    const kind = isMap ? "Map" : "Set";
    const items = (level: number) =>
      isMap
        ? limited(Map.prototype.entries.call(object), size, printer, (entry) => mapEntry(entry, printer, level))
        : limited(Set.prototype.values.call(object), size, printer, (item) => printer.nested(item, level));
    return braced(identity.label(kind, size), kind, keys, size > 0 ? items : undefined);
  }
  if (isIterator(object)) {
    const kind = types.isMapIterator(object) ? "Map Iterator" : "Set Iterator";
    const { paired, items } = iteratorPreview(object, printer);
    const tag = identity.tag && identity.tag !== kind ? `[${identity.tag}] ` : "";
    return braced(`${tag}[${paired ? kind.replace("Iterator", "Entries") : kind}]`, kind, keys, items);
  }
  if (types.isWeakMap(object) || types.isWeakSet(object)) {
    const kind = types.isWeakMap(object) ? "WeakMap" : "WeakSet";
    return braced(identity.label(kind), kind, keys, (level) => weakItems(object, printer, level));
  }
  return undefined;
}

function extentOf(view: DataView): object {
  const { buffer } = view;
  try {
    return { byteLength: view.byteLength, byteOffset: view.byteOffset, buffer };
  } catch {
    // Its buffer is detached, or has shrunk.
    return { byteLength: 0, buffer };
  }
}

function promiseItems(promise: Promise<unknown>, printer: Printer, level: number): string[] {
  const [state, result] = op_get_promise_details(promise);
  if (state === 0) return [printer.style("<pending>", "special")];
  const text = printer.nested(result, level);
  return [state === 2 ? `${printer.style("<rejected>", "special")} ${text}` : text];
}

export function shapeOf(object: object, identity: Identity, printer: Printer, brief: boolean): Shape {
  if (Array.isArray(object) || types.isTypedArray(object)) return listShape(object, identity, printer);
  const keys = ownKeys(object, printer.options.showHidden);
  const labelled = (kind: string, items?: Shape["items"]) => braced(identity.label(kind), kind, keys, items);

  if (typeof object === "function") {
    const label = functionLabel(object, identity);
    return headed(keys.length === 0 ? printer.style(label, "special") : label, "Function", keys);
  }
  if (identity.className === "Object" && identity.tag === "" && !isIterator(object)) {
    return braced(types.isArgumentsObject(object) ? "[Arguments]" : "", "Object", keys);
  }
  if (types.isNativeError(object) || isInstance(object, Error)) {
    const error = object as Error;
    return headed(errors.errorText(error, identity, printer), "Error", errors.errorKeys(error, keys, printer));
  }
  if (types.isRegExp(object)) {
    const source = identity.className === null ? new RegExp(object) : object;
    return literalShape(RegExp.prototype.toString.call(source), "RegExp", identity, keys, printer);
  }
  if (types.isDate(object)) {
    const time = Date.prototype.getTime.call(object);
    const text = Number.isNaN(time) ? "Invalid Date" : new Date(time).toISOString();
    return literalShape(text, "Date", identity, keys, printer);
  }
  if (types.isAnyArrayBuffer(object)) {
    return labelled(types.isArrayBuffer(object) ? "ArrayBuffer" : "SharedArrayBuffer", (level) => [
      ...(brief ? [] : [bufferContents(object, printer)]),
      ...internals(object, ["byteLength"], printer, level),
    ]);
  }
  if (types.isDataView(object)) {
    return labelled("DataView", (level) =>
      internals(extentOf(object), ["byteLength", "byteOffset", "buffer"], printer, level),
    );
  }
  if (types.isPromise(object)) return labelled("Promise", (level) => promiseItems(object, printer, level));
  if (types.isBoxedPrimitive(object)) return boxShape(object, identity, keys, printer);
  // A URL has no own properties to tell it by when its own inspector is switched off.
  if (identity.className === "URL" && identity.tag === "URL" && !isPrototype(object))
    return headed(String(object), "URL", keys);
  if (types.isModuleNamespaceObject(object)) return labelled("Module", () => []);
  const kind = identity.className === null ? op_get_constructor_name(object) : "Object";
  return collectionShape(object, identity, keys, printer) ?? labelled(kind === identity.tag ? "Object" : kind);
}
