// The Web's `Worker`.
//
// It departs from the HTML standard as Deno and Bun do: a relative URL starts from the working
// directory, an uncaught error ends the worker, and is uncaught in the parent too unless it listens.

import { op_file_url, op_url_parse } from "ext:ops";
import { missingArgs } from "../base/errors.ts";
import { markPlatformObject } from "../base/platform_object.ts";
import { validateOneOf } from "../base/validate.ts";
import { toTransferList } from "../clone/clone.ts";
import { defineEventHandler, dispatchTrusted, EventTarget, listenersOf } from "../web/event_target.ts";
import { defineInterface, toDictionary } from "../web/webidl.ts";
import { EventReceiver } from "./port.ts";
import { WorkerThread } from "./thread.ts";
import defer * as blobs from "../web/blob.ts";
import defer * as exceptions from "../web/dom_exception.ts";
import defer * as events from "../web/event.ts";

const workerType = { name: "Worker" };

function resolve(specifier: string): string {
  const url = op_url_parse(specifier, undefined) ?? op_url_parse(specifier, op_file_url("[worker]"));
  if (url === null) throw new exceptions.DOMException(`Invalid worker URL: ${specifier}`, "SyntaxError");
  return (url.startsWith("blob:") && blobs.toScriptUrl(url)) || url;
}

export class Worker extends EventTarget {
  #thread: WorkerThread;
  #terminated = false;

  constructor(specifier: string | URL, options: { name?: string; type?: "classic" | "module" } = {}) {
    if (arguments.length === 0) throw missingArgs("scriptURL");
    super();
    const { name = "", type } = toDictionary(options, "options");
    if (type !== undefined) validateOneOf(type, "options.type", ["classic", "module"]);
    const receiver = new EventReceiver(this);
    this.#thread = new WorkerThread(
      { entry: { kind: "url", url: resolve(`${specifier}`), type }, name: `${name}`, web: true },
      {
        receiver: {
          message: (value, attachments) => this.#terminated || receiver.message(value, attachments),
          error: (error) => this.#terminated || receiver.error(error),
        },
        failed: (error) => this.#terminated || this.#onError(error),
        exited() {},
      },
    );
    markPlatformObject(this, workerType);
  }

  #onError(error: unknown): void {
    if (listenersOf(this, "error").length === 0) throw error;
    const message = error instanceof Error ? error.message : String(error);
    dispatchTrusted(this, new events.ErrorEvent("error", { error, message, cancelable: true }));
  }

  postMessage(value: unknown, transfer: unknown = undefined): void {
    if (arguments.length === 0) throw missingArgs("message");
    this.#thread.port.post(value, toTransferList(transfer));
  }

  terminate(): void {
    this.#terminated = true;
    void this.#thread.terminate();
  }

  ref(): void {
    this.#thread.hold.referenced = true;
  }

  unref(): void {
    this.#thread.hold.referenced = false;
  }
}

for (const type of ["message", "messageerror", "error"]) defineEventHandler(Worker.prototype, type);
defineInterface(Worker);
