// Express, unmodified, serves a JSON API to curl and to `fetch`.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import express from "express";

const notes = [];
const app = express().use(express.json());
app.post("/notes", (request, response) => response.status(201).json({ id: notes.push(request.body) - 1 }));
app.get("/notes/:id", (request, response) => response.json(notes[request.params.id]));
app.use("/files", express.static(import.meta.dirname));
app.use((error, _request, response, _next) => response.status(error.status).json({ error: error.type }));
const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;

async function byCurl(path, { headers = {}, body } = {}) {
  const options = Object.entries(headers).flatMap(([name, value]) => ["--header", `${name}: ${value}`]);
  if (body !== undefined) options.push("--data-binary", "@-");
  const always = ["--disable", "--silent", "--noproxy", "*", "--write-out", "%{stderr}%{http_code} %header{etag}"];
  const running = promisify(execFile)("curl", [...always, ...options, origin + path]);
  running.child.stdin.end(body);
  const { stdout, stderr } = await running;
  return { status: Number(stderr.slice(0, 3)), etag: stderr.slice(4), text: stdout };
}

async function byFetch(path, { headers, body } = {}) {
  const response = await fetch(origin + path, { method: body ? "POST" : "GET", headers, body, cache: "force-cache" });
  return { status: response.status, etag: response.headers.get("etag"), text: await response.text() };
}

for (const send of [byCurl, byFetch]) {
  const post = async (body, headers) => {
    const { status, text } = await send("/notes", {
      body,
      headers: { "content-type": "application/json", ...headers },
    });
    return [status, JSON.parse(text)];
  };
  const note = JSON.stringify({ text: "naïve 🧵".repeat(500), by: send.name });
  const id = notes.length;
  assert.deepEqual(await post(note), [201, { id }]);
  assert.deepEqual(await post(gzipSync(note), { "content-encoding": "gzip" }), [201, { id: id + 1 }]);
  assert.deepEqual(await post("{"), [400, { error: "entity.parse.failed" }]);
  assert.deepEqual(await post(`[${"0,".repeat(100_000)}0]`), [413, { error: "entity.too.large" }]);

  const { etag, text } = await send(`/notes/${id}`);
  assert.equal(text, note);
  assert.equal((await send(`/notes/${id + 1}`, { headers: { "if-none-match": etag } })).status, 304);
  assert.equal((await send("/files/express.mjs")).text, readFileSync(import.meta.filename, "utf8"));
  assert.equal((await send("/missing")).status, 404);
}
server.close();
console.log("ok");
