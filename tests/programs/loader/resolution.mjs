import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import project from "./fixtures/project.cjs";

const exports = { ".": { node: { import: "./m.mjs", require: ["bad:target", "./c.js"] } }, "./x/*": "./lib/*.js" };
const app = project({
  "package.json": `\uFEFF${JSON.stringify({ imports: { "#own": "./dir/index.js", "#fs": "fs" } })}`,
  "dir/index.js": "#!/usr/bin/env weft\r\nexports.name = 'index';\r\n",
  "store/node_modules/dual/package.json": { exports },
  "store/node_modules/dual/m.mjs": "export { default } from 'old';",
  "store/node_modules/dual/c.js": "module.exports = 'required';",
  "store/node_modules/dual/lib/a.js": "module.exports = 'a';",
  "store/node_modules/old/package.json": { main: "lib/main" },
  "store/node_modules/old/lib/main.js": "\uFEFFmodule.exports = 'old';",
  "node_modules/broken/package.json": "{ main: ",
  "imports.mjs": "export { default } from 'dual'; export { name } from '#own'; export const meta = import.meta;",
});
symlinkSync(app.path("store/node_modules/dual"), app.path("node_modules/dual"));

assert.deepEqual(["dual", "dual/x/a"].map(app.require), ["required", "a"]);
assert.equal(app.require("./dir").name, "index");
assert.equal(app.require(app.path("dir/index")), app.require("#own"));
const { default: old, name, meta } = await app.import("imports.mjs");
assert.deepEqual([old, name, meta.main], ["old", "index", false]);
assert.deepEqual([meta.url, meta.filename], [app.url("imports.mjs"), app.path("imports.mjs")]);
assert.equal(meta.resolve("#fs"), "node:fs");

assert.throws(() => app.require("dual/c.js"), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
assert.throws(() => app.require("broken"), { code: "ERR_INVALID_PACKAGE_CONFIG", message: /broken\/package\.json/ });
await assert.rejects(app.import("dir"), { code: "ERR_UNSUPPORTED_DIR_IMPORT" });
await assert.rejects(app.import("none.mjs"), { code: "ERR_MODULE_NOT_FOUND" });
assert.throws(() => app.require("late"), { code: "MODULE_NOT_FOUND" });
app.write("node_modules/late/index.js", "module.exports = 'late';");
assert.equal(app.require("late"), "late");
console.log("ok");
