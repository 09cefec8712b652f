import assert from "node:assert/strict";
import { threadId } from "node:worker_threads";
import { Pool } from "weft:pool";

const pool = new Pool({ size: 2 });
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

const squares = pool.map([5, 0, 3, 1], async (n) => (await sleep(n), n * n));
assert.deepEqual(await Array.fromAsync(squares), [25, 0, 9, 1]);

let [pulled, closed] = [0, false];
function* naturals() {
  try {
    for (;;) yield pulled++;
  } finally {
    closed = true;
  }
}
for await (const n of pool.map(naturals(), (m) => m)) if (n === 20) break;
assert.ok(closed && pulled <= 21 + 8, `pulled ${pulled}`);

// A result does not wait for more input, and an error comes in its turn.
const next = Promise.withResolvers();
async function* slowly() {
  yield 1;
  await next.promise;
  yield 2;
  throw new Error("dry");
}
const seen = [];
await assert.rejects(
  async () => {
    for await (const n of pool.map(slowly(), (m) => m)) next.resolve(seen.push(n));
  },
  { message: "dry" },
);
assert.deepEqual(seen, [1, 2]);

const state = new Int32Array(new SharedArrayBuffer(8));
function* produce(shared) {
  try {
    for (;;) yield shared[0]++;
  } finally {
    shared[1] = 1;
  }
}
for await (const n of pool.stream(produce, [state])) if ((await sleep(1), n === 10)) break;
assert.ok(state[0] <= 11 + 10 && state[1] === 1, `${state}`);
const items = [];
await assert.rejects(
  async () => {
    for await (const item of pool.stream(async function* () {
      yield "a";
      throw new TypeError("b");
    }))
      items.push(item);
  },
  { name: "TypeError", message: "b" },
);
assert.deepEqual(items, ["a"]);

class Log {
  #entries;
  constructor(first) {
    this.#entries = [first];
  }
  async add(entry, delay) {
    await sleep(delay);
    return [...(this.#entries = [...this.#entries, entry])];
  }
  thread = () => threadId;
  die = () => process.exit(1);
}
const log = await pool.actor(Log, ["a"]);
assert.deepEqual((await Promise.all([log.add("b", 10), log.add("c", 0)]))[1], ["a", "b", "c"]);
const workers = await Promise.all(Array.from({ length: 50 }, () => pool.run(() => threadId)));
assert.ok(!workers.includes(await log.thread()));
await assert.rejects(log.missing(), { name: "TypeError", message: /actor\.missing/ });
await assert.rejects(log.die(), { code: "ERR_POOL_WORKER_DIED" });
await assert.rejects(log.add("d"), { code: "ERR_POOL_WORKER_DIED" });
await assert.rejects(
  pool.actor(
    class {
      constructor() {
        throw new Error("unborn");
      }
    },
  ),
  { message: "unborn" },
);
await pool.close();
await assert.rejects(log.thread(), { code: "ERR_POOL_CLOSED" });
console.log("ok");
