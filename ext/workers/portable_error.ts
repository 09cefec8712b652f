// Sends what was thrown to another thread. Cloning an error would lose its name, code and own
// fields, and would fail outright if one of those could not be cloned.

import { op_is_native_error } from "ext:ops";
import { platformTypeOf } from "../base/platform_object.ts";
import { structuredClone } from "../clone/clone.ts";
import defer * as inspection from "../node/util/inspect.ts";

interface ErrorState {
  kind: "error";
  type: keyof typeof TYPES;
  /** The name of its own class, for inspection. */
  className: string;
  fields: [key: string, value: PortableError, enumerable: boolean][];
}

export type PortableError =
  | ErrorState
  | { kind: "value"; value: unknown }
  | { kind: "list"; items: PortableError[] }
  | { kind: "symbol"; key: string };

const TYPES = { AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError, Error };
/** Sent even when they are inherited. */
const ESSENTIAL = ["name", "message", "stack", "code"];

const isError = (value: unknown): value is Error =>
  (op_is_native_error(value) || value instanceof Error) && platformTypeOf(value)?.clone === undefined;

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function describe(value: unknown, seen: Map<Error, ErrorState>): PortableError {
  if (Array.isArray(value) && value.some(isError))
    return { kind: "list", items: value.map((item) => describe(item, seen)) };
  if (typeof value === "symbol" && Symbol.keyFor(value) !== undefined)
    return { kind: "symbol", key: value.description! };
  if (!isError(value)) return { kind: "value", value: structuredClone(value) };
  let state = seen.get(value);
  if (state !== undefined) return state;
  const type = (Object.keys(TYPES) as ErrorState["type"][]).find((name) => value instanceof TYPES[name]) ?? "Error";
  seen.set(
    value,
    (state = { kind: "error", type, className: attempt(() => `${value.constructor.name}`) ?? type, fields: [] }),
  );
  for (const key of new Set([...Object.getOwnPropertyNames(value), ...ESSENTIAL.filter((name) => name in value)])) {
    const field = attempt(() => describe(value[key as keyof Error], seen));
    if (field !== undefined) state.fields.push([key, field, Object.prototype.propertyIsEnumerable.call(value, key)]);
  }
  return state;
}

/** Never throws. What cannot be cloned at all is sent as its inspection. */
export function describeError(thrown: unknown): PortableError {
  return (
    attempt(() => describe(thrown, new Map())) ?? { kind: "value", value: attempt(() => inspection.inspect(thrown)) }
  );
}

export function restoreError(portable: PortableError, restored = new Map<ErrorState, Error>()): unknown {
  if (portable.kind === "value") return portable.value;
  if (portable.kind === "symbol") return Symbol.for(portable.key);
  if (portable.kind === "list") return portable.items.map((item) => restoreError(item, restored));
  let error = restored.get(portable);
  if (error !== undefined) return error;
  const Type = TYPES[portable.type] as ErrorConstructor;
  const Class =
    portable.className === portable.type ? Type : { [portable.className]: class extends Type {} }[portable.className];
  restored.set(portable, (error = Reflect.construct(Error, [], Class) as Error));
  delete error.stack;
  for (const [key, field, enumerable] of portable.fields) {
    const value = restoreError(field, restored);
    if (!enumerable && key === "name" && value === error.name) continue;
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}
