// The classes of a Web Worker's global object, by which libraries tell that they are in one.

import { illegalConstructor } from "../base/errors.ts";
import { EventTarget } from "../web/event_target.ts";

export class WorkerGlobalScope extends EventTarget {
  constructor() {
    super();
    throw illegalConstructor();
  }
}

export class DedicatedWorkerGlobalScope extends WorkerGlobalScope {}

// Only now, as a new prototype for the global object would slow every worker's start.
Object.setPrototypeOf(globalThis, DedicatedWorkerGlobalScope.prototype);
