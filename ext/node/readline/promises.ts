// `node:readline/promises`.

import { invalidArgType } from "../../base/errors.ts";
import { validateBoolean, validateInteger } from "../../base/validate.ts";
import { nextTick } from "../../event_loop/ticks.ts";
import { sequences, type Screen } from "./cursor.ts";
import { askForPromise, COMPLETE, Interface as Base } from "./interface.ts";

class Interface extends Base {
  question(query: string, options?: object): Promise<string> {
    return askForPromise(this, query, options);
  }

  override [COMPLETE](text: string, done: (error: unknown, result?: unknown) => void): void {
    Promise.try(this.completer!, text).then((result) => done(null, result), done);
  }
}

/** Gathers movements of the cursor, to write them together. */
class Readline {
  readonly #stream: Screen;
  readonly #autoCommit: boolean;
  #pending = "";

  constructor(stream: Screen, { autoCommit = false } = {}) {
    if (typeof stream?.write !== "function") throw invalidArgType("stream", "Writable", stream);
    validateBoolean(autoCommit, "options.autoCommit");
    this.#stream = stream;
    this.#autoCommit = autoCommit;
  }

  #add(sequence: string): this {
    if (!this.#autoCommit) this.#pending += sequence;
    else if (sequence !== "") nextTick(() => this.#stream.write(sequence));
    return this;
  }

  cursorTo(x: number, y?: number | null): this {
    validateInteger(x, "x");
    if (y !== undefined && y !== null) validateInteger(y, "y");
    return this.#add(sequences.cursorTo(x, y ?? undefined));
  }

  moveCursor(dx: number, dy: number): this {
    if (!dx && !dy) return this;
    validateInteger(dx, "dx");
    validateInteger(dy, "dy");
    return this.#add(sequences.moveCursor(dx, dy));
  }

  clearLine(direction: number): this {
    validateInteger(direction, "dir", -1, 1);
    return this.#add(sequences.clearLine(direction));
  }

  clearScreenDown(): this {
    return this.#add(sequences.clearScreenDown);
  }

  commit(): Promise<void> {
    const text = this.#pending;
    this.#pending = "";
    return new Promise((resolve) => this.#stream.write(text, () => resolve()));
  }

  rollback(): this {
    this.#pending = "";
    return this;
  }
}

function createInterface(...args: ConstructorParameters<typeof Base>): Interface {
  return new Interface(...args);
}

export default { Interface, Readline, createInterface };
