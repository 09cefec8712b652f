// `Stream`, the base of all streams. They are functions and not classes, because packages call them
// without `new` and apply them to objects of their own.

import type * as Node from "node:stream";
import { EventEmitter } from "../events/emitter.ts";
import defer * as legacy from "./legacy.ts";

export type Callback = (error?: any) => void;

/** Any object that acts as a stream: one of ours, a package's own, or a bare emitter. */
export type StreamLike = any;

/** Whether a constructor was given an object to set up. If not, it was called as a plain function. */
export const isInstance = (receiver: unknown, Class: Function): boolean => receiver instanceof Class;

export function inherit(Child: { prototype: object }, Parent: { prototype: object }): void {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
}

/** Like `inherit`, but loads the parent only when something is first looked for there. */
export function inheritLater(Child: { prototype: object }, load: () => { prototype: object }): void {
  const parent = () => {
    inherit(Child, load());
    return load().prototype;
  };
  const standIn = new Proxy(
    {},
    {
      get: (_, key, receiver) => Reflect.get(parent(), key, receiver),
      set: (_, key, value, receiver) => Reflect.set(parent(), key, value, receiver),
      has: (_, key) => key in parent(),
      getPrototypeOf: parent,
    },
  );
  Object.setPrototypeOf(Child.prototype, standIn);
}

/** Adds `members` to a prototype. Only methods are enumerable, as packages copy those with `Object.keys`. */
export function defineMembers<This>(prototype: This, members: object & ThisType<This>): void {
  for (const key of Reflect.ownKeys(members)) {
    const descriptor = Object.getOwnPropertyDescriptor(members, key)!;
    Object.defineProperty(prototype, key, { ...descriptor, enumerable: "value" in descriptor });
  }
}

export const Stream = function Stream(this: Node.Stream, options?: object) {
  (EventEmitter as unknown as (options?: object) => void).call(this, options);
} as unknown as { (this: object, options?: object): void; new (options?: object): Node.Stream; prototype: Node.Stream };

inherit(Stream, EventEmitter);

defineMembers(Stream.prototype, {
  pipe(destination: StreamLike, options?: { end?: boolean }) {
    return legacy.pipe(this, destination, options);
  },
});
