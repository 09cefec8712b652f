// How `inspect` shows errors: by their stack, and the properties that it does not already tell.

import { op_is_native_error } from "ext:ops";
import type { Identity } from "./identity.ts";
import type { Printer } from "./printer.ts";
import type { Key } from "./shapes.ts";

const FRAME = "\n    at";

/** An error's getters may throw, and it must be shown all the same. */
function read(error: Error, key: Key): unknown {
  try {
    return Reflect.get(error, key);
  } catch {
    return undefined;
  }
}

function headingOf(error: Error): string {
  try {
    return Error.prototype.toString.call(error);
  } catch {
    return Object.prototype.toString.call(error);
  }
}

function stackOf(error: Error): string {
  const stack = read(error, "stack");
  return stack && typeof stack === "string" ? stack : headingOf(error);
}

export function errorKeys(error: Error, own: Key[], printer: Printer): Key[] {
  const stack = stackOf(error);
  const isTold = (key: Key) => {
    if (key !== "name" && key !== "message" && key !== "stack") return false;
    const value = read(error, key);
    return typeof value !== "string" || stack.includes(value);
  };
  const keys = printer.options.showHidden ? own : own.filter((key) => !isTold(key));
  if (Object.hasOwn(error, "cause") && !keys.includes("cause")) keys.push("cause");
  if (Array.isArray(read(error, "errors")) && Object.hasOwn(error, "errors") && !keys.includes("errors")) {
    keys.push("errors");
  }
  return keys;
}

/** A subclass often inherits `name`, so its stack starts with the name of its parent. This puts that right. */
function withClassName(stack: string, error: Error, identity: Identity): string {
  const given = read(error, "name") ?? "Error";
  const name = String(given);
  if (identity.className === null) {
    const first = /^(?:[A-Z][\w ()[\]-]+(?=:|\n {4}at)|[\w-]*Error$)/.exec(stack)?.[0] ?? "";
    return first ? identity.label(first) + stack.slice(first.length) : `${identity.label("Error")}: ${stack}`;
  }
  const startsWithName = stack.startsWith(name) && /^[:\n]?$/.test(stack.charAt(name.length));
  if (typeof given !== "string") return stack.replace(name, () => `${name} [${identity.label("Error")}]`);
  if (!name.endsWith("Error") || !startsWithName) return stack;
  const label = identity.label("Error");
  return (label.includes(name) ? label : `${label} [${name}]`) + stack.slice(name.length);
}

/** Leaves out the middle of the first long run of frames that the error's cause has too. */
function withoutFramesOfCause(frames: string[], error: Error, printer: Printer): string[] {
  const cause = read(error, "cause");
  if (!op_is_native_error(cause)) return frames;
  const causeStack = stackOf(cause);
  const others = causeStack.slice(causeStack.indexOf(FRAME) + 1).split("\n");
  for (const [start, frame] of frames.entries()) {
    const offset = others.indexOf(frame);
    let length = 0;
    while (offset >= 0 && start + length < frames.length && frames[start + length] === others[offset + length])
      length++;
    if (length < 4) continue;
    const note = printer.style(`    ... ${length - 2} lines matching cause stack trace ...`, "undefined");
    return frames.toSpliced(start + 1, length - 2, note);
  }
  return frames;
}

export function errorText(error: Error, identity: Identity, printer: Printer): string {
  const stack = withClassName(stackOf(error), error, identity);
  // The message may hold something that looks like a frame.
  const message = read(error, "message");
  const messageAt = typeof message === "string" ? stack.indexOf(message) : -1;
  const framesAt = stack.indexOf(FRAME, messageAt > 0 ? messageAt + (message as string).length : 0);
  if (framesAt < 0) return printer.indented(`[${stack}]`);
  const frames = withoutFramesOfCause(stack.slice(framesAt + 1).split("\n"), error, printer).join("\n");
  const marked = frames.replace(/(?<=node_modules\/)(?:@[^/\n]+\/)?[^/\n]+(?=\/)/g, (name) =>
    printer.style(name, "module"),
  );
  return printer.indented(`${stack.slice(0, framesAt)}\n${marked}`);
}
