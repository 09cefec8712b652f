// Certificates as programs see them, and whether one names a host.

import type { Description, GeneralName } from "ext:ops";
import { codedError } from "../../base/errors.ts";
import defer * as urls from "../../web/url.ts";
import { Buffer } from "../buffer/buffer.ts";
import { isIP } from "../net/ip.ts";

type Fields = Record<string, any>;

/** OpenSSL's names for object identifiers. */
const NAMES: Record<string, string> = {
  "2.5.4.3": "CN",
  "2.5.4.4": "SN",
  "2.5.4.5": "serialNumber",
  "2.5.4.6": "C",
  "2.5.4.7": "L",
  "2.5.4.8": "ST",
  "2.5.4.9": "street",
  "2.5.4.10": "O",
  "2.5.4.11": "OU",
  "2.5.4.12": "title",
  "2.5.4.15": "businessCategory",
  "2.5.4.17": "postalCode",
  "2.5.4.42": "GN",
  "0.9.2342.19200300.100.1.1": "UID",
  "0.9.2342.19200300.100.1.25": "DC",
  "1.2.840.113549.1.9.1": "emailAddress",
  "1.3.6.1.5.5.7.48.1": "OCSP",
  "1.3.6.1.5.5.7.48.2": "CA Issuers",
};

const CURVES: Record<string, Fields> = {
  "1.2.840.10045.3.1.7": { bits: 256, asn1Curve: "prime256v1", nistCurve: "P-256" },
  "1.3.132.0.34": { bits: 384, asn1Curve: "secp384r1", nistCurve: "P-384" },
  "1.3.132.0.35": { bits: 521, asn1Curve: "secp521r1", nistCurve: "P-521" },
};

const toHex = (bytes: ArrayBuffer): string => new Uint8Array(bytes).toHex().toUpperCase();
const toFingerprint = (digest: ArrayBuffer): string => toHex(digest).replace(/..(?!$)/g, "$&:");

function toDate(time: number): string {
  const [, day, month, year, clock] = new Date(time).toUTCString().split(" ");
  return `${month} ${day.replace(/^0/, " ")} ${clock} ${year} GMT`;
}

function group(pairs: string[][], pack: (values: string[]) => unknown): Fields {
  const fields: Fields = Object.create(null);
  for (const [key, rows] of Map.groupBy(pairs, (pair) => pair[0])) fields[key] = pack(rows.map((row) => row[1]));
  return fields;
}

function toName(attributes: string[][]): Fields {
  const named = attributes.map(([oid, value]) => [NAMES[oid] ?? oid, value]);
  return group(named, (values) => (values.length === 1 ? values[0] : values));
}

/** A value that could pass for more than one entry of the list is quoted. */
function toAltName([kind, value]: GeneralName): string {
  return `${kind}:${/[^ -~]|[,"'\\]/.test(value) ? JSON.stringify(value).replaceAll(",", "\\u002c") : value}`;
}

function toRsaFields([modulus, exponent]: ArrayBuffer[]): Fields {
  const bits = modulus.byteLength * 8 - (Math.clz32(new Uint8Array(modulus)[0]) - 24);
  return { modulus: toHex(modulus), bits, exponent: `0x${toHex(exponent).replace(/^0/, "")}` };
}

export function toCertificate(description: Description): Fields {
  const [raw, subject, issuer, altNames, access, ca, period, digests, usages, serial, key, curve, rsa] = description;
  const locations = access?.map(([method, [kind, value]]) => [`${NAMES[method] ?? method} - ${kind}`, value]);
  return {
    subject: toName(subject),
    issuer: toName(issuer),
    ...(altNames && { subjectaltname: altNames.map(toAltName).join(", ") }),
    ...(locations && { infoAccess: group(locations, (values) => values) }),
    ca,
    ...(curve === undefined ? rsa?.length === 2 && toRsaFields(rsa) : CURVES[curve]),
    pubkey: Buffer.from(key),
    valid_from: toDate(period[0]),
    valid_to: toDate(period[1]),
    fingerprint: toFingerprint(digests[0]),
    fingerprint256: toFingerprint(digests[1]),
    fingerprint512: toFingerprint(digests[2]),
    ...(usages && { ext_key_usage: usages }),
    serialNumber: toHex(serial).replace(/^00(?=.)/, ""),
    raw: Buffer.from(raw),
  };
}

/** Each certificate leads to its issuer's, and a self-issued one to itself. */
export function toLinkedCertificates(chain: Description[]): Fields {
  const certificates = chain.map(toCertificate);
  certificates.forEach((certificate, index) => {
    const isSelfIssued = JSON.stringify(chain[index][1]) === JSON.stringify(chain[index][2]);
    const issuer = isSelfIssued ? certificate : certificates[index + 1];
    if (issuer !== undefined) certificate.issuerCertificate = issuer;
  });
  return certificates[0] ?? {};
}

function readAltNames(list: string, wanted: string): string[] {
  const entries = list.matchAll(/(?:^|, )([^:,]*):("(?:[^"\\]|\\.)*"|(?:(?!, ).)*)/gs);
  const values = [...entries].filter((entry) => entry[1] === wanted).map((entry) => entry[2]);
  return values.map((value) => (value.startsWith('"') ? JSON.parse(value) : value));
}

const canonicalIp = (ip: string): string | undefined =>
  isIP(ip) === 6 ? urls.URL.parse(`http://[${ip}]`)?.hostname.slice(1, -1) : isIP(ip) ? ip : undefined;

/** In ASCII only, where no two letters fold into one. */
const labelsOf = (name: string): string[] =>
  name
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .replace(/\.$/, "")
    .split(".");

/** By RFC 6125: one wildcard may stand in the first label of three or more, unless that is punycode. */
function matches(host: string, pattern: string): boolean {
  const [[label, ...domain], [first, ...rest]] = [labelsOf(host), labelsOf(pattern)];
  if (/[^!-~]/.test(pattern) || [label, first, ...rest].includes("") || domain.join(".") !== rest.join("."))
    return false;
  const [prefix, suffix, extra] = first.split("*");
  if (suffix === undefined || first.includes("xn--")) return label === first;
  const fits = label.length >= prefix.length + suffix.length && label.startsWith(prefix) && label.endsWith(suffix);
  return fits && extra === undefined && rest.length >= 2;
}

function mismatch(host: string, { subject, subjectaltname: altNames = "" }: Fields): string | undefined {
  if (isIP(host)) {
    const addresses = readAltNames(altNames, "IP Address").flatMap((ip) => canonicalIp(ip) ?? []);
    if (addresses.includes(canonicalIp(host)!)) return undefined;
    return `IP: ${host} is not in the cert's list: ${addresses.join(", ")}`;
  }
  const dnsNames = readAltNames(altNames, "DNS");
  const patterns: string[] = dnsNames.length > 0 ? dnsNames : [subject?.CN || []].flat();
  if (patterns.some((pattern) => matches(host, pattern))) return undefined;
  if (patterns.length === 0) return "Cert does not contain a DNS name";
  const where = dnsNames.length > 0 ? `in the cert's altnames: ${altNames}` : `cert's CN: ${subject.CN}`;
  return `Host: ${host}. is not ${where}`;
}

export function checkServerIdentity(hostname: unknown, cert: Fields): Error | undefined {
  const host = `${hostname}`.replace(/\.$/, "");
  const reason = mismatch(host, cert);
  if (reason === undefined) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return Object.assign(codedError(Error, "ERR_TLS_CERT_ALTNAME_INVALID", message), { reason, host, cert });
}
