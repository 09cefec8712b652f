// A task's function is found by its export, or rebuilt with what it needs. State is refused by name.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { isMainThread } from "node:worker_threads";
import { Pool, pool } from "weft:pool";
import * as counter from "./fixtures/counter.mjs";
import { task as importsEntry } from "./fixtures/imports-entry.mjs";
import legacy from "./fixtures/legacy.cjs";
import { ready } from "./fixtures/slow-start.mjs";
import { fail } from "./fixtures/typed.ts";

assert.ok(isMainThread, "the entry ran again");

const FACTOR = -3,
  TEXT = `"); process.exit(1); ("`,
  cache = {};
let total = 0;
const scale = (n) => n * FACTOR;
class Box {
  static LIMIT = 1;
  value = scale(Box.LIMIT);
}
function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}
const remember = (key) => (cache[key] = 1);
function tagged() {}
tagged.calls = 0;
class Registry {
  static all = [];
}

assert.deepEqual(await pool.run(() => [new Box().value, TEXT, basename("/a/b"), counter.double(4)]), [
  -3,
  TEXT,
  "b",
  8,
]);
assert.equal(await pool.run(fib, [10]), 55);
assert.equal(await pool.run(scale, [2]), -6);
assert.equal(
  await pool.run(
    {
      method(n) {
        return fib(n);
      },
    }.method,
    [5],
  ),
  5,
);
assert.equal(
  await pool.run(
    class {
      static async twice(n) {
        return n * 2;
      }
    }.twice,
    [5],
  ),
  10,
);
// oxlint-disable-next-line no-new-func
assert.equal(await pool.run(new Function("a", "return a + 1"), [1]), 2);
assert.equal(await pool.run(() => import.meta.url), import.meta.url);
assert.equal(await pool.run(counter.quadruple, [1]), 4);
assert.equal(await pool.run(ready), "ready");
assert.equal(await legacy.inline(), "b legacy.cjs");

// An export's module keeps its state, once in each worker.
await using one = new Pool({ size: 1 });
assert.deepEqual([await one.run(counter.next), await one.run(counter.next), counter.next()], [1, 2, 1]);
assert.deepEqual([await one.run(legacy.remember, ["a"]), await one.run(legacy.remember, ["b"])], [1, 2]);

const refuses = (running, name) =>
  assert.rejects(running, { code: "ERR_TASK_CAPTURE", message: new RegExp(`"${name}".*as an argument`) });
await refuses(
  pool.run(() => cache),
  "cache",
);
await refuses(
  pool.run(() => total++),
  "total",
);
await refuses(
  pool.run(() => remember(1)),
  "cache",
);
await refuses(
  pool.run(() => tagged.calls),
  "tagged",
);
await refuses(
  pool.run(() => Registry.all),
  "Registry",
);
await refuses(legacy.leaks(), "exports");
for (const local of [1])
  await refuses(
    pool.run(() => local),
    "local",
  );
await refuses(
  {
    start() {
      return pool.run(() => this);
    },
  }.start(),
  "this",
);
await assert.rejects(pool.run(importsEntry), { code: "ERR_TASK_CAPTURE", message: /must not run again/ });
await assert.rejects(pool.run(fib.bind(null)), { name: "TypeError", message: /bound or built in/ });
assert.equal(total, 0);

await assert.rejects(fail(), { stack: /typed\.ts:10:13/ });
console.log("ok");
