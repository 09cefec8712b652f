// `readline.emitKeypressEvents`.

import { clearTimeout, setTimeout } from "../../event_loop/timers.ts";
import { StringDecoder } from "../string_decoder.ts";
import { KEY, toKey, UNFINISHED } from "./keys.ts";

interface Settings {
  escapeCodeTimeout?: number;
  isCompletionEnabled?: boolean;
}

/** For each stream that has been set up, the interface that last asked. */
const settingsOf = new WeakMap<object, Settings>();

export function emitKeypressEvents(stream: NodeJS.EventEmitter, settings: Settings = {}): void {
  const isSetUp = settingsOf.has(stream);
  if (!isSetUp || "isCompletionEnabled" in settings) settingsOf.set(stream, settings);
  if (isSetUp) return;
  const decoder = new StringDecoder();
  let held = "";
  let timer: ReturnType<typeof setTimeout> | undefined;

  /** Only time tells the Escape key from the start of a sequence. */
  function emitKeys(chunk: string, mayWait: boolean): void {
    const current = settingsOf.get(stream)!;
    const text = held + chunk;
    held = "";
    clearTimeout(timer);
    for (let at = 0; at < text.length;) {
      UNFINISHED.lastIndex = KEY.lastIndex = at;
      if (mayWait && UNFINISHED.test(text)) {
        held = text.slice(at);
        timer = setTimeout(() => emitKeys("", false), current.escapeCodeTimeout ?? 500);
        return;
      }
      const key = toKey(KEY.exec(text)!);
      at += key.sequence.length;
      current.isCompletionEnabled = at === text.length;
      stream.emit("keypress", key.sequence[0] === "\x1b" ? undefined : key.sequence, key);
    }
  }

  // The stream is read only while someone wants its keys.
  function onData(chunk: string | Uint8Array): void {
    if (stream.listenerCount("keypress") > 0) return emitKeys(decoder.write(chunk), true);
    stream.removeListener("data", onData).on("newListener", onNewListener);
  }

  function onNewListener(name: unknown): void {
    if (name === "keypress") stream.removeListener("newListener", onNewListener).on("data", onData);
  }

  if (stream.listenerCount("keypress") > 0) stream.on("data", onData);
  else stream.on("newListener", onNewListener);
}
