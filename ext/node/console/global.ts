// The global `console`. Printing a string loads nothing more than this file imports.

import { defineLazy } from "../../base/lazy.ts";
import process from "../process.ts";
import { stdioHasColors, writeStdio } from "../process/stdio.ts";
import { consoleMethods, type Fd } from "./methods.ts";
import defer * as custom from "./custom.ts";

/** The streams that the program has put in place of the standard ones. */
const redirected: Partial<Record<Fd, custom.Stream>> = {};
const stream = (fd: Fd): custom.Stream => redirected[fd] ?? (fd === 1 ? process.stdout : process.stderr);
const COLORS = { colors: true };

export const console = consoleMethods({
  write: (fd, text) => (redirected[fd] ? custom.writeQuietly(redirected[fd], text) : writeStdio(fd, text)),
  inspectOptions: (fd) =>
    (redirected[fd] ? custom.hasColors(redirected[fd]) : stdioHasColors(fd)) ? COLORS : undefined,
  isTerminal: () => custom.isTerminal(stream(1)),
  warn: (message) => process.emitWarning(message),
});

for (const fd of [1, 2] as const) {
  const set = (value: custom.Stream) => void (redirected[fd] = value);
  Object.defineProperty(console, fd === 1 ? "_stdout" : "_stderr", { get: () => stream(fd), set, configurable: true });
}
Object.defineProperty(console, Symbol.toStringTag, { value: "console", configurable: true });
defineLazy(console, "Console", () => custom.Console);
// These speak only to an attached inspector, and otherwise do nothing.
Object.assign(console, { profile() {}, profileEnd() {}, timeStamp() {} });
