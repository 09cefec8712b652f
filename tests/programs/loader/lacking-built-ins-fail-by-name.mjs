import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { createSecureServer } from "node:http2";
import { builtinModules } from "node:module";

assert.throws(createSecureServer, /createSecureServer of node:http2 is not supported/);
assert.throws(generateKeyPairSync, /generateKeyPairSync.* is not supported/);
await assert.rejects(import("node:nothing"), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
await assert.rejects(import("data:text/javascript,import { nothing } from 'node:fs'"), SyntaxError);
for (const name of builtinModules) assert.ok((await import(name)).default, name);
console.log("ok");
