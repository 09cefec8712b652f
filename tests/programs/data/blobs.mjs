import assert from "node:assert/strict";
import { resolveObjectURL } from "node:buffer";

const source = Buffer.from("cd");
const blob = new Blob(["ab", source, new Blob(["é"])], { type: "Text/Plain" });
source.fill(0);
assert.deepEqual([blob.size, blob.type, await blob.text()], [6, "text/plain", "abcdé"]);
assert.equal(await blob.slice(1, -3).text(), "bc");
assert.equal(blob.slice(3, 1).size, 0);
assert.equal(Buffer.concat(await Array.fromAsync(blob.stream())).toString(), "abcdé");

const file = structuredClone(new File([blob.slice(2)], "name", { lastModified: 7 }));
assert.ok(file instanceof File);
assert.deepEqual([file.name, file.lastModified, await file.text()], ["name", 7, "cdé"]);

const address = URL.createObjectURL(blob);
assert.equal(await resolveObjectURL(address).text(), "abcdé");
URL.revokeObjectURL(address);
assert.equal(resolveObjectURL(address), undefined);
console.log("ok");
