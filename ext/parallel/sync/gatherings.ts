// `Condition` and `Barrier`.

import { invalidArgValue } from "../../base/errors.ts";
import { validateInteger } from "../../base/validate.ts";
import { checkOptions, type WaitOptions } from "../wait_options.ts";
import { guards, type Guard } from "./locks.ts";
import { announce, handleOf, MAX_PERMITS, ops, Shared } from "./shared.ts";
import { block, Line, NO_WAIT, PENDING, type Operation } from "./wait.ts";

/** Waits to be let go. `guard` is unlocked only once the wait is listed, so no notification is missed. */
function gathering(object: Shared, guard?: Guard): Operation<void> {
  announce(object, "waits at");
  return {
    attempt(token) {
      if (token === NO_WAIT) return PENDING;
      const isLetGo = ops.gather(handleOf(object), token);
      guard?.unlock();
      return isLetGo ? undefined : PENDING;
    },
    giveUp: (token) => ops.giveUp(handleOf(object), token),
  };
}

function validateGuard(guard: unknown): void {
  if (!guards.isHeld(guard)) throw invalidArgValue("guard", guard, "must be the guard of a lock that is held");
}

/** However a wait ends, the guard holds its lock again, unless that lock's owner has died. */
export class Condition extends Shared {
  constructor() {
    super("Condition", 0);
  }

  async wait(guard: Guard, options?: WaitOptions): Promise<void> {
    validateGuard(guard);
    const checked = checkOptions(options);
    try {
      await new Line().join(gathering(this, guard), checked);
    } finally {
      await new Line().join(guards.taking(guard), checkOptions(undefined));
    }
  }

  waitSync(guard: Guard, options?: WaitOptions): void {
    validateGuard(guard);
    const checked = checkOptions(options);
    try {
      block(gathering(this, guard), checked);
    } finally {
      block(guards.taking(guard), checkOptions(undefined));
    }
  }

  notifyOne(): void {
    announce(this, "notifies one at");
    ops.letGo(handleOf(this), 1);
  }

  notifyAll(): void {
    announce(this, "notifies all at");
    ops.letGo(handleOf(this), MAX_PERMITS);
  }
}

/** It can be used again and again. A party whose wait fails no longer counts as having arrived. */
export class Barrier extends Shared {
  constructor(parties: number) {
    validateInteger(parties, "parties", 1, MAX_PERMITS - 1);
    super("Barrier", parties);
  }

  async wait(options?: WaitOptions): Promise<void> {
    return new Line().join(gathering(this), checkOptions(options));
  }

  waitSync(options?: WaitOptions): void {
    block(gathering(this), checkOptions(options));
  }
}
