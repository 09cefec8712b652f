// Tracing packages hear of each step, in Node's order.
import assert from "node:assert/strict";
import { subscribe } from "node:diagnostics_channel";
import { complete, serve } from "./fixtures/support.mjs";

await using site = await serve((request, response) =>
  request.url === "/" ? response.end() : request.socket.destroy(),
);

const BEGINNING = {
  "client.request.created": "request",
  "client.request.start": "request",
  "server.response.created": "request response",
  "server.request.start": "request response socket server",
};
const SUCCESS = {
  "server.response.finish": "request response socket server",
  "client.response.finish": "request response",
};
const FAILURE = { "client.request.error": "request error" };

const heard = [];
for (const name of Object.keys({ ...BEGINNING, ...SUCCESS, ...FAILURE })) {
  subscribe(`http.${name}`, (message) => heard.push([name, message]));
}

function check(expected, request) {
  const messages = heard.splice(0);
  const shapes = messages.map(([name, message]) => [name, Object.keys(message).join(" ")]);
  assert.deepEqual(shapes, Object.entries(expected));
  for (const [name, message] of messages) {
    assert.equal(message.request, name.startsWith("client") ? request : message.response.req, name);
  }
}

const served = site.request();
await complete(served);
check({ ...BEGINNING, ...SUCCESS }, served);
const dropped = site.request({ path: "/drop" });
await assert.rejects(complete(dropped), { code: "ECONNRESET" });
check({ ...BEGINNING, ...FAILURE }, dropped);
console.log("ok");
