// Cutting text into lines.

import { op_now } from "ext:ops";

export const ENDINGS = /\r\n|[\n\r\u2028\u2029]/;

/** Each chunk is scanned alone, so a line that spans many takes linear time. */
export class LineSplitter {
  /** The start of a line that has not ended yet. */
  rest = "";
  /** When the last chunk came, if it ended in a carriage return. */
  #returnedAt: number | undefined;

  /** The lines that `chunk` ends. A line feed within `crlfDelay` of a carriage return ends none. */
  split(chunk: string, crlfDelay: number): string[] {
    if (chunk === "") return [];
    const completesPair =
      chunk[0] === "\n" && this.#returnedAt !== undefined && op_now() - this.#returnedAt <= crlfDelay;
    this.#returnedAt = chunk.endsWith("\r") ? op_now() : undefined;
    const text = completesPair ? chunk.slice(1) : chunk;
    // Searching for one character is several times faster than an expression.
    const isPlain = !text.includes("\r") && !text.includes("\u2028") && !text.includes("\u2029");
    const lines = text.split(isPlain ? "\n" : ENDINGS);
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop()!;
    return lines;
  }
}
