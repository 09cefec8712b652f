// Quotes the call of a failed `assert.ok`.

import { op_throw_site } from "ext:ops";

/** The call whose name is at `column`: from the start of its member chain to its closing parenthesis. */
function callAt(line: string, column: number): string {
  let start = column;
  while (start > 0 && /[\p{ID_Continue}$.?[\]'"]/u.test(line[start - 1])) start--;
  let depth = 0;
  for (const { 0: token, index } of line.slice(column).matchAll(/(["'`])(?:\\.|(?!\1)[^\\])*\1|[();]/g)) {
    if (token === "(") depth++;
    else if (token === ")" && --depth <= 0) return line.slice(start, column + index + 1);
    else if (token === ";" && depth === 0) return line.slice(start, column + index);
  }
  return line.slice(start);
}

export function falsyCall(assertion: Function): string | undefined {
  const probe = new Error();
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", 1);
  Error.captureStackTrace(probe, assertion);
  Reflect.set(Error, "stackTraceLimit", limit);
  const site = op_throw_site(probe);
  if (!site?.source || String(site.file).startsWith("weft:")) return undefined;
  const escape = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const call = callAt(site.source, site.start).replace(/(?!\t)\p{Cc}/gu, escape);
  return `The expression evaluated to a falsy value:\n\n  ${call}\n`;
}
