// Moving a terminal's cursor and erasing, by ECMA-48's control sequences.

import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateFunction } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";

export type Done = (error?: Error | null) => void;

export interface Screen {
  write(text: string, done?: Done): boolean;
}

const step = (by: number, back: string, forth: string) => (by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : "");

export const sequences = {
  cursorTo: (x: number, y?: number) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`),
  moveCursor: (dx: number, dy: number) => step(dx, "D", "C") + step(dy, "A", "B"),
  clearLine: (direction: number) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: "\x1b[0J",
};

type Target = Screen | null | undefined;

function send(stream: Target, sequence: string, done: Done | undefined): boolean {
  if (done !== undefined) validateFunction(done, "callback");
  if (stream && sequence !== "") return stream.write(sequence, done);
  if (done !== undefined) nextTick(done, null);
  return true;
}

export function cursorTo(stream: Target, x: number, y?: number | Done, done?: Done): boolean {
  if (typeof y === "function") [y, done] = [undefined, y];
  if (Number.isNaN(x)) throw invalidArgValue("x", x);
  if (Number.isNaN(y)) throw invalidArgValue("y", y);
  if (typeof x === "number") return send(stream, sequences.cursorTo(x, typeof y === "number" ? y : undefined), done);
  if (!stream || typeof y !== "number") return send(stream, "", done);
  throw codedError(TypeError, "ERR_INVALID_CURSOR_POS", "Cannot set cursor row without setting its column");
}

export const moveCursor = (stream: Target, dx: number, dy: number, done?: Done): boolean =>
  send(stream, sequences.moveCursor(dx, dy), done);

export const clearLine = (stream: Target, direction: number, done?: Done): boolean =>
  send(stream, sequences.clearLine(direction), done);

export const clearScreenDown = (stream: Target, done?: Done): boolean => send(stream, sequences.clearScreenDown, done);
