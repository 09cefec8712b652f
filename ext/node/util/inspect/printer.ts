// The walk over a value: proxies, custom inspectors, cycles, depth and properties.

import { op_get_proxy_details, op_is_module_namespace_object } from "ext:ops";
import { inspect, type Options } from "../inspect.ts";
import { isBuiltinPrototype } from "../intrinsics.ts";
import { Identity } from "./identity.ts";
import { inColumns, packed, spaced, type Frame } from "./layout.ts";
import { escapeControls, quote, showPrimitive } from "./primitives.ts";
import { shapeOf, type Key, type Shape } from "./shapes.ts";
import { displayWidth } from "../terminal.ts";

/** Once this much text is written at one indentation, objects are only named: a string cannot hold much more. */
const TEXT_LIMIT = 2 ** 27;
const INHERITED_LEVELS = 3;

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message === "Maximum call stack size exceeded";

export class Printer {
  readonly options: Options;
  /** The column at which the lines of the current value start. */
  indent = 0;
  /** The objects that contain the current value. */
  readonly #ancestors = new Set<object>();
  /** The number of each object that a cycle leads back to. */
  #references: Map<object, number> | undefined;
  /** The level of the object that was opened last. */
  #lastLevel = 0;
  readonly #written: number[] = [];

  constructor(options: Options) {
    this.options = options;
  }

  style(text: string, style: string): string {
    return this.options.stylize(text, style);
  }

  /** `level` counts the objects around `value`. With `brief`, a buffer shows no contents. */
  show(value: unknown, level: number, brief = false): string {
    if (typeof value === "object" ? value === null : typeof value !== "function") {
      return showPrimitive(value, this.options, this.indent);
    }
    // Traps must not run, so a proxy is shown through its target.
    let target = value as object;
    let proxies = 0;
    for (let parts; (parts = op_get_proxy_details(target)) !== null; proxies++) {
      if (parts[0] === null && !this.options.showProxy) return this.#proxied("<Revoked Proxy>", proxies, true);
      if (this.options.showProxy) return this.#showProxy(parts, level);
      target = parts[0]!;
    }
    const text = this.#showCustom(target, value as object, level);
    return text ?? this.#proxied(this.#showObject(target, level, brief), proxies, false);
  }

  /** Shows a value that is one step further in. */
  nested(value: unknown, level: number, step = 2, brief = false): string {
    this.indent += step;
    const text = this.show(value, level, brief);
    this.indent -= step;
    return text;
  }

  /** Moves the later lines of `text` to the current indentation. */
  indented(text: string): string {
    return this.indent === 0 ? text : text.replaceAll("\n", `\n${" ".repeat(this.indent)}`);
  }

  arrange(entries: string[], frame: Frame, level: number, list?: Shape["list"]): string {
    const { options, indent } = this;
    if (options.compact === true) return packed(entries, frame, options, indent);
    if (typeof options.compact !== "number" || options.compact < 1)
      return spaced(entries, frame, false, options, indent);
    let rows;
    if (list !== undefined && entries.length > 6) {
      const numeric = entries.every((_, i) => typeof list[i] === "number" || typeof list[i] === "bigint");
      rows = inColumns(entries, entries.length > options.maxArrayLength, numeric, options, indent);
    }
    const shallow = this.#lastLevel - level < options.compact;
    return spaced(rows ?? entries, frame, shallow && rows === undefined, options, indent);
  }

