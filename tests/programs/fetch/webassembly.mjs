import assert from "node:assert/strict";

// (module (import "a" "b" (func)) (start 0))
const bytes = Buffer.from("0061736d01000000010401600000020701016101620000080100", "hex");
const url = (type) => `data:${type};base64,${bytes.toString("base64")}`;

let started = false;
await WebAssembly.instantiateStreaming(fetch(url("application/wasm")), { a: { b: () => (started = true) } });
assert.ok(started);
assert.ok((await WebAssembly.compileStreaming(await fetch(url("application/wasm")))) instanceof WebAssembly.Module);
await assert.rejects(WebAssembly.compileStreaming(fetch(url("text/html"))), { code: "ERR_WEBASSEMBLY_RESPONSE" });
await assert.rejects(WebAssembly.compileStreaming(bytes), { code: "ERR_INVALID_ARG_TYPE" });
console.log("ok");
