// Every encoding agrees with the language's own conversions, on both sides of each size where the path changes.
import assert from "node:assert/strict";
import { StringDecoder } from "node:string_decoder";

let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const text = (length, alphabet) => Array.from({ length }, () => alphabet[random(alphabet.length)]).join("");
const utf8Of = (string) => [...unescape(encodeURIComponent(string.toWellFormed()))].map((c) => c.charCodeAt(0));

for (const length of [0, 1, 2, 24, 25, 128, 129, 1400, 5000]) {
  for (const alphabet of ["abc", "aé", ["a", "é", "한", "😀"], ["a", "\ud800", "😀"]]) {
    const string = text(length, alphabet);
    const bytes = Buffer.from(string);
    assert.deepEqual([...bytes], utf8Of(string));
    assert.equal(Buffer.byteLength(string), bytes.length);
    assert.equal(bytes.toString(), string.toWellFormed());
    assert.equal(Buffer.from(string, "utf16le").toString("utf16le"), string);
    for (const encoding of ["hex", "base64", "base64url", "latin1"]) {
      assert.deepEqual(Buffer.from(bytes.toString(encoding), encoding), bytes);
    }

    // A write that does not fit stops between characters, and touches nothing after that.
    const room = random(bytes.length + 1);
    const target = Buffer.alloc(room + 4, 0xff);
    const written = target.write(string, 0, room);
    assert.ok(written > room - 4 && string.toWellFormed().startsWith(target.toString("utf8", 0, written)));
    assert.deepEqual(target.subarray(room), Buffer.alloc(4, 0xff));

    for (const encoding of ["utf8", "utf16le", "base64"]) {
      const decoder = new StringDecoder(encoding);
      let joined = "";
      for (let at = 0; at < bytes.length;) joined += decoder.write(bytes.subarray(at, (at += 1 + random(5))));
      assert.equal(joined + decoder.end(), bytes.toString(encoding));
    }
  }
}

assert.equal(Buffer.from("YW*J\nj-_+/=YQ", "base64").toString("hex"), "616263fbffbf");
assert.equal(Buffer.from("61zz62", "hex").toString(), "a");
assert.equal(Buffer.from([0xe9]).toString("ascii"), "i");
assert.throws(() => Buffer.from("a", "utf7"), { code: "ERR_UNKNOWN_ENCODING" });
assert.equal(atob(btoa("é!")), "é!");
assert.throws(() => atob("a"), { name: "InvalidCharacterError" });
console.log("ok");
