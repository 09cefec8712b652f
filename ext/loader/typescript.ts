// TypeScript runs as JavaScript that is laid out anew, so places in it are translated back.

import { op_file_url, op_source_position, op_transpile } from "ext:ops";
import { codedError } from "../base/errors.ts";
import { frameFormat } from "../event_loop/stack.ts";
import { placeError, translations, type Site } from "./sites.ts";

const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

function syntaxError(why: string, source: string, offset: number, file: string): Error {
  const before = source.slice(0, offset).split(LINE_END);
  const [line, start] = [before.length, before.at(-1)!.length];
  const site = { file, line, source: source.split(LINE_END)[line - 1], start, end: start + 1 };
  return placeError(codedError(SyntaxError, "ERR_INVALID_TYPESCRIPT_SYNTAX", why), site);
}

export function transpile(source: string, path: string): string {
  const text = op_transpile(source, path);
  if (typeof text !== "string") throw syntaxError(text[0], source, text[1], path);
  let lines: string[] | undefined;
  const translate = (site: Site): Site => {
    const [line, start] = op_source_position(path, site.line - 1, site.start);
    lines ??= source.split(LINE_END);
    return { file: site.file, line: line + 1, source: lines[line] ?? "", start, end: start + site.end - site.start };
  };
  translations.set(path, translate).set(op_file_url(path), translate);
  return text;
}

frameFormat.describe = (frame) => {
  const file = frame.getFileName();
  const translate = file && translations.get(file.startsWith("file:") ? file.split(/[?#]/)[0] : file);
  if (!translate) return `${frame}`;
  const column = frame.getColumnNumber()! - 1;
  const { line, start } = translate({ file, line: frame.getLineNumber()!, source: "", start: column, end: column });
  return `${frame}`.replace(/:\d+:\d+(\)?)$/, `:${line}:${start + 1}$1`);
};
