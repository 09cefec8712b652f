// `Hash` and `Hmac`. Each is a Transform, but most are never used as one, so that part is set up on demand.

import { op_hash } from "ext:ops";
import type { TransformOptions } from "node:stream";
import { codedError, invalidArgValue } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { findCodec, hex, utf8 } from "../../web/encoding/codecs.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import { type Callback, defineMembers, inherit, inheritLater, isInstance } from "../stream/stream.ts";
import type { Transform } from "../stream/transform.ts";
import defer * as transform from "../stream/transform.ts";
import { findAlgorithm, keyedAlgorithm } from "./algorithms.ts";
import { type Data, deprecated, digestSize, finish, validateData } from "./digest.ts";
import { secretOf } from "./keys.ts";

type Options = (TransformOptions & { outputLength?: number; encoding?: BufferEncoding }) | null | undefined;

interface State {
  name: string;
  /** The algorithm's number until a handle is needed. Absent once the digest has been taken. */
  handle: object | number | undefined;
  /** Text that has yet to be hashed. Joining short pieces costs less than a call into Rust for each. */
  text: string;
  size: number;
  options: Options;
  /** The digest that the stream ended with, which `digest()` can still give once. */
  streamed: Buffer | undefined;
}

const STATE = Symbol("state");

interface Hasher extends Transform {
  [STATE]: State;
  update(data: unknown, encoding?: unknown): this;
}

const finalized = () => codedError(Error, "ERR_CRYPTO_HASH_FINALIZED", "Digest already called");

const TEXT_BATCH = 8192;

function handleOf({ handle }: State): object | number {
  if (handle === undefined) throw finalized();
  return handle;
}

function catchUp(state: State): void {
  if (state.text === "") return;
  state.handle = op_hash(handleOf(state), undefined, state.text, undefined);
  state.text = "";
}

function addText(state: State, text: string): void {
  // Half of a surrogate pair must not meet its other half from the next piece.
  if (text.length >= TEXT_BATCH || (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800) return addNow(state, text);
  state.text += text;
  if (state.text.length >= TEXT_BATCH) catchUp(state);
}

function addNow(state: State, data: Data): void {
  catchUp(state);
  state.handle = op_hash(handleOf(state), undefined, data, undefined);
}

/** The digest, or `undefined` if it has been taken. */
function take(state: State, encoding: unknown): string | Buffer | undefined {
  const codec = encoding === undefined ? undefined : findCodec(encoding);
  const { handle, text, streamed } = state;
  state.handle = state.streamed = undefined;
  state.text = "";
  if (handle !== undefined) return finish(handle, text, state.size, codec);
  return streamed && (codec?.decode(streamed) ?? streamed);
}

function Digester() {}

inheritLater(Digester, () => transform.Transform);

for (const side of ["_readableState", "_writableState"]) {
  Object.defineProperty(Digester.prototype, side, {
    configurable: true,
    get(this: Hasher) {
      if (this[STATE] === undefined) return undefined;
      this._readableState = this._writableState = undefined!;
      transform.Transform.call(this, { decodeStrings: false, ...this[STATE].options });
      return Reflect.get(this, side);
    },
    set(value: unknown) {
      Object.defineProperty(this, side, { value, enumerable: true, writable: true, configurable: true });
    },
  });
}

defineMembers(Digester.prototype as Hasher, {
  // So that assigning it looks no further up.
  [STATE]: undefined,

  update(data: unknown, encoding?: unknown) {
    const state = this[STATE];
    if (state.handle === undefined) throw finalized();
    validateData(data, "data");
    const codec = typeof data === "string" && encoding !== undefined ? (findCodec(encoding) ?? utf8) : utf8;
    if (codec === hex && (data as string).length % 2 !== 0) {
      throw invalidArgValue("encoding", encoding, `is invalid for data of length ${(data as string).length}`);
    }
    if (typeof data !== "string") addNow(state, data);
    else if (codec === utf8) addText(state, data);
    else addNow(state, codec.encode(data));
    return this;
  },

  _transform(chunk: unknown, encoding: string, callback: Callback) {
    if (this[STATE].handle === undefined) return callback(finalized());
    this.update(chunk, encoding);
    callback();
  },

  _flush(callback: Callback) {
    const state = this[STATE];
    state.streamed = take(state, undefined) as Buffer | undefined;
    if (state.streamed) this.push(new RawBuffer(state.streamed));
    callback();
  },
});

function hashState(name: unknown, options: Options, original?: State): State {
  validateString(name, "algorithm");
  const algorithm = findAlgorithm(name);
  if (algorithm === undefined) throw new Error("Digest method not supported");
  const size = digestSize(name, algorithm, options?.outputLength);
  const handle = original ? op_hash(handleOf(original), undefined, undefined, undefined) : algorithm.id;
  return { name, handle, text: original?.text ?? "", size, options, streamed: undefined };
}

function hmacState(name: unknown, key: unknown, options: Options): State {
  validateString(name, "hmac");
  const secret = typeof key === "string" && !options?.encoding ? key : secretOf(key, "key", options?.encoding);
  const { id, size } = keyedAlgorithm(name);
  return { name, handle: op_hash(id, secret, undefined, undefined), text: "", size, options, streamed: undefined };
}

function create(prototype: object, state: State): Hasher {
  const hasher = Object.create(prototype);
  hasher[STATE] = state;
  return hasher;
}

export const createHash = (name: unknown, options?: Options) => create(Hash.prototype, hashState(name, options));

export const createHmac = (name: unknown, key: unknown, options?: Options) =>
  create(Hmac.prototype, hmacState(name, key, options));

export function Hash(this: Hasher, name: unknown, options?: Options): Hasher {
  deprecated("crypto.Hash constructor", "DEP0179");
  if (!isInstance(this, Hash)) return createHash(name, options);
  return Object.assign(this, { [STATE]: hashState(name, options) });
}

export function Hmac(this: Hasher, name: unknown, key: unknown, options?: Options): Hasher {
  deprecated("crypto.Hmac constructor", "DEP0181");
  if (!isInstance(this, Hmac)) return createHmac(name, key, options);
  return Object.assign(this, { [STATE]: hmacState(name, key, options) });
}

inherit(Hash, Digester);
inherit(Hmac, Digester);

defineMembers(Hash.prototype as Hasher, {
  copy(options?: Options) {
    return create(Hash.prototype, hashState(this[STATE].name, options, this[STATE]));
  },

  digest(encoding?: unknown) {
    const digest = take(this[STATE], encoding);
    if (digest === undefined) throw finalized();
    return digest;
  },
});

defineMembers(Hmac.prototype as Hasher, {
  /** Unlike a Hash's, it is empty the second time. */
  digest(encoding?: unknown) {
    return take(this[STATE], encoding) ?? (findCodec(encoding) ? "" : new RawBuffer(0));
  },
});
