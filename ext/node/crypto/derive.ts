// The computations of `derive.rs`, which turn whole inputs into `length` bytes.

import { op_derive } from "ext:ops";
import { offload } from "../../event_loop/loop.ts";

type Bytes = Uint8Array;

export type Derivation =
  | [name: "digest", length: number, key: Bytes | undefined, data: Bytes, algorithm: number]
  | [name: "pbkdf2", length: number, password: Bytes, salt: Bytes, algorithm: number, rounds: number]
  | [name: "hkdf", length: number, key: Bytes, salt: Bytes, algorithm: number, info: Bytes]
  | [name: "scrypt", length: number, password: Bytes, salt: Bytes, logN: number, r: number, p: number];

export const deriveNow = ([name, ...values]: Derivation): ArrayBuffer => op_derive(0, name, values);

/** The inputs are copied before this returns. */
export function deriveLater([name, ...values]: Derivation, done: (error: Error | null, bits?: ArrayBuffer) => void) {
  offload((token) => op_derive(token, name, values), done);
}
