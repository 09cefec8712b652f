// `ChildProcess`. It is a function, because packages make objects of their own with it. What it does is in
// `running.ts`, which only a program that starts a child has to load.

import type { Readable, Writable } from "node:stream";
import { EventEmitter, type Emitter } from "../events/emitter.ts";
import type { Plan } from "./options.ts";
import defer * as running from "./running.ts";

export interface ChildProcess extends Emitter {
  pid: number | undefined;
  exitCode: number | null;
  signalCode: string | null;
  killed: boolean;
  connected: boolean;
  spawnfile: string | null;
  spawnargs: string[];
  stdio: any[];
  stdin: Writable | null;
  stdout: Readable | null;
  stderr: Readable | null;
  spawn(plan: Plan): number;
  kill(signal?: unknown): boolean;
}

export const ChildProcess = function ChildProcess(this: ChildProcess) {
  Reflect.apply(EventEmitter, this, []);
  Object.assign(this, { connected: false, signalCode: null, exitCode: null, killed: false, spawnfile: null });
} as unknown as new () => ChildProcess;

Object.setPrototypeOf(ChildProcess, EventEmitter);
Object.assign(Object.setPrototypeOf(ChildProcess.prototype, EventEmitter.prototype), {
  spawn(this: ChildProcess, plan: Plan) {
    return running.launch(this, plan);
  },

  kill(this: ChildProcess, signal?: unknown) {
    return running.kill(this, signal);
  },

  ref(this: ChildProcess) {
    running.setReferenced(this, true);
  },

  unref(this: ChildProcess) {
    running.setReferenced(this, false);
  },

  [Symbol.dispose](this: ChildProcess) {
    if (!this.killed) this.kill();
  },
});
