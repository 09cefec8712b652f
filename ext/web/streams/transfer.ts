// Streams that span two threads. The transferred stream stays where it is, piped to or from a stand-in
// of the other kind, and a message channel joins that to a stand-in on the receiving thread.
//
// This departs from the standard, which asks for each chunk with a message of its own: a reader that
// takes chunks quickly is sent several ahead. And a stream errors if the thread at its other end ends.

import { op_now } from "ext:ops";
import { afterClose } from "../../event_loop/loop.ts";
import { MessageChannel, type MessagePort } from "../../workers/port.ts";
import { invalidState } from "./idl.ts";
import { pipe, readPipeOptions } from "./pipe.ts";
import { deferred, noop, upon } from "./promises.ts";
import { DefaultCore, type ReadableCore } from "./readable_core.ts";
import { counting } from "./strategies.ts";
import { WritableCore } from "./writable_core.ts";

/** How many chunks are asked for one at a time, so that a short exchange is just as in the standard. */
const SINGLE_CHUNKS = 16;
/** The most chunks that may be on their way. */
const MAX_WINDOW = 256;
/** The window grows while it is used up within this many milliseconds, which bounds its size in bytes too. */
const WINDOW_TIME = 4;

const CHUNK = 0;
const CLOSE = 1;
const ERROR = 2;
/** Its value is the number of further chunks that may be sent. */
const CREDIT = 3;

interface Message {
  kind: number;
  value: any;
}

/** What a stand-in does with messages from the other one. */
interface Handlers {
  message(kind: number, value: any): void;
  failed(error: unknown): void;
}

let turnsToLinger = 0;

/** Keeps the loop going for one more whole turn, since the other end may be on this thread, unreferenced. */
function linger(): void {
  if (turnsToLinger === 0) afterClose(countTurn);
  turnsToLinger = 2;
}

function countTurn(): void {
  if (--turnsToLinger > 0) afterClose(countTurn);
}

/** One end of the channel. */
class Link {
  #port: MessagePort;
  #isOpen = true;
  /** Only the thread that was sent the stream stays alive for it, and only while it waits. */
  #mayHold: boolean;

  constructor(port: MessagePort, mayHold: boolean, { message, failed }: Handlers) {
    this.#port = port;
    this.#mayHold = mayHold;
    const fail = (error: unknown): void => {
      if (!this.#isOpen) return;
      this.close();
      failed(error);
    };
    port.on("message", ({ kind, value }: Message) => (kind === ERROR ? fail(value) : message(kind, value)));
    port.on("messageerror", (error: unknown) => {
      this.send(ERROR, error);
      fail(error);
    });
    port.on("close", () => this.#isOpen && fail(invalidState("The other end of the transferred stream is gone")));
    port.unref();
  }

  set isWaiting(isWaiting: boolean) {
    if (isWaiting && this.#mayHold) this.#port.ref();
    else this.#port.unref();
  }

  /** If `value` cannot be cloned, both ends fail with that error. */
  send(kind: number, value?: unknown): void {
    if (!this.#isOpen) return;
    linger();
    try {
      this.#port.postMessage({ kind, value });
    } catch (error) {
      try {
        this.#port.postMessage({ kind: ERROR, value: error });
      } finally {
        this.close();
      }
      throw error;
    }
  }

  /** Sends the last message. */
  end(kind: number, value?: unknown): void {
    this.send(kind, value);
    this.close();
  }

  close(): void {
    this.#isOpen = false;
    this.#port.close();
  }
}

/** How many chunks the reading end has asked for, and when to ask for more. */
class Window {
  #size = 1;
  #asked = 0;
  #received = 0;
  #lastAsked = 0;

  arrived(): void {
    this.#received++;
  }

  /** The credit to give, now that every chunk that has arrived was read. */
  topUp(): number {
    const expected = this.#asked - this.#received;
    if (expected > this.#size / 2) return 0;
    const now = op_now();
    const isQuick = this.#received >= SINGLE_CHUNKS && now - this.#lastAsked < WINDOW_TIME;
    this.#size = isQuick ? Math.min(this.#size * 2, MAX_WINDOW) : Math.ceil(this.#size / 2);
    this.#lastAsked = now;
    const credit = Math.max(0, this.#size - expected);
    this.#asked += credit;
    return credit;
  }
}

function readingEnd(port: MessagePort, mayHold: boolean): ReadableCore {
  const window = new Window();
  /** An error that waits behind the chunks that were sent before it. */
  let failure: { error: unknown } | undefined;
  const link = new Link(port, mayHold, {
    message(kind, chunk) {
      if (kind === CLOSE) {
        link.close();
        stream.close();
      } else {
        window.arrived();
        stream.enqueue(chunk);
        link.isWaiting = stream.requests.size > 0;
      }
    },
    failed(error) {
      if (stream.isEmpty) stream.error(error);
      else failure = { error };
    },
  });
  // With a high-water mark of zero, this is called only when a read finds the queue empty.
  const pull = (): void => {
    if (failure !== undefined) throw failure.error;
    link.isWaiting = true;
    const credit = window.topUp();
    if (credit > 0) link.send(CREDIT, credit);
  };
  const stream = new DefaultCore({ pull, cancel: (reason) => link.end(ERROR, reason) }, counting(0));
  return stream.start();
}

function writingEnd(port: MessagePort, mayHold: boolean): WritableCore {
  let credit = 0;
  let blocked: PromiseWithResolvers<void> | undefined;
  const link = new Link(port, mayHold, {
    message(_kind, count: number) {
      credit += count;
      link.isWaiting = false;
      blocked?.resolve();
      blocked = undefined;
    },
    failed(error) {
      stream.error(error);
      blocked?.reject(error);
    },
  });
  const write = (chunk: unknown): unknown => {
    if (credit > 0) {
      credit--;
      return link.send(CHUNK, chunk);
    }
    link.isWaiting = true;
    blocked = deferred();
    return upon(blocked.promise, () => write(chunk));
  };
  const sink = { write, close: () => link.end(CLOSE), abort: (reason: unknown) => link.end(ERROR, reason) };
  const stream = new WritableCore(sink, counting(1));
  return stream.start();
}

/** Each stream is told of the other's failure, so the pipe's own outcome is of no use. */
function join(source: ReadableCore, destination: WritableCore): void {
  upon(pipe(source, destination, readPipeOptions(undefined)), undefined, noop);
}

/** Locks `stream`, and returns the port to give to `receiveReadable`. */
export function sendReadable(stream: ReadableCore): MessagePort {
  const { port1, port2 } = new MessageChannel();
  join(stream, writingEnd(port1, false));
  return port2;
}

/** Locks `stream`, and returns the port to give to `receiveWritable`. */
export function sendWritable(stream: WritableCore): MessagePort {
  const { port1, port2 } = new MessageChannel();
  join(readingEnd(port1, false), stream);
  return port2;
}

export const receiveReadable = (port: MessagePort): ReadableCore => readingEnd(port, true);
export const receiveWritable = (port: MessagePort): WritableCore => writingEnd(port, true);
