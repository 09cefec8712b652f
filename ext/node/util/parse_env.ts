// `util.parseEnv`: the contents of a `.env` file.

import { validateString } from "../../base/validate.ts";

/** A name, then a value in one of three kinds of quotes, which may span lines, or else the rest of the line. */
const ASSIGNMENT = /^(?![ \t]*#)([^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|(["'`].*|[^#\n]*)).*/gm;

export function parseEnv(content: unknown): Record<string, string> {
  validateString(content, "content");
  const text = content.replace(/^\ufeff|\r/g, "");
  const variables = new Map<string, string>();
  for (const match of text.matchAll(ASSIGNMENT)) {
    const [, left, doubleQuoted, singleQuoted, backQuoted, bare] = match;
    const name = left?.trim().replace(/^export\s+/, "");
    if (name) variables.set(name, doubleQuoted?.replaceAll("\\n", "\n") ?? singleQuoted ?? backQuoted ?? bare.trim());
  }
  return Object.setPrototypeOf(Object.fromEntries([...variables].sort(([a], [b]) => (a < b ? -1 : 1))), null);
}
