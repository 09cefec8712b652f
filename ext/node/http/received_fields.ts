// The views of a received message's fields. They are made only when asked for, from text that the
// parser has checked.

export type Fields = Record<string, string | string[]>;

/** Of these, only the first counts. */
const SINGLE = new Set(
  `age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since
  last-modified location max-forwards proxy-authorization referer retry-after server user-agent`.split(/\s+/),
);

/** Names and values in turn, of the lines of `text` from `start` on. */
export function splitFields(text: string, start: number): string[] {
  const raw = [];
  for (let colon; (colon = text.indexOf(":", start)) >= 0;) {
    const lineEnd = text.indexOf("\n", colon);
    let from = colon + 1;
    let to = lineEnd;
    while (from < to && isSpace(text.charCodeAt(from))) from++;
    while (from < to && isSpace(text.charCodeAt(to - 1))) to--;
    raw.push(text.slice(start, colon), text.slice(from, to));
    start = lineEnd + 1;
  }
  return raw;
}

const isSpace = (code: number): boolean => code === 32 || code === 13 || code === 9;

export function addField(fields: Fields, name: string, value: string, joinAll: boolean | undefined): void {
  const key = name.toLowerCase();
  const earlier = fields[key];
  if (key === "set-cookie") {
    if (earlier === undefined) fields[key] = [value];
    else (earlier as string[]).push(value);
  } else if (typeof earlier !== "string") {
    fields[key] = value;
  } else if (joinAll || !SINGLE.has(key)) {
    fields[key] = earlier + (key === "cookie" ? "; " : ", ") + value;
  }
}

export function combineFields(raw: string[], joinAll: boolean | undefined): Fields {
  const fields = {};
  for (let i = 0; i < raw.length; i += 2) addField(fields, raw[i], raw[i + 1], joinAll);
  return fields;
}

export function groupFields(raw: string[]): Record<string, string[]> {
  const fields = Object.create(null);
  for (let i = 0; i < raw.length; i += 2) (fields[raw[i].toLowerCase()] ??= []).push(raw[i + 1]);
  return fields;
}
