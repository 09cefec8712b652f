import assert from "node:assert/strict";
import project from "./fixtures/project.cjs";

const app = project({
  "names.js": "exports.a = 1;",
  "again.cjs": "module.exports = require('./names');",
  "detected.js": "export default 2; queueMicrotask(() => { globalThis.drained = true; });",
  "waits.mjs": "export default await 3;",
  "throws.mjs": "throw new RangeError('thrown');",
  "cycle.mjs": "import './cycle.cjs';",
  "cycle.cjs": "require('./cycle.mjs');",
  "data.json": "\uFEFF[4]",
  "evals.cjs": "module.exports = new Function('return import(\"./waits.mjs\")')();",
});

assert.equal((await app.import("again.cjs")).a, 1);
assert.deepEqual({ ...app.require("./detected") }, { default: 2, __esModule: true });
assert.equal(globalThis.drained, undefined);
assert.throws(() => app.require("./waits.mjs"), { code: "ERR_REQUIRE_ASYNC_MODULE" });
assert.equal((await app.require("./evals.cjs")).default, 3);
assert.throws(() => app.require("./throws.mjs"), RangeError);
await assert.rejects(app.import("cycle.mjs"), { code: "ERR_REQUIRE_CYCLE_MODULE" });
await assert.rejects(app.import("data.json"), { code: "ERR_IMPORT_ATTRIBUTE_MISSING" });
assert.equal((await import(app.url("data.json"), { with: { type: "json" } })).default, app.require("./data"));
assert.equal((await import("data:text/javascript,export default '한'")).default, "한");
console.log("ok");
