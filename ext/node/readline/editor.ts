// Editing a line on a terminal, with Emacs's keys.

import { op_now } from "ext:ops";
import process from "../process.ts";
import defer * as inspection from "../util/inspect.ts";
import { clearScreenDown, cursorTo, moveCursor } from "./cursor.ts";
import { recall, remember } from "./history.ts";
import type { Interface } from "./interface.ts";
import type { Key } from "./keys.ts";
import { endOf, inColumns, type Position } from "./layout.ts";
import { ENDINGS } from "./lines.ts";
import { end, left, right, start, wordLeft, wordRight, type Motion } from "./motions.ts";

const MAX_UNDOS = 2048;
const MAX_KILLS = 32;

export interface Host {
  accept(line: string): void;
  quit(keys: string): void;
  complete(text: string, done: (error: unknown, result?: any) => void): void;
}

type State = Pick<Interface, "line" | "cursor">;

/** Such as `C-a`, `M-f` or `C-S-delete`. */
function chordOf({ sequence, name, ctrl, meta, shift }: Partial<Key>): string {
  if (sequence === "\x1f") return "C-_";
  if (sequence === "\x1e") return "C-^";
  return (ctrl ? (shift ? "C-S-" : "C-") : meta ? "M-" : "") + (name ?? "");
}

const BINDINGS = new Map<string, (editor: Editor) => void>();
for (const [chords, action] of Object.entries<(editor: Editor) => void>({
  "C-a home": (editor) => editor.move(start),
  "C-e end": (editor) => editor.move(end),
  "C-b left": (editor) => editor.move(left),
  "C-f right": (editor) => editor.move(right),
  "M-b C-left M-left": (editor) => editor.move(wordLeft),
  "M-f C-right M-right": (editor) => editor.move(wordRight),
  "C-h backspace": (editor) => editor.erase(left),
  delete: (editor) => editor.erase(right),
  "C-w C-backspace M-backspace": (editor) => editor.erase(wordLeft),
  "M-d C-delete M-delete": (editor) => editor.erase(wordRight),
  "C-u C-S-backspace": (editor) => editor.kill(start),
  "C-k C-S-delete": (editor) => editor.kill(end),
  "C-y": (editor) => editor.yank(),
  "M-y": (editor) => editor.yankOlder(),
  "C-_": (editor) => editor.undo(),
  "C-^": (editor) => editor.redo(),
  "C-p up": (editor) => editor.browse(1),
  "C-n down": (editor) => editor.browse(-1),
  "C-l": (editor) => editor.clearScreen(),
  "C-c": (editor) => editor.interrupt(),
  "C-d": (editor) => editor.eraseOrQuit(),
  "C-z": (editor) => editor.suspend(),
  return: (editor) => editor.enter("\r"),
  enter: (editor) => editor.enter("\n"),
  tab: (editor) => editor.tab(),
})) {
  for (const chord of chords.split(" ")) BINDINGS.set(chord, action);
}

/** All that a terminal without cursor movement can do. */
const DUMB_CHORDS = ["C-c", "C-d", "return", "enter"];

export class Editor {
  readonly canDraw = process.env.TERM !== "dumb";
  readonly #rl: Interface;
  readonly #host: Host;
  /** How far the cursor is below the prompt's first row. */
  #row = 0;
  /** Where `line` ends, so that typing or pasting there measures only what is new. */
  #tail: { prompt: string; line: string; at: Position } | undefined;
  #chord = "";
  #previousChord = "";
  #returnedAt = -Infinity;
  /** What had been typed when the arrows began to search the history. */
  #search: string | undefined;
  #undos: State[] = [];
  #redos: State[] = [];
  /** Newest first. */
  readonly #kills: string[] = [];

  constructor(rl: Interface, host: Host) {
    this.#rl = rl;
    this.#host = host;
  }

