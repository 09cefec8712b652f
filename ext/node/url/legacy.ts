// The legacy URL API: `url.parse`, `url.format` of plain objects, and `url.resolve`.

import { op_url_set } from "ext:ops";
import { invalidArgValue } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { invalidUrl } from "../../web/url.ts";
import defer * as querystring from "../querystring.ts";

type TextField = "protocol" | "auth" | "host" | "port" | "hostname" | "hash" | "search" | "pathname" | "path" | "href";

export interface Url extends Record<TextField, string | null> {
  slashes: boolean | null;
  query: string | object | null;
  parse(input: string, parseQuery?: boolean, slashesDenoteHost?: boolean): this;
  format(): string;
  resolve(relative: string): string;
  resolveObject(relative: string | Url): Url;
}

/** The schemes that always have `//` and a path. */
const SLASHED = /^(?:https?|ftp|gopher|file|wss?):?$/;
/* oxlint-disable no-control-regex */
const CONTENT = /[^\0- \u00a0\ufeff](?:.*[^\0- \u00a0\ufeff])?/s;
const FORBIDDEN_IN_HOST = /[\0\t\n\r #%/:<>?@[\\\]^|]/;
const FORBIDDEN_IN_IPV6 = /[\0\t\n\r #%/<>?@\\^|]/;
const NOT_ASCII = /[^\0-\x7f]/;
/* oxlint-enable no-control-regex */

const escapeCharacter = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

export const Url = function Url(this: Url) {
  Object.assign(this, { protocol: null, slashes: null, auth: null, host: null, port: null, hostname: null });
  Object.assign(this, { hash: null, search: null, query: null, pathname: null, path: null, href: null });
} as unknown as { new (): Url; prototype: Url };

/** The host that the URL Standard makes of `domain`, or the empty string. */
export function toAsciiDomain(domain: string): string {
  return op_url_set("ws://x/", "hostname", domain)?.slice("ws://".length, -1) ?? "";
}

function toHostname(name: string, input: string): string {
  if (name.length > 255) return "";
  if (name.startsWith("[") && name.endsWith("]")) {
    if (FORBIDDEN_IN_IPV6.test(name)) throw invalidUrl(input);
    return name.toLowerCase();
  }
  if (name.includes(":")) throw invalidArgValue("url", input, "Invalid port in url");
  if (FORBIDDEN_IN_HOST.test(name)) throw invalidUrl(input);
  if (!NOT_ASCII.test(name)) return name.toLowerCase();
  const ascii = toAsciiDomain(name);
  if (ascii === "") throw invalidUrl(input);
  return ascii;
}

/** Reads the authority at the start of `text` into `url`, and returns what follows it. */
function readAuthority(url: Url, text: string, input: string): string {
  const end = text.search(/[/?#]|$/);
  const authority = text.slice(0, end).replace(/[\t\n\r]/g, "");
  const at = authority.lastIndexOf("@");
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host] = /^[^ "%';<>\\^`{|}]*/.exec(authority.slice(at + 1))!;
  const [suffix, port] = /:(\d*)$/.exec(host) ?? [""];
  const name = toHostname(host.slice(0, host.length - suffix.length), input);
  url.port = port || null;
  url.host = port ? `${name}:${port}` : name;
  url.hostname = name.startsWith("[") ? name.slice(1, -1) : name;
  const rest = authority.slice(at + 1 + host.length) + text.slice(end);
  return name.startsWith("[") && !rest.startsWith("/") ? `/${rest}` : rest;
}

/** Sets the fields that follow from the others. */
function complete<T extends Url>(url: T): T {
  if (SLASHED.test(url.protocol ?? "") && url.hostname) url.pathname ||= "/";
  url.path = (url.pathname ?? "") + (url.search ?? "") || null;
  url.href = url.format();
  return url;
}

function parseInto<T extends Url>(url: T, input: string, parseQuery?: boolean, slashesDenoteHost?: boolean): T {
  validateString(input, "url");
  let rest = (CONTENT.exec(input)?.[0] ?? "").replace(/^[^?#]*/, (start) => start.replaceAll("\\", "/"));
  const plainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^?#@\s]*(?:\?[^#\s]*)?$/.test(rest);
  const protocol = (url.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null);
  rest = rest.slice(protocol?.length);
  if (protocol !== "javascript:" && !plainPath) {
    if (rest.startsWith("//") && (protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
      url.slashes = true;
      rest = readAuthority(url, rest.slice(2), input);
    } else if (protocol && !SLASHED.test(protocol)) {
      rest = readAuthority(url, rest, input);
    }
    rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escapeCharacter);
  }
  const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest)!;
  const query = search?.slice(1) ?? null;
  Object.assign(url, { hash, search, pathname: pathname || null });
  url.query = parseQuery ? querystring.default.parse(query) : query;
  return complete(url);
}

export function parse(input: string | Url, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
  return input instanceof Url ? input : parseInto(new Url(), input, parseQuery, slashesDenoteHost);
}

export function formatParts(url: Partial<Url>): string {
  const prefixed = (prefix: string, text: string) => (text === "" || text.startsWith(prefix) ? text : prefix + text);
  const protocol = !url.protocol || url.protocol.endsWith(":") ? url.protocol || "" : `${url.protocol}:`;
  let host = url.host || url.hostname || "";
  if (!url.host && host) {
    if (host.includes(":") && !/^\[.*\]$/.test(host)) host = `[${host}]`;
    if (url.port) host += `:${url.port}`;
  }
  if (host && url.auth) host = `${querystring.default.escape(url.auth).replaceAll("%3A", ":")}@${host}`;
  let pathname = (url.pathname || "").replace(/[#?]/g, escapeCharacter);
  if (url.slashes || (host && SLASHED.test(protocol))) {
    host = `//${host}`;
    pathname = prefixed("/", pathname);
  } else if (protocol === "file:") {
    host = "//";
  }
  const search = url.search || (typeof url.query === "object" ? querystring.default.stringify(url.query) : "");
  return protocol + host + pathname + prefixed("?", search.replaceAll("#", "%23")) + prefixed("#", url.hash || "");
}

/** RFC 3986's "remove dot segments", but that a relative path can keep the `..` that lead out of it. */
function removeDots(path: string, keepParents: boolean): string {
  const absolute = path.startsWith("/");
  const segments = path.split("/").slice(absolute ? 1 : 0);
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment === ".." && kept.length > 0 && kept.at(-1) !== "..") kept.pop();
    else if (segment === ".." ? keepParents && !absolute : segment !== ".") kept.push(segment);
  }
  if (segments.at(-1) === "." || segments.at(-1) === "..") kept.push("");
  return (absolute ? "/" : "") + kept.join("/");
}

function merge(base: string, relative: string): string {
  return relative.startsWith("/") ? relative : base.slice(0, base.lastIndexOf("/") + 1) + relative;
}

/** For a scheme such as `mailto:`, what was parsed as a host is the first segment of the path. */
function opaquePath({ auth, host, pathname }: Url): string {
  return `${auth ? `${auth}@` : ""}${host ?? ""}${pathname ?? ""}`;
}

function resolveAgainst(base: Url, reference: string | Url): Url {
  const relative = parse(reference, false, true);
  const { hash, search, query } = relative;
  const derive = (from: Url, changes: Partial<Url>) => complete(Object.assign(new Url(), from, changes));
  if (relative.protocol && relative.protocol !== base.protocol) {
    if (relative.host || !SLASHED.test(relative.protocol) || relative.protocol === "file:") return derive(relative, {});
    // The first segment of the path is taken for the host.
    const [, host, pathname] = /^\/*([^/]*)(.*)/s.exec(relative.pathname ?? "")!;
    return derive(relative, { slashes: true, host, hostname: host, pathname: pathname || "/" });
  }
  if (relative.slashes && !relative.protocol) return derive(relative, { protocol: base.protocol });
  if (relative.host === "." && !relative.slashes) return resolveAgainst(base, relative.href!.replace(/^[^:]*:/, ""));
  if (relative.host || relative.slashes) {
    const auth = relative.auth ?? (relative.host === base.host && relative.slashes ? base.auth : null);
    return derive(relative, { auth, pathname: relative.pathname && removeDots(relative.pathname, false) });
  }
  if (!relative.pathname) return derive(base, search === null ? { hash } : { hash, search, query });
  if (base.protocol && !base.slashes && !SLASHED.test(base.protocol)) {
    const path = removeDots(merge(opaquePath(base), relative.pathname), false);
    const parts = path.startsWith("/") ? { auth: null, host: "", hostname: "", pathname: path } : undefined;
    return derive(parts ? base : parse(base.protocol + path), { ...parts, hash, search, query });
  }
  const pathname = removeDots(merge(base.pathname ?? (base.host ? "/" : ""), relative.pathname), !base.protocol);
  return derive(base, { hash, search, query, pathname: pathname || null });
}

Object.assign(Url.prototype, {
  parse(this: Url, input: string, parseQuery?: boolean, slashesDenoteHost?: boolean): Url {
    return parseInto(this, input, parseQuery, slashesDenoteHost);
  },

  format(this: Url): string {
    return formatParts(this);
  },

  resolve(this: Url, relative: string): string {
    return resolveAgainst(this, relative).format();
  },

  resolveObject(this: Url, relative: string | Url): Url {
    return resolveAgainst(this, relative);
  },
});

export function resolve(from: string, to: string): string {
  return parse(from, false, true).resolve(to);
}

export function resolveObject(from: string | Url, to: string | Url): string | Url {
  return from ? parse(from, false, true).resolveObject(to) : to;
}
