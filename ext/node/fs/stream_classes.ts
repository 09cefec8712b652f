// `fs.ReadStream` and `fs.WriteStream`. Importing `node:fs` reads both, and must not load streams. So each
// starts hollow, and gets its parent and its members when it is first called or looked into.

import defer * as streams from "./streams.ts";

type StreamClass<T> = new (path: unknown, options?: unknown) => T;

function hollow<T>(name: "ReadStream" | "WriteStream"): StreamClass<T> {
  let filled = false;
  const fill = (): object => {
    if (!filled) {
      const { Parent, members } = streams[name];
      Object.setPrototypeOf(Class, Parent);
      Object.setPrototypeOf(prototype, Parent.prototype);
      Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
      filled = true;
    }
    return prototype;
  };
  // A function, because packages call it without `new`.
  const Class = function (this: object, path: unknown, options: unknown): object {
    fill();
    const stream = this instanceof Class ? this : Object.create(prototype);
    streams[name].initialize(stream, path, options);
    return stream;
  };
  const { prototype } = Object.defineProperty(Class, "name", { value: name });
  const trigger = new Proxy(
    {},
    {
      get: (_, key, receiver) => Reflect.get(fill(), key, receiver),
      set: (_, key, value, receiver) => Reflect.set(fill(), key, value, receiver),
    },
  );
  Object.setPrototypeOf(prototype, trigger);
  return Class as unknown as StreamClass<T>;
}

export const ReadStream = hollow<import("node:fs").ReadStream>("ReadStream");
export const WriteStream = hollow<import("node:fs").WriteStream>("WriteStream");
