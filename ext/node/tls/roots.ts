// The certificates that a thread trusts unless a connection names others.

import { type Certificates, op_tls } from "ext:ops";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateArray, validateString } from "../../base/validate.ts";
import { bytesOf } from "../../web/encoding/bytes.ts";
import { utf8 } from "../../web/encoding/codecs.ts";

/** From `setDefaultCACertificates`. */
let replacement: Certificates | undefined;
const listings = new Map<string, readonly string[]>();

export const defaultRoots = (): Certificates | undefined => replacement;

const VIEWS = ["string", "Buffer", "TypedArray", "DataView"];

/** The text of a PEM file, or of several that were joined, without byte order marks. */
export function toPemText(value: unknown, name: string, expected = VIEWS): string {
  if (typeof value !== "string" && !ArrayBuffer.isView(value)) throw invalidArgType(name, expected, value);
  return (typeof value === "string" ? value : utf8.decode(bytesOf(value)!)).replaceAll("\ufeff", "");
}

function toPem(der: ArrayBuffer): string {
  const lines = new Uint8Array(der).toBase64().replace(/.{1,64}/g, "$&\n");
  return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----`;
}

function list(type: string): string[] {
  if (type === "default" && replacement !== undefined) return op_tls("list", [replacement]).map(toPem);
  if (type === "default") return [...getCACertificates("system"), ...getCACertificates("extra")];
  if (type === "system" || type === "extra") return op_tls("list", [type]).map(toPem);
  throw invalidArgValue("type", type);
}

/** Weft bundles none, so "bundled" is the system's. */
export function getCACertificates(type: unknown = "default"): readonly string[] {
  validateString(type, "type");
  const key = type === "bundled" ? "system" : type;
  if (!listings.has(key)) listings.set(key, Object.freeze([...new Set(list(key))]));
  return listings.get(key)!;
}

export function setDefaultCACertificates(certs: unknown): void {
  validateArray(certs, "certs");
  const texts = certs.map((cert, index) => toPemText(cert, `certs[${index}]`, ["string", "ArrayBufferView"]));
  const roots = op_tls("newCertificates", [texts]);
  if (texts.length > 0 && op_tls("list", [roots]).length === 0) {
    throw codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "No valid certificates found in the provided array");
  }
  replacement = roots;
  listings.delete("default");
}
