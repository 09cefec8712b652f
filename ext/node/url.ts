// `node:url`.

import { op_domain_to_unicode } from "ext:ops";
import { invalidArgType, missingArgs, notSupported } from "../base/errors.ts";
import { validateObject } from "../base/validate.ts";
import { URL, URLSearchParams } from "../web/url.ts";
import { fileURLToPath, fileURLToPathBuffer, pathToFileURL } from "./url/file_url.ts";
import { formatParts, parse, resolve, resolveObject, toAsciiDomain, Url } from "./url/legacy.ts";

function domainToASCII(domain: string): string {
  if (arguments.length === 0) throw missingArgs("domain");
  return toAsciiDomain(`${domain}`);
}

function domainToUnicode(domain: string): string {
  if (arguments.length === 0) throw missingArgs("domain");
  return op_domain_to_unicode(domainToASCII(domain));
}

function formatUrl(url: URL, options: { auth?: boolean; fragment?: boolean; search?: boolean; unicode?: boolean }) {
  validateObject(options, "options");
  const copy = new URL(url.href);
  if (!(options.auth ?? true)) copy.username = copy.password = "";
  if (!(options.search ?? true)) copy.search = "";
  if (!(options.fragment ?? true)) copy.hash = "";
  const { href, hostname } = copy;
  if (!options.unicode || hostname === "") return href;
  const at = copy.username || copy.password ? href.indexOf("@") + 1 : copy.protocol.length + 2;
  return href.slice(0, at) + op_domain_to_unicode(hostname) + href.slice(at + hostname.length);
}

function format(url: unknown, options?: object): string {
  if (url instanceof URL) return options ? formatUrl(url, options) : url.href;
  if (typeof url === "string") return parse(url).format();
  if (typeof url !== "object" || url === null) throw invalidArgType("urlObject", ["Object", "string"], url);
  return formatParts(url);
}

function urlToHttpOptions(url: URL): object {
  validateObject(url, "url");
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  return {
    __proto__: null,
    ...(url as object),
    protocol,
    hostname: hostname?.startsWith("[") ? hostname.slice(1, -1) : hostname,
    hash,
    search,
    pathname,
    path: `${pathname || ""}${search || ""}`,
    href,
    ...(port !== "" && { port: Number(port) }),
    ...((username || password) && { auth: `${decodeURIComponent(username)}:${decodeURIComponent(password)}` }),
  };
}

function URLPattern(): never {
  throw notSupported("URLPattern");
}

export default {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLPattern,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
