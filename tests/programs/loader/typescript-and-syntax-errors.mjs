import assert from "node:assert/strict";
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import project from "./fixtures/project.cjs";

const app = project({
  "types.ts": "export interface T { a: 1 }\nglobalThis.typesRan = true;",
  "fails.ts":
    "import { T } from './types.ts';\r\n\r\ntype U = T;\r\nenum E { A = 7 }\r\n    throw new Error(`${E.A}`);",
  "script.ts": "import type { T } from './types.ts';\nmodule.exports = 1 as number;",
  "bad.ts": "\nlet a: = 1;",
  "bad.js": "import 'node:fs';\nlet let;",
  "deep.ts": `${"(".repeat(20000)}1`,
});

assert.equal(app.require("./script.ts"), 1);
await assert.rejects(app.import("fails.ts"), { message: "7", stack: /fails\.ts:5:11/ });
assert.equal(globalThis.typesRan, true);
const [error] = await once(new Worker(app.path("fails.ts")), "error");
assert.match(error.stack, /fails\.ts:5:11/);
await assert.rejects(app.import("bad.ts"), { code: "ERR_INVALID_TYPESCRIPT_SYNTAX", stack: /bad\.ts:2:8/ });
await assert.rejects(app.import("deep.ts"), SyntaxError);
await assert.rejects(app.import("bad.js"), { name: "SyntaxError", stack: /bad\.js:2:5/ });
console.log("ok");
