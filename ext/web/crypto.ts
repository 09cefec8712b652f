// The global `crypto`: random values, UUIDs and `crypto.subtle`.

import { illegalConstructor, invalidThis, missingArgs } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { fillRandom, randomUUID } from "./crypto/random.ts";
import { subtle } from "./crypto/subtle.ts";
import defer * as dom from "./dom_exception.ts";
import { bytesOf, typedArrayKind } from "./encoding/bytes.ts";
import { defineInterface } from "./webidl.ts";

export { CryptoKey } from "./crypto/key.ts";
export { SubtleCrypto } from "./crypto/subtle.ts";

function checkReceiver(receiver: unknown): void {
  if (receiver !== crypto) throw invalidThis("Crypto");
}

export class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle(): object {
    checkReceiver(this);
    return subtle;
  }

  getRandomValues<T extends ArrayBufferView>(array: T): T {
    checkReceiver(this);
    if (arguments.length === 0) throw missingArgs("array");
    const kind = typedArrayKind(array);
    if (kind === undefined || kind.startsWith("Float")) {
      throw new dom.DOMException("The data argument must be an integer-type TypedArray", "TypeMismatchError");
    }
    if (array.byteLength > 65536) {
      throw new dom.QuotaExceededError("The requested length exceeds 65,536 bytes");
    }
    fillRandom(bytesOf(array)!);
    return array;
  }

  randomUUID(): string {
    checkReceiver(this);
    return randomUUID();
  }
}

defineInterface(Crypto);

export const crypto: Crypto = Object.create(Crypto.prototype);
markPlatformObject(crypto, { name: "Crypto" });
