// With more derivations under way than there are cores or threads for files, each of which would take
// hours, files, compression, digests and kernels all finish. Sharing a queue with them, none would.
import assert from "node:assert/strict";
import { pbkdf2 } from "node:crypto";
import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { sum } from "weft:parallel";

for (let i = 0; i < availableParallelism() + 32; i++) {
  pbkdf2("password", "salt", 2 ** 31 - 1, 1024, "sha512", () => assert.fail("a derivation ended"));
}

assert.match(await readFile(import.meta.filename, "utf8"), /^\/\/ With more derivations/);

const bytes = Buffer.from(crypto.getRandomValues(new Uint8Array(65_536)));
assert.deepEqual(await promisify(gunzip)(await promisify(gzip)(bytes)), bytes);
assert.equal((await crypto.subtle.digest("SHA-256", bytes)).byteLength, 32);
assert.equal(sum(new Float64Array(100_000).fill(1)), 100_000);

console.log("ok");
// Nor do they hold up the end of the process.
process.exit(0);
