// Where the cursor goes from `at`. Each scans no further than it moves.

export type Motion = (line: string, at: number) => number;

const SPACE = /\s/;
const WORD = /[\p{L}\p{M}\p{N}_]/u;

const kindOf = (character: string) => (SPACE.test(character) ? "space" : WORD.test(character) ? "word" : "other");

export const start: Motion = () => 0;
export const end: Motion = (line) => line.length;
export const left: Motion = (line, at) => Math.max(0, at - (line.codePointAt(at - 2)! > 0xffff ? 2 : 1));
export const right: Motion = (line, at) => Math.min(line.length, at + (line.codePointAt(at)! > 0xffff ? 2 : 1));

/** Repeats `motion` over the characters of one kind: by default, that of the first. */
function over(line: string, at: number, motion: Motion, kind?: string): number {
  for (let next; (next = motion(line, at)) !== at; at = next) {
    const passed = kindOf(line.substring(at, next));
    if (passed !== (kind ??= passed)) break;
  }
  return at;
}

export const wordLeft: Motion = (line, at) => over(line, over(line, at, left, "space"), left);
export const wordRight: Motion = (line, at) => over(line, over(line, at, right), right, "space");
