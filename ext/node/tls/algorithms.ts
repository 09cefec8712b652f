// The versions, cipher suites and key exchanges that there are, and how Node's options choose among them.

import { codedError } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import type { Options } from "../stream/side.ts";

export interface Suite {
  id: number;
  /** OpenSSL's. */
  name: string;
  standardName: string;
  version: string;
  /** The words of OpenSSL's cipher lists that select it. */
  words: string[];
}

const CIPHERS = [
  { name: "AES128-GCM-SHA256", standard: "AES_128_GCM_SHA256", ids: [0x1301, 0xc02f, 0xc02b], is: "AES AESGCM AES128" },
  { name: "AES256-GCM-SHA384", standard: "AES_256_GCM_SHA384", ids: [0x1302, 0xc030, 0xc02c], is: "AES AESGCM AES256" },
  { name: "CHACHA20-POLY1305", standard: "CHACHA20_POLY1305_SHA256", ids: [0x1303, 0xcca8, 0xcca9], is: "CHACHA20" },
];

export const SUITES: Suite[] = [
  ...[1, 2, 0].map((index) => {
    const name = `TLS_${CIPHERS[index].standard}`;
    return { id: CIPHERS[index].ids[0], name, standardName: name, version: "TLSv1.3", words: [name] };
  }),
  ...CIPHERS.flatMap((cipher) =>
    ["RSA", "ECDSA"].map((signer, index) => {
      const name = `ECDHE-${signer}-${cipher.name}`;
      const words = `${name} ${cipher.is} a${signer} ALL DEFAULT HIGH TLSv1.2 ECDH ECDHE EECDH kECDHE kEECDH`.split(
        " ",
      );
      // To OpenSSL, a bare "RSA" is the key exchange.
      if (signer === "ECDSA") words.push(signer);
      const standardName = `TLS_ECDHE_${signer}_WITH_${cipher.standard}`;
      return { id: cipher.ids[index + 1], name, standardName, version: "TLSv1.2", words };
    }),
  ),
];

export const GROUPS = [
  { id: 0x1d, size: 253, names: ["X25519", "x25519"] },
  { id: 0x17, size: 256, names: ["prime256v1", "P-256", "secp256r1"] },
  { id: 0x18, size: 384, names: ["secp384r1", "P-384"] },
];

/** Members of `node:tls` that a program may change. */
export const defaults = {
  DEFAULT_CIPHERS: SUITES.map(({ name }) => name).join(":"),
  DEFAULT_ECDH_CURVE: "auto",
  DEFAULT_MIN_VERSION: "TLSv1.2",
  DEFAULT_MAX_VERSION: "TLSv1.3",
};

const VERSIONS = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
/** The bits of `secureOptions` that forbid each of those. */
const SSL_OP_NO = [0x4000000, 0x10000000, 0x8000000, 0x20000000];

function toVersion(name: unknown, which: string): number {
  const index = VERSIONS.indexOf(name as string);
  if (index >= 0) return index;
  const message = `${JSON.stringify(name)} is not a valid ${which} TLS protocol version`;
  throw codedError(TypeError, "ERR_TLS_INVALID_PROTOCOL_VERSION", message);
}

function versionOfMethod(method: string): string | undefined {
  const [, name] = /^(TLS|SSLv23|SSLv[23]|TLSv1(?:_[12])?)(?:_client|_server)?_method$/.exec(method) ?? [];
  if (name === undefined || /^SSLv.$/.test(name)) {
    const message = name === undefined ? `Unknown method: ${method}` : `${name} methods disabled`;
    throw codedError(TypeError, "ERR_TLS_INVALID_PROTOCOL_METHOD", message);
  }
  return name.startsWith("TLSv") ? name.replace("_", ".") : undefined;
}

function allowedVersions({ minVersion, maxVersion, secureProtocol, secureOptions }: Options): string[] {
  const bound = minVersion ?? maxVersion;
  if (secureProtocol && bound != null) {
    const message = `TLS protocol version "${bound}" conflicts with secureProtocol "${secureProtocol}"`;
    throw codedError(TypeError, "ERR_TLS_PROTOCOL_VERSION_CONFLICT", message);
  }
  const only = secureProtocol ? versionOfMethod(secureProtocol) : undefined;
  const min = toVersion(only ?? minVersion ?? defaults.DEFAULT_MIN_VERSION, "minimum");
  const max = toVersion(only ?? maxVersion ?? defaults.DEFAULT_MAX_VERSION, "maximum");
  return VERSIONS.filter((_, index) => index >= min && index <= max && !(secureOptions & SSL_OP_NO[index]));
}

/** Reads a cipher list in OpenSSL's syntax. As there, what is unknown selects nothing. */
function listedSuites(list: string): Suite[] {
  let chosen: Suite[] = [];
  const banned: Suite[] = [];
  for (const [, operator, term] of list.matchAll(/([!+-]?)([^:,\s@]+)/g)) {
    const matches = SUITES.filter(({ words }) => term.split("+").every((word) => words.includes(word)));
    const others = chosen.filter((suite) => !matches.includes(suite));
    if (operator === "!") banned.push(...matches);
    if (operator === "") chosen = [...new Set([...chosen, ...matches])];
    else chosen = operator === "+" ? [...others, ...chosen.filter((suite) => matches.includes(suite))] : others;
  }
  // A list of OpenSSL's older suites still leaves those of TLS 1.3.
  if (chosen.length === 0 && !/AES|DES|SHA|RSA|SSLv3|TLSv1|MEDIUM/.test(list)) {
    const message = `No cipher match: "${list}" has no suite with ECDHE and either AES-GCM or ChaCha20`;
    throw codedError(Error, "ERR_SSL_NO_CIPHER_MATCH", message);
  }
  // A list that is silent about TLS 1.3 leaves its suites as they are.
  if (!/(?<![!-])TLS_/.test(list)) chosen.unshift(...SUITES.filter(({ version }) => version === "TLSv1.3"));
  return chosen.filter((suite) => !banned.includes(suite));
}

export function chooseSuites(options: Options): number[] {
  const versions = allowedVersions(options);
  if (options.ciphers != null) validateString(options.ciphers, "options.ciphers");
  const list = options.ciphers || defaults.DEFAULT_CIPHERS;
  const listed = list === EVERY_SUITE ? SUITES : listedSuites(list);
  return listed.filter(({ version }) => versions.includes(version)).map(({ id }) => id);
}

const EVERY_SUITE = defaults.DEFAULT_CIPHERS;

export function chooseGroups({ ecdhCurve = defaults.DEFAULT_ECDH_CURVE }: Options): number[] {
  validateString(ecdhCurve, "options.ecdhCurve");
  const named = (name: string) => GROUPS.filter(({ names }) => name === "auto" || names.includes(name));
  const groups = ecdhCurve.split(":").flatMap(named);
  if (groups.length > 0) return groups.map(({ id }) => id);
  throw codedError(Error, "ERR_CRYPTO_OPERATION_FAILED", "Failed to set ECDH curve");
}
