// `node:readline`.

import { defineLazy } from "../base/lazy.ts";
import { validateFunction } from "../base/validate.ts";
import { clearLine, clearScreenDown, cursorTo, moveCursor } from "./readline/cursor.ts";
import { ASK, askForPromise, Interface as Base } from "./readline/interface.ts";
import defer * as keypresses from "./readline/keypresses.ts";
import defer * as promises from "./readline/promises.ts";

class WithCallbacks extends Base {
  question(query: string, options: any, callback?: unknown): void {
    const answer = typeof options === "function" ? options : callback;
    validateFunction(answer, "cb");
    this[ASK](query, options?.signal, answer, () => {});
  }
}

Object.assign(WithCallbacks.prototype.question, {
  [Symbol.for("nodejs.util.promisify.custom")]: function question(this: Base, query: string, options?: object) {
    return askForPromise(this, query, options);
  },
});

/** A function, because packages call it without `new`. */
function Interface(...args: ConstructorParameters<typeof Base>): WithCallbacks {
  return Reflect.construct(WithCallbacks, args, new.target ?? Interface);
}
Interface.prototype = Object.defineProperty(WithCallbacks.prototype, "constructor", { value: Interface });
Object.setPrototypeOf(Interface, Base);

function createInterface(...args: ConstructorParameters<typeof Base>): WithCallbacks {
  return Interface(...args);
}

function emitKeypressEvents(...args: Parameters<typeof keypresses.emitKeypressEvents>): void {
  keypresses.emitKeypressEvents(...args);
}

const readline = { Interface, clearLine, clearScreenDown, createInterface, cursorTo, emitKeypressEvents, moveCursor };
defineLazy(readline, "promises", () => promises.default);

export default readline;
