import assert from "node:assert/strict";
import { once } from "node:events";

Promise.reject(null);
const [error, origin] = await once(process, "uncaughtException");
assert.deepEqual([error.code, origin], ["ERR_UNHANDLED_REJECTION", "unhandledRejection"]);
assert.match(String(error), /^UnhandledPromiseRejection: This error originated .* the reason "null"\.$/);
console.log("ok");
