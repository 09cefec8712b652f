// What the primary and its workers both have: the module's object, and the class `Worker`.

import { EventEmitter, type Emitter } from "../events/emitter.ts";

export interface Worker extends Emitter {
  id: number;
  state: "none" | "online" | "listening" | "disconnecting" | "destroying" | "disconnected" | "dead";
  exitedAfterDisconnect: boolean | undefined;
  /** A `ChildProcess` in the primary, and `process` in the worker. */
  process: any;
  isConnected(): boolean;
  isDead(): boolean;
  /** Each side has these two of its own. */
  disconnect(): Worker;
  destroy(signal?: unknown): void;
}

type WorkerOptions = Partial<Pick<Worker, "id" | "state" | "process">>;

export const Worker = function Worker(this: Worker, options?: WorkerOptions): unknown {
  if (!(this instanceof Worker)) return Reflect.construct(Worker, [options]);
  Reflect.apply(EventEmitter, this, []);
  Object.assign(this, { exitedAfterDisconnect: undefined, state: options?.state || "none", id: options?.id ?? 0 });
  if (!options?.process) return undefined;
  this.process = options.process;
  for (const name of ["error", "message"]) this.process.on(name, (...args: unknown[]) => this.emit(name, ...args));
} as unknown as { new (options?: WorkerOptions): Worker; prototype: Worker };

Object.setPrototypeOf(Worker, EventEmitter);
Object.assign(Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype), {
  send(this: Worker, ...args: unknown[]) {
    return this.process.send(...args);
  },

  kill(this: Worker, signal?: unknown) {
    this.destroy(signal);
  },

  isConnected(this: Worker) {
    return this.process.connected;
  },

  isDead(this: Worker) {
    return (this.process.exitCode ?? this.process.signalCode ?? null) !== null;
  },
});

export const cluster = Object.assign(new EventEmitter(), { isWorker: false, isMaster: true, isPrimary: true, Worker });
