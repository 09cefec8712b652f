// What the callback and promise styles of `readline.Interface` share. On a terminal, an `Editor` makes the lines.

import { abortedBy, AbortError, codedError, invalidArgValue } from "../../base/errors.ts";
import { validateAbortSignal, validateArray, validateInteger, validateNumber } from "../../base/validate.ts";
import defer * as abort from "../../web/abort.ts";
import { EventEmitter } from "../events/emitter.ts";
import defer * as waiting from "../events/waiting.ts";
import { StringDecoder } from "../string_decoder.ts";
import type { Screen } from "./cursor.ts";
import defer * as editing from "./editor.ts";
import defer * as keypresses from "./keypresses.ts";
import type { Key } from "./keys.ts";
import defer * as layout from "./layout.ts";
import { LineSplitter } from "./lines.ts";

const MIN_CRLF_DELAY = 100;
/** The iterator pauses the input while it holds more lines than this. */
const UNREAD_LINES = 1024;

type Input = NodeJS.ReadableStream & { setRawMode?(raw: boolean): unknown };
type Output = Screen & Partial<NodeJS.EventEmitter> & { columns?: number; isTTY?: boolean };
type Completer = (text: string, done?: (error: unknown, result?: unknown) => void) => unknown;
type Listener = (...args: any[]) => void;

interface Question {
  answer(line: string): void;
  fail(error: Error): void;
  /** The prompt to go back to. */
  prompt: string;
  subscription: Disposable | undefined;
}

export const ASK = Symbol("ask");
export const COMPLETE = Symbol("complete");

export function askForPromise(rl: Interface, query: string, options?: { signal?: AbortSignal }): Promise<string> {
  return new Promise((resolve, reject) => rl[ASK](query, options?.signal, resolve, reject));
}

export class Interface extends EventEmitter {
  input: Input;
  output: Output | null | undefined;
  terminal: boolean;
  completer: Completer | undefined;
  crlfDelay: number;
  escapeCodeTimeout: number;
  tabSize: number;
  /** False while pasted text is read, in which a tab is only a tab. */
  isCompletionEnabled = true;
  line = "";
  cursor = 0;
  /** Newest first. */
  history: string[];
  historyIndex = -1;
  historySize: number;
  removeHistoryDuplicates: boolean;
  declare paused: boolean | undefined;
  declare closed: boolean | undefined;
  _prompt: string;

  readonly #decoder = new StringDecoder();
  readonly #splitter = new LineSplitter();
  readonly #editor: editing.Editor | undefined;
  readonly #cleanUps: (() => void)[] = [];
  #question: Question | undefined;
  #iterator: AsyncIterableIterator<unknown> | undefined;

