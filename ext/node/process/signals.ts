// Signals as events of `process`. Only the main thread gets them, and they do not keep it alive.

import { op_process } from "ext:ops";
import { addSource, removeSource } from "../../event_loop/loop.ts";
import { probes } from "../../event_loop/probes.ts";
import { thisThread } from "../../event_loop/thread.ts";
import { signals } from "../os/constants.ts";
import process from "../process.ts";

/** The source of each watched signal, by its number. Some numbers have two names. */
const tokens = new Map<number, number>();

const namesOf = (signal: number): string[] => Object.keys(signals).filter((name) => signals[name] === signal);

export function watch(name: string): void {
  const signal = signals[name];
  // Under `weft check`, no signal comes.
  if (!thisThread.isMain || probes.step !== undefined || signal === undefined || tokens.has(signal)) return;
  const token = addSource(() => {
    for (const each of namesOf(signal)) (process as NodeJS.EventEmitter).emit(each, each, signal);
  });
  try {
    op_process("watchSignal", signal, token);
  } catch (error) {
    removeSource(token);
    throw error;
  }
  tokens.set(signal, token);
}

export function unwatch(name: string): void {
  const signal = signals[name];
  const token = tokens.get(signal);
  if (token === undefined || namesOf(signal).some((each) => process.listenerCount(each) > 0)) return;
  op_process("watchSignal", signal, 0);
  removeSource(token);
  tokens.delete(signal);
}
