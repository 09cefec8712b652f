// `Console`: a console over streams of the program's choice.

import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateInteger, validateObject } from "../../base/validate.ts";
import process from "../process.ts";
import type { InspectOptions } from "../util/inspect.ts";
import { console } from "./global.ts";
import { consoleMethods, type Fd } from "./methods.ts";

export type Stream = NodeJS.WritableStream & { isTTY?: boolean; getColorDepth?(): number };

interface Options {
  stdout: Stream;
  stderr?: Stream;
  ignoreErrors?: boolean;
  colorMode?: boolean | "auto";
  inspectOptions?: InspectOptions | Map<Stream, InspectOptions>;
  groupIndentation?: number;
}

const ignore = () => {};

export const isTerminal = (stream: Stream): boolean => Boolean(stream.isTTY) && process.env.TERM !== "dumb";

export function hasColors(stream: Stream): boolean {
  const forced = process.env.FORCE_COLOR;
  if (forced !== undefined) return ["", "1", "2", "3", "true"].includes(forced);
  return Boolean(stream.isTTY) && (stream.getColorDepth?.() ?? Infinity) > 2;
}

/** Writes so that a failing stream does not end the program. */
export function writeQuietly(stream: Stream, text: string): void {
  try {
    stream.write(text, (error) => {
      if (error && stream.listenerCount("error") === 0) stream.once("error", ignore);
    });
  } catch (error) {
    // Running out of stack is the program's fault, not the stream's.
    if (error instanceof RangeError && error.message === "Maximum call stack size exceeded") throw error;
  }
}

function validate({ stdout, stderr = stdout, colorMode, inspectOptions, groupIndentation }: Options): void {
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write === "function") continue;
    throw codedError(
      TypeError,
      "ERR_CONSOLE_WRITABLE_STREAM",
      `Console expects a writable stream instance for ${name}`,
    );
  }
  if (colorMode !== undefined && colorMode !== "auto" && typeof colorMode !== "boolean") {
    throw invalidArgValue("colorMode", colorMode, "must be one of: 'auto', true, false");
  }
  if (groupIndentation !== undefined) validateInteger(groupIndentation, "groupIndentation", 0, 1000);
  if (inspectOptions === undefined) return;
  validateObject(inspectOptions, "options.inspectOptions");
  const all = inspectOptions instanceof Map ? [...inspectOptions.values()] : [inspectOptions];
  if (colorMode !== undefined && all.some((options) => options.colors !== undefined)) {
    const message = 'Option "options.inspectOptions.color" cannot be used in combination with option "colorMode"';
    throw codedError(TypeError, "ERR_INCOMPATIBLE_OPTION_PAIR", message);
  }
}

/** Each console's own methods, which the prototype's call. */
const implementations = new WeakMap<object, Record<string, Function>>();

export function Console(this: any, first: Stream | Options, second?: Stream, third?: boolean): object {
  if (!new.target) return Reflect.construct(Console, [first, second, third]);
  const positional = !first || typeof (first as Stream).write === "function";
  const options = (positional ? { stdout: first, stderr: second, ignoreErrors: third } : first) as Options;
  validate(options);
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode = "auto", inspectOptions } = options;
  for (const [name, value] of Object.entries({ _stdout: stdout, _stderr: stderr })) {
    Object.defineProperty(this, name, { value, writable: true, configurable: true });
  }
  const stream = (fd: Fd): Stream => (fd === 1 ? this._stdout : this._stderr);
  const methods: Record<string, Function> = consoleMethods(
    {
      write: (fd, text) => (ignoreErrors ? writeQuietly(stream(fd), text) : stream(fd).write(text)),
      inspectOptions(fd) {
        const given = inspectOptions instanceof Map ? inspectOptions.get(stream(fd)) : inspectOptions;
        return { ...given, colors: given?.colors ?? (colorMode === "auto" ? hasColors(stream(fd)) : colorMode) };
      },
      isTerminal: () => isTerminal(stream(1)),
      warn: (message) => process.emitWarning(message),
    },
    options.groupIndentation,
  );
  implementations.set(this, { ...methods });
  // Bound, and with a subclass's overrides, which the methods use too when they call one another.
  for (const name of Object.keys(methods)) {
    this[name] = methods[name] = Object.defineProperty(this[name].bind(this), "name", { value: name });
  }
  return this;
}

for (const name of Object.keys(consoleMethods({} as never))) {
  Console.prototype[name] = {
    [name](this: object, ...args: unknown[]) {
      (implementations.get(this) ?? (console as Record<string, Function>))[name](...args);
    },
  }[name];
}
Object.defineProperty(Console, Symbol.hasInstance, {
  value(this: Function, value: unknown) {
    return (this === Console && value === console) || Function.prototype[Symbol.hasInstance].call(this, value);
  },
});
