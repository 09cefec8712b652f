// The course of a fetch: choosing by scheme, following redirects, and making the Response.
//
// Departures from the standard, as in Node: there is no CORS, cache or cookie jar, and a manual redirect
// shows its status and headers.

import defer * as crypto from "../../node/crypto.ts";
import { concatBytes } from "../encoding/bytes.ts";
import { latin1, utf8 } from "../encoding/codecs.ts";
import { URL } from "../url.ts";
import { Body, chunksOf } from "./body.ts";
import defer * as local from "./local_schemes.ts";
import defer * as network from "./network.ts";
import { type RequestState, toRequestState } from "./request.ts";
import { REDIRECT_STATUSES, type Response, type ResponseState, sealResponse } from "./response.ts";

/** A response, as a scheme gives it. */
export type Answer = Omit<ResponseState, "type" | "url" | "redirected">;

const MAX_REDIRECTS = 20;
const BODY_HEADERS = ["content-encoding", "content-language", "content-length", "content-location", "content-type"];
const ORIGIN_HEADERS = ["authorization", "cookie", "host", "proxy-authorization"];

const isHttp = ({ protocol }: URL): boolean => protocol === "http:" || protocol === "https:";
const withoutFragment = ({ href }: URL): string => href.split("#", 1)[0];

function answer(request: RequestState): Answer | Promise<Answer> {
  const { url } = request;
  if (isHttp(url)) return network.exchange(request);
  if (url.protocol === "data:") return local.fetchData(withoutFragment(url));
  if (url.protocol === "blob:") return local.fetchBlob(withoutFragment(url), request);
  throw new Error("unknown scheme");
}

/** Turns `request` into the one that a redirect asks for. */
function redirect(request: RequestState, status: number, location: string): void {
  const url = new URL(utf8.decode(latin1.encode(location)), request.url.href);
  if (!isHttp(url)) throw new Error("URL scheme must be a HTTP(S) scheme");
  if (url.username || url.password) throw new Error("A redirect cannot lead to a URL that includes credentials");
  const { method, headers, body } = request;
  if (body !== null && body.source === undefined && status !== 303) {
    throw new Error("A body that was a stream cannot be sent again for a redirect");
  }
  if (status === 303 ? method !== "GET" && method !== "HEAD" : status < 303 && method === "POST") {
    [request.method, request.body] = ["GET", null];
    for (const name of BODY_HEADERS) headers.delete(name);
  } else if (body !== null) {
    request.body = new Body(body.source);
  }
  if (url.origin !== request.url.origin) for (const name of ORIGIN_HEADERS) headers.delete(name);
  request.url = url;
}

/** Reads the whole body, and gives it back if it has one of the strongest hashes in `integrity`. */
async function checkIntegrity(body: Body | null, integrity: string): Promise<Body> {
  if (body === null) throw new Error("integrity mismatch");
  const contents = await body.read();
  const bytes = concatBytes(typeof contents === "string" ? chunksOf(contents) : contents);
  const hashes = [...integrity.matchAll(/(?<!\S)sha(256|384|512)(?:-([^\s?]*))?/gi)];
  const bits = Math.max(...hashes.map((hash) => +hash[1]));
  if (hashes.length > 0) {
    const actual = crypto.default.hash(`sha${bits}`, bytes, "base64url");
    const toUrlSafe = (digest = "") => digest.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    if (!hashes.some((hash) => toUrlSafe(hash[2]) === actual)) throw new Error("integrity mismatch");
  }
  return new Body(bytes);
}

async function follow(request: RequestState): Promise<Response> {
  const start = request.url;
  let type: ResponseState["type"] = "basic";
  for (let redirects = 0; ; redirects++) {
    request.signal?.throwIfAborted();
    const { status, statusText, headers, body } = await answer(request);
    const location = headers.get("location");
    const isRedirect = request.redirect !== "manual" && REDIRECT_STATUSES.includes(status);
    if (!isRedirect || (location === null && request.redirect === "follow")) {
      const url = withoutFragment(request.url);
      const state = { type, url, redirected: redirects > 0, status, statusText, headers, body };
      if (request.method === "HEAD") state.body = null;
      if (request.integrity !== "") state.body = await checkIntegrity(state.body, request.integrity);
      return sealResponse(state);
    }
    body?.core.cancel(undefined).catch(() => {});
    if (request.redirect === "error") throw new Error("unexpected redirect");
    if (redirects === MAX_REDIRECTS) throw new Error("redirect count exceeded");
    redirect(request, status, location!);
    if (request.url.origin !== start.origin) {
      if (request.mode === "same-origin") throw new Error('request mode cannot be "same-origin"');
      type = "cors";
    }
  }
}

export async function fetch(input: unknown, init: object | undefined): Promise<Response> {
  const request = toRequestState(input, init);
  const { signal, body } = request;
  try {
    const response = await follow(request);
    signal?.throwIfAborted();
    return response;
  } catch (cause) {
    const error = signal?.aborted ? signal.reason : new TypeError("fetch failed", { cause });
    if (body !== null && body.source === undefined) body.core.cancel(error).catch(() => {});
    throw error;
  }
}
