import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { createSocket } from "node:dgram";
import { builtinModules } from "node:module";

assert.throws(createSocket, /createSocket of node:dgram is not supported/);
assert.throws(generateKeyPairSync, /generateKeyPairSync.* is not supported/);
await assert.rejects(import("node:nothing"), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
await assert.rejects(import("data:text/javascript,import { nothing } from 'node:fs'"), SyntaxError);
for (const name of builtinModules) assert.ok((await import(name)).default, name);
console.log("ok");
