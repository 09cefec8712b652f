// Text as a terminal shows it.

import { validateString } from "../../base/validate.ts";

// ECMA-48: a command string up to its terminator, a control sequence, or a short escape.
// oxlint-disable-next-line no-control-regex
const ESCAPES = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[#(-+]?[0-~]/g;

export function stripVTControlCharacters(text: string): string {
  validateString(text, "str");
  return text.replace(ESCAPES, "");
}

const INVISIBLE = /(?!\xad)[\p{Cc}\p{Cf}\p{Me}\p{Mn}]/u;
const WIDE = new RegExp(
  String.raw`[\p{Emoji_Presentation}\u1100-\u115f\u2329\u232a\u2e80-\u303e\u3040-\u3247\u3250-\u4dbf\u4e00-\ua4c6` +
    String.raw`\ua960-\ua97c\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6b\uff01-\uff60\uffe0-\uffe6` +
    String.raw`\u{1b000}-\u{1b2ff}\u{1f200}-\u{1f251}\u{20000}-\u{3fffd}]`,
  "u",
);

/** How many columns `text` takes. */
export function displayWidth(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length;
  let width = 0;
  for (const character of stripVTControlCharacters(text).normalize()) {
    if (!INVISIBLE.test(character)) width += WIDE.test(character) ? 2 : 1;
  }
  return width;
}
