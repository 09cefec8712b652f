// `CryptoKey`, for secret keys.

import { illegalConstructor, invalidArgType, invalidThis } from "../../base/errors.ts";
import { markPlatformObject, type PlatformType } from "../../base/platform_object.ts";
import { defineInterface } from "../webidl.ts";

export interface KeyAlgorithm {
  name: string;
  /** These two are HMAC's. The length is in bits. */
  length?: number;
  hash?: { name: string };
}

/** What a key is. None of it ever changes, or reaches the program. */
export interface Slots {
  /** All of its buffer, so that a message carries nothing else. */
  secret: Uint8Array;
  algorithm: KeyAlgorithm;
  extractable: boolean;
  usages: string[];
}

/** `shown` has the copies that the program gets, and may change to no effect. */
const keys = new WeakMap<object, { slots: Slots; shown: Pick<Slots, "algorithm" | "usages"> }>();

function own(key: CryptoKey) {
  const found = keys.get(key);
  if (found === undefined) throw invalidThis("CryptoKey");
  return found;
}

export function slotsOf(key: unknown, name: string): Slots {
  const found = keys.get(key as object);
  if (found === undefined) throw invalidArgType(name, "CryptoKey", key);
  return found.slots;
}

export class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type(): string {
    own(this);
    return "secret";
  }

  get extractable(): boolean {
    return own(this).slots.extractable;
  }

  get algorithm(): KeyAlgorithm {
    return own(this).shown.algorithm;
  }

  get usages(): string[] {
    return own(this).shown.usages;
  }
}

defineInterface(CryptoKey, ["type", "extractable", "algorithm", "usages"]);

export function createKey(slots: Slots): CryptoKey {
  const key = Object.create(CryptoKey.prototype);
  const { algorithm, usages } = slots;
  const hash = algorithm.hash && { hash: { ...algorithm.hash } };
  keys.set(key, { slots, shown: { algorithm: { ...algorithm, ...hash }, usages: [...usages] } });
  markPlatformObject(key, cryptoKeyType);
  return key;
}

export const cryptoKeyType: PlatformType<CryptoKey, Slots> = {
  name: "CryptoKey",
  clone: (key) => own(key).slots,
  revive: createKey,
};
