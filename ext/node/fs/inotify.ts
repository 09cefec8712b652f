// Linux's notices of changes to files. A user may have only 128 queues of them, so a thread's watches share one.

import { Watcher } from "../../event_loop/reactor.ts";
import { drain, guard } from "../../event_loop/ticks.ts";
import { Buffer } from "../buffer/buffer.ts";
import { callSync, type Path } from "./calls.ts";

// inotify(7)'s bits.
const [MODIFY, ATTRIB, MOVED_FROM, MOVED_TO, CREATE, DELETE] = [0x2, 0x4, 0x40, 0x80, 0x100, 0x200];
const [DELETE_SELF, MOVE_SELF, OVERFLOW, IGNORED, IS_DIRECTORY] = [0x400, 0x800, 0x4000, 0x8000, 0x4000_0000];
const WANTED = MODIFY | ATTRIB | MOVED_FROM | MOVED_TO | CREATE | DELETE | DELETE_SELF | MOVE_SELF;
const HEADER = 16;

export interface Notice {
  /** After `lost`, the queue was full and anything may have happened. */
  kind: "changed" | "came" | "went" | "lost";
  /** Of the entry in a watched directory. It is empty for the watched file itself. */
  name: Buffer;
  isDirectory: boolean;
}

type Listener = (notice: Notice) => void;

/** Owns the queue's descriptor, until the thread ends. */
const cell = new Int32Array(callSync(["inotify"]));
const watcher = new Watcher(cell[0], deliver);
watcher.referenced = false;
const batch = Buffer.alloc(16 << 10);
/** By the number of the watch, which all paths to one file share. */
const listeners = new Map<number, Set<Listener>>();

function deliver(): void {
  const length = callSync(["read", cell[0], batch, -1]);
  for (let at = 0, next; at < length; at = next) {
    const [watch, bits] = [batch.readInt32LE(at), batch.readUInt32LE(at + 4)];
    next = at + HEADER + batch.readUInt32LE(at + 12);
    if (bits & IGNORED) continue;
    const notice: Notice = {
      kind:
        bits & OVERFLOW ? "lost" : bits & (MODIFY | ATTRIB) ? "changed" : bits & (CREATE | MOVED_TO) ? "came" : "went",
      name: Buffer.from(batch.subarray(at + HEADER, next > at + HEADER ? batch.indexOf(0, at + HEADER) : next)),
      isDirectory: (bits & IS_DIRECTORY) !== 0,
    };
    for (const all of bits & OVERFLOW ? [...listeners.values()] : [listeners.get(watch)]) {
      // A listener may add others, which are too late for this notice, or remove them.
      for (const listener of Array.from(all ?? [])) {
        if (all!.has(listener)) guard(listener, notice);
        drain();
      }
    }
  }
}

/** Returns the function that stops it. A watch does not keep the thread alive. */
export function subscribe(path: Path, listener: Listener): () => void {
  const watch: number = callSync(["watch", path, cell[0], WANTED]);
  const all = listeners.get(watch) ?? new Set();
  listeners.set(watch, all.add(listener));
  watcher.reading = true;
  return () => {
    if (!all.delete(listener) || all.size > 0) return;
    listeners.delete(watch);
    watcher.reading = listeners.size > 0;
    callSync(["unwatch", cell[0], watch]);
  };
}
