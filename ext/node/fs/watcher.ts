import { Hold } from "../../event_loop/liveness.ts";
import { EventEmitter } from "../events/emitter.ts";

export const HOLD = Symbol("hold");

/** What `fs.watch` and `fs.watchFile` return: an emitter that keeps its thread alive unless told not to. */
export class FileWatcher extends EventEmitter {
  readonly [HOLD] = new Hold();

  ref(): this {
    this[HOLD].referenced = true;
    return this;
  }

  unref(): this {
    this[HOLD].referenced = false;
    return this;
  }
}
