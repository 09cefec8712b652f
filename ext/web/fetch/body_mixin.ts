// The members that `Request` and `Response` have in common.

import defer * as mime from "../../node/util/mime.ts";
import defer * as blobs from "../blob.ts";
import { concatBytes } from "../encoding/bytes.ts";
import { utf8 } from "../encoding/codecs.ts";
import defer * as text from "../streams/text.ts";
import defer * as params from "../url/search_params.ts";
import { Body } from "./body.ts";
import defer * as forms from "./form_data.ts";
import type { HeaderList } from "./header_list.ts";
import defer * as multipart from "./multipart.ts";

export interface Message {
  headers: HeaderList;
  body: Body | null;
}

type Contents = string | readonly Uint8Array[];

export function parseMimeType(type: string): mime.MIMEType | undefined {
  try {
    return new mime.MIMEType(type);
  } catch {
    return undefined;
  }
}

/** The standard's "extract a MIME type": the last valid one, which inherits the charset of others like it. */
function mimeTypeOf({ headers }: Message): mime.MIMEType | undefined {
  let found: mime.MIMEType | undefined;
  let charset = null;
  for (const value of headers.get("content-type")?.match(/(?:"(?:\\[^]?|[^"\\])*"?|[^",])+/g) ?? []) {
    const type = parseMimeType(value);
    if (type === undefined || type.essence === "*/*") continue;
    if (type.essence !== found?.essence) charset = type.params.get("charset");
    else if (charset !== null && !type.params.has("charset")) type.params.set("charset", charset);
    found = type;
  }
  return found;
}

const toBytes = (contents: Contents) => (typeof contents === "string" ? utf8.encode(contents) : concatBytes(contents));

function toText(contents: Contents): string {
  if (typeof contents === "string") return contents.toWellFormed();
  return utf8.decode(contents.length === 1 ? contents[0] : concatBytes(contents));
}

const withoutBom = (decoded: string): string => (decoded.startsWith("\ufeff") ? decoded.slice(1) : decoded);

function toFormData(contents: Contents, type: mime.MIMEType | undefined): forms.FormData {
  if (type?.essence === "multipart/form-data") {
    return multipart.decodeMultipart(toBytes(contents), type.params.get("boundary"));
  }
  if (type?.essence !== "application/x-www-form-urlencoded") {
    throw new TypeError('Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".');
  }
  const form = new forms.FormData();
  // The parser drops one leading question mark, and the body's own must stay.
  for (const [name, value] of new params.URLSearchParams(`?${toText(contents)}`)) form.append(name, value);
  return form;
}

function usable({ body }: Message): Body {
  if (body?.unusable) throw new TypeError("Body is unusable: Body has already been read");
  return body ?? new Body("");
}

export function includeBody({ prototype }: { prototype: object }, messageOf: (self: unknown) => Message): void {
  const read = (self: unknown) => usable(messageOf(self)).read();
  const members = {
    get body() {
      return messageOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return messageOf(this).body?.used ?? false;
    },
    async blob() {
      const contents = await read(this);
      const type = mimeTypeOf(messageOf(this))?.toString();
      return new blobs.Blob(typeof contents === "string" ? [contents] : contents, { type });
    },
    async arrayBuffer() {
      return toBytes(await read(this)).buffer;
    },
    async text() {
      return withoutBom(toText(await read(this)));
    },
    async json() {
      return JSON.parse(withoutBom(toText(await read(this))));
    },
    async formData() {
      return toFormData(await read(this), mimeTypeOf(messageOf(this)));
    },
    async bytes() {
      return toBytes(await read(this));
    },
    textStream() {
      return usable(messageOf(this)).stream.pipeThrough(new text.TextDecoderStream());
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}
