// `process.env`: an object's face on the thread's variables, which live in Rust so that threads can share them.

import { op_env_get, op_env_keys, op_env_set } from "ext:ops";
import { codedError } from "../../base/errors.ts";

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

const read = (name: string | symbol): string | null => (typeof name === "string" ? op_env_get(name) : null);

function write(name: string | symbol, value: unknown): boolean {
  // As in C, a name or a value ends at a null character.
  const [key, text] = [`${name as string}`, `${value}`].map((word) => word.split("\0", 1)[0]);
  if (key !== "" && !key.includes("=")) op_env_set(key, text);
  return true;
}

function refuse(what: string): never {
  throw codedError(TypeError, "ERR_INVALID_OBJECT_DEFINE_PROPERTY", `'process.env' ${what}`);
}

// `inspect` looks past a proxy, at its target.
const target = Object.defineProperty({}, INSPECT, { value: () => ({ ...env }), configurable: true });

export const env: NodeJS.ProcessEnv = new Proxy(target, {
  get: (object, name) => read(name) ?? Reflect.get(object, name),
  set: (_, name, value, receiver) => (receiver === env ? write(name, value) : Reflect.set({}, name, value, receiver)),
  has: (_, name) => read(name) !== null || name in Object.prototype,
  ownKeys: () => op_env_keys(),
  preventExtensions: () => false,
  deleteProperty(_, name) {
    if (typeof name === "string") op_env_set(name, null);
    return true;
  },
  getOwnPropertyDescriptor(_, name) {
    const value = read(name);
    return value === null ? undefined : { value, writable: true, enumerable: true, configurable: true };
  },
  defineProperty(_, name, { get, set, value, configurable, writable, enumerable }) {
    if (get || set) refuse("does not accept an accessor(getter/setter) descriptor");
    if (!(configurable && writable && enumerable)) {
      refuse("only accepts a configurable, writable, and enumerable data descriptor");
    }
    return write(name, value);
  },
});
