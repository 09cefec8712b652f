// `SecureContext`: the keys, trust and algorithms that connections are made with.

import { type Certificates, type Identity, op_tls, type Trust } from "ext:ops";
import { codedError, notSupported } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { isInstance } from "../stream/stream.ts";
import type { Options } from "../stream/side.ts";
import { chooseGroups, chooseSuites } from "./algorithms.ts";
import { defaultRoots, getCACertificates, toPemText } from "./roots.ts";

/** To ignore one of these would be to connect with less, or other, protection than was asked for. */
const LACKING = ["pfx", "crl", "sigalgs", "pskCallback", "clientCertEngine", "privateKeyEngine"];

/** An agent gives the same `ca`, which may be a whole bundle, for each connection. */
let recent: { texts: string[]; certificates: Certificates } | undefined;

function toCertificates(texts: string[]): Certificates {
  if (recent?.texts.length !== texts.length || recent.texts.some((text, index) => text !== texts[index])) {
    recent = { texts, certificates: op_tls("newCertificates", [texts]) };
  }
  return recent.certificates;
}

const toTexts = (value: unknown, name: string): string[] => [value || []].flat().map((item) => toPemText(item, name));

function toKeys({ key, passphrase }: Options): string[] {
  if (key && passphrase != null) validateString(passphrase, "options.passphrase");
  const keys = toTexts(Array.isArray(key) ? key.map((item) => item?.pem ?? item) : key, "options.key");
  if (keys.some((text) => /BEGIN ENCRYPTED|Proc-Type: 4,ENCRYPTED/.test(text))) {
    throw notSupported("A private key that is encrypted with a passphrase");
  }
  return keys;
}

export class Context {
  readonly suites: number[];
  readonly groups: number[];
  readonly identity: Identity | undefined;
  readonly honorCipherOrder: boolean | undefined;
  readonly #partialChains: boolean;
  #texts: string[] | undefined;
  #roots: Certificates | undefined;

  constructor(options: Options) {
    const lacking = LACKING.find(
      (name) => (options[name] && options[name].length !== 0) || typeof options[name] === "function",
    );
    if (lacking !== undefined) throw notSupported(`The TLS option ${lacking}`);
    this.suites = chooseSuites(options);
    this.groups = chooseGroups(options);
    this.honorCipherOrder = options.honorCipherOrder;
    this.#partialChains = Boolean(options.allowPartialTrustChain);
    this.#texts = options.ca ? toTexts(options.ca, "options.ca") : undefined;
    this.#roots = this.#texts ? toCertificates(this.#texts) : defaultRoots();
    const [chains, keys] = [toTexts(options.cert, "options.cert"), toKeys(options)];
    if (chains.length + keys.length > 0) this.identity = op_tls("newIdentity", [chains, keys, this.#roots]);
  }

  get trust(): Trust {
    return [this.#roots, this.#partialChains];
  }

  /** Undocumented, but the usual way to trust a certificate as well as the default ones. */
  addCACert(cert: unknown): void {
    this.#texts = [...(this.#texts ?? getCACertificates()), toPemText(cert, "cert")];
    this.#roots = toCertificates(this.#texts);
  }
}

export interface SecureContext {
  context: Context;
}

export const SecureContext = function SecureContext(this: SecureContext, options?: Options | null): unknown {
  if (!isInstance(this, SecureContext)) return Reflect.construct(SecureContext, [options]);
  this.context = new Context(options ?? {});
} as unknown as new (options?: Options | null) => SecureContext;

/** From a `SecureContext`, or its `context`. */
export function contextOf(given: any, complaint = "context must be a SecureContext"): Context {
  const context = given.context ?? given;
  if (context instanceof Context) return context;
  throw codedError(TypeError, "ERR_TLS_INVALID_CONTEXT", complaint);
}
