import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { duplexPair, PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import tls from "node:tls";
import { certificates, connect, listen, pem } from "./fixtures/support.mjs";

const client = { ca: pem("root"), servername: "localhost" };
const secure = (transport) => new tls.TLSSocket(transport, { isServer: true, ...certificates.server });
const echo = (socket) => socket.pipe(socket);

// STARTTLS, and TLS within TLS, as through a proxy.
const server = net.createServer({ allowHalfOpen: true }, (plain) =>
  plain.once("data", () => plain.write("go", () => echo(secure(secure(plain))))),
);
const plain = net.connect(await listen(server));
plain.write("STARTTLS");
await once(plain, "data");
const inner = await connect({ ...client, socket: await connect({ ...client, socket: plain }) });
assert.ok(inner instanceof net.Socket);
assert.equal(inner.remotePort, server.address().port);
const closed = once(plain, "close");
assert.equal(await text(inner.end("héllo")), "héllo");
await closed;

// Over any Duplex, a peer that does not read stops the writer.
const [near, far] = duplexPair();
const reader = secure(far);
const writer = await connect({ ...client, socket: near });
let sent = 0;
const pump = () => (++sent < 100 ? writer.write("x".repeat(50_000), pump) : writer.end());
pump();
for (let turn = 0; turn < 200; turn++) await setImmediate();
assert.ok(sent < 20, `${sent} writes went unread`);
assert.equal((await text(reader)).length, 99 * 50_000);

// What has arrived can still be read after the transport, whose work is done, fails.
const [left, right] = duplexPair();
const answerer = secure(right).end("last words");
const slow = (await connect({ ...client, socket: left })).end();
await once(answerer.resume(), "end");
await setImmediate();
left.destroy(new Error("broken pipe"));
await setImmediate();
assert.equal(await text(slow), "last words");

// A client that the program constructs is silent until it is written to, or started. got makes one as it loads.
const loop = new PassThrough();
assert.ok(new tls.TLSSocket(loop)._handle._parentWrap);
await setImmediate();
assert.deepEqual([loop.destroyed, loop.readableDidRead], [false, false]);
for (const start of [(socket) => socket.write("a"), (socket) => socket._start()]) {
  const [ours, theirs] = duplexPair();
  const bare = new tls.TLSSocket(ours, client);
  await setImmediate();
  assert.equal(theirs.readableLength, 0);
  start(bare);
  await Promise.all([once(bare, "secure"), once(secure(theirs), "secure")]);
}

/** Two ends of a line that flips a bit, `offset` bytes from the end of each message, while `isFaulty()`. */
function faultyLine(offset, isFaulty) {
  const [[a, b], [c, d]] = [duplexPair(), duplexPair()];
  const flip = (data) => data.map((byte, index) => byte ^ Number(index === data.length - offset));
  b.on("data", (data) => c.write(isFaulty() ? flip(data) : data));
  c.pipe(b);
  return [a, d];
}

// A changed byte ends the connection, and none of its record is delivered.
let isSecure = false;
const [sending, receiving] = faultyLine(20, () => isSecure);
const victim = secure(receiving).on("data", assert.fail);
const sender = tls.connect({ ...client, socket: sending }).on("error", () => {});
await once(victim, "secure");
isSecure = true;
sender.write("a message of some length");
assert.equal((await once(victim, "error"))[0].code, "ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC");

// A server must prove that it has its key. In TLS 1.2, its signature ends its first message.
const [serving, asking] = faultyLine(20, () => true);
secure(serving).on("error", () => {});
await assert.rejects(connect({ ...client, socket: asking, maxVersion: "TLSv1.2" }), { code: "ERR_SSL_BAD_SIGNATURE" });
console.log("ok");