  #isTooDeep(level: number): boolean {
    return level > (this.options.depth ?? Infinity);
  }

  #proxied(text: string, proxies: number, special: boolean): string {
    if (special) text = this.style(text, "special");
    if (proxies === 0) return text;
    return this.style("Proxy(", "special").repeat(proxies) + text + this.style(")", "special").repeat(proxies);
  }

  #showProxy(parts: unknown[], level: number): string {
    if (this.#isTooDeep(level)) return this.style("Proxy [Array]", "special");
    const entries = parts.map((part) => this.nested(part, level + 1));
    return this.arrange(entries, { head: "", open: "Proxy [", close: "]" }, level + 1);
  }

  #showCustom(target: object, receiver: object, level: number): string | undefined {
    const { options } = this;
    const method = options.customInspect && (target as Record<symbol, unknown>)[inspect.custom];
    if (typeof method !== "function" || method === inspect) return undefined;
    // A prototype holds the method for its instances, and is not one of them.
    if (Object.getOwnPropertyDescriptor(target, "constructor")?.value?.prototype === target) return undefined;
    const depth = options.depth === null ? null : options.depth - level;
    const result = Reflect.apply(method, receiver, [depth, { ...options }, inspect]);
    if (result === receiver) return undefined;
    return typeof result === "object" ? this.show(result, level) : this.indented(`${result}`);
  }

  #showObject(object: object, level: number, brief: boolean): string {
    if (this.#ancestors.has(object)) {
      const references = (this.#references ??= new Map());
      if (!references.has(object)) references.set(object, references.size + 1);
      return this.style(`[Circular *${references.get(object)}]`, "special");
    }
    const identity = new Identity(object, this.options, level);
    const shape = shapeOf(object, identity, this, brief);
    const inherited = this.options.showHidden && !this.#isTooDeep(level) ? inheritedData(object, identity) : [];
    if (shape.items === undefined && shape.keys.length === 0 && inherited.length === 0) {
      return shape.head || shape.open + shape.close;
    }
    const name = () => identity.label(shape.kind);
    if (this.#isTooDeep(level)) {
      return shape.summary ?? this.style(identity.className === null ? name() : `[${name()}]`, "special");
    }

    const { indent } = this;
    let entries;
    this.#ancestors.add(object);
    this.#lastLevel = level;
    try {
      entries = this.#entries(object, shape, level + 1);
      for (const [holder, key] of inherited) {
        const entry = this.property(holder, key, level + 1, false, object);
        entries.push(this.options.colors ? `\x1b[2m${entry}\x1b[22m` : entry);
      }
    } catch (error) {
      if (!isStackOverflow(error)) throw error;
      this.indent = indent;
      return this.style(
        `[${name()}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`,
        "special",
      );
    } finally {
      this.#ancestors.delete(object);
    }

    const reference = this.#references?.get(object);
    if (reference !== undefined) {
      const mark = this.style(`<ref *${reference}>`, "special");
      if (this.options.compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.head = shape.head ? `${mark} ${shape.head}` : mark;
    }
    const text = this.arrange(entries, shape, level, shape.list);
    this.#written[indent] = (this.#written[indent] ?? 0) + text.length;
    if (this.#written[indent] > TEXT_LIMIT) this.options.depth = -1;
    return text;
  }

  #entries(object: object, shape: Shape, level: number): string[] {
    const { sorted } = this.options;
    const items = shape.items?.(level) ?? [];
    const properties = shape.keys.map((key) => this.property(object, key, level, shape.list !== undefined));
    if (!sorted) return items.concat(properties);
    const compare = sorted === true ? undefined : sorted;
    return shape.list ? items.concat(properties.sort(compare)) : items.concat(properties).sort(compare);
  }

  /** `key: value`. `receiver` is what a getter is called on. */
  property(holder: object, key: Key, level: number, inList: boolean, receiver = holder): string {
    let descriptor;
    try {
      descriptor = Object.getOwnPropertyDescriptor(holder, key) ?? { value: (holder as any)[key], enumerable: true };
    } catch (error) {
      if (!op_is_module_namespace_object(holder)) throw error;
      return `${this.#showKey(key, true)}: ${this.style("<uninitialized>", "special")}`;
    }
    const hanging = this.options.compact === true && !inList && descriptor.value !== undefined;
    const text = this.slot(descriptor, receiver, level, hanging ? 3 : 2);
    const gap = hanging && displayWidth(text) > this.options.breakLength ? `\n${" ".repeat(this.indent + 3)}` : " ";
    return `${this.#showKey(key, descriptor.enumerable!)}:${gap}${text}`;
  }

  #showKey(key: Key, enumerable: boolean): string {
    let text;
    if (typeof key === "symbol") text = this.style(escapeControls(key.toString()), "symbol");
    else if (key === "__proto__") text = "['__proto__']";
    else text = /^[a-zA-Z_]\w*$/.test(key) ? this.style(key, "name") : this.style(quote(key), "string");
    return enumerable ? text : `[${text}]`;
  }

  /** The value of a property, or what stands for its accessors. */
  slot({ value, get, set }: PropertyDescriptor, receiver: object, level: number, step = 2): string {
    if (get === undefined)
      return set === undefined ? this.nested(value, level, step) : this.style("[Setter]", "special");
    const label = set === undefined ? "Getter" : "Getter/Setter";
    const { getters } = this.options;
    if (getters !== true && getters !== (set === undefined ? "get" : "set")) return this.style(`[${label}]`, "special");
    const { indent } = this;
    let text;
    try {
      const result = Reflect.apply(get, receiver, []);
      text = this.nested(result, level);
      if (Object(result) === result) return `${this.style(`[${label}]`, "special")} ${text}`;
    } catch (error) {
      this.indent = indent;
      text = `<Inspection threw (${this.nested(error, level)})>`;
    }
    return `${this.style(`[${label}:`, "special")} ${text}${this.style("]", "special")}`;
  }
}

/** The properties, other than methods, that `object` inherits from the program's own classes. */
function inheritedData(object: object, identity: Identity): [holder: object, key: Key][] {
  const found: [object, Key][] = [];
  if (identity.className === null || isBuiltinPrototype(object)) return found;
  const shadowed = new Set<Key>(["constructor"]);
  let holder = Object.getPrototypeOf(object);
  for (let i = 0; i < INHERITED_LEVELS && holder !== null && !isBuiltinPrototype(holder); i++) {
    for (const key of Reflect.ownKeys(holder)) {
      if (shadowed.has(key) || Object.hasOwn(object, key)) continue;
      shadowed.add(key);
      if (typeof Object.getOwnPropertyDescriptor(holder, key)?.value !== "function") found.push([holder, key]);
    }
    holder = Object.getPrototypeOf(holder);
  }
  return found;
}
