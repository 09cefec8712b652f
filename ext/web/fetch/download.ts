// A response's body, from its connection to its reader.
//
// The connection holds the stream weakly unless a read is waiting. So a body that the program dropped
// unread is collected, and its connection is then closed.

import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { notSupported } from "../../base/errors.ts";
import { setTimeout, type Timeout } from "../../event_loop/timers.ts";
import defer * as abort from "../abort.ts";
import { ByteCore } from "../streams/byte_core.ts";
import defer * as decoding from "./decoding.ts";

/** How long a server may be silent while it is waited for. */
export const PATIENCE = 300_000;
/** A body no longer than this frees its connection without being read. */
const READ_AHEAD = 64 * 1024;
const MAX_CODINGS = 5;

/** An error with the name and the code that Node's `fetch` gives it. */
export const failure = (name: string, code: string, message: string): Error =>
  Object.assign(new Error(message), { name, code });

const terminated = (cause: unknown) => new TypeError("terminated", { cause });
const dropped = new FinalizationRegistry<Download>((download) => download.stop());

class Download {
  /** The message, and then its decoders. */
  readonly #stages: Readable[];
  readonly #output: Readable;
  readonly stream: WeakRef<ByteCore>;
  #pinned: ByteCore | undefined;
  #timer: Timeout | undefined;
  #listening: Disposable | undefined;

  constructor(stream: ByteCore, stages: Readable[], signal: AbortSignal | null) {
    this.stream = new WeakRef(stream);
    this.#stages = stages;
    this.#output = stages.at(-1)!;
    for (const stage of stages) stage.on("error", (error) => this.#fail(terminated(error)));
    this.#output.on("data", (chunk) => this.#push(chunk)).on("end", () => this.#end());
    if (signal === null) return;
    // An abort also discards what has arrived but is unread, so the signal matters until the stream closes.
    this.#listening = abort.addAbortListener(signal, () => this.#fail(signal.reason));
    const stop = () => this.stop();
    stream.closed.promise.then(stop, stop);
  }

  pull(stream: ByteCore): void {
    this.#output.resume();
    if (stream.requests.size === 0) return;
    this.#pinned = stream;
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => this.#timeOut(), PATIENCE).unref();
  }

  #timeOut(): void {
    if (this.#pinned) this.#fail(terminated(failure("BodyTimeoutError", "UND_ERR_BODY_TIMEOUT", "Body Timeout Error")));
  }

  #push(chunk: Uint8Array): void {
    const stream = this.#pinned ?? this.stream.deref();
    if (stream === undefined || chunk.length === 0) return;
    this.#pinned = undefined;
    stream.enqueue(new Uint8Array(chunk));
    if (stream.requests.size === 0 && stream.desiredSize! <= 0) this.#output.pause();
  }

  #end(): void {
    this.#timer?.close();
    this.#pinned = undefined;
    try {
      this.stream.deref()?.end();
    } catch {
      // A reader's buffer was left with part of an element, and the stream has told it so.
    }
    // What follows the end of the compressed data is dropped.
    this.#stages[0].unpipe().resume();
  }

  #fail(error: unknown): void {
    const stream = this.stream.deref();
    this.stop();
    stream?.error(error);
  }

  stop(): void {
    this.#timer?.close();
    this.#pinned = undefined;
    this.#listening?.[Symbol.dispose]();
    const [message, ...decoders] = this.#stages;
    for (const decoder of decoders) decoder.destroy();
    if ((message as IncomingMessage).complete) message.unpipe().resume();
    else message.destroy();
  }
}

function decode(message: Readable, contentEncoding: string): Readable[] {
  const codings = contentEncoding.toLowerCase().split(",");
  if (codings.length > MAX_CODINGS) throw new Error(`too many content-encodings in response: ${codings.length}`);
  const applied = codings.map((coding) => coding.trim()).filter((coding) => coding !== "identity");
  if (applied.includes("zstd")) throw notSupported("The content encoding zstd");
  const stages = [message];
  // As the standard says, a body in an unknown coding is left as it is.
  if (!applied.every((coding) => decoding.DECODERS.has(coding))) return stages;
  for (const coding of applied.reverse()) stages.push(stages.at(-1)!.pipe(decoding.DECODERS.get(coding)!()));
  return stages;
}

export function download(message: IncomingMessage, encoding: string | null, signal: AbortSignal | null): ByteCore {
  const stages = encoding === null ? [message] : decode(message, encoding);
  const stream: ByteCore = new ByteCore({ pull: () => source.pull(stream), cancel: () => source.stop() }, READ_AHEAD);
  const source = new Download(stream, stages, signal);
  dropped.register(stream, source);
  return stream.start();
}