  constructor(first: any, ...rest: [output?: unknown, completer?: unknown, terminal?: unknown]) {
    super();
    const options = first?.input ? first : { input: first, output: rest[0], completer: rest[1], terminal: rest[2] };
    const { input, output, completer, signal, prompt = "> ", crlfDelay, terminal = output?.isTTY } = options;
    const { escapeCodeTimeout = 500, history = [], historySize = 30, tabSize = 8 } = options;
    if (completer !== undefined && typeof completer !== "function") throw invalidArgValue("completer", completer);
    if (!Number.isFinite(escapeCodeTimeout)) throw invalidArgValue("input.escapeCodeTimeout", escapeCodeTimeout);
    validateArray(history, "history");
    validateNumber(historySize, "historySize", 0);
    validateInteger(tabSize, "tabSize", 1, 2 ** 32 - 1);
    validateAbortSignal(signal, "options.signal");
    this.input = input;
    this.output = output;
    this.terminal = Boolean(terminal);
    this.completer = completer;
    this.crlfDelay = Math.max(MIN_CRLF_DELAY, crlfDelay || 0);
    this.escapeCodeTimeout = escapeCodeTimeout;
    this.tabSize = tabSize;
    this.history = history as string[];
    this.historySize = historySize;
    this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
    this._prompt = prompt;

    this.#listen(input, "error", (error) => this.emit("error", error));
    this.#listen(input, "end", () => this.#end());
    if (this.terminal) {
      this.#editor = new editing.Editor(this, {
        accept: (line) => this.#accept(line),
        quit: (keys) => this.#quit(keys),
        complete: (text, done) => this[COMPLETE](text, done),
      });
      keypresses.emitKeypressEvents(input, this);
      this.#listen(input, "keypress", (text, key) => this._ttyWrite(text, key));
      if (output?.on) this.#listen(output, "resize", () => this._refreshLine());
      input.setRawMode?.(true);
    } else {
      this.#listen(input, "data", (chunk) => this.#receive(chunk));
    }
    if (signal) this.#cleanUps.push(abort.addAbortListener(signal, () => this.close())[Symbol.dispose]);
    input.resume();
  }

  #listen(emitter: NodeJS.EventEmitter, name: string, listener: Listener): void {
    emitter.on(name, listener);
    this.#cleanUps.push(() => emitter.removeListener(name, listener));
  }

  #receive(chunk: string | Uint8Array): void {
    const lines = this.#splitter.split(this.#decoder.write(chunk), this.crlfDelay);
    for (let i = 0; i < lines.length; i++) this.#accept(lines[i]);
  }

  #accept(line: string): void {
    if (this.#question === undefined) this.emit("line", line);
    else this.#takeQuestion()!.answer(line);
  }

  #end(): void {
    const last = this.terminal ? this.line : this.#splitter.rest + this.#decoder.end();
    if (last !== "") this.#accept(last);
    this.close();
  }

  #quit(keys: string): void {
    const question = this.#takeQuestion();
    this.close();
    question?.fail(new AbortError(`Aborted with ${keys}`));
  }

  #takeQuestion(): Question | undefined {
    const question = this.#question;
    this.#question = undefined;
    question?.subscription?.[Symbol.dispose]();
    if (question !== undefined) this.setPrompt(question.prompt);
    return question;
  }

  #checkOpen(): void {
    if (this.closed) throw codedError(Error, "ERR_USE_AFTER_CLOSE", "readline was closed");
  }

  /** Has the next line go to `answer`, unless an earlier question is still waiting for it. */
  [ASK](query: string, signal: AbortSignal | undefined, answer: Question["answer"], fail: Question["fail"]): void {
    validateAbortSignal(signal, "options.signal");
    const aborted = () => abortedBy(signal!);
    if (signal?.aborted) return fail(aborted());
    this.#checkOpen();
    if (this.#question === undefined) {
      const onAbort = () => {
        this.#takeQuestion();
        this.clearLine();
        fail(aborted());
      };
      this.#question = {
        answer,
        fail,
        prompt: this._prompt,
        subscription: signal && abort.addAbortListener(signal, onAbort),
      };
      this.setPrompt(query);
    }
    this.prompt();
  }

  get columns(): number {
    return this.output?.columns || Infinity;
  }

  getPrompt(): string {
    return this._prompt;
  }

  setPrompt(prompt: string): void {
    this._prompt = prompt;
  }

  prompt(preserveCursor?: boolean): void {
    if (this.paused) this.resume();
    if (!this.#editor?.canDraw) return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    this._refreshLine();
  }

  pause(): this {
    this.#checkOpen();
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit("pause");
    return this;
  }

  resume(): this {
    this.#checkOpen();
    if (!this.paused) return this;
    this.input.resume();
    this.paused = false;
    this.emit("resume");
    return this;
  }

  close(): void {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    for (const cleanUp of this.#cleanUps.splice(0)) cleanUp();
    this.emit("close");
  }

  /** As if the user had typed it. */
  write(data?: string | Uint8Array | null, key?: Partial<Key>): void {
    this.#checkOpen();
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data instanceof Uint8Array ? this.#decoder.write(data) : data, key);
    else if (data !== undefined) this.#receive(data!);
  }

  /** Leaves the line as it is on the screen, and starts an empty one below. */
  clearLine(): void {
    if (this.#editor === undefined) this._writeToOutput("\r\n");
    else this.#editor.startLine();
  }

  getCursorPos(): layout.Position {
    return layout.endOf(this._prompt + this.line.slice(0, this.cursor), this.columns, this.tabSize);
  }

  /** A completer takes a callback, or else returns its result. */
  [COMPLETE](text: string, done: (error: unknown, result?: unknown) => void): void {
    if (this.completer!.length === 2) this.completer!(text, done);
    else done(null, this.completer!(text));
  }

  [Symbol.asyncIterator](): AsyncIterableIterator<unknown> {
    return (this.#iterator ??= this.closed
      ? (async function* () {})()
      : waiting.on(this, "line", { close: ["close"], highWaterMark: UNREAD_LINES }, true));
  }

  [Symbol.dispose](): void {
    this.close();
  }

  // These are undocumented, but prompt packages call them, and replace them to hide a password.

  _writeToOutput(text: string): void {
    this.output?.write(text);
  }

  _refreshLine(): void {
    this.#editor?.draw();
  }

  _ttyWrite(text: string | null | undefined, key?: Partial<Key>): void {
    this.#editor?.press(text, key ?? {});
  }

  _getCursorPos(): layout.Position {
    return this.getCursorPos();
  }
}
