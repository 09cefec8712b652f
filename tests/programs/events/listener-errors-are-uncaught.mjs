import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";

const seen = [];
const record = (error) => seen.push(error.message);
process.on("uncaughtException", record);

const target = new EventTarget();
target.addEventListener("x", () => {
  throw new Error("thrown");
});
target.addEventListener("x", () => Promise.reject(new Error("rejected")));
target.addEventListener("x", { handleEvent: () => seen.push("next listener") });
await setImmediate();
target.dispatchEvent(new Event("x"));
seen.push("returned");
await setImmediate();

process.off("uncaughtException", record);
assert.deepEqual(seen.slice(0, 2), ["next listener", "returned"]);
assert.deepEqual(seen.slice(2).toSorted(), ["rejected", "thrown"]);
console.log("ok");
