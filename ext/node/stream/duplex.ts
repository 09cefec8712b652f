// `Duplex`: a `Readable` with the members of a `Writable` too.

import type * as Node from "node:stream";
import defer * as duplexFrom from "./duplex_from.ts";
import defer * as fromWeb from "./from_web.ts";
import { Life } from "./life.ts";
import { IS_DUPLEX, Readable } from "./readable.ts";
import { ReadableState } from "./readable_state.ts";
import type { Options } from "./side.ts";
import { defineMembers, inherit, isInstance, type StreamLike } from "./stream.ts";
import defer * as toWeb from "./to_web.ts";
import { writableMembers } from "./writable.ts";
import { WritableState } from "./writable_state.ts";

export interface Duplex extends Node.Duplex {
  _readableState: ReadableState;
  _writableState: WritableState;
}

interface DuplexConstructor extends Pick<typeof Node.Duplex, "from" | "fromWeb" | "toWeb"> {
  (this: object, options?: Options): void;
  new (options?: Node.DuplexOptions & { readable?: boolean; writable?: boolean }): Duplex;
  prototype: Duplex;
}

export const Duplex = function Duplex(this: StreamLike, options?: Options): unknown {
  if (!isInstance(this, Duplex)) return Reflect.construct(Duplex, [options]);
  options ??= {};
  const life = new Life(this, options);
  this._readableState = new ReadableState(life, options, true);
  this._writableState = new WritableState(life, options, true);
  this.allowHalfOpen = options.allowHalfOpen !== false;
  life.begin(options);
} as unknown as DuplexConstructor;

inherit(Duplex, Readable);
defineMembers(Duplex.prototype, writableMembers);
Object.defineProperty(Duplex.prototype, IS_DUPLEX, { value: true });

Object.assign(Duplex, {
  from: (body: unknown) => duplexFrom.from(body, "body"),
  fromWeb: (pair: unknown, options?: Options) => fromWeb.duplex(pair, options),
  toWeb: (duplex: StreamLike, options?: Options) => toWeb.pair(duplex, options),
});
