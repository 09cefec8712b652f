// What the ways of hashing share, and the simplest of them, `crypto.hash`.

import { op_hash } from "ext:ops";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateInteger, validateString } from "../../base/validate.ts";
import { type Codec, findCodec } from "../../web/encoding/codecs.ts";
import { Buffer } from "../buffer/buffer.ts";
import { type Algorithm, findAlgorithm } from "./algorithms.ts";
import defer * as warnings from "../process/warnings.ts";

export type Data = string | ArrayBufferView;

export function validateData(data: unknown, name: string): asserts data is Data {
  if (typeof data === "string" || ArrayBuffer.isView(data)) return;
  throw invalidArgType(name, ["string", "Buffer", "TypedArray", "DataView"], data);
}

const warned = new Set<string>();

export function deprecated(what: string, code: string): void {
  if (warned.has(code)) return;
  warned.add(code);
  warnings.emitWarning(`${what} is deprecated.`, "DeprecationWarning", code);
}

/** How many bytes of digest `outputLength` asks of the function `name`. */
export function digestSize(name: string, { size, extendable }: Algorithm, outputLength: unknown): number {
  if (outputLength === undefined) {
    if (extendable) deprecated("Creating SHAKE128/256 digests without an explicit options.outputLength", "DEP0198");
    return size;
  }
  validateInteger(outputLength, "options.outputLength", 0, 2 ** 32 - 1);
  if (extendable || outputLength === size) return outputLength;
  const message = `Output length ${outputLength} is invalid for ${name}, which does not support XOF`;
  throw codedError(Error, "ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH", message);
}

/** For each usual size, where a digest lies until it has been spelled as text. */
const scratch: Uint8Array[] = [];

/** The digest of `from`, a handle or an algorithm's number, after `data`: text if there is a `codec`. */
export function finish(from: object | number, data: Data | undefined, size: number, codec?: Codec): string | Buffer {
  // Never from Buffer's pool, which others can read and messages carry along: a digest may be a key.
  const output = codec && size <= 64 ? (scratch[size] ??= new Uint8Array(size)) : Buffer.alloc(size);
  op_hash(from, undefined, data, output);
  return codec ? codec.decode(output) : (output as Buffer);
}

export function hash(name: unknown, input: unknown, options?: any): string | Buffer {
  validateString(name, "algorithm");
  validateData(input, "input");
  const detailed = typeof options === "object" && options !== null;
  const encoding = (detailed ? options.outputEncoding : options) ?? "hex";
  validateString(encoding, "outputEncoding");
  const codec = findCodec(encoding);
  if (codec === undefined && encoding.toLowerCase() !== "buffer") throw invalidArgValue("outputEncoding", encoding);
  const algorithm = findAlgorithm(name);
  if (algorithm === undefined) throw new Error(`Digest method ${name} is not supported`);
  return finish(algorithm.id, input, digestSize(name, algorithm, detailed ? options.outputLength : undefined), codec);
}
