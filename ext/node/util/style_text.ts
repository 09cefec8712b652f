// `util.styleText`.

import { invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateOneOf, validateString } from "../../base/validate.ts";
import { stdioHasColors } from "../process/stdio.ts";
import { inspect } from "./inspect.ts";
import defer * as consoles from "../console/custom.ts";

const HEX_COLOR = /^#(?:[\da-f]{3}){1,2}$/i;

function codesFor(format: string): [on: string | number, off: number] {
  if (typeof format === "string" && HEX_COLOR.test(format)) {
    const digits = format.length === 4 ? format.slice(1).replace(/./g, "$&$&") : format.slice(1);
    return [`38;2;${Uint8Array.fromHex(digits).join(";")}`, 39];
  }
  validateOneOf(format, "format", Object.getOwnPropertyNames(inspect.colors));
  return inspect.colors[format]!;
}

function takesColors(stream: any): boolean {
  if (stream === undefined) return stdioHasColors(1);
  if (
    ![stream?.write, stream?.pipe, stream?.getReader, stream?.getWriter].some((method) => typeof method === "function")
  ) {
    throw invalidArgType("stream", ["ReadableStream", "WritableStream", "Stream"], stream);
  }
  return consoles.hasColors(stream);
}

export function styleText(format: unknown, text: string, { validateStream = true, stream = undefined } = {}): string {
  validateString(text, "text");
  validateBoolean(validateStream, "options.validateStream");
  const codes = [format]
    .flat()
    .filter((name) => name !== "none")
    .map((name) => codesFor(name as string));
  if (validateStream && !takesColors(stream)) return text;
  // Where a nested style ends, this one resumes. Bold and dim end with one code, which must stay.
  for (const [on, off] of codes) {
    text = text.replace(new RegExp(`\x1b\\[${off}m(?!$)`, "g"), `${off === 22 ? "$&" : ""}\x1b[${on}m`);
  }
  return codes.reduceRight((inner, [on, off]) => `\x1b[${on}m${inner}\x1b[${off}m`, text);
}
