// `navigator.locks`. Every import of `node:worker_threads` reads it, so the work is elsewhere, in `locks.ts`.

import { illegalConstructor, invalidThis } from "../base/errors.ts";
import { defineInterface } from "../web/webidl.ts";
import defer * as manager from "./locks.ts";

class LockManager {
  constructor() {
    throw illegalConstructor();
  }

  request(name: unknown, second: unknown, third: unknown = undefined): Promise<unknown> {
    try {
      if (this !== locks) throw invalidThis("LockManager");
      return manager.request(name, second, third);
    } catch (error) {
      return Promise.reject(error);
    }
  }

  query(): Promise<object> {
    return this === locks ? manager.query() : Promise.reject(invalidThis("LockManager"));
  }
}

defineInterface(LockManager);

export const locks: LockManager = Object.create(LockManager.prototype);
