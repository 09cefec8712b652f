// `Mutex`, `RwLock` and `Semaphore`: three faces of counted permits.

import { codedError } from "../../base/errors.ts";
import { validateInteger } from "../../base/validate.ts";
import { currentTask, type RunningTask } from "../pool/current.ts";
import { checkOptions, type WaitOptions } from "../wait_options.ts";
import { announce, handleOf, MAX_PERMITS, nameOf, ops, Shared } from "./shared.ts";
import { block, Line, NO_WAIT, PENDING, type Operation } from "./wait.ts";

/** Whether the permits were taken. Throws if the lock's owner has died. */
function tryAcquire(lock: Shared, count: number, token: number): boolean {
  const status = ops.acquire(handleOf(lock), count, token);
  if (status < 0) throw ownerDied(lock);
  return status > 0;
}

function ownerDied(lock: Shared): Error {
  const message = `The owner of the ${nameOf(lock)} ended while it held it. Repair what it guards, and call recover().`;
  return codedError(Error, "ERR_LOCK_OWNER_DIED", message);
}

/** What this module and conditions may do with a guard, and programs may not. */
export const guards = {} as {
  isHeld(value: unknown): value is Guard;
  tryTake(guard: Guard): boolean;
  /** The operation that takes the guard's permits. */
  taking(guard: Guard): Operation<Guard>;
};

export class Guard {
  #lock: Shared;
  #count: number;
  #task: RunningTask | undefined;
  #held = false;

  constructor(lock: Shared, count: number) {
    this.#lock = lock;
    this.#count = count;
    this.#task = currentTask();
  }

  /** A second call does nothing. */
  unlock(): void {
    if (this.#held) announce(this.#lock, "unlocks");
    if (this.#letGo()) ops.release(handleOf(this.#lock), this.#count);
  }

  [Symbol.dispose](): void {
    this.unlock();
  }

  #letGo(): boolean {
    const held = this.#held;
    this.#held = false;
    this.#task?.holdings.delete(this);
    return held;
  }

  #take(token: number): boolean {
    if (!tryAcquire(this.#lock, this.#count, token)) return false;
    if (this.#task !== undefined) this.#holdForTask(this.#task);
    return (this.#held = true);
  }

  #holdForTask(task: RunningTask): void {
    task.holdings.set(this, () => this.#letGo() && ops.abandon(handleOf(this.#lock), this.#count));
  }

  static {
    guards.isHeld = (value): value is Guard =>
      typeof value === "object" && value !== null && #held in value && value.#held;
    guards.taking = (guard) => ({
      attempt: (token) => (guard.#take(token) ? guard : PENDING),
      giveUp: (token) => ops.giveUp(handleOf(guard.#lock), token),
    });
    guards.tryTake = (guard) => guard.#take(NO_WAIT);
  }
}

function lockSync(lock: Shared, count: number, options: WaitOptions | undefined): Guard {
  const checked = checkOptions(options);
  const guard = new Guard(lock, count);
  announce(lock, "locks");
  return guards.tryTake(guard) ? guard : block(guards.taking(guard), checked);
}

async function lockIn(line: Line, lock: Shared, count: number, options: WaitOptions | undefined): Promise<Guard> {
  announce(lock, "asks to lock");
  return line.join(guards.taking(new Guard(lock, count)), checkOptions(options));
}

export class Mutex extends Shared {
  #line = new Line();

  constructor(name?: string) {
    super("Mutex", 1, name);
  }

  lock(options?: WaitOptions): Promise<Guard> {
    return lockIn(this.#line, this, 1, options);
  }

  lockSync(options?: WaitOptions): Guard {
    return lockSync(this, 1, options);
  }

  tryLock(): Guard | undefined {
    const guard = new Guard(this, 1);
    announce(this, "tries to lock");
    return guards.tryTake(guard) ? guard : undefined;
  }

  recover(): void {
    announce(this, "recovers");
    ops.recover(handleOf(this));
  }
}

export class RwLock extends Shared {
  #line = new Line();

  constructor(name?: string) {
    super("RwLock", MAX_PERMITS, name);
  }

  read(options?: WaitOptions): Promise<Guard> {
    return lockIn(this.#line, this, 1, options);
  }

  readSync(options?: WaitOptions): Guard {
    return lockSync(this, 1, options);
  }

  write(options?: WaitOptions): Promise<Guard> {
    return lockIn(this.#line, this, MAX_PERMITS, options);
  }

  writeSync(options?: WaitOptions): Guard {
    return lockSync(this, MAX_PERMITS, options);
  }

  recover(): void {
    announce(this, "recovers");
    ops.recover(handleOf(this));
  }
}

export class Semaphore extends Shared {
  #line = new Line();

  constructor(permits: number) {
    validateInteger(permits, "permits", 1, MAX_PERMITS - 1);
    super("Semaphore", permits);
  }

  acquire(options?: WaitOptions): Promise<Guard> {
    return lockIn(this.#line, this, 1, options);
  }

  acquireSync(options?: WaitOptions): Guard {
    return lockSync(this, 1, options);
  }
}
