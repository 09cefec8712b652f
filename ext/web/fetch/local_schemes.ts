// Fetching `data:` and `blob:` URLs.

import defer * as blobs from "../blob.ts";
import { latin1 } from "../encoding/codecs.ts";
import { percentDecodeBytes } from "../url/percent.ts";
import { Body, type Source } from "./body.ts";
import { parseMimeType } from "./body_mixin.ts";
import { toHeaderList } from "./headers.ts";
import type { Answer } from "./main.ts";
import type { RequestState } from "./request.ts";

function answer(source: Source, headers: object, status = 200, statusText = "OK"): Answer {
  return { status, statusText, headers: toHeaderList(headers), body: new Body(source) };
}

/** `url` has no fragment. */
export function fetchData(url: string): Answer {
  const comma = url.indexOf(",");
  if (comma < 0) throw new Error("The data: URL has no comma");
  const declared = url.slice("data:".length, comma).trim();
  const type = declared.replace(/; *base64$/i, "");
  const escaped = percentDecodeBytes(latin1.encode(url.slice(comma + 1)));
  const bytes = type === declared ? escaped : Uint8Array.fromBase64(latin1.decode(escaped));
  const parsed = parseMimeType(type.startsWith(";") ? `text/plain${type}` : type);
  return answer(bytes, { "content-type": parsed ?? "text/plain;charset=US-ASCII" });
}

export function fetchBlob(url: string, { method, headers }: RequestState): Answer {
  const blob = url.includes("?") ? undefined : blobs.resolveObjectURL(url);
  if (blob === undefined) throw new Error("The blob: URL was revoked, or made by another thread");
  if (method !== "GET") throw new Error("A blob: URL can only be fetched with GET");
  const describe = ({ size }: blobs.Blob) => ({ "content-length": size, "content-type": blob.type });
  const range = headers.get("range");
  if (range === null) return answer(blob, describe(blob));

  const [, first, last] = /^bytes[\t ]*=[\t ]*(\d*)[\t ]*-[\t ]*(\d*)$/.exec(range) ?? [];
  const start = first ? +first : Math.max(blob.size - +last, 0);
  const end = first && last ? Math.min(+last + 1, blob.size) : blob.size;
  if (!(start < end)) throw new Error(`The range ${range} is not within the Blob`);
  const part = blob.slice(start, end);
  const span = `bytes ${start}-${end - 1}/${blob.size}`;
  return answer(part, { ...describe(part), "content-range": span }, 206, "Partial Content");
}
