// The headers that `fetch` adds to those of a request.

import { URL } from "../url.ts";
import { HeaderList } from "./header_list.ts";
import type { RequestState } from "./request.ts";

/** These concern the connection, which is not the program's to manage. */
const REFUSED = ["expect", "keep-alive", "transfer-encoding", "upgrade"];

/** What the referrer policy lets the server know. */
function referrerFor({ referrer, referrerPolicy, url }: RequestState): string | undefined {
  if (!/^https?:/.test(referrer)) return undefined;
  const from = Object.assign(new URL(referrer), { username: "", password: "", hash: "" });
  const policy = referrerPolicy || "strict-origin-when-cross-origin";
  const isSame = from.origin === url.origin;
  const isLoopback = /^(127(\.\d+){3}|\[::1\]|(.*\.)?localhost)$/.test(url.hostname);
  const isDowngrade = from.protocol === "https:" && url.protocol === "http:" && !isLoopback;
  if (policy === "no-referrer" || (policy === "same-origin" && !isSame)) return undefined;
  if (isDowngrade && /strict|downgrade/.test(policy)) return undefined;
  const isBrief = policy.endsWith("cross-origin") ? !isSame : /^(strict-)?origin$/.test(policy);
  return isBrief || from.href.length > 4096 ? `${from.origin}/` : from.href;
}

export function headersToSend(request: RequestState): HeaderList {
  const { url, cache, headers: given } = request;
  const refused = REFUSED.find((name) => given.has(name));
  if (refused !== undefined) throw new TypeError(`invalid ${refused} header`);
  const headers = new HeaderList();
  headers.set("host", url.host);
  headers.set("connection", given.get("connection")?.toLowerCase() === "close" ? "close" : "keep-alive");
  for (const [name, value] of given.combined()) if (!headers.has(name.toLowerCase())) headers.set(name, value);
  headers.setDefault("accept", "*/*");
  headers.setDefault("accept-language", "*");
  headers.setDefault("referer", referrerFor(request));
  headers.set("sec-fetch-mode", request.mode);
  headers.setDefault("user-agent", "node");
  if (cache === "no-cache") headers.setDefault("cache-control", "max-age=0");
  if (cache === "no-store" || cache === "reload") {
    headers.setDefault("pragma", "no-cache");
    headers.setDefault("cache-control", "no-cache");
  }
  // As in browsers and Node, Brotli is asked for only where no proxy can mangle it.
  const codings = url.protocol === "https:" ? "br, gzip, deflate" : "gzip, deflate";
  headers.setDefault("accept-encoding", headers.has("range") ? "identity" : codings);
  return headers;
}
