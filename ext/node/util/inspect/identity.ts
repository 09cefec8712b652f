// What `inspect` calls an object.

import { op_get_constructor_name } from "ext:ops";
import { inspect, type Options } from "../inspect.ts";
import { isEnumerable } from "../intrinsics.ts";

export function isInstance(object: unknown, Class: Function): boolean {
  try {
    return object instanceof Class;
  } catch {
    return false;
  }
}

/** The nearest named class that `object` is an instance of; failing that, an account of its prototypes. */
function className(object: object, options: Options, level: number): string | null {
  for (let holder = object; holder !== null; holder = Object.getPrototypeOf(holder)) {
    const Class = Object.getOwnPropertyDescriptor(holder, "constructor")?.value;
    if (typeof Class === "function" && Class.name !== "" && isInstance(object, Class)) return String(Class.name);
  }
  const prototype = Object.getPrototypeOf(object);
  if (prototype === null) return null;
  const ancestry =
    level > (options.depth ?? Infinity)
      ? "Complex prototype"
      : (className(prototype, options, level + 1) ??
        inspect(prototype, { ...options, customInspect: false, depth: -1 }));
  return `${op_get_constructor_name(object)} <${ancestry}>`;
}

export class Identity {
  /** `null` for an object with no prototype. */
  readonly className: string | null;
  /** Its `Symbol.toStringTag`, unless that is among the properties shown. */
  readonly tag: string;

  constructor(object: object, options: Options, level: number) {
    this.className = className(object, options, level);
    let tag;
    try {
      tag = (object as Record<symbol, unknown>)[Symbol.toStringTag];
    } catch {
      // A getter that throws gives no tag.
    }
    const listed = options.showHidden ? Object.hasOwn : isEnumerable;
    this.tag = typeof tag === "string" && !listed(object, Symbol.toStringTag) ? tag : "";
  }

  /** Such as `Foo(2) [Map]`. `kind` stands in for the class of an object with no prototype. */
  label(kind: string, size?: number): string {
    const { className: name, tag } = this;
    const count = size === undefined ? "" : `(${size})`;
    if (name === null) return `[${kind}${count}: null prototype]${tag && tag !== kind ? ` [${tag}]` : ""}`;
    if (tag === "") return name + count;
    const at = name.indexOf(tag);
    const next = name.charAt(at + tag.length);
    const isWordOfName = at >= 0 && (next === "" || next !== next.toLowerCase());
    return isWordOfName ? name + count : `${name}${count} [${tag}]`;
  }

  /** The tag, for labels that have a form of their own. */
  get tagSuffix(): string {
    return this.tag && this.tag !== this.className ? ` [${this.tag}]` : "";
  }
}
