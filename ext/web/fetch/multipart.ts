// The `multipart/form-data` format, both ways.

import { Buffer } from "../../node/buffer/buffer.ts";
import { Blob, File } from "../blob.ts";
import { randomUUID } from "../crypto/random.ts";
import { percentDecode } from "../url/percent.ts";
import { type Entry, FormData } from "./form_data.ts";

const toCrlf = (text: string): string => text.replace(/\r\n?|\n/g, "\r\n");
const escape = (name: string): string => name.replace(/[\n\r"]/g, encodeURIComponent);
const unescape = (name: string): string => name.replace(/%(0A|0D|22)/gi, (escaped) => decodeURIComponent(escaped));

/** The files' contents are shared with the result, not copied. */
export function encodeMultipart(form: FormData): { blob: Blob; type: string } {
  const boundary = `----formdata-${randomUUID()}`;
  const parts = [...form].flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name="${escape(toCrlf(name))}"`;
    if (typeof value === "string") return `${head}\r\n\r\n${toCrlf(value)}\r\n`;
    const type = value.type || "application/octet-stream";
    return [`${head}; filename="${escape(value.name)}"\r\nContent-Type: ${type}\r\n\r\n`, value, "\r\n"];
  });
  return { blob: new Blob([...parts, `--${boundary}--\r\n`]), type: `multipart/form-data; boundary=${boundary}` };
}

function malformed(why: string): TypeError {
  return new TypeError("Failed to parse body as FormData.", { cause: new TypeError(why) });
}

const PARAMETER = /;\s*([^\s;=]+)=(?:"([^"]*)"|([^\s;]*))/g;

function readHeaders(head: string): Map<string, string> {
  const headers = new Map<string, string>();
  for (const line of head.split("\r\n")) {
    const colon = line.indexOf(":");
    if (colon <= 0) throw malformed("a header of a part has no name");
    headers.set(line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim());
  }
  return headers;
}

function readPart(part: Buffer): Entry {
  const gap = part.indexOf("\r\n\r\n");
  if (gap < 0) throw malformed("the headers of a part do not end");
  const headers = readHeaders(part.toString("utf8", 0, gap));
  const disposition = headers.get("content-disposition") ?? "";
  const parameters = new Map<string, string>();
  for (const [, key, quoted, bare] of disposition.matchAll(PARAMETER)) {
    parameters.set(key.toLowerCase(), unescape(quoted ?? bare));
  }
  const name = parameters.get("name");
  if (name === undefined || !/^form-data\s*;/i.test(disposition)) throw malformed("a part has no form-data name");

  const raw = part.subarray(gap + 4);
  const isBase64 = headers.get("content-transfer-encoding")?.toLowerCase() === "base64";
  const contents = isBase64 ? Buffer.from(raw.toString("latin1"), "base64") : raw;
  const extended = parameters.get("filename*")?.match(/^utf-8'[^']*'(.*)/i)?.[1];
  const filename = extended === undefined ? parameters.get("filename") : percentDecode(extended);
  if (filename === undefined) return [name, contents.toString()];
  return [name, new File([contents], filename, { type: headers.get("content-type") ?? "text/plain" })];
}

/** Whatever precedes the first boundary or follows the last is ignored. */
export function decodeMultipart(bytes: Uint8Array, boundary: string | null): FormData {
  if (!boundary) throw malformed("missing boundary in content-type header");
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const delimiter = Buffer.from(`\r\n--${boundary}`, "latin1");
  const opening = delimiter.subarray(2);
  const first = body.indexOf(opening);
  if (first < 0) throw malformed("no boundary found in multipart body");

  const form = new FormData();
  for (let at = first + opening.length; body.toString("latin1", at, at + 2) !== "--";) {
    while (body[at] === 0x20 || body[at] === 0x09) at++;
    if (body.toString("latin1", at, at + 2) !== "\r\n") throw malformed("expected CRLF after a boundary");
    const end = body.indexOf(delimiter, at + 2);
    if (end < 0) throw malformed("expected a boundary after a part");
    form.append(...readPart(body.subarray(at + 2, end)));
    at = end + delimiter.length;
  }
  return form;
}