  press(text: string | null | undefined, key: Partial<Key>): void {
    const chord = chordOf(key);
    [this.#previousChord, this.#chord] = [this.#chord, chord];
    if (chord === "up" || chord === "down") {
      this.#search ??= this.#rl.line.slice(0, this.#rl.cursor);
    } else if (this.#search !== undefined) {
      this.#search = undefined;
      if (this.#rl.historyIndex === this.#rl.history.length) this.#rl.historyIndex = -1;
    }
    const action = this.canDraw || DUMB_CHORDS.includes(chord) ? BINDINGS.get(chord) : undefined;
    if (action !== undefined) return action(this);
    if (!text || key.ctrl || key.meta) return;
    for (const [index, part] of text.split(ENDINGS).entries()) {
      if (index > 0) this.#accept();
      if (part !== "") this.#insert(part);
    }
  }

  draw(): void {
    const rl = this.#rl;
    if (!this.canDraw) return;
    const text = rl._prompt + rl.line;
    const [last, cursor] = [endOf(text, rl.columns, rl.tabSize), rl.getCursorPos()];
    moveCursor(rl.output, 0, -this.#row);
    cursorTo(rl.output, 0);
    clearScreenDown(rl.output);
    rl._writeToOutput(text);
    // A terminal starts a new row only when there is something to put in it.
    if (last.cols === 0) rl._writeToOutput(" ");
    cursorTo(rl.output, cursor.cols);
    moveCursor(rl.output, 0, cursor.rows - last.rows);
    this.#row = cursor.rows;
    this.#tail = undefined;
  }

  #show({ line, cursor }: State): void {
    this.#rl.line = line;
    this.#rl.cursor = cursor;
    this.#rl._refreshLine();
  }

  #save(): void {
    const { line, cursor } = this.#rl;
    if (this.#undos.push({ line, cursor }) > 2 * MAX_UNDOS) this.#undos.splice(0, MAX_UNDOS);
    this.#redos = [];
  }

  #replace(from: number, to: number, text: string): void {
    const { line } = this.#rl;
    this.#save();
    this.#show({ line: line.slice(0, from) + text + line.slice(to), cursor: from + text.length });
  }

  #insert(text: string): void {
    const rl = this.#rl;
    if (rl.cursor < rl.line.length && this.canDraw) return this.#replace(rl.cursor, rl.cursor, text);
    const tail = this.#tail;
    this.#save();
    const isNext = tail?.line === rl.line && tail.prompt === rl._prompt;
    rl.line += text;
    rl.cursor = rl.line.length;
    const at = isNext ? endOf(text, rl.columns, rl.tabSize, tail.at) : rl.getCursorPos();
    rl._writeToOutput(text);
    // As in `draw`, a full row needs a next one for the cursor to be in.
    if (at.cols === 0 && at.rows > this.#row && this.canDraw) rl.output?.write(" \r");
    this.#row = at.rows;
    this.#tail = { prompt: rl._prompt, line: rl.line, at };
  }

  move(motion: Motion): void {
    const rl = this.#rl;
    const target = motion(rl.line, rl.cursor);
    if (target === rl.cursor) return;
    const from = rl.getCursorPos();
    rl.cursor = target;
    const to = rl.getCursorPos();
    moveCursor(rl.output, to.cols - from.cols, to.rows - from.rows);
    this.#row = to.rows;
  }

  erase(motion: Motion): string {
    const { line, cursor } = this.#rl;
    const target = motion(line, cursor);
    if (target !== cursor) this.#replace(Math.min(cursor, target), Math.max(cursor, target), "");
    return line.substring(cursor, target);
  }

  kill(motion: Motion): void {
    const text = this.erase(motion);
    if (text !== "" && text !== this.#kills[0] && this.#kills.unshift(text) > MAX_KILLS) this.#kills.pop();
  }

  yank(): void {
    if (this.#kills.length > 0) this.#insert(this.#kills[0]);
  }

  /** Swaps what was just yanked for the kill before it. */
  yankOlder(): void {
    if (this.#kills.length < 2 || this.#previousChord !== "C-y") return;
    const [yanked, { cursor }] = [this.#kills.shift()!, this.#rl];
    this.#kills.push(yanked);
    this.#replace(cursor - yanked.length, cursor, this.#kills[0]);
    this.#chord = "C-y";
  }

  undo(): void {
    this.#travel(this.#undos, this.#redos);
  }

  redo(): void {
    this.#travel(this.#redos, this.#undos);
  }

  #travel(from: State[], to: State[]): void {
    if (from.length === 0) return;
    to.push({ line: this.#rl.line, cursor: this.#rl.cursor });
    this.#show(from.pop()!);
  }

  browse(direction: 1 | -1): void {
    const line = recall(this.#rl, direction, this.#search ?? "");
    if (line !== undefined) this.#replace(0, this.#rl.line.length, line);
  }

  clearScreen(): void {
    cursorTo(this.#rl.output, 0, 0);
    this.#row = 0;
    this.#rl._refreshLine();
  }

  interrupt(): void {
    if (!this.#rl.emit("SIGINT")) this.#host.quit("Ctrl+C");
  }

  eraseOrQuit(): void {
    if (this.#rl.line === "") this.#host.quit("Ctrl+D");
    else this.erase(right);
  }

  suspend(): void {
    const rl = this.#rl;
    if (rl.emit("SIGTSTP")) return;
    process.once("SIGCONT", () => {
      if (rl.closed) return;
      if (!rl.paused) rl.pause().emit("SIGCONT");
      rl.input.setRawMode?.(true);
      rl._refreshLine();
    });
    rl.input.setRawMode?.(false);
    process.kill(process.pid, "SIGTSTP");
  }

  enter(character: "\r" | "\n"): void {
    const completesPair = this.#previousChord === "return" && op_now() - this.#returnedAt <= this.#rl.crlfDelay;
    if (character === "\r") this.#returnedAt = op_now();
    else if (completesPair) return;
    this.#accept();
  }

  #accept(): void {
    const { line } = this.#rl;
    remember(this.#rl, line);
    this.startLine();
    this.#host.accept(line);
  }

  startLine(): void {
    if (this.canDraw) this.move(end);
    this.#rl._writeToOutput("\r\n");
    this.#rl.line = "";
    this.#rl.cursor = this.#row = 0;
    this.#tail = undefined;
    this.#undos = [];
    this.#redos = [];
  }

  /** Completes as far as the candidates agree. A second tab lists them. */
  tab(): void {
    const rl = this.#rl;
    if (rl.completer === undefined || !rl.isCompletionEnabled) return this.#insert("\t");
    const isSecond = this.#previousChord === "tab";
    rl.pause();
    this.#host.complete(rl.line.slice(0, rl.cursor), (error, result) => {
      if (!rl.closed) rl.resume();
      if (error) return rl._writeToOutput(`Tab completion error: ${inspection.inspect(error)}`);
      const [candidates, typed = ""]: [string[] | undefined, string] = result ?? [];
      if (!candidates?.some(Boolean)) return;
      const agreed = candidates.filter(Boolean).reduce(commonPrefix);
      if (agreed.length > typed.length && agreed.startsWith(typed)) return this.#insert(agreed.slice(typed.length));
      if (!typed.startsWith(agreed)) return this.#replace(Math.max(0, rl.cursor - typed.length), rl.cursor, agreed);
      if (!isSecond) return;
      const { cursor } = rl;
      this.move(end);
      rl._writeToOutput(`\r\n${inColumns(candidates, rl.columns)}\r\n`);
      this.#row = 0;
      this.#show({ line: rl.line, cursor });
    });
  }
}

function commonPrefix(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a.codePointAt(length) === b.codePointAt(length)) length = right(a, length);
  return a.slice(0, length);
}
