import assert from "node:assert/strict";
import { getEventListeners, once } from "node:events";

const { port1, port2 } = new MessageChannel();
const seen = [];
port1.on("message", (value) => seen.push(["node", value]));
port1.addEventListener("message", (event) => seen.push(["web", event.data, event.target === port1]));
port1.onmessage = () => assert.fail("this handler was replaced");
port1.addEventListener("message", () => seen.push(["last"]), { once: true });
port1.onmessage = (event) => seen.push(["attribute", event instanceof MessageEvent, event.ports]);

port2.postMessage(7);
assert.deepEqual(await once(port1, "message"), [7]);
assert.deepEqual(seen, [["node", 7], ["web", 7, true], ["attribute", true, []], ["last"]]);
assert.equal(getEventListeners(port1, "message").length, 3);

port1.removeAllListeners();
assert.deepEqual(port1.eventNames(), []);
port1.close();
console.log("ok");
