// Questions and answers between the primary and one worker, on their channel. They are Weft's own, so both
// sides must be Weft.

import type { Connected } from "../child_process/ipc.ts";

const CMD = "NODE_CLUSTER";

export type Reply = (answer?: object, handle?: unknown) => void;
type OnAnswer = (answer: any, handle: any) => void;
export type Acts = Record<string, (message: any, reply: Reply, handle: any) => void>;

/** A channel that breaks is reported by its `disconnect` event. */
const ignore = (): void => {};

export class Link {
  readonly #send: Connected["send"];
  readonly #awaited = new Map<number, OnAnswer>();
  #lastSeq = 0;

  constructor(target: Connected, acts: Acts) {
    this.#send = target.send;
    target.on("internalMessage", (message, handle) => {
      if (message.cmd !== CMD) return;
      const { act, ack, seq } = message;
      const onAnswer = this.#awaited.get(ack);
      this.#awaited.delete(ack);
      if (onAnswer !== undefined) onAnswer(message, handle);
      else if (Object.hasOwn(acts, act))
        acts[act](message, (answer, sent) => this.#post({ ack: seq }, answer, sent), handle);
    });
  }

  #post(head: object, body?: object, handle?: unknown): void {
    this.#send({ cmd: CMD, ...head, ...body }, handle, ignore);
  }

  tell(act: string, body?: object): void {
    this.#post({ act }, body);
  }

  /** `onAnswer` is never called if the other side goes first. */
  ask(act: string, body: object, onAnswer: OnAnswer, handle?: unknown): void {
    this.#awaited.set(++this.#lastSeq, onAnswer);
    this.#post({ act, seq: this.#lastSeq }, body, handle);
  }
}
