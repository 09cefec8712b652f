import assert from "node:assert/strict";
import { captureRejectionSymbol, EventEmitter, once } from "node:events";

const error = new Error("rejected");
const emitter = new EventEmitter({ captureRejections: true }).on("x", () => Promise.reject(error));
emitter.emit("x");
assert.deepEqual(await once(emitter, "error"), [error]);

const handled = new Promise((resolve) => (emitter[captureRejectionSymbol] = (...args) => resolve(args)));
emitter.emit("x", 1, 2);
assert.deepEqual(await handled, [error, "x", 1, 2]);
console.log("ok");
