// `SubtleCrypto`: the surface of `operations.ts`. Ciphers and public-key algorithms fail by name.

import { codedError, illegalConstructor, invalidThis, notSupported } from "../../base/errors.ts";
import { markPlatformObject } from "../../base/platform_object.ts";
import { defineHidden, defineInterface } from "../webidl.ts";
import defer * as operations from "./operations.ts";

/** How many arguments each method needs. */
const SUPPORTED = {
  sign: 3,
  verify: 4,
  digest: 2,
  generateKey: 3,
  deriveKey: 5,
  deriveBits: 2,
  importKey: 5,
  exportKey: 2,
};
const LACKING = {
  encrypt: 3,
  decrypt: 3,
  wrapKey: 4,
  unwrapKey: 7,
  getPublicKey: 2,
  encapsulateBits: 2,
  encapsulateKey: 5,
  decapsulateBits: 3,
  decapsulateKey: 6,
};

export class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }
}

for (const [name, length] of Object.entries({ ...SUPPORTED, ...LACKING })) {
  const { [name]: method } = {
    async [name](...args: unknown[]): Promise<unknown> {
      if (this !== subtle) throw invalidThis("SubtleCrypto");
      if (name in LACKING) throw notSupported(`crypto.subtle.${name}()`);
      if (args.length < length) {
        const message = `crypto.subtle.${name}() needs ${length} arguments, but got ${args.length}`;
        throw codedError(TypeError, "ERR_MISSING_ARGS", message);
      }
      return Reflect.apply(operations[name as keyof typeof SUPPORTED], undefined, args);
    },
  };
  defineHidden(SubtleCrypto.prototype, name, Object.defineProperty(method, "length", { value: length }));
}

defineInterface(SubtleCrypto);

export const subtle: SubtleCrypto = Object.create(SubtleCrypto.prototype);
markPlatformObject(subtle, { name: "SubtleCrypto" });
