import assert from "node:assert/strict";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";

const headers = new Headers([
  ["B", " 1\t"],
  ["Set-Cookie", "x"],
  ["a", "2"],
  ["b", "3"],
  ["set-cookie", "y"],
]);
assert.deepEqual([...headers].join(" "), "a,2 b,1, 3 set-cookie,x set-cookie,y");
assert.deepEqual(new Headers(headers).getSetCookie(), ["x", "y"]);
for (const bad of [{ "a b": "" }, { a: "x\r\ny: z" }, { a: "€" }, [["a"]], null]) {
  assert.throws(() => new Headers(bad), TypeError);
}
assert.throws(() => Response.redirect("http://localhost").headers.set("a", "b"), /immutable/);
assert.throws(() => structuredClone(headers), { name: "DataCloneError" });

// Each kind of body, read each way, from a clone too, and only once.
const bytes = () => new TextEncoder().encode("é=1");
for (const [make, type] of [
  [() => "é=1", "text/plain;charset=UTF-8"],
  [bytes, null],
  [() => new DataView(Uint8Array.of(0, ...bytes()).buffer, 1), null],
  [() => new Blob(["é", "=1"], { type: "a/b" }), "a/b"],
  [() => ReadableStream.from([bytes().slice(0, 1), bytes().slice(1)]), null],
  [() => Readable.from([Buffer.from("é"), Buffer.from("=1")]), null],
]) {
  const response = new Response(make());
  assert.equal(response.headers.get("content-type"), type);
  assert.deepEqual(await response.clone().bytes(), bytes());
  assert.equal(await (await response.clone().blob()).text(), "é=1");
  assert.equal(await text(response.clone().body), "é=1");
  assert.equal(response.bodyUsed, false);
  assert.equal(await response.text(), "é=1");
  assert.deepEqual([response.bodyUsed, response.body.locked], [true, true]);
  await assert.rejects(response.text(), TypeError);
  assert.throws(() => response.clone(), TypeError);

  const first = new Request("http://localhost", { method: "post", body: make(), duplex: "half" });
  const second = new Request(first, { headers: { a: "b" } });
  assert.deepEqual([first.bodyUsed, second.method, await second.text()], [true, "POST", "é=1"]);
  assert.throws(() => new Request(first), TypeError);
}

const source = bytes();
const copied = new Response(source);
const twin = copied.clone();
source.fill(0);
(await twin.bytes()).fill(0);
assert.equal(await copied.text(), "é=1");
assert.deepEqual(await new Response('\ufeff{"a":1}').json(), { a: 1 });
assert.equal(Response.json([]).headers.get("content-type"), "application/json");
assert.equal((await new Response("").body.getReader({ mode: "byob" }).read(new Uint8Array(1))).done, true);
await assert.rejects(new Response(ReadableStream.from(["text"])).text(), TypeError);
assert.throws(() => new Response("", { status: 204 }), TypeError);
assert.throws(() => new Response("", { status: 99 }), RangeError);

for (const bad of [
  { body: "" },
  { method: "TRACE" },
  { mode: "navigate" },
  { method: "PUT", body: new ReadableStream() },
]) {
  assert.throws(() => new Request("http://localhost", bad), TypeError);
}
assert.throws(() => new Request("http://user:password@localhost"), /credentials/);
const controller = new AbortController();
const request = new Request("http://localhost", { signal: controller.signal });
const { signal } = request.clone();
controller.abort("why");
assert.deepEqual([signal.reason, request.signal.reason], ["why", "why"]);

const parts = [{ toString: () => (parts.pop(), "only") }, "removed"];
assert.equal(await new Blob(parts).text(), "only", "each part is converted as it is reached");

const data = await fetch("data:text/html;charset=utf-8;base64,w6k%3D#fragment");
assert.deepEqual([data.headers.get("content-type"), await data.text()], ["text/html;charset=utf-8", "é"]);
const url = URL.createObjectURL(new Blob(["0123456789"]));
const part = await fetch(url, { headers: { range: "bytes=-3" } });
assert.deepEqual([part.status, part.headers.get("content-range"), await part.text()], [206, "bytes 7-9/10", "789"]);
URL.revokeObjectURL(url);
for (const bad of [url, "data:;base64,a", "file:///"]) await assert.rejects(fetch(bad), { message: "fetch failed" });
console.log("ok");
