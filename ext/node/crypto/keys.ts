// `KeyObject`, for secret keys.

import { op_timing_safe_equal } from "ext:ops";
import { invalidArgType, invalidArgValue, invalidThis } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType, platformTypeOf } from "../../base/platform_object.ts";
import {
  validateFunction,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
} from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { fillRandom } from "../../web/crypto/random.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { base64url, codecFor } from "../../web/encoding/codecs.ts";
import { RawBuffer } from "../buffer/allocate.ts";
import defer * as cryptoKeys from "../../web/crypto/key.ts";
import defer * as importing from "../../web/crypto/key_formats.ts";

const BINARY = ["string", "ArrayBuffer", "Buffer", "TypedArray", "DataView"];

const secrets = new WeakMap<object, Uint8Array>();

function own(key: KeyObject): Uint8Array {
  const secret = secrets.get(key);
  if (secret === undefined) throw invalidThis("KeyObject");
  return secret;
}

const isCryptoKey = (value: unknown): boolean => platformTypeOf(Object(value))?.name === "CryptoKey";

/** The bytes of a string or of binary data. */
export function bytesFrom(value: unknown, name: string, encoding?: unknown, expected = BINARY): Uint8Array {
  if (typeof value === "string") return codecFor(!encoding || encoding === "buffer" ? "utf8" : encoding).encode(value);
  const bytes = bytesOf(value);
  if (bytes === undefined) throw invalidArgType(name, expected, value);
  return bytes;
}

/** Like `bytesFrom`, but also of a key. */
export function secretOf(key: unknown, name: string, encoding?: unknown): Uint8Array {
  if (isCryptoKey(key)) return cryptoKeys.slotsOf(key, name).secret;
  return secrets.get(key as object) ?? bytesFrom(key, name, encoding, [...BINARY, "KeyObject", "CryptoKey"]);
}

export class KeyObject {
  /** Programs cannot make one, as they have no handle to give. */
  constructor(type: unknown, handle: unknown) {
    if (type !== "secret" && type !== "public" && type !== "private") throw invalidArgValue("type", type);
    throw invalidArgType("handle", "object", handle);
  }

  static from(key: unknown): KeyObject {
    if (!isCryptoKey(key)) throw invalidArgType("key", "CryptoKey", key);
    return wrap(secretOf(key, "key"));
  }

  get type(): string {
    own(this);
    return "secret";
  }

  equals(other: unknown): boolean {
    const theirs = secrets.get(other as object);
    if (theirs === undefined) throw invalidArgType("otherKeyObject", "KeyObject", other);
    return op_timing_safe_equal(own(this), theirs);
  }

  toCryptoKey(algorithm: unknown, extractable: unknown, usages: unknown): object {
    return importing.importKey("raw", own(this), algorithm, extractable, usages);
  }
}

Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: "KeyObject", configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize(): number {
    return own(this).length;
  }

  export(options: { format?: string } = {}): object {
    validateObject(options, "options");
    validateOneOf(options.format, "options.format", [undefined, "buffer", "jwk"]);
    return options.format === "jwk" ? { kty: "oct", k: base64url.decode(own(this)) } : new RawBuffer(own(this));
  }
}

/** `secret` must never change, and be all of its buffer. */
function wrap(secret: Uint8Array): KeyObject {
  const key = Object.create(SecretKeyObject.prototype);
  secrets.set(key, secret);
  markPlatformObject(key, keyObjectType);
  return key;
}

export const keyObjectType: PlatformType<KeyObject, Uint8Array> = { name: "KeyObject", clone: own, revive: wrap };

export const createSecretKey = (key: unknown, encoding?: unknown): KeyObject =>
  wrap(new Uint8Array(bytesFrom(key, "key", encoding)));

export function generateKeySync(type: unknown, options: { length: number }): KeyObject {
  validateString(type, "type");
  validateObject(options, "options");
  const { length } = options;
  if (type === "hmac") validateInteger(length, "options.length", 8, 2 ** 31 - 1);
  else if (type === "aes") validateOneOf(length, "options.length", [128, 192, 256]);
  else throw invalidArgValue("type", type, "must be a supported key type");
  const secret = new Uint8Array(length >>> 3);
  fillRandom(secret);
  return wrap(secret);
}

export function generateKey(type: unknown, options: { length: number }, callback: unknown): void {
  if (typeof options === "function") [options, callback] = [undefined!, options];
  validateFunction(callback, "callback");
  nextTick(callback, null, generateKeySync(type, options));
}
