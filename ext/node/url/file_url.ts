// Between paths and `file:` URLs.

import { op_domain_to_unicode, op_url_set } from "ext:ops";
import { codedError, invalidArgType, invalidArgValue } from "../../base/errors.ts";
import { validateString } from "../../base/validate.ts";
import { invalidUrl, isURL, URL } from "../../web/url.ts";
import defer * as percent from "../../web/url/percent.ts";
import defer * as buffers from "../buffer/buffer.ts";
import { resolve } from "../path/posix.ts";
import defer * as win32 from "../path/win32.ts";
import process from "../process.ts";

type Options = { windows?: boolean } | undefined;

/** A path as a URL's path, which the parser then takes as it is. */
function escapePath(path: string): string {
  const escape = (character: string) => (character === "~" ? "%7E" : encodeURIComponent(character));
  // oxlint-disable-next-line no-control-regex
  return path.replace(/[\0- %?#\\[\]^|~]/g, escape);
}

function windowsPathToUrl(path: string): URL {
  const resolved = path.startsWith("\\\\") ? path : win32.default.resolve(path);
  let rest = resolved.replace(/^\\\\\?\\(?=[a-z]:)/i, "");
  let host = "";
  if (rest.startsWith("\\\\")) {
    const share = rest.replace(/^\\\\(?:\?\\UNC\\)?/, "");
    const end = share.indexOf("\\");
    if (end <= 0) throw invalidArgValue("path", path, end < 0 ? "Missing UNC resource path" : "Empty UNC servername");
    host = share.slice(0, end);
    rest = share.slice(end);
  } else if (/[\\/]$/.test(path) && !rest.endsWith("\\")) {
    rest += "\\";
  }
  const url = `file:///${escapePath(rest.replaceAll("\\", "/").replace(/^\//, ""))}`;
  const href = host === "" ? url : op_url_set(url, "hostname", host);
  if (href === null) throw invalidUrl(path);
  return new URL(href);
}

export function pathToFileURL(path: string, options?: Options): URL {
  validateString(path, "path");
  if (options?.windows) return windowsPathToUrl(path);
  const resolved = resolve(path);
  return new URL(`file://${escapePath(resolved)}${path.endsWith("/") && resolved !== "/" ? "/" : ""}`);
}

function badPath(reason: string, input: URL): Error {
  return Object.assign(codedError(TypeError, "ERR_INVALID_FILE_URL_PATH", `File URL path ${reason}`), { input });
}

function toFileUrl(path: unknown): URL {
  const url = typeof path === "string" ? new URL(path) : path;
  if (!isURL(url)) throw invalidArgType("path", ["string", "URL"], path);
  if (url.protocol !== "file:") throw codedError(TypeError, "ERR_INVALID_URL_SCHEME", "The URL must be of scheme file");
  return url;
}

/** The path of `url`, still percent-encoded. */
function encodedPath(url: URL, options: Options): string {
  const { hostname, pathname } = url;
  if (!options?.windows) {
    if (hostname === "") return pathname;
    const message = `File URL host must be "localhost" or empty on ${process.platform}`;
    throw codedError(TypeError, "ERR_INVALID_FILE_URL_HOST", message);
  }
  const path = pathname.replaceAll("/", "\\");
  if (hostname !== "") return `\\\\${op_domain_to_unicode(hostname)}${path}`;
  if (!/^\\[a-z](?::|%3a)/i.test(path)) throw badPath("must be absolute", url);
  return path.slice(1);
}

export function fileURLToPath(path: unknown, options?: Options): string {
  const url = toFileUrl(path);
  if (options?.windows && /%2f|%5c/i.test(url.pathname)) {
    throw badPath("must not include encoded \\ or / characters", url);
  }
  const encoded = encodedPath(url, options);
  if (/%2f/i.test(encoded)) throw badPath("must not include encoded / characters", url);
  return decodeURIComponent(encoded);
}

export function fileURLToPathBuffer(path: unknown, options?: Options): Buffer {
  return percent.percentDecodeBytes(buffers.Buffer.from(encodedPath(toFileUrl(path), options)));
}
