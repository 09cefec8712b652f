// Secret keys keep their bytes and their restrictions to themselves, also when sent to a worker.
import assert from "node:assert/strict";
import { createHmac, createSecretKey, KeyObject } from "node:crypto";
import { once } from "node:events";
import { inspect, types } from "node:util";
import { start } from "../workers/fixtures/run.mjs";

const { subtle } = crypto;
const HMAC = { name: "HMAC", hash: "SHA-256" };
const data = Buffer.from("message");

const source = Buffer.from("secret");
const expected = createHmac("sha256", source).update(data).digest();
const keyObject = createSecretKey(source);
const importing = subtle.importKey("raw", source, HMAC, false, ["sign"]);
source.fill(0);
keyObject.export().fill(0);
const cryptoKey = await importing;

assert.deepEqual(keyObject.export({ format: "jwk" }), { kty: "oct", k: "c2VjcmV0" });
assert.ok(keyObject instanceof KeyObject && types.isKeyObject(keyObject) && !types.isKeyObject(cryptoKey));
assert.ok(cryptoKey instanceof CryptoKey && types.isCryptoKey(cryptoKey) && !types.isCryptoKey({}));
assert.ok(keyObject.equals(createSecretKey("secret")) && !keyObject.equals(createSecretKey("secrets")));
assert.doesNotMatch(inspect([keyObject, cryptoKey], { showHidden: true, depth: null }), /115,|73 65/);
assert.notDeepEqual(keyObject, createSecretKey("public"));
assert.deepEqual(keyObject, createSecretKey("secret"));
assert.notDeepEqual(cryptoKey, await subtle.importKey("raw", Buffer.from("public"), HMAC, false, ["sign"]));
assert.deepEqual(cryptoKey, structuredClone(cryptoKey));

cryptoKey.usages.push("verify");
cryptoKey.algorithm.hash.name = "SHA-1";
await assert.rejects(subtle.verify("HMAC", cryptoKey, expected, data), { name: "InvalidAccessError" });

const worker = start(
  async ({ parentPort, workerData: [object, key, message] }) => {
    parentPort.postMessage([
      require("node:crypto").createHmac("sha256", object).update(message).digest("hex"),
      Buffer.from(await crypto.subtle.sign("HMAC", key, message)).toString("hex"),
      key.usages,
      await crypto.subtle.exportKey("raw", key).catch((error) => error.name),
    ]);
  },
  { workerData: [keyObject, cryptoKey, data] },
);
const hex = expected.toString("hex");
assert.deepEqual((await once(worker, "message"))[0], [hex, hex, ["sign"], "InvalidAccessError"]);

const generated = await subtle.generateKey(HMAC, true, ["sign", "verify"]);
const jwk = await subtle.exportKey("jwk", generated);
assert.deepEqual([jwk.alg, generated.algorithm.length, Buffer.from(jwk.k, "base64url").length], ["HS256", 512, 64]);
const imported = await subtle.importKey("jwk", jwk, HMAC, false, ["verify"]);
const signature = new Uint8Array(await subtle.sign("HMAC", generated, data));
assert.equal(await subtle.verify("HMAC", imported, signature, data), true);
assert.equal(await subtle.verify("HMAC", imported, signature.subarray(1), data), false);
assert.equal(await subtle.verify("HMAC", imported, expected, data), false);

console.log("ok");
