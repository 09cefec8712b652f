// What a task throws arrives whole. A worker that dies fails its own tasks only, and is replaced.
import assert from "node:assert/strict";
import { Pool, transfer } from "weft:pool";

await using pool = new Pool({ size: 1, resourceLimits: { maxOldGenerationSizeMb: 32 } });

function parse() {
  throw Object.assign(new RangeError("wide", { cause: new Error("why") }), { code: "E_WIDE", row: 3, retry() {} });
}
async function caller() {
  await pool.run(() => parse());
}
const error = await caller().catch((thrown) => thrown);
assert.ok(error instanceof RangeError);
assert.deepEqual([error.message, error.code, error.row, error.cause.message], ["wide", "E_WIDE", 3, "why"]);
assert.match(error.stack, /at parse \(.*errors-and-deaths\.mjs:8:23\)[^]*at async caller/);
await assert.rejects(
  pool.run(() => Promise.reject(7)),
  (thrown) => thrown === 7,
);
await assert.rejects(
  pool.run(() => ({ run() {} })),
  { name: "DataCloneError", message: /value\.run/ },
);

const deaths = [
  [() => process.exit(3), { code: "ERR_POOL_WORKER_DIED", exitCode: 3 }],
  [() => new Promise(() => setTimeout(() => assert.fail("stray"))), (died) => died.cause.message === "stray"],
  [
    () => {
      for (let list = null; ;) list = { list };
    },
    { code: "ERR_WORKER_OUT_OF_MEMORY" },
  ],
];
for (const [dies, expected] of deaths) {
  const [before, dying] = [pool.run((n) => n, [1]), pool.run(dies)];
  // An awaiting task shares its worker with later ones, which would die with it.
  const after = dies === deaths[1][0] ? dying.catch(() => pool.run((n) => n, [2])) : pool.run((n) => n, [2]);
  await assert.rejects(dying, expected);
  assert.deepEqual([await before, await after], [1, 2]);
}

const buffer = new Uint8Array([1, 2]).buffer;
for (const [args, options, name] of [
  [3, undefined, "args"],
  [[buffer], { timeout: -1 }, "options.timeout"],
  [[buffer], { signal: 1 }, "options.signal"],
]) {
  await assert.rejects(
    pool.run(() => {}, args, { transfer: [buffer], ...options }),
    { message: new RegExp(`"${name}"`) },
  );
}
await assert.rejects(pool.run("task"), { name: "TypeError", message: /"fn"/ });
assert.throws(() => new Pool({ size: 0 }), { name: "RangeError", message: /options\.size/ });
assert.equal(buffer.byteLength, 2);
const back = await pool.run((moved) => transfer({ moved }, [(globalThis.kept = moved)]), [buffer], {
  transfer: [buffer],
});
assert.deepEqual(
  [buffer.byteLength, back.moved.byteLength, await pool.run(() => globalThis.kept.byteLength)],
  [0, 2, 0],
);
console.log("ok");
