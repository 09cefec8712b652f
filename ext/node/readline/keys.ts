// The keys that a terminal's input stands for: those of xterm, rxvt, PuTTY and the Linux console.

export interface Key {
  sequence: string;
  name: string | undefined;
  ctrl: boolean;
  meta: boolean;
  shift: boolean;
  /** The escape sequence, less its modifiers. */
  code?: string;
}

/* oxlint-disable no-control-regex */
/** One key: an escape sequence, or a character. Escapes before either mean that Alt is down. */
export const KEY = /\x1b{1,2}(\[\[?|O)([\d;:<=>?]{0,32})([^\d;:<=>?])|\x1b{0,2}(.)/suy;
/** Input that more input could make into another key. */
export const UNFINISHED = /\x1b{1,2}(?:(?:\[\[?|O)[\d;:<=>?]{0,32})?$/y;

const BY_LETTER: Record<string, string | undefined> = {
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  E: "clear",
  F: "end",
  H: "home",
  P: "f1",
  Q: "f2",
  R: "f3",
  S: "f4",
  Z: "tab",
};

const BY_NUMBER: Record<string, string | undefined> = {
  ...[undefined, "home", "insert", "delete", "end", "pageup", "pagedown", "home", "end"],
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((number, i) => [number, `f${i + 1}`])),
  200: "paste-start",
  201: "paste-end",
} as object as never;

const BY_CHARACTER: Record<string, string | undefined> = {
  "\r": "return",
  "\n": "enter",
  "\t": "tab",
  "\b": "backspace",
  "\x7f": "backspace",
  "\x1b": "escape",
  " ": "space",
};

function fromSequence(sequence: string, opening: string, parameters: string, final: string): Key {
  const numbers = parameters.split(";");
  const isNumbered = "~$^".includes(final);
  let name = isNumbered ? BY_NUMBER[numbers.shift()!] : BY_LETTER[final.toUpperCase()];
  if (opening === "[[" && !isNumbered) name = /[A-E]/.test(final) ? `f${final.charCodeAt(0) - 64}` : undefined;
  // What else ends in these letters is a report, such as the cursor's position.
  if (!isNumbered && (/[f-z]/.test(final) || !/^(1?;)?\d{0,2}$/.test(parameters))) name = undefined;
  if (name === undefined) {
    return { sequence, name: "undefined", ctrl: false, meta: false, shift: false, code: opening + parameters + final };
  }
  const modifiers = (Number(numbers.at(-1)) || 1) - 1;
  // rxvt marks modifiers by the final character.
  const isLower = final >= "a" && final <= "e";
  return {
    sequence,
    name,
    ctrl: (modifiers & 4) !== 0 || final === "^" || (isLower && opening === "O"),
    meta: (modifiers & 10) !== 0,
    shift: (modifiers & 1) !== 0 || final === "$" || final === "Z" || (isLower && opening === "["),
    code: opening + (isNumbered ? parameters.split(";")[0] : "") + final,
  };
}

function fromCharacter(sequence: string, character: string): Key {
  const key = { sequence, name: BY_CHARACTER[character], ctrl: false, meta: sequence[0] === "\x1b", shift: false };
  if (key.name !== undefined) return key;
  if (character <= "\x1a") return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  return /\w/.test(character) && character !== "_"
    ? { ...key, name: character.toLowerCase(), shift: character !== character.toLowerCase() }
    : key;
}

/** From a match of `KEY`. */
export const toKey = ([sequence, opening, parameters, final, character]: RegExpExecArray): Key =>
  opening === undefined ? fromCharacter(sequence, character) : fromSequence(sequence, opening, parameters, final);
