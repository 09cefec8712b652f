import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { constants, createSecureServer } from "node:http2";
import { Session } from "node:inspector";
import { builtinModules } from "node:module";

assert.throws(Session, /Session of node:inspector is not supported/);
assert.throws(createSecureServer, /http2.createSecureServer is not supported/);
// Clients of HTTP/1.1 read these as they load.
const { HTTP2_HEADER_PATH, HTTP2_HEADER_SET_COOKIE, HTTP_STATUS_NOT_FOUND, NGHTTP2_CANCEL } = constants;
assert.deepEqual([HTTP2_HEADER_PATH, HTTP2_HEADER_SET_COOKIE], [":path", "set-cookie"]);
assert.deepEqual([HTTP_STATUS_NOT_FOUND, NGHTTP2_CANCEL], [404, 8]);
assert.throws(generateKeyPairSync, /generateKeyPairSync.* is not supported/);
await assert.rejects(import("node:nothing"), { code: "ERR_UNKNOWN_BUILTIN_MODULE" });
await assert.rejects(import("data:text/javascript,import { nothing } from 'node:fs'"), SyntaxError);
for (const name of builtinModules) assert.ok((await import(name)).default, name);
console.log("ok");
