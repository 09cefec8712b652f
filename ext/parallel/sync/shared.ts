// What makes an object of `weft:sync` the same object on every thread.

import { op_sync_create, op_sync_hot_ops, op_sync_import } from "ext:ops";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { validateString } from "../../base/validate.ts";
import { probes } from "../../event_loop/probes.ts";

export const ops = op_sync_hot_ops();

/** The most permits that anything has: `MAX_PERMITS` in `permits.rs`. */
export const MAX_PERMITS = 2 ** 30 - 1;

type State = [kind: string, id: number, name: string | undefined];

export const sharedClasses: Record<string, new (...args: any[]) => Shared> = {};

/** By id, the objects that this thread has sent or received. */
const known = new Map<number, WeakRef<Shared>>();
const collected = new FinalizationRegistry<{ handle: number; id?: number }>(({ handle, id }) => {
  ops.drop(handle);
  if (id !== undefined && known.get(id)?.deref() === undefined) known.delete(id);
});

/** Set while an object from another thread is constructed. */
let arriving: number | undefined;

let getHandle: (object: Shared) => number;
let getName: (object: Shared) => string;
let stateOf: (object: Shared) => State;

export class Shared {
  #kind: string;
  #name: string | undefined;
  #ids: { handle: number; id?: number };
  #handle: number;

  constructor(kind: string, size: number, name?: string) {
    if (name !== undefined) validateString(name, "name");
    this.#kind = kind;
    this.#name = name;
    this.#handle = arriving === undefined ? op_sync_create(kind, size, getName(this)) : op_sync_import(arriving);
    this.#ids = { handle: this.#handle, id: arriving };
    if (arriving !== undefined) known.set(arriving, new WeakRef(this));
    arriving = undefined;
    collected.register(this, this.#ids);
    markPlatformObject(this, sharedType);
  }

  static {
    getHandle = (object) => object.#handle;
    getName = (object) =>
      object.#name === undefined ? object.#kind : `${object.#kind} ${JSON.stringify(object.#name)}`;
    stateOf = (object) => {
      const id = ops.export(object.#handle);
      if (object.#ids.id === undefined) known.set((object.#ids.id = id), new WeakRef(object));
      return [object.#kind, id, object.#name];
    };
  }
}

export const handleOf = getHandle!;
/** For error messages. */
export const nameOf = getName!;

/** Under `weft check`, other threads may run before this operation does. */
export const announce = (object: Shared, operation: string): void => probes.step?.(`${operation} ${nameOf(object)}`);

export const sharedType: PlatformType<Shared, State> = {
  name: "SyncObject",
  clone: stateOf!,
  revive([kind, id, name]) {
    const existing = known.get(id)?.deref();
    if (existing !== undefined) return existing;
    arriving = id;
    // The first argument is a name or else a size, which an object that exists already ignores.
    return new sharedClasses[kind](kind === "Mutex" || kind === "RwLock" ? name : 1);
  },
};
