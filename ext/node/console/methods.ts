// The methods of a console, over a sink that says where its text goes.

import { formatList } from "../util/format.ts";
import type { InspectOptions } from "../util/inspect.ts";
import defer * as inspection from "../util/inspect.ts";
import defer * as tables from "./table.ts";
import defer * as timing from "./timers.ts";

export type Fd = 1 | 2;

export interface Sink {
  write(fd: Fd, text: string): void;
  inspectOptions(fd: Fd): InspectOptions | undefined;
  isTerminal(): boolean;
  warn(message: string): void;
}

export function consoleMethods(sink: Sink, groupIndentation = 2) {
  let indent = "";
  let timers: timing.Timers | undefined;
  const counts = new Map<string, number>();
  const write = (fd: Fd, text: string) =>
    sink.write(fd, `${indent ? indent + text.replaceAll("\n", `\n${indent}`) : text}\n`);
  const text = (fd: Fd, args: unknown[]) =>
    args.length === 1 && typeof args[0] === "string" ? args[0] : formatList(args, sink.inspectOptions(fd));
  const print = (fd: Fd, args: unknown[]) => write(fd, text(fd, args));
  const clock = () => (timers ??= new timing.Timers(sink.warn, (...args) => methods.log(...args)));
  const group = (label: unknown[]) => {
    if (label.length > 0) methods.log(...label);
    indent += " ".repeat(groupIndentation);
  };

  const methods = {
    log: (...args: unknown[]): void => print(1, args),
    info: (...args: unknown[]) => print(1, args),
    debug: (...args: unknown[]) => print(1, args),
    warn: (...args: unknown[]): void => print(2, args),
    error: (...args: unknown[]): void => print(2, args),
    dir(value: unknown, options?: InspectOptions): void {
      write(1, inspection.inspect(value, { customInspect: false, ...sink.inspectOptions(1), ...options }));
    },
    time: (label: unknown = "default") => clock().start(`${label}`),
    timeEnd: (label: unknown = "default") => clock().end(`${label}`),
    timeLog: (label: unknown = "default", ...args: unknown[]) => clock().report(`${label}`, "timeLog", args),
    trace(...args: unknown[]): void {
      const trace = { name: "Trace", message: text(2, args), stack: "" };
      Error.captureStackTrace(trace, methods.trace);
      methods.error(trace.stack);
    },
    assert(condition?: unknown, ...args: unknown[]): void {
      if (condition) return;
      if (typeof args[0] === "string") methods.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
      else methods.warn("Assertion failed", ...args);
    },
    clear(): void {
      if (sink.isTerminal()) sink.write(1, "\x1b[1;1H\x1b[0J");
    },
    count(label: unknown = "default"): void {
      const key = `${label}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      methods.log(`${key}: ${counts.get(key)}`);
    },
    countReset(label: unknown = "default"): void {
      if (!counts.delete(`${label}`)) sink.warn(`Count for '${label}' does not exist`);
    },
    group: (...label: unknown[]) => group(label),
    groupCollapsed: (...label: unknown[]) => group(label),
    groupEnd(): void {
      indent = indent.slice(groupIndentation);
    },
    table(data: unknown, columns?: unknown): void {
      methods.log(tables.tableOf(data, columns, sink.inspectOptions(1)) ?? data);
    },
    dirxml: (...args: unknown[]) => print(1, args),
  };
  return methods;
}
